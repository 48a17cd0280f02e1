"""The zip of feedback, with each file named and shaped so that an LMS takes it to its owner."""

import re
import zipfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from course_tools.teach import lms
from course_tools.teach.archives import zipped
from course_tools.teach.classroom import Classroom
from course_tools.teach.roster import Student
from course_tools.teach.standings import ABSENT, OUTDATED, UNSURE, Result, Results
from course_utils.display import listing


def pages_to_return(results: Results, row: Result) -> list[Path]:
    """A student's feedback, unless it is out of date or waits for the instructor's decision."""
    if row.status in (ABSENT, OUTDATED, UNSURE):
        return []
    folder = results.ledger.classroom.root / "feedback" / row.student.id / results.assignment
    return sorted(folder.glob("*.html"))


def zip_feedback(classroom: Classroom, results: Results) -> list[str]:
    ledger, path = results.ledger, classroom.feedback_zip(results.assignment)
    directory = lms.Directory((row.student for row in results.rows), results.assignment)
    by_hand = []
    draft = path.with_name(f".{path.name}.tmp")
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:  # a student at a time
        for row in results.rows:
            pages = {
                f"{p.stem}-feedback.html": p.read_bytes() for p in pages_to_return(results, row)
            }
            files = pages and _for_lms(pages, row.student, results, directory)
            if pages and not files:
                files = {f"{row.student.id}_{name}": page for name, page in pages.items()}
                by_hand.append(row.student)
            for name, content in files.items():
                archive.writestr(name, content)
    draft.replace(path)
    held = [row.student for row in results.rows if row.status == UNSURE]
    report = [f"Feedback is held back until you decide: {listing(held, 12)}."] * bool(held)
    if not archive.namelist():
        path.unlink()
        return report
    report.append(f"Feedback to hand back: {path}")
    if by_hand and any(
        each.system in ("canvas", "moodle", "brightspace") for each in ledger.attempts
    ):
        report.append(f"A bulk upload won't reach {listing(by_hand, 50)}. Send theirs yourself.")
    return report


def _for_lms(
    pages: dict[str, bytes], student: Student, results: Results, directory: lms.Directory
) -> dict[str, bytes]:
    """The pages under the name of the student's own latest upload. Empty if there is none."""
    ledger, uploads = results.ledger, []
    for attempt in ledger.of(student.id):
        label = lms.read_label(tuple(attempt.source.split("/")))
        if (
            label
            and attempt.return_as
            and student in (directory.by_sender(label.sender) or [student])
        ):
            uploads.append((attempt, label))
    if not uploads:
        return {}
    if len(uploads) > 1:
        uploads.sort(key=lambda each: (not ledger.work(each[0]).others, each[0].order))
    attempt, label = uploads[-1]
    if attempt.system != "canvas":
        return {attempt.return_as + name: page for name, page in pages.items()}
    # Canvas shows a returned file under the name of the student's upload, ending and all.
    stem, uploaded = f"{attempt.return_as}{results.assignment}-feedback", label.parts[0].lower()
    if uploaded.endswith(".zip"):
        return {f"{stem}.zip": zipped(pages)}
    return {f"{stem}.ipynb": _as_notebook(pages)} if uploaded.endswith(".ipynb") else {}


def _as_notebook(pages: dict[str, bytes]) -> bytes:
    """The pages as text cells. Jupyter drops their styles, so the marks are set off by hand."""
    cells = []
    for page in pages.values():
        body = re.sub(r"(?s)^.*?<body[^>]*>|</body>\s*</html>\s*$", "", page.decode())
        body = re.sub(r'(?s)<span class="badge[^>]*>(.*?)</span>', r"<b>[\1]</b> ", body)
        body = re.sub(r'(?s)<ol class="summary">(.*?)</ol>', r"<ul>\1</ul>", body)
        # One line in one block, which Markdown and MathJax leave alone.
        body = body.translate({ord(mark): f"&#{ord(mark)};" for mark in "\n\r$\\`"})
        source = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
        cells.append(new_markdown_cell(source, metadata={"editable": False}))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})).encode()
