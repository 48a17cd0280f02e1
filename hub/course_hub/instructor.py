"""The instructor's side of `homework`: moving files between the class folder and the desk."""

from course_hub.desk import handed_in
from course_hub.site import Site
from course_tools.teach.archives import zipped
from course_tools.teach.attempts import Ledger
from course_tools.teach.classroom import Classroom
from course_tools.teach.collect import Upload, collect_uploads
from course_tools.teach.handback import pages_to_return
from course_tools.teach.standings import ABSENT, read_results
from course_utils.display import count, listing
from course_utils.files import replace_file


def post(site: Site, assignment: str) -> list[str]:
    release = Classroom(site.classroom).require("release", assignment)
    replace_file(site.posted(assignment), release.with_name(f"{assignment}.zip").read_bytes())
    return [f"Students can now run `homework fetch {assignment}`."]


def collect(site: Site, assignment: str) -> list[str]:
    classroom = Classroom(site.classroom)
    students = {name.lower(): student for name, student in classroom.students().items()}
    known = {attempt.source.split("/")[0] for attempt in Ledger(classroom, assignment).attempts}
    uploads, strangers = [], []
    for folder in sorted(site.received(assignment).glob("*/")):
        if student := students.get(folder.name):
            new = (path for path in sorted(folder.glob("*.zip")) if path.name not in known)
            uploads += [Upload(path, student, handed_in(path)) for path in new]
        else:
            strangers.append(f"{folder.name} is not on the roster. Their work is in {folder}.")
    return [*collect_uploads(classroom, assignment, uploads), *strangers]


def give_back(site: Site, assignment: str) -> list[str]:
    """Put out the feedback that is current, and take away any that no longer is."""
    classroom = Classroom(site.classroom)
    given, held = 0, []
    results = read_results(classroom, assignment)
    for row in results.rows:
        target = site.feedback(assignment) / f"{row.student.id.lower()}.zip"
        if pages := pages_to_return(results, row):
            replace_file(target, zipped({f"{assignment}/{p.name}": p.read_bytes() for p in pages}))
            given += 1
        else:
            target.unlink(missing_ok=True)
            if row.status != ABSENT:
                held.append(f"{row.student.id} ({row.status})")
    report = [f"{count(given, 'student')} can now run `homework feedback {assignment}`."]
    return [*report, f"Held back: {listing(held, 50)}."] if held else report
