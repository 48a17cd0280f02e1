import pytest

from tests.teach.school import CANVAS, School

pytestmark = pytest.mark.usefixtures("warm")
ROSTER = CANVAS + '"=1+1, <script>alert(1)</script>",48105,0070005,odd,STAT 101,,\n'


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("graded"), ROSTER)
    mistaken = school.solved(slope='slope = cu.lm("height ~ mother", galton).params["intercept"]')
    school.collect(
        {
            "leeann_48101_7001_hw1.ipynb": school.work("Taller."),
            "núñezjosé_LATE_48102_7002_hw1.ipynb": mistaken,
            "kimalex_48103_7003_hw1.ipynb": "{cut short",
        }
    )
    assert school.export("score", "status")["alee"] == ("", "not graded yet")
    school.teach("grade", "hw1")
    school.mark_by_hand("alee", 2.5)
    school.teach("grade", "hw1")
    return school


def test_everybody_has_a_row_and_only_honest_scores(graded):
    assert graded.export("score", "max_score", "status", "unmarked_points", "lms_id") == {
        "alee": ("5.5", "6", "graded", "0", "48101"),
        "jnunez": ("1", "6", "written answers not yet marked", "3", "48102"),
        "akim1": ("", "6", "unreadable", "", "48103"),
        "akim2": ("", "6", "nothing handed in", "", "48104"),
        "odd": ("", "6", "nothing handed in", "", "48105"),
    }
    assert graded.export("due", "last_name")["odd"] == ("2027-02-05 17:00:00-05:00", "'=1+1")


def test_the_file_for_canvas_has_its_columns_and_final_scores_only(graded):
    rows = graded.table("--for-lms")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1"]
    assert (rows[0]["Student"], rows[0]["hw1"]) == ("Points Possible", "6")
    assert {row["SIS User ID"]: row["hw1"] for row in rows[1:] if row["hw1"]} == {"0070001": "5.5"}


def test_the_report(graded, phone):
    phone.goto((graded.root / "reports/hw1.html").as_uri())
    text = phone.inner_text("main")
    for expected in ("2 of 5", "Intercept · Lesson 2", "<script>alert(1)</script>", "Unreadable."):
        assert expected in text
    hardest = phone.locator("table:has(.track) tr").first.inner_text()
    assert "1. The slope" in hardest
    assert "50%" in hardest
    assert phone.locator("script").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_new_attempt_withdraws_the_score_and_asks_for_marking_again(school):
    school.collect({"alee.ipynb": school.work("Taller.")})
    school.teach("grade", "hw1")
    school.mark_by_hand("alee", 3)
    school.collect({"alee.ipynb": school.work("Shorter.")})
    assert school.export("score", "status")["alee"] == ("", "changed since grading")
    school.teach("grade", "hw1")
    assert school.export("status")["alee"] == ("written answers not yet marked",)
    school.collect({"alee.ipynb": "{"})
    school.teach("grade", "hw1")
    assert school.export("status")["alee"] == ("needs your decision",)
    school.teach("assign", "hw1", 3, "alee")
    school.teach("grade", "hw1")
    assert school.export("score", "status")["alee"] == ("", "regrade failed: unreadable")


def test_lateness_allows_for_an_extension_and_a_new_due_date(school):
    work = school.file("work.ipynb", school.work("Taller."))
    school.teach("collect", "hw1", work, "--student", "alee", "--handed-in", "2027-02-06 18:00")
    school.teach("grade", "hw1", "--unconfined")
    with school.book() as book:
        book.grant_extension("hw1", "alee", days=1)
    assert school.export("score", "late", "hours_late")["alee"] == ("3", "yes", "1")
    school.teach("release", "hw1", "--due", "2027-02-05")
    assert school.export("score", "late", "hours_late")["alee"] == ("3", "no", "0")


def test_a_class_with_no_work_yet_has_a_report(school):
    school.teach("grade", "hw1")
    assert "0 of 4" in (school.root / "reports/hw1.html").read_text(encoding="utf-8")


def test_an_open_automatic_question_is_not_called_a_written_answer(school):
    school.collect({"alee.ipynb": school.work("Taller.")})  # never run, so no slope is saved
    school.teach("grade", "hw1", "--saved")
    assert school.export("status")["alee"] == ("written answers not yet marked",)
    school.mark_by_hand("alee", 3)
    status = school.export("status", "unmarked_points")["alee"]
    assert status == ("automatic questions left open", "2")
    assert not any(row["hw1"] for row in school.table("--for-lms"))
