"""`course teach init`: make a class folder, or bring its roster up to date."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.teach import times
from course_tools.teach.classroom import Classroom, read_record
from course_tools.teach.grading import settings
from course_tools.teach.names import safe_id, words
from course_tools.teach.privacy import make_private
from course_tools.teach.roster import Student, read_roster
from course_utils import paths
from course_utils.display import count, listing
from course_utils.errors import CourseError
from course_utils.files import replace_file

CONFIG = """
# The class is wherever this file is, so the folder can be moved.
c.CourseDirectory.root = __import__("os").path.dirname(__file__)
c.CourseDirectory.course_id = "{course_id}"

# Formgrader shows students' names as text.
c.HTMLExporter.preprocessors = ["course_tools.teach.formgrader.EscapeNames"]
"""


def init(
    root: Path,
    roster_file: Path | None,
    *,
    homework: Path | None = None,
    timezone: str | None = None,
    id_column: str | None = None,
) -> list[str]:
    """Nothing is written until every argument has been checked, and no edit is overwritten."""
    root = root.expanduser().resolve()
    roster_file = roster_file and roster_file.expanduser()
    config = root / "nbgrader_config.py"
    is_new = not config.exists()
    _check_place(root)
    roster = read_roster(roster_file, id_column) if roster_file else None
    times.find_zone(timezone)
    sources = _find_homework(homework, needed=is_new and roster is not None)

    # Once only, so that the instructor can open the class to an assistant afterwards.
    changes = (
        [] if read_record(root / "class.json").get("private") else make_private(root, roster_file)
    )
    if is_new:
        template = settings.CONFIG_TEMPLATE.read_text(encoding="utf-8")
        own = CONFIG.format(course_id=safe_id("-".join(words(root.name))))
        replace_file(config, (template + own).encode())
    classroom = Classroom(root)
    classroom.create_gradebook()
    classroom.save(private=True)
    if timezone:
        classroom.save(timezone=timezone)
    report = [f"The class is in {root}", *changes, *_copy_homework(classroom, sources)]
    if "exporter_class" not in classroom.config.Autograde:
        report.append(
            "Kept your nbgrader_config.py. Under it, nbgrader's own autograde and Formgrader's "
            f"buttons run students' code unconfined: add the lines in {settings.CONFIG_TEMPLATE}."
        )
    if roster:
        report += roster.notes + _enrol(classroom, roster.students)
    elif not classroom.students():
        report.append("Exams need no roster. For homework, run init again with --roster FILE.")
    if zone := classroom.record.get("timezone"):
        return [*report, f"Times are in {zone}."]
    return [*report, "Times are in this computer's zone. To set the class's own, add --timezone."]


def _check_place(root: Path) -> None:
    if mark := re.search(r"[\[\]*?{}%]", str(root)):
        raise CourseError(f"nbgrader can't work in {root}, because of the {mark[0]!r} in its path.")
    published = (paths.NOTEBOOKS, paths.HOMEWORK, paths.DATA)
    if root == paths.ROOT or root.is_file() or any(map(root.is_relative_to, published)):
        raise CourseError(f"A class needs a folder of its own, such as ~/stats101, not {root}.")


def _find_homework(folder: Path | None, *, needed: bool) -> list[Path]:
    place = (folder or paths.HOMEWORK).expanduser()
    found = sorted({path.parent for path in place.glob("[!.]*/*.ipynb")})
    if folder and not found:
        raise CourseError(f"{folder} should hold a folder for each assignment, like hw1/hw1.ipynb.")
    if needed and not found:
        raise CourseError(
            "The homework holds its solutions, so it comes only with a clone of the course. "
            "Add --homework DIR, naming a clone's homework folder or your own."
        )
    return found


def _copy_homework(classroom: Classroom, sources: list[Path]) -> list[str]:
    """Copy each assignment once. One that was edited or deleted stays that way."""
    copied = classroom.record.get("copied", [])
    added, different = [], []
    for source in sources:
        target = classroom.root / "source" / source.name
        if target.exists():
            pairs = [(path, target / path.name) for path in source.glob("*.ipynb")]
            if any(
                not ours.exists() or ours.read_bytes() != new.read_bytes() for new, ours in pairs
            ):
                different.append(source.name)
        elif source.name not in copied:
            target.parent.mkdir(exist_ok=True)
            with TemporaryDirectory(dir=classroom.root, prefix=".") as draft:
                ignore = shutil.ignore_patterns(".*", "__pycache__")
                shutil.copytree(source, Path(draft, "copy"), ignore=ignore)
                Path(draft, "copy").rename(target)
            added.append(source.name)
    classroom.save(copied=copied + added)
    report = [f"Copied {listing(added)} to source/."] if added else []
    return report + [f"Kept your version of {listing(different)}."] * bool(different)


def _enrol(classroom: Classroom, listed: list[Student]) -> list[str]:
    """Add and update students. Nobody is removed, and nobody's ID changes."""
    students = classroom.students()
    unclaimed, added = dict(students), []
    for student in listed:
        if known := find_again(student, unclaimed):
            del unclaimed[known.id]
            student.id, student.ids = known.id, known.ids | student.ids
            student.columns = student.columns if student.name else known.columns | student.columns
            if not student.name:
                student.first, student.last = known.first, known.last
        elif student.id in students:
            raise CourseError(f"The ID of {student} already belongs to {students[student.id]}.")
        else:
            added.append(str(student))
        students[student.id] = student
    for student in unclaimed.values():
        student.listed = False
    classroom.save_students(list(students.values()))
    report = [f"{count(len(listed), 'student')} on the roster."]
    if 0 < len(added) < len(students):
        report.append(f"New: {listing(added, 12)}.")
    if unclaimed:
        gone = listing(unclaimed.values(), 12)
        report.append(f"Not on this roster, but kept with their marks: {gone}.")
    return report


def find_again(student: Student, known: dict[str, Student]) -> Student | None:
    """The same person on an earlier roster, which may have come from another export."""
    for role in ("canvas", "sis", None, "login", "id", "email"):
        value = (student.ids.get(role, "") if role else student.id).casefold()
        same = [
            other
            for other in known.values()
            if value
            and value == (other.ids.get(role, "").lstrip("#") if role else other.id).casefold()
        ]
        if len(same) == 1:
            return same[0]
    return None
