"""Every attempt ever collected, in `collected/<assignment>/`, and which one is in `submitted/`."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.utils import parse_utc

from course_tools.teach import counted_attempt, data_files
from course_tools.teach.bundles import TIMESTAMP, Released
from course_tools.teach.classroom import Classroom, read_record, write_record
from course_tools.teach.counted_attempt import Attempt, Work
from course_tools.teach.grading import batch, lateness
from course_tools.teach.lms import RECEIPT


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


def _read_files(folder: Path) -> dict[str, bytes]:
    found = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def _write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _identity(attempt: Attempt) -> tuple[str, int, str]:
    """The same for an attempt that is collected twice."""
    return attempt.digest, attempt.order, attempt.sender


def _upgrade(stored: list[dict[str, Any]], current: dict[str, int]) -> None:
    """An older record marks only the attempt that the instructor chose, and not their repair."""
    preferred = {}
    for each in (each for each in stored if "chosen" in each):
        is_repair = each["source"] == f"submitted/{each['student']}"
        if each.pop("chosen") or (is_repair and current.get(each["student"]) == each["number"]):
            preferred[each["student"]] = each
        del each["has_notebook"]
    for each in stored:
        each.setdefault("overruled", preferred.get(each["student"], each) is not each)


class Ledger:
    def __init__(self, classroom: Classroom, assignment: str) -> None:
        self.classroom, self.assignment = classroom, assignment
        self.folder = classroom.root / "collected" / assignment
        self._load()

    def _load(self) -> None:
        record = read_record(self.folder / "attempts.json")
        stored = record.get("attempts", [])
        self.current: dict[str, int] = record.get("current", {})
        _upgrade(stored, self.current)
        self.attempts = [Attempt(**each) for each in stored]
        # By student, or by sender where a worksheet's row could not be matched to one.
        self.extensions: dict[str, str] = record.get("extensions", {})
        self.granted: dict[str, str] = record.get("granted", {})  # by `extend`
        self._work: dict[int, Work] = {}
        self._recorded = len(self.attempts)
        self.reindex()

    def reindex(self) -> None:
        """After an attempt has changed hands, `of` needs this, or a `save`."""
        self._by_student: dict[str | None, list[Attempt]] = {}
        self._by_identity: dict[tuple[str, int, str], Attempt] = {}
        for attempt in self.attempts:
            self._index(attempt)

    def _index(self, attempt: Attempt) -> None:
        self._by_student.setdefault(attempt.student, []).append(attempt)
        self._by_identity.setdefault(_identity(attempt), attempt)

    def save(self) -> None:
        self.reindex()
        attempts = [asdict(each) for each in self.attempts]
        record = {"attempts": attempts, "current": self.current, "extensions": self.extensions}
        write_record(self.folder / "attempts.json", record | {"granted": self.granted})
        self._recorded = len(attempts)
        words = {student: self.word(student) for student in self.current | self.granted}
        lateness.write_words(self.classroom.root, self.assignment, words)

    @cached_property
    def released(self) -> Released:
        return Released(self.classroom.require("release", self.assignment))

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
        return list(self._by_student.get(student, []))

    def in_use(self, student: str) -> Attempt | None:
        return self.attempts[self.current[student] - 1] if student in self.current else None

    def work(self, attempt: Attempt) -> Work:
        if attempt.number not in self._work:
            found = [p for p in self.place(attempt).rglob("*") if ".ipynb" in p.name.lower()]
            notebooks = (path.read_bytes() for path in sorted(found) if path.is_file())
            self._work[attempt.number] = self.released.examine(notebooks)
        return self._work[attempt.number]

    def word(self, student: str, attempt: Attempt | None = None) -> lateness.Word:
        """Of this attempt, or else the one that counts. The latest of all extensions holds."""
        attempt = attempt or self.in_use(student)
        keys = [student, *(each.sender for each in self.of(student))]
        dates = [given[k] for given in (self.extensions, self.granted) for k in keys if k in given]
        until = max(dates, default=None)
        if attempt is None:
            return lateness.Word(extended_to=until)
        return lateness.Word(attempt.late, until, attempt.seen)

    def data_for(self, attempt: Attempt) -> dict[str, data_files.Found]:
        places = [(each, self.place(each)) for each in self.of(attempt.student)]
        return data_files.find_data(attempt, places)

    def _files_to_grade(self, attempt: Attempt) -> dict[str, bytes]:
        data = {name: found.path.read_bytes() for name, found in self.data_for(attempt).items()}
        return _read_files(self.place(attempt)) | data

    def contenders(self, student: str) -> list[Attempt]:
        return [each for each in self.of(student) if not each.overruled] or self.of(student)

    def prefer(self, attempt: Attempt) -> None:
        """The instructor's choice. Only an attempt that is yet to come can displace it."""
        for other in self.of(attempt.student):
            other.overruled = other is not attempt

    def summary(self, student: str) -> list[str]:
        """Which attempt counts, if there are several."""
        used, attempts = self.in_use(student), self.of(student)
        if used is None or len(attempts) < 2:
            return []
        others = [f"{a.number} ({self.work(a)})" for a in attempts if a is not used]
        return [
            f"{len(attempts)} attempts: number {used.number} counts ({used.source}, "
            f"{self.work(used)}). Also kept: {', '.join(others)}."
        ]

    def doubts(self, student: str) -> list[str]:
        """Why the score can't be final until the instructor has said which attempt counts."""
        if (used := self.in_use(student)) is None:
            return []
        found = [
            f"Number {used.number} counts for now, but number {other.number} {reason}."
            for other in self.contenders(student)
            if other is not used
            and (
                reason := counted_attempt.doubt((used, self.work(used)), (other, self.work(other)))
            )
        ]
        if used.draft and not used.confirmed:
            found.append(f"Number {used.number} is a draft in Moodle, and was not submitted.")
        return found

    def add(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        """Keep an attempt. A known one may gain a student or a time."""
        if (known := self._by_identity.get(_identity(attempt))) is None:
            self._store(attempt, files)
            return
        if attempt.student and not known.student:
            known.student = attempt.student
            self.reindex()
        known.time = attempt.time or known.time
        known.late, known.notes = attempt.late, attempt.notes
        known.draft = known.draft if attempt.draft is None else attempt.draft
        if attempt.student:
            known.return_as = attempt.return_as if attempt.student == known.student else ""

    def _store(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        attempt.number = len(self.attempts) + 1
        _write_files(self.place(attempt), files)
        self.attempts.append(attempt)
        self._index(attempt)

    def keep_submitted(self, student: str) -> None:
        """Record what the exchange or the instructor put in `submitted/`, before it can go."""
        files = _read_files(self.classroom.submitted(student, self.assignment))
        if not files:
            return
        contents, before = digest(files), self.in_use(student)
        moment = read_time(files.pop(TIMESTAMP, b""))
        time = moment.isoformat() if moment else None
        # A run that was cut short may have published the winner, and not yet recorded that.
        for find in (self.in_use, self._winner):
            if (known := find(student)) and (
                known.digest == contents or digest(self._files_to_grade(known)) == contents
            ):
                known.time, self.current[student] = time or known.time, known.number
                return
        # The exchange gives each attempt a new time. Without one, this is the instructor's repair.
        edited = before if before and time in (None, before.time) else None
        attempt = next((each for each in self.of(student) if each.digest == contents), None)
        if attempt is None:
            attempt = Attempt(f"submitted/{student}", student, contents, student, time=time)
            if edited:
                attempt.system, attempt.order = edited.system, edited.order
                attempt.late, attempt.draft = edited.late, edited.draft
                attempt.confirmed, attempt.seen = edited.confirmed, edited.seen
            self._store(attempt, files)
        # A repair may take out the one answer that crashes, and still count.
        mended = self.work(attempt)
        if edited and mended.is_ours and len(mended.answers) >= len(self.work(edited).answers) - 1:
            self.prefer(attempt)
        self.current[student] = attempt.number

    def _winner(self, student: str) -> Attempt | None:
        entries = self.contenders(student)
        if len(entries) > 1:
            return counted_attempt.choose([(each, self.work(each)) for each in entries])
        return entries[0] if entries else None

    def publish(self, student: str) -> None:
        """Put the attempt that counts in `submitted/`."""
        target = self.classroom.submitted(student, self.assignment)
        winner = self._winner(student)
        files = self._files_to_grade(winner) if winner else {}
        is_there = target.exists() and digest(_read_files(target)) == digest(files)
        if winner is not self.in_use(student) or not is_there:
            if target.exists() and self._recorded < len(self.attempts):
                self.save()  # so that the copy which was kept of it outlasts a crash
            with TemporaryDirectory(dir=self.classroom.root, prefix=".collect-") as scratch:
                if winner:
                    _write_files(Path(scratch, "new"), files)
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
