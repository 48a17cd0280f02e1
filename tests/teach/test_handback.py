"""Feedback reaches its owner, and opens."""

import io
import json
import zipfile

import nbformat
import pytest

from tests.teach.school import CANVAS, MOODLE, School, zipped

pytestmark = pytest.mark.usefixtures("warm")


def test_canvas_gets_each_page_in_the_form_of_the_upload_whose_name_it_takes(tmp_path):
    school = School(tmp_path, CANVAS)
    school.collect(
        {
            "leeann_48101_7001_hw1.ipynb": school.work("Taller."),
            "nunezjose_48102_7002_work.ZIP": zipped({"hw1.ipynb": school.work("Shorter.")}),
            "kimalex_48103_7003_hw1.pdf": "%PDF",
        }
    )
    assert "won't reach Alex Kim (akim1)" in school.teach("grade", "hw1")
    files = school.handed_back()
    assert files.pop("akim1_hw1-feedback.html").decode() == school.feedback("akim1")
    with zipfile.ZipFile(io.BytesIO(files.pop("nunezjose_48102_7002_hw1-feedback.zip"))) as inner:
        assert inner.read("hw1-feedback.html").decode() == school.feedback("jnunez")
    notebook = nbformat.reads(files.pop("leeann_48101_7001_hw1-feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].source
    assert all(part in shown for part in ("Ann Lee", "✓ 2 / 2", "Taller."))
    assert "SECRET" not in shown
    assert not files


@pytest.mark.parametrize(
    ("roster", "upload"),
    [
        (CANVAS, "leeann_48101_7001_hw1.ipynb"),
        (MOODLE, "Ann Lee_901_assignsubmission_file/hw1.ipynb"),
    ],
    ids=["canvas", "moodle"],
)
@pytest.mark.parametrize("how", ["assign", "older record", "--student"])
def test_moved_work_is_not_returned_to_its_uploader(tmp_path, roster, upload, how):
    school = School(tmp_path, roster)
    files = {upload: school.work("José's words")}
    record = school.root / "collected/hw1/attempts.json"
    if how == "--student":
        school.collect(files, "--student", "jnunez")
    else:
        school.collect(files)
        school.teach("grade", "hw1")
        [before] = json.loads(record.read_bytes())["attempts"]
        school.teach("assign", "hw1", 1, "jnunez")
        assert not [*school.root.glob("feedback/alee/*"), *school.root.glob("reports/*.zip")]
        school.collect(files)
    if how == "older record":
        moved = json.loads(record.read_bytes())
        moved["attempts"][0]["return_as"] = before["return_as"]
        school.file(record, moved)
    school.teach("grade", "hw1")
    assert list(school.handed_back()) == ["jnunez_hw1-feedback.html"]


def test_emailed_work_is_returned_to_the_students_own_upload(tmp_path):
    school = School(tmp_path, MOODLE)
    school.collect({"Ann Lee_901_assignsubmission_file/hw1.ipynb": school.blank()})
    school.collect({"mine.ipynb": school.work("By email.")}, "--student", "alee")
    school.teach("grade", "hw1")
    assert (
        b"By email." in school.handed_back()["Ann Lee_901_assignsubmission_file_hw1-feedback.html"]
    )


def test_comments_on_moved_work_stay_off_the_former_students_page(school):
    school.collect({"alee.ipynb": school.work("Mine.")})
    school.collect({"alee.ipynb": school.work("José's.")})
    school.teach("grade", "hw1")
    school.mark_by_hand("alee", 2)
    with school.book() as book:
        for name in ("words", "slope"):
            book.find_comment(name, "hw1", "hw1", "alee").manual_comment = f"PRIVATE {name}"
        book.db.commit()
    assert "PRIVATE slope" in school.teach("assign", "hw1", 2, "jnunez")
    school.teach("grade", "hw1")
    assert "Mine." in school.feedback("alee") and "PRIVATE" not in school.feedback("alee")
    school.mark_by_hand("alee", 3)
    school.teach("grade", "hw1")
    assert "PRIVATE words" in school.feedback("alee")
