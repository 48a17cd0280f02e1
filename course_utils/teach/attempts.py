"""Every attempt ever collected, in `collected/<assignment>/`, and which one is in `submitted/`."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.utils import parse_utc

from course_utils.teach.bundles import TIMESTAMP
from course_utils.teach.classroom import Classroom, read_record, write_record
from course_utils.teach.grading import batch
from course_utils.teach.lms import RECEIPT


@dataclass
class Attempt:
    source: str  # its name in the download
    sender: str
    digest: str
    student: str | None = None
    number: int = 0
    system: str = ""
    order: int = 0  # the LMS's own sequence, where it has one
    time: str | None = None  # in UTC
    late: bool | None = None  # Canvas's word for it
    has_notebook: bool = True
    chosen: bool = False  # by the instructor, until the student's next attempt
    return_as: str = ""  # the name under which the LMS takes feedback
    notes: list[str] = field(default_factory=list)


def digest(files: dict[str, bytes]) -> str:
    """Of the work alone. Blackboard rewrites its receipt when a mark is entered."""
    hashes = sorted(
        hashlib.sha256(v).hexdigest() for k, v in files.items() if k not in (TIMESTAMP, RECEIPT)
    )
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def read_time(content: bytes) -> datetime | None:
    try:
        return parse_utc(content.decode().strip())
    except (ValueError, OverflowError):
        return None


class Ledger:
    def __init__(self, classroom: Classroom, assignment: str) -> None:
        self.classroom, self.assignment = classroom, assignment
        self.folder = classroom.root / "collected" / assignment
        self._load()

    def _load(self) -> None:
        record = read_record(self.folder / "attempts.json")
        self.attempts = [Attempt(**each) for each in record.get("attempts", [])]
        self.current: dict[str, int] = record.get("current", {})

    def save(self) -> None:
        record = {"attempts": [asdict(each) for each in self.attempts], "current": self.current}
        write_record(self.folder / "attempts.json", record)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Record the changes made within, or if they fail, remove the copies that they left."""
        with batch.locked(self.classroom.root):
            self._remove_unrecorded()  # after a run that was killed
            self.save()
            try:
                yield
            except BaseException:
                self._remove_unrecorded()
                raise
            self.save()

    def _remove_unrecorded(self) -> None:
        self._load()
        for place in self.folder.glob("*"):
            if place.name.isdecimal() and int(place.name) > len(self.attempts):
                shutil.rmtree(place)

    def place(self, attempt: Attempt) -> Path:
        return self.folder / str(attempt.number)

    def of(self, student: str | None) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.student == student]

    def in_use(self, student: str) -> Attempt | None:
        return self.attempts[self.current[student] - 1] if student in self.current else None

    def add(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        """Keep an attempt. A known one may gain a student or a time."""
        for known in self.attempts:
            if (known.digest, known.order, known.sender) == (
                attempt.digest,
                attempt.order,
                attempt.sender,
            ):
                known.student = known.student or attempt.student
                known.time = attempt.time or known.time
                known.late, known.notes = attempt.late, attempt.notes
                return
        for earlier in self.of(attempt.student):
            earlier.chosen = False
        self._store(attempt, files)

    def _store(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        attempt.number = len(self.attempts) + 1
        place = self.place(attempt)
        place.mkdir(parents=True)
        for name, content in files.items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(content)
        self.attempts.append(attempt)

    def keep_submitted(self, student: str) -> None:
        """Record what the exchange or the instructor put in `submitted/`, before it can go."""
        folder = self.classroom.submitted(student, self.assignment)
        found = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
        contents = digest(files)
        if not files or any(
            each.digest == contents
            for each in self.attempts
            if each.student == student or each is self.in_use(student)
        ):
            return
        time = read_time(files.pop(TIMESTAMP, b""))
        attempt = Attempt(f"submitted/{student}", student, contents, student)
        attempt.time = time.isoformat() if time else None
        attempt.has_notebook = any(name.endswith(".ipynb") for name in files)
        if edited := self.in_use(student):
            attempt.system, attempt.order, attempt.late = edited.system, edited.order, edited.late
            attempt.return_as = edited.return_as
        for earlier in self.of(student):
            earlier.chosen = False
        self._store(attempt, files)
        self.current[student] = attempt.number
        self.save()

    def publish(self, student: str) -> None:
        """Put the attempt that counts in `submitted/`."""
        target = self.classroom.submitted(student, self.assignment)
        winner = reduce(_later, self.of(student)) if self.of(student) else None
        if winner is not self.in_use(student) or not target.exists():
            with TemporaryDirectory(dir=self.classroom.root, prefix=".collect-") as scratch:
                if winner:
                    shutil.copytree(self.place(winner), Path(scratch, "new"))
                if target.exists():
                    target.rename(Path(scratch, "old"))
                if winner:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    Path(scratch, "new").rename(target)
        if winner is None:
            self.current.pop(student, None)
            return
        self.current[student] = winner.number
        if winner.time and self.handed_in(student) != datetime.fromisoformat(winner.time):
            stamp = f"{datetime.fromisoformat(winner.time):%Y-%m-%d %H:%M:%S.%f} UTC"
            (target / TIMESTAMP).write_text(stamp, encoding="utf-8")

    def handed_in(self, student: str) -> datetime | None:
        path = self.classroom.submitted(student, self.assignment) / TIMESTAMP
        return read_time(path.read_bytes()) if path.is_file() else None


def _later(first: Attempt, second: Attempt) -> Attempt:
    """Which of two counts. With nothing else to go by, it is the one collected second."""
    tests: list[tuple] = [(first.chosen, second.chosen), (first.has_notebook, second.has_notebook)]
    if first.time and second.time:
        tests.append((first.time, second.time))
    if first.order and second.order and first.system == second.system:
        tests.append((first.order, second.order))
    return next((first if a > b else second for a, b in tests if a != b), second)
