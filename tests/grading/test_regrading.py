"""Grading again: after marking, after changes, after a crash, and through nbgrader's commands."""

import subprocess
import sys
import time
from datetime import datetime

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps.api import NbGraderAPI

from course_tools.teach.grading import batch, feedback, records, scoring, settings, status
from course_utils.errors import CourseError
from course_utils.files import replace_file
from tests.grading.classes import Class, find, heights, insert, named, notebook_of

pytestmark = pytest.mark.usefixtures("warm")
FULL = {"slope-test": 2, "reading-test": 1, "words": None}


@pytest.fixture
def made(tmp_path):
    return Class(tmp_path / "Stats 101").release(hw1=heights())


def nbgrader(made, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=made.root, capture_output=True, encoding="utf-8")


def mark_by_hand(made, student):
    with made.book() as book:
        grade = book.find_grade("words", "hw1", "hw1", student)
        grade.manual_score, grade.needs_manual_grade = 2.5, False
        book.find_comment("words", "hw1", "hw1", student).manual_comment = "Units & <b>all</b>"
        book.db.commit()


def written_mark(made, student):
    with made.book() as book:
        grade = book.find_grade("words", "hw1", "hw1", student)
        return grade.manual_score, grade.needs_manual_grade


def test_only_changes_are_regraded_and_marks_by_hand_survive(made):
    for student in ("ada", "bo", "cy", "di"):
        made.hand_in(student, made.solved())
    made.grade()
    assert "<b>3</b> out of 6 so far" in made.feedback("ada")
    for student in ("ada", "bo", "cy", "di"):
        mark_by_hand(made, student)
    assert made.grade().graded == []
    assert "<b>5.5</b> out of 6<" in made.feedback("ada")
    assert "<p>Units &amp; <b>all</b></p>" in made.feedback("ada")

    made.hand_in("bo", made.solved(slope="slope = 1"))
    made.hand_in("cy", made.solved(words="Second thoughts."))
    made.hand_in("di", b"{")
    assert batch.outdated(made.root, "hw1") == {"bo", "cy", "di"}
    assert made.grade().graded == ["bo", "cy", "di"]
    assert made.scores("bo")["slope-test"] == 0
    assert written_mark(made, "bo") == (2.5, False)
    assert written_mark(made, "cy") == (2.5, True)
    assert (made.status("di").state, made.status("di").stale) == ("unreadable", True)
    assert "could not be graded" in made.feedback("di")

    changed = heights()
    test = find(changed, "reading-test")
    test.source = test.source.replace('_right = "B"', '_right = "C"')
    made.release(hw1=changed)
    made.hand_in("di", made.solved())
    assert made.grade().unchanged == []
    assert made.scores("di") == FULL | {"reading-test": 0}
    assert written_mark(made, "di") == (2.5, False) and not made.status("di").stale


def test_lateness_follows_the_due_date(tmp_path):
    made = Class(tmp_path, config="c.LateSubmissionPlugin.penalty_method = 'zero'")
    made.release(hw1=heights()).hand_in("ada", made.solved())
    made.hand_in("ada", b"2030-01-02 12:00:00.000000 UTC", "timestamp.txt")
    with made.book() as book:
        book.update_or_create_assignment("hw1", duedate=datetime(2030, 1, 1, 12))
    made.grade()
    assert "late penalty of 3" in made.feedback("ada")
    with made.book() as book:
        assert book.find_submission("hw1", "ada").total_seconds_late == 86_400
        book.grant_extension("hw1", "ada", days=2)
    assert made.grade().graded == [] and "late penalty" not in made.feedback("ada")


def test_a_killed_run_leaves_nothing_running_and_resumes(made):
    students = [f"s{number}" for number in range(8)]
    for student in students:
        made.hand_in(student, insert(made.solved(), "slope", "import time; time.sleep(0.2)"))
    code = "import pathlib, course_tools.teach.grading.batch as b; b.grade(pathlib.Path(), 'hw1')"
    with psutil.Popen(
        [sys.executable, "-c", code], cwd=made.root, stderr=subprocess.DEVNULL
    ) as run:
        while len(status.read_all(made.root, "hw1")) < 2 and run.poll() is None:
            time.sleep(0.005)
        with pytest.raises(CourseError, match="Another command"):
            made.grade()
        family = run.children(recursive=True)
        run.kill()
    _, alive = psutil.wait_procs(family, timeout=20)
    assert family and not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]

    summary = made.grade()
    assert summary.graded and summary.unchanged
    assert all(made.scores(each) == FULL and made.feedback(each) for each in students)
    with made.book() as book:
        assert len(book.assignment_submissions("hw1")) == len(students)


def test_a_run_stopped_at_any_write_counts_nothing_half_done(made, monkeypatch):
    made.hand_in("ada", made.solved())
    results = []
    monkeypatch.setattr(batch, "mark", lambda *a: results.append(scoring.mark(*a)) or results[0])
    made.grade()
    mark_by_hand(made, "ada")
    # From here on only the writing is under test, so no kernel need start.
    monkeypatch.setattr(batch, "mark", lambda *_: results[0])
    for allowed in range(8):
        turns = iter(range(allowed))

        def write_or_stop(path, data, turns=turns):
            if next(turns, None) is None:
                raise KeyboardInterrupt
            replace_file(path, data)

        with monkeypatch.context() as patch:
            for writer in (feedback, records, status):
                patch.setattr(writer, "replace_file", write_or_stop)
            try:
                made.grade(force=True, unconfined=True)
            except KeyboardInterrupt:
                assert made.status("ada").scored == (allowed not in (1, 2))
        made.grade(unconfined=True)
        assert made.status("ada").scored and "<b>5.5</b>" in made.feedback("ada")


