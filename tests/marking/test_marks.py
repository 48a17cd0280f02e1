"""Marks through a term: the gradebook, the ticks, the export and the feedback agree."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.teach.classroom import Classroom
from course_tools.teach.marking import api, rubric
from course_tools.teach.marking.answers import plain_text
from course_tools.teach.marking.pile import Pile
from course_tools.teach.marking.question_marks import Conflict, Invalid
from course_utils.errors import CourseError
from tests.grading.classes import find
from tests.marking.seminar import OLD, RUBRIC, SLOPE, WORDS, answer_of, assignment

pytestmark = pytest.mark.usefixtures("warm")


def feedback(seminar, student):
    seminar.teach("grade", "hw1")
    return " ".join(plain_text(seminar.feedback(student)).split())


def reweigh(seminar, *points):
    items = [each["id"] for each in seminar.question()["items"]]
    seminar.call(api.set_points, question=WORDS, points=dict(zip(items, points, strict=True)))


def test_all_that_a_student_wrote_is_their_answer(graded):
    shown = graded.question()
    assert plain_text(answer_of(shown, "jnunez")["html"]) == "Typed below.\n6 * 7"
    assert plain_text(answer_of(shown, "alee")["html"]) == "Taller mothers, taller children."
    assert shown["answers"][-1] == answer_of(shown, "akim2")
    assert (shown["answers"][-1]["html"], shown["answers"][-1]["auto"]) == ("", 0)
    related = graded.call(api.related, question=WORDS, answer=answer_of(shown, "jnunez")["id"])
    assert "42" in related["near"] and "cu.lm" in related["earlier"]


def test_a_blank_shows_the_stray_text_that_may_be_its_answer(seminar):
    notebook = seminar.blank()
    notebook.cells.insert(1, new_markdown_cell("All my answers are up here."))
    seminar.hand_in("akim2", notebook)
    seminar.teach("grade", "hw1")
    answer = seminar.answer("akim2")
    assert plain_text(answer["html"]) == "All my answers are up here."
    assert answer["auto"] is None and "elsewhere" in answer["notes"][0]


def test_ticks_reach_the_export_and_the_feedback(seminar):
    seminar.give("alee", [1, 3], comment="Say **on average**. <script>x</script>")
    seminar.give("alee", typed=3, question=OLD)
    seminar.give("jnunez", [2], typed=2)
    assert seminar.export("score", "status")["alee"] == ("7.5", "graded")
    page = feedback(seminar, "alee")
    assert "Earned 1gives the slope" in page and "Missed 1.5says that it is an average" in page
    assert "<strong>on average</strong>" in seminar.feedback("alee")
    assert "SECRET" not in page and "<script" not in seminar.feedback("alee")
    assert "Your instructor added 0.5." in feedback(seminar, "jnunez")
    assert "both units" not in feedback(seminar, "akim1")


@pytest.mark.parametrize("score", [3.5, -1, "2,5", float("nan"), float("inf")])
def test_a_score_that_is_not_valid_is_refused(graded, score):
    with pytest.raises(Invalid):
        graded.give("alee", typed=score)
    assert graded.given() == {}


def test_an_items_points_change_for_everybody_who_was_marked_by_ticks(seminar):
    seminar.give("alee", [1, 3])
    seminar.give("jnunez", [2], typed=2)
    seminar.give("akim1", [1])
    seminar.mark_by_hand("akim1", 2.0)  # as Formgrader does
    assert "changed after" in seminar.answer("akim1")["notes"][0]
    with pytest.raises(Invalid, match="add up to 3"):
        reweigh(seminar, 2, 1.5, 0.5)
    reweigh(seminar, 2, 0.5, 0.5)
    assert seminar.given() == {"alee": 2.5, "jnunez": 1, "akim1": 2}
    assert seminar.answer("akim1")["mark"]["ticks"] is None
    assert "Earned" not in feedback(seminar, "akim1")


def test_a_changed_answer_keeps_its_ticks_but_waits_and_refuses_an_older_view(seminar):
    seen = seminar.give("alee", [1])["version"]
    unmarked = seminar.answer("alee", OLD)["version"]
    seminar.hand_in("alee", seminar.solved(words="Second thoughts.", limits="Women."))
    assert "Earned" not in feedback(seminar, "alee")
    mark = seminar.answer("alee")["mark"]
    assert (len(mark["ticks"]), mark["settled"]) == (1, False)
    with pytest.raises(Conflict):
        seminar.give("alee", [1], version=seen)
    with pytest.raises(Conflict):
        seminar.give("alee", typed=1, question=OLD, version=unmarked)
    seminar.give("alee", [1])
    assert "Earned 1" in feedback(seminar, "alee")


def test_a_test_that_was_left_open_is_settled_by_a_typed_score(seminar):
    (answer,) = seminar.question(SLOPE)["answers"]
    assert "my_slope = 0.31" in answer["html"]
    seminar.give("akim1", typed=1.5, comment="Use the name given.", question=SLOPE)
    assert seminar.export("score", "unmarked_points")["akim1"] == ("2.5", "6")
    assert "Use the name given." in feedback(seminar, "akim1")


def test_ticks_follow_a_rubric_that_is_released_again(seminar):
    seminar.give("alee", [1])
    seminar.give("jnunez", typed=2)
    reweigh(seminar, 2, 0.5, 0.5)

    first = "- 1 point: gives the slope with **both units**.\n"
    moved = RUBRIC.replace(first, "").replace("cause**.\n", f"cause**.\n{first}")
    seminar.set_homework(assignment(moved.replace("the slope with", "the slope, with")))
    shown = seminar.question()
    assert "slope, with" in shown["items"][2]["html"] and seminar.given()["alee"] == 2
    assert answer_of(shown, "alee")["mark"]["ticks"] == [shown["items"][2]["id"]]

    swapped = RUBRIC.replace("- 1 point", "- 0.5 points").replace("0.5 points: cl", "1 point: cl")
    assert "new points" in seminar.set_homework(assignment(swapped))
    assert seminar.given() == {"alee": 0.5, "jnunez": 2}
    assert seminar.answer("alee")["mark"]["settled"]

    assert "no longer a list" in seminar.set_homework(assignment(swapped.replace("1.5", "9")))
    replaced = swapped.replace("claims **no cause**", "draws a picture")
    assert "look at again: 1" in seminar.set_homework(assignment(replaced))
    settled = [seminar.answer(each)["mark"]["settled"] for each in ("alee", "jnunez")]
    assert settled == [False, True]


def test_a_mark_above_a_questions_new_points_cannot_be_kept(seminar):
    seminar.give("alee", typed=3, question=OLD)
    lowered = assignment()
    find(lowered, "limits").metadata.nbgrader.points = 2
    seminar.set_homework(lowered)
    assert not seminar.answer("alee", OLD)["mark"]["settled"]
    with pytest.raises(Invalid, match="0 to 2"):
        seminar.give("alee", typed=3, question=OLD)


def test_a_gradebook_that_refuses_a_mark_leaves_the_ticks_alone(seminar):
    before = seminar.give("alee", [1])["mark"]
    seminar.configure(
        f'c.CourseDirectory.db_url = "sqlite:///{seminar.root.as_posix()}/gradebook.db?timeout=0"'
    )
    with closing(sqlite3.connect(seminar.root / "gradebook.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM grade;")
        with pytest.raises(CourseError, match="locked"):
            seminar.give("alee", [2])
    assert seminar.answer("alee")["mark"] == before


def test_ticks_in_an_unknown_format_are_not_written_over(seminar):
    seminar.give("alee", [1])
    (path,) = seminar.root.glob("grading/hw1/ticks/hw1/*")
    path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(CourseError, match="another version"):
        seminar.give("alee", [2])


def test_a_class_from_the_first_release_opens_with_all_its_marks(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "stats101" / "gradebook.db")) as book:
        scores = dict(
            book.execute("SELECT id, manual_score FROM grade WHERE manual_score NOT NULL")
        )
        comments = [each for (each,) in book.execute("SELECT manual_comment FROM comment") if each]
    with closing(Pile(Classroom(tmp_path / "stats101"), "hw2")) as pile:
        answers = [a for q in api.everything(pile, {})["questions"] for a in q["answers"]]
    marked = [each for each in answers if each["mark"]["settled"]]
    assert {each["id"]: each["mark"]["typed"] for each in marked} == scores != {}
    assert sorted(filter(None, (each["mark"]["comment"] for each in answers))) == sorted(comments)
    assert any(plain_text(each["html"]) == "Ann's answer to hw2-memo." for each in answers)


@pytest.mark.parametrize(
    "text", [RUBRIC.replace("1.5", "2"), RUBRIC.replace("1.5 points:", "Some points:"), "Units."]
)
def test_a_rubric_that_is_not_a_whole_list_stays_text(text):
    items, rest = rubric.split(text, 3)
    assert not items and "nits" in rest
