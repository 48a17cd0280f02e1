"""What users stored with an earlier release opens whole.

`format-1.zip` was written by commit d23216f: a class with hw2 collected, graded and partly marked,
its export, and a student's folder from `course lab`.
"""

import csv
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from course_tools import lab
from course_tools.cli import main
from course_utils.paths import NOTEBOOKS

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*.zip")), ids=lambda p: p.stem)
def stored(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def scores(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        wanted = ("student_id", "score", "status", "unmarked_points", "due", "last_name")
        return [[row[name] for name in wanted] for row in csv.DictReader(file)]


def marking(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "stats101") as book:
        notebooks = book.notebook_submissions("hw2", "hw2")
        return sorted(
            (each.student.id, grade.name, grade.auto_score, grade.manual_score)
            for each in notebooks
            for grade in each.grades
        ), sorted(c.manual_comment for each in notebooks for c in each.comments if c.manual_comment)


def test_a_marked_class_keeps_its_marks_and_its_instructors_settings(stored):
    root, config = stored / "stats101", stored / "stats101" / "nbgrader_config.py"
    config.write_bytes(config.read_bytes().replace(b"\n", b"\r\n"))
    old_lines, marks = config.read_bytes().splitlines(keepends=True), marking(root)
    assert len(marks[1]) == 4

    def exported():
        main(["teach", "export", str(root), "--out", str(stored / "again.csv")])
        return scores(stored / "again.csv")

    assert exported() == scores(stored / "grades.csv")
    new_lines = config.read_bytes().splitlines(keepends=True)
    changed = [old for old, new in zip(old_lines, new_lines, strict=True) if old != new]
    assert changed == [line for line in old_lines if b"course_utils" in line] != []

    for route in (["--saved"], []):
        main(["teach", "grade", str(root), "hw2", "--force", *route])
        assert exported() == scores(stored / "grades.csv")
        assert marking(root) == marks
    stock = [sys.executable, "-m", "nbgrader", "autograde", "hw2", "--force", "--student", "alee"]
    subprocess.run(stock, cwd=root, check=True, capture_output=True)
    assert marking(root) == marks
    assert "Say what the units are." in (root / "feedback/alee/hw2/hw2.html").read_text("utf-8")


def test_a_students_folder_keeps_their_work_and_gets_the_rest_anew(stored, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(stored / "jupyter"))
    folder = stored / "my-course"
    work = (folder / "r-to-python.ipynb").read_bytes()
    lab.copy_lessons(folder)
    assert (folder / "r-to-python.ipynb").read_bytes() == work
    assert b"course_utils.book" not in (folder / "glossary.ipynb").read_bytes()


def test_a_lesson_that_was_only_run_there_gets_its_corrections(stored, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(stored / "jupyter"))
    lesson = stored / "my-course" / "glossary.ipynb"
    notebook = nbformat.read(lesson, as_version=4)
    next(cell for cell in notebook.cells if cell.cell_type == "code").execution_count = 7
    nbformat.write(notebook, lesson)
    lab.copy_lessons(lesson.parent)
    assert lesson.read_bytes() == (NOTEBOOKS / lesson.name).read_bytes()