def test_nbgraders_own_commands_are_the_same_grader(made):
    prying = f"print(open({str(made.source / 'hw1.ipynb')!r}).read())"
    made.hand_in("ada", insert(made.solved(slope="slope = 46.7"), "slope", prying), "hw1 (1).ipynb")
    made.hand_in("bo", b"{")
    result = nbgrader(made, "autograde", "hw1")
    assert result.returncode == 1 and "bo has no score for hw1" in result.stderr
    assert made.scores("ada") == FULL | {"slope-test": 0}
    assert made.grade().graded == []

    mark_by_hand(made, "ada")
    assert nbgrader(made, "generate_feedback", "hw1", "--student", "ada").returncode == 0
    page = made.feedback("ada")
    assert "PermissionError" in page and "<b>3.5</b>" in page and "SECRET" not in page


def test_formgraders_buttons_are_the_same_grader(made):
    made.hand_in("ada", made.solved())
    made.hand_in("bo", made.solved())
    config, course = settings.load(made.root)
    config.Exchange.root = str(made.root)
    api = NbGraderAPI(course, config=config)
    assert api.autograde("hw1", "ada")["success"]
    assert made.scores("ada") == FULL and made.status("bo") is None
    mark_by_hand(made, "ada")
    assert api.generate_feedback("hw1")["success"]
    assert "<b>5.5</b>" in made.feedback("ada")


def test_a_plain_assignment_scores_as_under_stock_nbgrader(tmp_path):
    def answer(code, name):
        source = f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"
        return named(new_code_cell(source), name, solution=True)

    def test(code, name, points):
        source = f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"
        return named(new_code_cell(source), name, points)

    scheme = "Tidy up.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="
    task = named(new_markdown_cell(scheme), "task", 1)
    task.metadata.nbgrader.update(grade=False, task=True)
    first = notebook_of(
        new_markdown_cell("Add up the numbers in data/numbers.txt. ![](sum.png)"),
        answer("import tools\ntotal = sum(tools.numbers())\nopen('sum', 'w').write('6')", "total"),
        test("six = 6  # SECRET\nassert total == six, 'SECRET'", "whole", 2),
        test("%precision 3\n1.5 if total == six else 0.5", "part", 2),
        test("import sys\nif total != 6: print('SECRET', file=sys.stderr)", "complaint", 1),
        task,
    )
    second = notebook_of(
        new_markdown_cell("Now read back the file that you wrote in the first notebook."),
        answer("again = open('sum').read()", "again"),
        test("assert again == '6'", "read-back", 1),
    )
    classes = Class(tmp_path / "ours", "ps1"), Class(tmp_path / "stock", "ps1")
    (classes[1].root / "nbgrader_config.py").write_bytes(b"")
    for made in classes:
        (made.source / "data").mkdir()
        (made.source / "data" / "numbers.txt").write_bytes(b"1 2 3")
        (made.source / "sum.png").write_bytes(b"picture")
        reader = b"def numbers(): return map(int, open('data/numbers.txt').read().split())"
        (made.source / "tools.py").write_bytes(reader)
        made.release(a=first, b=second)
        made.hand_in("ada", made.solved("a"), "a.ipynb")
        made.hand_in("ada", made.solved("b"), "b.ipynb")
        made.hand_in("ada", b"9 9 9", "data/numbers.txt")
        made.hand_in("bo", made.solved("a", total="total = 5"), "a.ipynb")
    ours, stock = classes
    ours.grade()
    assert nbgrader(stock, "autograde", "ps1").returncode == 0
    expected = {"whole": 2, "part": 1.5, "complaint": 1, "task": None, "read-back": 1}
    assert ours.scores("ada") == stock.scores("ada") == expected
    assert ours.scores("bo") == stock.scores("bo")
    assert ours.status("bo").notes == ["b.ipynb was not handed in."]
    page = ours.feedback("bo", "a")
    assert "SECRET" not in page and "Tidy up." in page and "data:image/png" in page


def test_mistakes_that_the_instructor_can_put_right(made):
    with pytest.raises(CourseError, match="no released assignment called hw9"):
        batch.grade(made.root, "hw9")
    with pytest.raises(CourseError, match="from nobody"):
        made.grade(students=["nobody"])
    with pytest.raises(CourseError, match="not a class folder"):
        batch.grade(made.source, "hw1")
    computed = heights()
    test = find(computed, "reading-test")
    test.source = test.source.replace('"Nobody', 'f"{reading} Nobody')
    with pytest.raises(CourseError, match="In the test reading-test"):
        made.release(hw1=computed).grade()


def test_an_assignment_that_confinement_breaks_stops_grading(made, tmp_path):
    (tmp_path / "elsewhere.txt").write_bytes(b"B")
    needy = heights()
    answer = find(needy, "reading")
    answer.source = answer.source.replace(
        '"B"', f"open({str(tmp_path / 'elsewhere.txt')!r}).read()"
    )
    made.release(hw1=needy).hand_in("ada", made.solved())
    with pytest.raises(CourseError, match="fails too: the cell reading meets a PermissionError"):
        made.grade()
    assert made.status("ada") is None


def test_a_status_from_another_version_is_not_guessed_at(made):
    replace_file(made.root / "grading/hw1/ada.json", b'{"format": 2}')
    with pytest.raises(CourseError, match="format 2"):
        made.status("ada")
