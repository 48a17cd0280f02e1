"""An exam is secret, comes back the same, and is never lost."""

import io
import os
import shutil
import subprocess
import zipfile

import pytest

from course_tools.teach.exam import folder
from course_utils.errors import CourseError
from tests.exam.small_bank import largest, named

SHORT = ("midterm", "--questions", 4)


def test_the_secret_alone_gives_the_same_bytes_again(instructor):
    instructor.run(*SHORT, "--add", "plotted_5")
    first = instructor.files("midterm")
    shutil.rmtree(instructor.root / "exams/midterm")
    instructor.run(*SHORT, "--add", "plotted_5")
    assert instructor.files("midterm") == first


def test_another_class_or_name_shares_no_question(instructor, colleague):
    questions = []
    for who, name in [(instructor, "final"), (instructor, "final-2"), (colleague, "final")]:
        who.run(name)
        questions += [repr(each) for slot in who.plan(name).slots for each in slot.printed]
    assert len(set(questions)) == len(questions) == 72


def test_the_secret_is_in_no_output_and_git_sees_nothing(instructor):
    subprocess.run(["git", "init", "-q", instructor.root], check=True)
    said = instructor.run(*SHORT) + instructor.run("quiz-1", "--preview")
    file = instructor.root / "exams/.secret/secret"
    outputs = instructor.files("midterm")
    package = zipfile.ZipFile(io.BytesIO(outputs["canvas-qti.zip"]))
    texts = [said, *instructor.pages("midterm", "key.pdf")]
    for content in [
        *outputs.values(),
        *map(package.read, package.namelist()),
        *map(str.encode, texts),
    ]:
        assert file.read_bytes() not in content
    status = subprocess.check_output(["git", "status", "--short"], cwd=instructor.root)
    assert b"exams" not in status
    if os.name == "posix":
        assert not any(each.stat().st_mode & 0o077 for each in instructor.root.glob("exams/*"))


def test_a_stored_exam_outlives_its_templates_and_its_secret(instructor, bank):
    instructor.run(*SHORT, "--add", "plotted_5")
    first = instructor.files("midterm")
    bank[:] = [named(largest, 1, "_new")]
    shutil.rmtree(instructor.root / "exams/.secret")
    for name in set(first) - {"plan.json"}:
        (instructor.root / "exams/midterm" / name).unlink()
    assert "still edition 1" in instructor.run("Midterm", "--questions", 4)
    assert instructor.files("midterm") == first


@pytest.mark.parametrize(
    "change", [["--lessons", "1-2"], ["--minutes", 9], ["--no-written"], ["--versions", 1]]
)
def test_other_options_need_leave_and_the_old_exam_is_kept(instructor, change):
    instructor.run(*SHORT)
    first = instructor.files("midterm")
    with pytest.raises(CourseError, match=r"was made with --\w.*--replace"):
        instructor.run("midterm", *change)
    instructor.run("midterm", *change, "--preview")
    assert instructor.files("midterm") == first
    assert "This is edition 2" in instructor.run("midterm", *change, "--replace")
    assert instructor.files("midterm/earlier/edition-1") == first
    assert ("version-B.pdf" in instructor.files("midterm")) == (change[0] != "--versions")


def test_more_versions_and_other_paper_change_no_question(instructor):
    instructor.run(*SHORT)
    pages = instructor.pages("midterm", "version-B.pdf")
    assert "still edition 1" in instructor.run("midterm", "--versions", 3, "--paper", "A4")
    assert instructor.pages("midterm", "version-B.pdf") == pages
    assert "version-C.pdf" in instructor.files("midterm")
    assert "A4 paper" in instructor.run("quiz-1")


@pytest.mark.parametrize("change", [["--swap", 2], ["--swap", "2=total_4"], ["--redraw", 2]])
def test_a_swap_changes_one_question_though_the_bank_has_grown(instructor, bank, change):
    instructor.run(*SHORT)
    before = instructor.plan("midterm")
    bank.insert(0, named(largest, 1, "_new"))
    said = instructor.run("midterm", *change)
    after = instructor.plan("midterm")
    pairs = zip(before.slots, after.slots, strict=True)
    assert [old.printed == new.printed for old, new in pairs] == [True, False, True, True]
    assert [line[:4] for line in said.splitlines() if line.startswith("*")] == ["*  2"]
    assert "edition 2" in instructor.pages("midterm", "version-A.pdf")[0]
    instructor.run(*SHORT)
    assert instructor.plan("midterm") == after


def test_swaps_move_on_and_can_be_taken_back(instructor):
    instructor.run("quiz-1")
    first = instructor.plan("quiz-1")
    seen = set(instructor.templates("quiz-1"))
    for _ in range(2):
        instructor.run("quiz-1", "--swap", 1)
        seen.add(instructor.templates("quiz-1")[0])
    assert len(seen) == 4
    for _ in range(2):
        instructor.run("quiz-1", "--swap", f"1={first.slots[0].template}")
    assert instructor.plan("quiz-1").slots == first.slots
    assert instructor.plan("quiz-1").edition == 4


def test_drop_and_add(instructor):
    instructor.run(*SHORT)
    names = instructor.templates("midterm")
    instructor.run("midterm", "--drop", 1, 3, "--add", "total_4")
    assert instructor.templates("midterm") == [names[1], names[3], "total_4"]


def test_a_preview_shows_the_exam_that_follows(instructor):
    instructor.run("quiz-1", "--preview")
    assert instructor.plan("quiz-1") is None
    instructor.run("quiz-1")
    slot = next(slot for slot in instructor.plan("quiz-1").slots if slot.kind == "choice")
    assert slot.printed[0].right.value in instructor.pages("previews", "quiz-1.pdf")[0]


def test_an_interrupted_change_leaves_no_stale_key(instructor, monkeypatch):
    instructor.run(*SHORT)
    with monkeypatch.context() as patch:
        patch.setattr(folder, "replace_file", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            instructor.run("midterm", "--swap", 1)
    instructor.run("midterm")
    assert "edition 2" in instructor.pages("midterm", "key.pdf")[0]
    assert "edition 1" in instructor.pages("midterm/earlier/edition-1", "key.pdf")[0]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("midterm/plan.json", None, "no plan.json"),
        ("midterm/plan.json", "{", "damaged"),
        ("midterm/plan.json", '{"format": 1}', "damaged"),
        (".secret/secret", "", "damaged"),
    ],
)
def test_nothing_is_written_over_a_damaged_exam(instructor, file, content, message):
    instructor.run(*SHORT)
    path = instructor.root / "exams" / file
    path.unlink() if content is None else path.write_text(content)
    before = instructor.files("midterm")
    with pytest.raises(CourseError, match=message):
        instructor.run("midterm", "--replace")
    assert instructor.files("midterm") == before
