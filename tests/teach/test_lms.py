"""Brightspace, and the less usual things that each LMS writes."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from course_tools.teach import times
from course_tools.teach.marking import rubric
from course_tools.teach.marking.ticks import Ticks
from tests.teach.school import BRIGHTSPACE, CANVAS, MOODLE, WORKSHEET, School, zipped

pytestmark = pytest.mark.usefixtures("warm")


def test_brightspace_from_roster_to_feedback(tmp_path):
    school = School(tmp_path, BRIGHTSPACE)
    said = school.collect(
        {
            "index.html": "<html>",
            "201-33 - Ann Lee - Feb 5, 2027 1159 AM/hw1.ipynb": school.work("early"),
            "201-33 - Ann Lee - Feb 5, 2027 459 PM/hw1.ipynb": school.work("ann"),
            "202-33 - Núñez, José- 6 February, 2027 1205 AM - a - b.ipynb": school.work("josé"),
            "203-33 - akim1 Alex Kim - Feb 5, 2027 110 PM.zip": zipped(
                {"hw1.ipynb": school.work("alex")}
            ),
        }
    )
    assert "Not matched" not in said
    assert school.in_hand() == {"alee": "ann", "jnunez": "josé", "akim1": "alex"}
    school.teach("grade", "hw1")
    school.mark_by_hand("alee", 2)
    found = school.export("handed_in", "late", "sis_id")
    assert found["alee"] == ("2027-02-05 16:59:00-05:00", "no", "0070001")
    assert found["jnunez"] == ("2027-02-06 00:05:00-05:00", "yes", "0070002")
    assert found["akim1"][0] == "2027-02-05 13:10:00-05:00"
    assert list(school.table("--for-lms")[2].items()) == [
        ("OrgDefinedId", "#0070001"),
        ("Username", "#alee"),
        ("Last Name", "Lee"),
        ("First Name", "Ann"),
        ("hw1 Points Grade", "5"),
        ("End-of-Line Indicator", "#"),
    ]
    pages = school.handed_back()
    assert b"Ann Lee" in pages["201-33 - Ann Lee - Feb 5, 2027 459 PM - hw1-feedback.html"]


def test_brightspace_namesakes_are_not_guessed(tmp_path):
    school = School(tmp_path, BRIGHTSPACE)
    name = "{}-33 - Alex Kim - Feb 5, 2027 459 PM/hw1.ipynb"
    said = school.collect({name.format(n): school.work(n) for n in ("0070003", "204")})
    assert "share this name" in said
    assert school.in_hand() == {}


def test_canvas_quiz_uploads_and_a_name_with_a_suffix(tmp_path):
    school = School(tmp_path, CANVAS + '"Smith, Jr., Tom",48105,0070005,tsmith,STAT 101,,\n')
    school.collect(
        {
            "kim_alex48104_question_555_7001_hw1.ipynb": school.work("alex"),
            "nez_jos48102_question_555_7002_my_1_2_work.ipynb": school.work("josé"),
            "Tom Smith.ipynb": school.work("tom"),
        }
    )
    assert school.in_hand() == {"akim2": "alex", "jnunez": "josé", "tsmith": "tom"}
    found = school.export("first_name", "last_name", "late")
    assert (found["tsmith"], found["akim2"][2]) == (("Tom", "Smith, Jr.", ""), "")


@pytest.mark.parametrize("revealed_by", ["download", "worksheet"])
def test_anonymous_work_is_marked_by_number_and_its_marks_follow_it(tmp_path, revealed_by):
    school = School(tmp_path, MOODLE)
    work, name = school.work("Taller."), "{}_901_assignsubmission_file/hw1.ipynb"
    hidden = "Identifier,Status,Last modified (submission)\nParticipant 901,Submitted,"
    sheet = school.file("sheet.csv", hidden + '"Friday, 5 February 2027, 4:59 PM"\n')
    assert "hides" in school.collect({name.format("Participant"): work}, "--worksheet", sheet)
    school.teach("grade", "hw1")
    school.mark_by_hand("moodle-participant-901", 2)
    ticks = Ticks.read(school.root, "hw1", "hw1/words")
    ticks.items = rubric.split("**Rubric**\n\n- 2 points: gives units.\n- 1 point: is brief.", 3)[0]
    ticks.set("moodle-participant-901", [ticks.items[0].id], 2)
    ticks.write()
    assert list(school.handed_back()) == ["Participant_901_assignsubmission_file_hw1-feedback.html"]
    with pytest.raises(SystemExit, match="still anonymous"):
        school.table("--for-lms")
    if revealed_by == "download":
        school.collect({name.format("Ann Lee"): work})
    else:
        sheet = school.file("sheet.csv", WORKSHEET)
        school.collect({name.format("Participant"): work}, "--worksheet", sheet)
    school.collect({name.format("Participant"): work})
    school.teach("grade", "hw1")
    found = school.export("score", "status", "late")
    assert found.keys() == {"alee", "jnunez", "akim1", "akim2"}
    assert found["alee"] == ("5", "graded", "no")
    assert "Earned 2" in school.feedback("alee")
    assert [b"Ann Lee" in page for page in school.handed_back().values()] == [True]


@pytest.mark.parametrize(
    ("letters", "zone", "hour"),
    [
        ("SGT", "Asia/Singapore", 4),
        ("GST", "Asia/Dubai", 8),
        ("BRT", "America/Sao_Paulo", 15),
        ("GMT+08:00", "America/New_York", 4),
        ("EST", "Asia/Singapore", None),
        ("SGT", "America/New_York", None),
    ],
)
def test_a_receipts_zone(letters, zone, hour):
    found = times.read_exported(f"Friday, February 5, 2027 12:00:00 PM {letters}", ZoneInfo(zone))
    assert found == (hour and datetime(2027, 2, 5, hour))


def test_any_number_of_jobs(school, capsys):
    school.collect({"alee.ipynb": school.solved(words="")})
    with pytest.raises(SystemExit):
        school.teach("grade", "hw1", "--jobs", "-2")
    assert "such as 2" in capsys.readouterr().err
    assert "graded (1 student)" in school.teach("grade", "hw1", "--jobs", "-1")


def data_beside(school, name):
    return (school.root / "submitted/alee/hw1" / name).read_bytes()


def test_zipped_data_is_kept_zipped_too(school):
    data = zipped({"rents.csv": "rent\n1\n"})
    school.collect({"alee.zip": zipped({"hw1.ipynb": school.work("a"), "rents.csv.zip": data})})
    assert data_beside(school, "rents.csv.zip") == data
    assert data_beside(school, "rents.csv") == b"rent\n1\n"


def test_data_that_came_renamed_or_alone_gets_the_name_that_the_code_uses(tmp_path):
    school = School(tmp_path, CANVAS)
    work = school.solved(slope='slope = float(open("my rents.csv").read())', words="")
    files = {"leeann_48101_7001_hw1-1.ipynb": work, "leeann_48101_7002_my+rents-1.csv": "9"}
    school.collect(files)
    assert data_beside(school, "my rents.csv") == b"9"
    school.teach("collect", "hw1", school.file("my rents.csv", "0.3132"), "--student", "alee")
    assert "0 new attempts" in school.collect(files)
    school.teach("grade", "hw1")
    score, status, notes = school.export("score", "status", "notes")["alee"]
    assert (score, status) == ("3", "graded")
    assert "from attempt 2" in notes
    school.teach("assign", "hw1", 2, "jnunez")
    assert data_beside(school, "my rents.csv") == b"9"
    assert len(list(school.root.glob("collected/hw1/*/"))) == 2
