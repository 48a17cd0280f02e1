"""`course teach collect` and `assign`: taking work into `submitted/`, and losing none of it."""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.api import MissingEntry

from course_tools.teach import anonymous, bundles, times
from course_tools.teach.archives import Download
from course_tools.teach.attempts import Ledger, digest, read_time
from course_tools.teach.bundles import TIMESTAMP, Bundle, File
from course_tools.teach.classroom import Classroom
from course_tools.teach.counted_attempt import Attempt, Work
from course_tools.teach.lms import Directory, Sender
from course_tools.teach.roster import STAND_IN, Student
from course_tools.teach.worksheet import Row, read_worksheet
from course_utils.display import count, listing
from course_utils.errors import CourseError

NAMESAKES = "Two people share this name."


@dataclass(frozen=True)
class Upload:
    """One file whose sender and time are certain."""

    path: Path
    student: Student
    time: datetime


def collect(
    classroom: Classroom,
    assignment: str,
    path: Path,
    *,
    student: str | None = None,
    handed_in: str | None = None,
    worksheet: Path | None = None,
) -> list[str]:
    intake = _Intake(classroom, assignment)
    if handed_in and not student:
        raise CourseError("--handed-in gives one student's time, so it goes with --student.")
    stated = times.read_typed(handed_in, classroom.zone) if handed_in else None
    if worksheet:
        intake.rows = read_worksheet(worksheet.expanduser(), intake.students, classroom.zone)
    owner = intake.directory.find(student) if student else None
    with intake.receiving():
        intake.take(path, owner, stated)
    return intake.report()


def collect_uploads(classroom: Classroom, assignment: str, uploads: list[Upload]) -> list[str]:
    """Each goes in as its sender's, whatever the names and dates inside it say."""
    intake = _Intake(classroom, assignment)
    with intake.receiving():
        for upload in uploads:
            try:
                intake.take(upload.path, upload.student, upload.time)
            except CourseError as error:  # one student's file does not hold up the rest
                intake.remarks.append(str(error))
    return intake.report()


