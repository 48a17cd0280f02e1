"""A student's side of `homework`."""

import io
import zipfile
from pathlib import Path

from course_hub.desk import ask
from course_hub.site import Site
from course_tools.teach.archives import CLUTTER
from course_utils.display import listing
from course_utils.errors import CourseError
from course_utils.files import replace_file


def own_copy() -> Path:
    return Path.home() / "my-course"


def fetch(site: Site, assignment: str) -> list[str]:
    """Add the files that are missing. None is replaced."""
    report = []
    for name, content in _files(site, "fetch", assignment).items():
        if (path := own_copy() / name).exists():
            report.append(f"Kept your {name}. For a clean copy, rename yours and fetch again.")
        else:
            replace_file(path, content)
            report.append(f"Fetched {name}.")
    return report


def submit(site: Site, assignment: str) -> list[str]:
    ask(site, "check", assignment)  # or a mistyped name would be taken for a folder
    folder = own_copy() / assignment
    if not any(folder.glob("*.ipynb")):
        raise CourseError(f"There is no notebook in {folder}. Put your work there, and save it.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(map(CLUTTER.fullmatch, name.parts)):
                # With no date in it, the same work makes the same zip.
                entry = zipfile.ZipInfo(name.as_posix())
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    receipt, _ = ask(site, "submit", assignment, buffer.getvalue())
    return [f"Sent {listing(archive.namelist(), 12)}, as last saved.", receipt]


def feedback(site: Site, assignment: str) -> list[str]:
    pages = _files(site, "feedback", assignment)
    for name, content in pages.items():
        replace_file(own_copy() / "feedback" / name, content)
    return [f"Open feedback/{name}." for name in pages]


def _files(site: Site, action: str, assignment: str) -> dict[str, bytes]:
    _, content = ask(site, action, assignment)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
