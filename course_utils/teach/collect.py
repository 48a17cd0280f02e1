"""`course teach collect` and `assign`: taking work into `submitted/`, and losing none of it."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from course_utils.display import count, listing
from course_utils.errors import CourseError
from course_utils.teach import bundles, times
from course_utils.teach.archives import Download
from course_utils.teach.attempts import Attempt, Ledger, digest, read_time
from course_utils.teach.bundles import TIMESTAMP, Bundle, File
from course_utils.teach.classroom import Classroom
from course_utils.teach.enrolment import find_again
from course_utils.teach.lms import Directory, Sender
from course_utils.teach.roster import Student, read_roster

NAMESAKES = "Two people share this name."


def collect(
    classroom: Classroom,
    assignment: str,
    path: Path,
    *,
    student: str | None = None,
    handed_in: str | None = None,
    worksheet: Path | None = None,
) -> list[str]:
    released = bundles.Released(classroom.require("release", assignment))
    students = classroom.students()
    if handed_in and not student:
        raise CourseError("--handed-in gives one student's time, so it goes with --student.")
    stated = times.read_typed(handed_in, classroom.zone) if handed_in else None
    moodle_times = _read_worksheet(worksheet, students) if worksheet else {}
    directory = Directory(students.values(), assignment)
    owner = _find_student(directory, student) if student else None
    download = Download(path.expanduser(), classroom.root)
    found = bundles.sort_files(download, directory, one_student=bool(owner))
    namesakes = _namesakes(found, directory)

    def take(bundle: Bundle) -> str | None:
        """Keep a bundle's attempts, and say whose they are."""
        files, notes = bundles.read_files(download, bundle)
        receipt = next((f.content for f in files if f.label.is_receipt), b"").decode(
            errors="replace"
        )
        fits = [owner] if owner else _who(bundle.sender, directory, receipt)
        match = fits[0].id if len(fits) == 1 and (owner or bundle.sender not in namesakes) else None
        if fits and not match:
            notes.append(f"{NAMESAKES} On the roster: {listing(fits)}.")
        spelt = _exported_time(bundle.sender, receipt) or moodle_times.get(match or "", "")
        time = stated or times.read_exported(spelt, classroom.zone)
        if spelt and not time:
            notes.append(f"Its time, {spelt!r}, was not understood. Check init's --timezone.")
        for group in released.split_attempts(files):
            contents = bundles.lay_out(group)
            attempt = _describe(bundle, group, contents, time)
            attempt.student, attempt.notes = match, notes
            attempt.sender = f"{owner.id}'s own" if owner else attempt.sender
            ledger.add(attempt, contents)
        return match

    ledger = Ledger(classroom, assignment)
    with ledger.changing():
        for known in students:
            ledger.keep_submitted(known)
        before = len(ledger.attempts)
        senders = set(map(take, found))
        ledger.save()
        for known in sorted({each.student for each in ledger.attempts if each.student}):
            ledger.publish(known)
    headline = f"{count(len(ledger.attempts) - before, 'new attempt')} at {assignment}."
    return [headline, *_summarise(ledger, students, senders)]


def assign(classroom: Classroom, assignment: str, number: int, student: str) -> list[str]:
    """Give an attempt to a student, and make it the one that counts."""
    classroom.require("release", assignment)
    students = classroom.students()
    owner = _find_student(Directory(students.values(), assignment), student)
    ledger = Ledger(classroom, assignment)
    if not 1 <= number <= len(ledger.attempts):
        raise CourseError(f"{assignment} has no attempt {number}. `collect` lists their numbers.")
    with ledger.changing():
        attempt = ledger.attempts[number - 1]
        affected = [each for each in (attempt.student, owner.id) if each]
        for each in affected:
            ledger.keep_submitted(each)
        attempt.student = owner.id
        attempt.notes = [note for note in attempt.notes if not note.startswith(NAMESAKES)]
        for other in ledger.of(owner.id):
            other.chosen = other is attempt
        ledger.save()
        for each in affected:
            ledger.publish(each)
    return [f"Attempt {number} ({attempt.source}) now counts for {owner}. Run `grade` to score it."]