class _Intake:
    """One collection. The class is read once, and written once, however many files it takes."""

    def __init__(self, classroom: Classroom, assignment: str) -> None:
        classroom.require("release", assignment)
        self.classroom, self.assignment = classroom, assignment
        self.students = classroom.students()
        self.directory = Directory(self.students.values(), assignment)
        self.ledger = Ledger(classroom, assignment)
        self.rows: dict[str, Row] = {}  # of Moodle's worksheet
        self.senders: set[str | None] = set()
        self.remarks: list[str] = []
        self.before = 0  # attempts

    @contextmanager
    def receiving(self) -> Iterator[None]:
        """First keep what is in `submitted/`, and at the end put there whatever counts."""
        ledger = self.ledger
        with ledger.changing():
            for known in dict.fromkeys([*self.students, *ledger.current]):
                ledger.keep_submitted(known)
            self.before = len(ledger.attempts)
            yield
            ledger.save()
            for known in sorted({each.student for each in ledger.attempts if each.student}):
                ledger.publish(known)

    def take(self, path: Path, owner: Student | None, stated: datetime | None) -> None:
        download = Download(path.expanduser(), self.classroom.root)
        found = bundles.sort_files(download, self.directory, one_student=bool(owner))
        namesakes = _namesakes(found, self.directory)
        numbers = {bundle.sender.number for bundle in found if bundle.sender.system == "moodle"}
        if self.rows and numbers and not numbers & self.rows.keys():
            raise CourseError(
                "None of the download's participant numbers is in the worksheet, so nothing was "
                "collected. Moodle numbers each assignment afresh: download both from the same one."
            )
        held: Counter[str] = Counter()  # senders, by the assignment that their notebooks belong to
        for bundle in found:
            work = self._keep(download, bundle, owner, stated, bundle.sender in namesakes)
            held.update([self.assignment] if work.is_ours else set(filter(None, work.others)))
        for name, notebooks in held.most_common(1):
            if notebooks > max(1, ours := held[self.assignment]):
                raise CourseError(
                    f"{path.name} holds {name} from {count(notebooks, 'student')}, and "
                    f"{self.assignment} from {ours or 'none'}, so nothing was collected. "
                    f"Collect it as {name}, or take one student's file with --student."
                )
        self._heed_moodle([bundle.sender for bundle in found if bundle.sender not in namesakes])

    def _keep(
        self,
        download: Download,
        bundle: Bundle,
        owner: Student | None,
        stated: datetime | None,
        has_namesake: bool,
    ) -> Work:
        """Keep a bundle's attempts, and say what they hold."""
        ledger, sender = self.ledger, bundle.sender
        files, notes = bundles.read_files(download, bundle)
        receipt = next((f.content for f in files if f.label.is_receipt), b"").decode(
            errors="replace"
        )
        if sender.system:
            fits = self.directory.by_sender(sender, receipt)
        else:
            fits = [owner] if owner else self.directory.by_id(sender.who)
        uploader = fits[0].id if len(fits) == 1 and not has_namesake else None
        if not (fits or owner) and (hidden := anonymous.stand_in(sender)):
            sent = (a for a in ledger.attempts if a.sender == f"moodle {sender.number}")
            uploader = next((a.student for a in sent if a.return_as), None) or hidden.id
        match = owner.id if owner else uploader
        self.senders.add(match)
        if fits and not match:
            notes.append(f"{NAMESAKES} On the roster: {listing(fits)}.")
        row = _find_row(self.rows, sender, match)
        spelt = _exported_time(sender, receipt) or (row.handed_in if row else "")
        time = stated or times.read_exported(spelt, self.classroom.zone)
        if spelt and not time:
            notes.append(f"Its time, {spelt!r}, was not understood. Check init's --timezone.")
        for group in ledger.released.split_attempts(files):
            contents = bundles.lay_out(group)
            attempt = _describe(bundle, group, contents, time)
            attempt.student, attempt.notes, attempt.run = match, notes, self.before + 1
            attempt.sender = f"{owner.id}'s own" if owner else attempt.sender
            attempt.draft = row.is_draft if row else None
            attempt.return_as = attempt.return_as if match and match == uploader else ""
            ledger.add(attempt, contents)
        return ledger.released.examine(file.content for file in files if file.is_notebook)

    def _heed_moodle(self, senders: list[Sender]) -> None:
        """Put names to its participants' numbers, and record its extensions."""
        ledger = self.ledger
        named = {number: row.student for number, row in self.rows.items()}
        named |= {
            sender.number: fits[0].id
            for sender in senders
            if sender.system == "moodle" and len(fits := self.directory.by_sender(sender)) == 1
        }
        for number, person in named.items():
            self.remarks += anonymous.reveal(ledger, number, person) if person else []
        for number, row in self.rows.items():
            key = row.student or f"moodle {number}"
            ledger.extensions.pop(key, None)
            ledger.extensions |= {key: row.extended_to.isoformat()} if row.extended_to else {}

    def report(self) -> list[str]:
        new = count(len(self.ledger.attempts) - self.before, "new attempt")
        summary = _summarise(self.ledger, self.students, self.senders)
        return [f"{new} at {self.assignment}.", *self.remarks, *summary]


def review(classroom: Classroom, assignment: str) -> list[str]:
    """Before grading: keep what came by the exchange or by hand, and see that the best counts."""
    classroom.require("release", assignment)
    ledger, report = Ledger(classroom, assignment), []
    with ledger.changing():
        for folder in sorted(classroom.root.glob(f"submitted/*/{assignment}/")):
            student = folder.parent.name
            with suppress(PermissionError):  # grading reports it, and goes on to the others
                ledger.keep_submitted(student)
                if found := ledger.in_use(student):
                    ledger.publish(student)
                    if ledger.in_use(student) is not found:
                        report += [f"{student} has {line}" for line in ledger.summary(student)]
    return report


def assign(classroom: Classroom, assignment: str, number: int, student: str) -> list[str]:
    """Give an attempt to a student, and make it the one that counts."""
    classroom.require("release", assignment)
    students = classroom.students()
    owner = Directory(students.values(), assignment).find(student)
    ledger = Ledger(classroom, assignment)
    if not 1 <= number <= len(ledger.attempts):
        raise CourseError(f"{assignment} has no attempt {number}. `collect` lists their numbers.")
    with ledger.changing():
        attempt = ledger.attempts[number - 1]
        former = attempt.student
        affected = [each for each in (former, owner.id) if each]
        for each in affected:
            ledger.keep_submitted(each)
        rank = ledger.work(attempt).rank
        is_outdone = any(ledger.work(each).rank > rank for each in ledger.contenders(owner.id))
        comments = []
        if former != owner.id:
            attempt.student, attempt.return_as, attempt.overruled = owner.id, "", False
            ledger.reindex()
            attempt.notes = [note for note in attempt.notes if not note.startswith(NAMESAKES)]
            if former:
                if ledger.in_use(former) is attempt:
                    comments = _take_back_comments(ledger, former)
                _withdraw(ledger, former)
        # Placing a file is not yet a decision against fuller work.
        if former == owner.id or not is_outdone:
            ledger.prefer(attempt)
            attempt.confirmed = former == owner.id
        ledger.save()
        for each in affected:
            ledger.publish(each)
    if ledger.in_use(owner.id) is not attempt:
        return [
            f"Attempt {number} now belongs to {owner}, who has fuller work.",
            *ledger.summary(owner.id),
            f"To count number {number} all the same, run this command again.",
            *comments,
        ]
    counts = f"Attempt {number} ({attempt.source}) now counts for {owner}."
    return [f"{counts} Run `grade` to score it.", *comments]


