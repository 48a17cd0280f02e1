"""Where every student stands on an assignment, from the gradebook and the records beside it."""

from dataclasses import dataclass, field
from datetime import datetime

from nbgrader.api import SubmittedAssignment

from course_tools.teach import times
from course_tools.teach.attempts import Ledger
from course_tools.teach.classroom import Classroom
from course_tools.teach.grading import batch, lateness, status
from course_tools.teach.grading.records import cells_of, is_open, score_of
from course_tools.teach.grading.status import Misconception, Status
from course_tools.teach.roster import STAND_IN, Student

GRADED, UNMARKED, ABSENT = "graded", "written answers not yet marked", "nothing handed in"
UNGRADED, OUTDATED = "not graded yet", "changed since grading"
UNSURE, UNSCORED = "needs your decision", "automatic questions left open"


@dataclass
class Result:
    student: Student
    status: str
    due: datetime | None
    score: float | None = None  # only where it is an honest one
    unmarked: float = 0  # points that await a person
    marks: dict[tuple[str, str], float] = field(default_factory=dict)  # by notebook and question
    handed_in: datetime | None = None
    late: bool | None = None
    hours_late: float | None = None
    notes: list[str] = field(default_factory=list)
    misconceptions: list[Misconception] = field(default_factory=list)


@dataclass
class Results:
    assignment: str
    max_score: float
    due: datetime | None
    rows: list[Result]
    ledger: Ledger


def read_results(classroom: Classroom, assignment: str) -> Results:
    classroom.require("release", assignment)
    students = classroom.students()
    for folder in classroom.root.glob(f"submitted/*/{assignment}"):
        students.setdefault(folder.parent.name, Student(folder.parent.name, listed=False))
    ledger = Ledger(classroom, assignment)
    statuses = status.read_all(classroom.root, assignment)
    outdated = batch.outdated(classroom.root, assignment)
    with classroom.gradebook() as gradebook:
        entry = gradebook.find_assignment(assignment)
        _held = cells_of(entry)
        written = {
            (notebook.name, cell.name)
            for notebook in entry.notebooks
            for cell in (*notebook.solution_cells, *notebook.task_cells)
        }
        handed_in = gradebook.db.query(SubmittedAssignment).filter_by(assignment_id=entry.id)
        rows = []
        for student in students.values():
            submission = handed_in.filter_by(student_id=student.id).first()  # one at a time
            record = statuses.get(student.id)
            due = submission.duedate if submission and entry.duedate else entry.duedate
            row = Result(student, ABSENT, due)
            if classroom.submitted(student.id, assignment).exists():
                if student.id in outdated and record and record.scored:
                    row.status = OUTDATED
                else:
                    _add_score(row, record, submission, written)
                _add_attempt(row, ledger, submission, entry.duedate)
            elif student.id.startswith(STAND_IN):  # from another assignment
                continue
            else:
                row.due = ledger.word(student.id).judge(None, entry.duedate, due).due
            if row.due and row.due != entry.duedate:
                row.notes.append(f"Extension until {times.spell(row.due, classroom.zone)}.")
            if student.id.startswith(STAND_IN):
                row.notes.append("Anonymous in Moodle. Collect again once identities are revealed.")
            elif not student.listed:
                row.notes.append("Not on the latest roster.")
            rows.append(row)
        return Results(assignment, entry.max_score, entry.duedate, rows, ledger)


def _add_score(
    row: Result,
    record: Status | None,
    submission: SubmittedAssignment | None,
    written: set[tuple[str, str]],
) -> None:
    if record and not record.scored:
        row.status = f"{'regrade failed: ' * record.stale}{record.state.replace('-', ' ')}"
        row.notes += [record.detail, *record.notes]
        return
    if record is None or submission is None:
        row.status = UNGRADED
        return
    waiting = set()
    for notebook in submission.notebooks:
        for grade in notebook.grades:
            if not is_open(grade):
                row.marks[notebook.name, grade.name] = score_of(grade)
                continue
            waiting.add((notebook.name, grade.name))
            row.unmarked += grade.cell.max_score
            if grade.manual_score is not None:
                row.notes.append(
                    f"{grade.name} has changed since you marked it, in its answer or its points."
                )
    row.status = UNMARKED if waiting & written else UNSCORED if waiting else GRADED
    row.score = sum(row.marks.values())
    row.notes += record.notes
    row.misconceptions = record.misconceptions


def _add_attempt(
    row: Result, ledger: Ledger, submission: SubmittedAssignment | None, due: datetime | None
) -> None:
    """Lateness and its penalty as they stand now, and any doubt about the attempt that counts."""
    student, own_due = row.student.id, row.due
    attempt, doubts = ledger.in_use(student), ledger.doubts(student)
    row.handed_in = ledger.handed_in(student)
    late = ledger.word(student).judge(row.handed_in, due, own_due)
    row.due, row.late = late.due, late.late
    row.hours_late = None if late.seconds is None else late.seconds / 3600
    if attempt and attempt.draft and not attempt.confirmed and not row.late:
        row.late = row.hours_late = None
    if submission and row.score is not None:
        config = ledger.classroom.config
        charges = [lateness.penalty(config, each, late) for each in submission.notebooks]
        if None in charges:
            doubts.append(
                "The late penalty depends on when it came, and Canvas says only LATE. "
                "Collect the file again with --student and --handed-in."
            )
        elif charged := sum(filter(None, charges)):
            row.score = max(0, row.score - charged)
            row.notes.append(f"Includes a late penalty of {charged:g}.")
            for other in ledger.contenders(student):
                time = datetime.fromisoformat(other.time) if other.time else None
                on_time = ledger.word(student, other).judge(time, due, own_due).late is False
                if other is not attempt and on_time and ledger.work(other).answers:
                    doubts.append(f"Number {other.number} was on time, and has no penalty.")
    for name, found in (ledger.data_for(attempt) if attempt else {}).items():
        row.notes.append(f"{name} is {found.path.name}, from attempt {found.attempt.number}.")
    row.notes += [*(attempt.notes if attempt else []), *ledger.summary(student), *doubts]
    if doubts and row.status in (GRADED, UNMARKED, UNSCORED):
        row.status = UNSURE