def _find_student(directory: Directory, text: str) -> Student:
    found = directory.by_id(text) or directory.by_name(text)
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{text!r} could be any of {listing(found)}. Give the ID.")
    raise CourseError(
        f"Nobody on the roster is {text!r}. The IDs are in the export. To add a student, run "
        "`course teach init` again with a newer roster."
    )


def _read_worksheet(path: Path, students: dict[str, Student]) -> dict[str, str]:
    """Note each student's number for this assignment, and return Moodle's times."""
    roster, spelt = read_roster(path), {}
    if not any("participant" in row.ids for row in roster.students):
        raise CourseError(f"{path.name} is not a Moodle grading worksheet: it has no Identifier.")
    for row in roster.students:
        if known := find_again(row, students):
            known.ids["participant"] = row.ids.get("participant", "")
            spelt[known.id] = roster.handed_in[row.id].strip("-")
    return spelt


def _who(sender: Sender, directory: Directory, receipt: str) -> list[Student]:
    return directory.by_sender(sender, receipt) if sender.system else directory.by_id(sender.who)


def _namesakes(found: list[Bundle], directory: Directory) -> set[Sender]:
    """Senders known only by a name under which the LMS lists two people."""
    claims = defaultdict(set)
    for sender in (bundle.sender for bundle in found if bundle.sender.number):
        for student in directory.by_sender(sender):
            claims[student.id, sender.system].add(sender)
    shared = [senders for senders in claims.values() if len({s.number for s in senders}) > 1]
    return {each for senders in shared for each in senders if not directory.by_number(each)}


def _exported_time(sender: Sender, receipt: str) -> str:
    if line := re.search(r"(?m)^Date Submitted: (.*)", receipt):
        return line[1].strip()
    return re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", sender.stamp)


def _describe(
    bundle: Bundle, group: list[File], contents: dict[str, bytes], time: datetime | None
) -> Attempt:
    sender = bundle.sender
    notebooks = [file for file in group if file.is_notebook]
    label = (notebooks or group)[0].label if group else bundle.items[0][0]
    own_time = read_time(contents.pop(TIMESTAMP, b""))
    time = time or own_time
    return_as = {
        "canvas": f"{sender.who}_{sender.number}_{label.order}_",
        "moodle": f"{sender.who}_{sender.number}_assignsubmission_file_",
    }
    return Attempt(
        source=label.source,
        sender=f"{sender.system} {sender.number or sender.who}",
        digest=digest(contents),
        system=sender.system,
        order=label.order,
        time=time.isoformat() if time else None,
        late=label.late,
        has_notebook=bool(notebooks),
        return_as=return_as.get(sender.system, ""),
    )


def _summarise(ledger: Ledger, students: dict[str, Student], senders: set[str | None]) -> list[str]:
    absent = [str(s) for s in students.values() if s.id not in ledger.current and s.listed]
    report = [f"Work is in from {len(ledger.current)} of {count(len(students), 'student')}."]
    if absent:
        report.append(f"Nothing from: {listing(absent, 12)}.")
    for student in (each for each in students.values() if each.id in senders):
        used = ledger.in_use(student.id)
        assert used
        if others := [str(a.number) for a in ledger.of(student.id) if a is not used]:
            report.append(
                f"{student} has {len(others) + 1} attempts. Number {used.number} counts "
                f"({used.source}). Also kept: {listing(others)}."
            )
        if not used.has_notebook:
            report.append(f"{student} handed in no notebook.")
        report += [f"{student}: {note}" for note in used.notes]
    if strays := ledger.of(None):
        report.append(f"\nNot matched to a student, and kept by number in {ledger.folder}:")
        report += [f"  {a.number}  {a.source}  {' '.join(a.notes)}".rstrip() for a in strays]
        report.append(f"To place one: course teach assign CLASS {ledger.assignment} NUMBER STUDENT")
    return report