def _take_back_comments(ledger: Ledger, student: str) -> list[str]:
    """A comment beside a mark is hidden until that mark is given again. The rest can't stay."""
    taken = []
    with ledger.classroom.gradebook() as gradebook, suppress(MissingEntry):
        for notebook in gradebook.find_submission(ledger.assignment, student).notebooks:
            marked = {grade.name for grade in notebook.grades if grade.manual_score is not None}
            for comment in notebook.comments:
                if comment.manual_comment and comment.name not in marked:
                    taken.append(f"Your comment on {comment.name} was: {comment.manual_comment}")
                    comment.manual_comment = None
        gradebook.db.commit()
    return taken


def _withdraw(ledger: Ledger, student: str) -> None:
    """Undo what followed from taking another's work for this student's. `grade` writes it anew."""
    classroom = ledger.classroom
    if all(each.overruled for each in ledger.of(student)):
        for each in ledger.of(student):
            each.overruled = False
    classroom.feedback_zip(ledger.assignment).unlink(missing_ok=True)
    for step in ("feedback", "autograded"):
        if (folder := classroom.root / step / student / ledger.assignment).exists():
            shutil.rmtree(folder)


def _find_row(rows: dict[str, Row], sender: Sender, student: str | None) -> Row | None:
    if sender.system == "moodle":
        row = rows.get(sender.number)
        return row if row and row.student in (None, student) else None
    return next((row for row in rows.values() if student and row.student == student), None)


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
    return sender.stamp


def _describe(
    bundle: Bundle, group: list[File], contents: dict[str, bytes], time: datetime | None
) -> Attempt:
    sender = bundle.sender
    notebooks = [file for file in group if file.is_notebook]
    label = (notebooks or group)[0].label if group else bundle.items[0][0]
    own_time = read_time(contents.pop(TIMESTAMP, b""))
    time = time or own_time
    return Attempt(
        source=label.source,
        sender=f"{sender.system} {sender.number or sender.who}",
        digest=digest(contents),
        system=sender.system,
        order=label.order,
        time=time.isoformat() if time else None,
        late=label.late,
        return_as=label.return_as,
        seen=times.now().isoformat(),
    )


def _summarise(ledger: Ledger, students: dict[str, Student], senders: set[str | None]) -> list[str]:
    absent = [str(s) for s in students.values() if s.id not in ledger.current and s.listed]
    report = [f"Work is in from {len(ledger.current)} of {count(len(students), 'student')}."]
    if hidden := sum(each.startswith(STAND_IN) for each in ledger.current):
        report.append(
            f"Moodle hides who sent {hidden} of them. Grade and mark them by number. Once you have "
            "revealed identities in Moodle, download and collect again: the marks follow."
        )
    elif absent:
        report.append(f"Nothing from: {listing(absent, 12)}.")
    for student in (each for each in students.values() if each.id in senders):
        if (used := ledger.in_use(student.id)) is None:  # their upload was assigned to another
            continue
        report += [f"{student} has {line}" for line in ledger.summary(student.id)]
        if not ledger.work(used).is_ours:
            report.append(f"{student} handed in {ledger.work(used)}.")
        report += [f"{student}: {note}" for note in used.notes]
        if doubts := ledger.doubts(student.id):
            report.append(f"{student}: {' '.join(doubts)} Settle it with `assign`.")
    if strays := ledger.of(None):
        report.append(f"\nNot matched to a student, and kept by number in {ledger.folder}:")
        report += [f"  {a.number}  {a.source}  {' '.join(a.notes)}".rstrip() for a in strays]
        report.append(f"To place one: course teach assign CLASS {ledger.assignment} NUMBER STUDENT")
    return report
