import re
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from course_tools.teach import times
from course_tools.teach.grading import confinement
from course_utils import paths
from course_utils.errors import CourseError
from tests.grading.classes import find, heights, notebook_of, question

pytestmark = pytest.mark.usefixtures("warm")
NEW_YORK = ZoneInfo("America/New_York")


def edit(school, notebook, *options, rehearse=False):
    nbformat.write(notebook, school.source / "hw1.ipynb")
    return school.teach("release", "hw1", *options, rehearse=rehearse)


def test_the_zip_gives_nothing_away(school):
    notebook = heights()
    find(notebook, "slope").outputs = [new_output("stream", text="SECRET")]
    find(notebook, "slope").metadata.alt = "SECRET"
    find(notebook, "words").attachments = {"answer.png": {"image/png": "SECRET"}}
    notebook.metadata.widgets = {"state": "SECRET"}
    for name in (".ipynb_checkpoints/hw1-checkpoint.ipynb", "rubric.md", "hw1.html"):
        school.file(school.source / name, "SECRET")
    school.file(school.source / "hw1.py", "### BEGIN SOLUTION\nSECRET")
    school.file(school.source / "data/heights.csv", "x\n1\n")
    assert "rubric.md" in edit(school, notebook)
    with zipfile.ZipFile(school.root / "release/hw1.zip") as archive:
        assert archive.namelist() == ["hw1/data/heights.csv", "hw1/hw1.ipynb"]
        released = archive.read("hw1/hw1.ipynb")
    assert b"SECRET" not in released
    assert released == (school.root / "release/hw1/hw1.ipynb").read_bytes()


def test_the_courses_own_homework_is_released_without_its_answers(school):
    school.teach("init")
    for name in sorted(path.parent.name for path in paths.HOMEWORK.glob("*/*.ipynb")):
        source = (paths.HOMEWORK / name / f"{name}.ipynb").read_bytes()
        school.file(school.root / "source" / name / f"{name}.ipynb", source)
        school.teach("release", name)
        released = (school.root / "release" / name / f"{name}.ipynb").read_bytes()
        assert released != source
        assert not re.search(rb"SOLUTION|HIDDEN|MARK SCHEME|equals=|output_type", released)


@pytest.mark.parametrize(
    ("cell", "old", "new", "message"),
    [
        ("slope-test", "BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "Cell 5"),
        ("slope-test", "### BEGIN HIDDEN TESTS", "", "Cell 5"),
        ("slope-test", "HIDDEN TESTS", "hidden tests", "Cell 5"),
        ("setup", "import", "### BEGIN SOLUTION\n### END SOLUTION\nimport", "not marked as an"),
    ],
)
def test_a_slip_in_the_source_leaves_the_old_release(school, cell, old, new, message):
    notebook, before = heights(), school.blank()
    find(notebook, cell).source = find(notebook, cell).source.replace(old, new)
    with pytest.raises(SystemExit, match=message):
        edit(school, notebook)
    assert school.blank() == before


@pytest.mark.parametrize(
    ("cell", "old", "new", "message"),
    [
        ("setup", '"galton")', '"galton").head(99)', "1 of its 3 .*slope-test"),
        (
            "reading-test",
            "equals=_right",
            "equals=_rihgt",
            "2 of its 3 .*reading-test: .*_rihgt",
        ),
        ("reading-test", "### END", "0.5\n### END", "2.5 of its 3 .*short in reading-test"),
        ("reading-test", "equals=_right", "equals=(_right", "reading-test"),
        ("setup", "galton = ", "import os; os._exit(1)\ngalton = ", "exited or crashed"),
    ],
)
def test_a_solution_short_of_full_marks_changes_nothing(school, cell, old, new, message):
    notebook = heights()
    find(notebook, cell).source = find(notebook, cell).source.replace(old, new)
    nbformat.write(notebook, school.source / "hw1.ipynb")
    before = school.snapshot()
    with pytest.raises(SystemExit, match=f"(?s){message}"):
        school.teach("release", "hw1", "--due", "2027-03-01", "--force", rehearse=True)
    assert school.snapshot() == before


def test_a_sound_solution_is_released_and_is_nobodys_submission(school):
    assert "Released hw1: 6 points" in edit(school, heights(), rehearse=True)
    with school.book() as book:
        assert not book.find_assignment("hw1").submissions
        assert len(book.students) == 4


def test_the_solution_is_graded_where_there_is_no_confinement(school, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda _: "confinement needs Linux")
    notebook = notebook_of(
        new_code_cell("import course_utils as cu"),
        *question(
            "two",
            "## Two",
            "two = 2",
            'cu.check(two, "number")',
            'cu.check(two, "number", equals=2)',
            1,
        ),
        *question("four", "## Four", "four = 4", "", "assert four == 5", 2),
    )
    with pytest.raises(SystemExit, match="1 of its 3"):
        edit(school, notebook, rehearse=True)


def test_a_last_cell_that_lists_other_answers_is_refused(school):
    notebook = heights()
    notebook.cells.append(new_code_cell('cu.review_answers("slope", "gone")'))
    with pytest.raises(SystemExit, match=r"review_answers\('slope', 'reading'\)"):
        edit(school, notebook)


def test_a_copied_cell_is_named(school):
    notebook = heights()
    notebook.cells.append(nbformat.from_dict(find(notebook, "slope") | {"id": "copy"}))
    with pytest.raises(SystemExit, match=f"Cells 4 and {len(notebook.cells)} .* ID 'slope'"):
        edit(school, notebook)


def test_questions_can_change_after_marking(school):
    school.collect({"alee.ipynb": school.work("Taller.")})
    school.teach("grade", "hw1")
    school.mark_by_hand("alee", 2.5)
    notebook = heights()
    notebook.cells[5:8] = question("extra", "## Extra", "extra = 4", "", "assert extra == 4", 4)
    assert "9 points, due Friday 5 February 2027, 17:00 EST" in edit(school, notebook)
    assert school.export("score", "status")["alee"] == ("", "changed since grading")
    school.teach("grade", "hw1")
    assert school.export("score", "max_score", "status")["alee"] == ("4.5", "9", "graded")

    del notebook.cells[-1]
    with pytest.raises(SystemExit, match=r"marked or commented on words.*--force"):
        edit(school, notebook)
    with school.book() as book:
        assert book.find_submission("hw1", "alee").score == 4.5
    nbformat.write(heights(), school.source / "part2.ipynb")
    assert "12 points" in edit(school, notebook, "--force")
    (school.source / "part2.ipynb").unlink()
    assert "6 points" in edit(school, notebook)


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2027-02-05 17:00", "2027-02-05 22:00"),
        ("2027-07-05 17:00", "2027-07-05 21:00"),
        ("2027-02-05", "2027-02-06 04:59:59"),
        ("2027-02-05 17:00 Asia/Kolkata", "2027-02-05 11:30"),
        ("2027-02-05 17:00:00 UTC", "2027-02-05 17:00"),
        ("2027-02-05T17:00+01:00", "2027-02-05 16:00"),
    ],
)
def test_due_dates(typed, utc):
    assert times.read_typed(typed, NEW_YORK) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    "typed",
    ["02/05/2027", "Friday", "2027-03-14 02:30", "2027-11-07 01:30", "2027-02-05 17:00 CST"],
)
def test_doubtful_due_dates(typed):
    with pytest.raises(CourseError):
        times.read_typed(typed, NEW_YORK)
