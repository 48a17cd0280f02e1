"""What is kept under a class's `exams/`: its secret, and each exam with its earlier editions."""

import itertools
import re
import secrets
import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from course_tools.teach.classroom import read_record, write_record
from course_tools.teach.exam import answer_key, canvas, moodle, question_paper
from course_tools.teach.exam.plan import Plan, restore_plan
from course_utils.errors import CourseError
from course_utils.files import replace_file

PLAN = "plan.json"
PREVIEWS = "previews"


def class_secret(root: Path) -> bytes:
    file = root / "exams" / ".secret" / "secret"
    _make_private(file.parent)
    if not file.exists():
        replace_file(file, secrets.token_hex(32).encode())
        file.chmod(0o600)
    if not re.fullmatch(rb"[0-9a-f]{64}", secret := file.read_bytes().strip()):
        raise CourseError(
            f"{file} is damaged. Restore it from a backup, or delete it to get a new secret. "
            "The exams that you have made stay as they are."
        )
    return secret


def write_preview(root: Path, name: str, pdf: bytes) -> Path:
    file = root / "exams" / PREVIEWS / f"{name}.pdf"
    _make_private(file.parent)
    replace_file(file, pdf)
    return file


class ExamFolder:
    def __init__(self, root: Path, name: str) -> None:
        if not re.fullmatch(r"[^\W_]([\w -]{0,58}\w)?", name) or name.lower() == PREVIEWS:
            raise CourseError(
                f"An exam can't be called {name!r}. Use letters, digits and hyphens, "
                "as in midterm or quiz-7. --title sets the heading that students see."
            )
        # As on a disk that ignores case, so that Midterm and midterm are one exam everywhere.
        same = [each for each in root.glob("exams/*") if each.name.casefold() == name.casefold()]
        self.path = same[0] if same else root / "exams" / name

    def read(self) -> Plan | None:
        file = self.path / PLAN
        if not file.exists():
            if any(self.path.glob("[!.]*")):
                raise CourseError(
                    f"{self.path} has files in it, but no {PLAN} to say what they are. Restore "
                    "that file, or move the folder away, or give this exam another name."
                )
            return None
        try:
            return restore_plan(read_record(file))
        except (KeyError, TypeError):
            raise CourseError(f"{file} is damaged. Restore it from a backup.") from None

    def next_edition(self, stored: Plan) -> int:
        """Never one that has been used, even if an earlier plan was put back."""
        names = " ".join(each.name for each in self.path.glob("earlier/*"))
        return max([stored.edition, *map(int, re.findall(r"edition-(\d+)", names))]) + 1

    def write(self, plan: Plan, stored: Plan | None) -> tuple[list[str], Path | None]:
        """Returns the files written, and where the stored exam's went, if the plan is new.

        Old files go before the new plan comes, so that wherever this is interrupted, the files
        that are there match the plan that is there, and a rerun adds the missing ones.
        """
        files = {
            name: make()
            for name, make in _outputs(plan).items()
            if plan != stored or not (self.path / name).exists()
        }
        _make_private(self.path)
        archive = self._put_aside(stored) if stored and plan != stored else None
        if plan != stored:
            write_record(self.path / PLAN, asdict(plan))
        for name, content in files.items():
            replace_file(self.path / name, content)
        return list(files), archive

    def _put_aside(self, stored: Plan) -> Path:
        name = f"earlier/edition-{stored.edition}"
        places = (self.path / (f"{name}.{n}" if n else name) for n in itertools.count())
        archive = next(place for place in places if not place.exists())
        archive.mkdir(parents=True)
        shutil.copyfile(self.path / PLAN, archive / PLAN)
        for name, make in _outputs(stored).items():
            if (self.path / name).exists():
                (self.path / name).rename(archive / name)
            else:
                replace_file(archive / name, make())
        return archive


def _outputs(plan: Plan) -> dict[str, Callable[[], bytes]]:
    papers: dict[str, Callable[[], bytes]] = {
        f"version-{letter}.pdf": partial(question_paper.version_pdf, plan, letter)
        for letter in plan.versions
    }
    return papers | {
        "key.pdf": partial(answer_key.key_pdf, plan),
        "moodle.xml": partial(moodle.moodle_xml, plan),
        "canvas-qti.zip": partial(canvas.qti_zip, plan),
    }


def _make_private(folder: Path) -> None:
    """Each folder guards itself, since the class may be open to assistants, or be a repository."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (ignore := folder / ".gitignore").exists():
        replace_file(ignore, b"# Students must not see this folder.\n*\n")
