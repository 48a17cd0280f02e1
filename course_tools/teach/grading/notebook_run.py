"""Running a submission's notebooks, within limits.

One run, with only the visible tests, supplies every output and every recorded answer. A notebook
with plain tests runs again with those, and that run supplies only each test's result. So whatever
a student's code learns of a plain test, it has nowhere to print it.
"""

import math
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from nbformat import NotebookNode

from course_tools.teach.grading import working_folder
from course_tools.teach.grading.answer_key import Key
from course_tools.teach.grading.kernels import MB, Died, Flooded, Kernel, Kernels, Message
from course_tools.teach.grading.output_limits import Allowance, Outputs
from course_tools.teach.grading.status import Ungradable

MOST_TASKS = 64
GLANCE = 0.05  # seconds between looks at a running cell
GRACE = 2  # seconds that an interrupted cell has to stop
LONGEST_GAP = 0.5  # seconds between looks, beyond which it was the grader that stood still


@dataclass
class Step:
    """A code cell to run, and what came of it."""

    label: str
    source: str
    test: str | None = None  # the whole of a plain test, with its hidden part
    key: Key | None = None  # of any other test
    saved: list[Message] = field(default_factory=list)  # the outputs that were handed in
    answers: list[Any] = field(default_factory=list)  # for the key to score
    is_dated: bool = False  # its outputs may have come from other code than it holds now
    outputs: Outputs | None = None
    result: Message | None = None
    stopped: str = ""  # why, to follow "it was stopped because"
    left_out: bool = False

    @property
    def error(self) -> NotebookNode | None:
        """The error that its code meets, in the run without hidden tests."""
        return None if self.is_dated else self.shown_error

    @property
    def shown_error(self) -> NotebookNode | None:
        shown: list[NotebookNode] = self.outputs or []
        return next((each for each in shown if each.output_type == "error"), None)


class _Stopwatch:
    """The time spent watching. Ctrl+Z, or a laptop's sleep, adds next to nothing."""

    def __init__(self, limit: float) -> None:
        self.limit, self.seconds, self.last_read = limit, 0.0, time.monotonic()

    def read(self) -> float:
        now = time.monotonic()
        self.seconds += min(now - self.last_read, LONGEST_GAP)
        self.last_read = now
        return self.seconds


class _Overstepped(Exception):
    """A cell has left its kernel unfit to go on."""


def execute(notebooks: Iterable[list[Step]], files: Mapping[Path, Path], kernels: Kernels) -> None:
    notebooks = list(notebooks)
    has_plain_tests = any(step.test for steps in notebooks for step in steps)
    for scoring in (False, True) if has_plain_tests else (False,):
        clock = _Stopwatch(limit=10 * kernels.settings.cell_seconds * len(notebooks))
        while True:  # after a cell oversteps, start again without it
            folder = kernels.folder()
            try:
                working_folder.fill(folder, files)
                for steps in notebooks:
                    _run_notebook(steps, folder, kernels, clock, scoring=scoring)
                break
            except _Overstepped:
                continue
            finally:
                working_folder.remove(folder)


def _run_notebook(
    steps: list[Step], folder: Path, kernels: Kernels, clock: _Stopwatch, *, scoring: bool
) -> None:
    if scoring:  # what follows the last test can't change a score
        steps = steps[: max((at + 1 for at, step in enumerate(steps) if step.test), default=0)]
    if not steps:
        return
    allowance = Allowance()
    with closing(kernels.start(folder, quiet=scoring)) as kernel:
        watch = _Watch(kernel, folder, kernels, clock)
        for step in steps:
            if step.left_out or (scoring and step.key):
                continue
            if not scoring:
                step.outputs = Outputs(allowance)
                step.answers = step.outputs.records
            try:
                step.result = watch.run(step, scoring=scoring)
            except _Overstepped as reason:
                step.stopped, step.left_out, step.result = str(reason), True, None
                raise
            except (Died, psutil.NoSuchProcess):
                raise Ungradable(
                    "kernel-died", f"Python exited or crashed while running {step.label}."
                ) from None


class _Watch:
    def __init__(self, kernel: Kernel, folder: Path, kernels: Kernels, clock: _Stopwatch) -> None:
        self.kernel, self.folder, self.kernels, self.clock = kernel, folder, kernels, clock
        self.settings = kernels.settings
        self.most_memory = self._memory() + self.settings.memory_mb * MB
        self.most_disk = working_folder.size(folder) + self.settings.disk_mb * MB
        self.next_search = time.monotonic() + 5 * GLANCE
        self.too_much_memory = f"it needed more than {self.settings.memory_mb} MB of memory"

    def run(self, step: Step, *, scoring: bool) -> Message | None:
        """Run one cell. A cell that is interrupted has no result, even if it then finishes."""
        test = step.test if scoring else None
        token = self.kernel.start(test or step.source, test=bool(test or step.key))
        too_long = f"it ran for more than {self.settings.cell_seconds:g} seconds"
        # A cell that has already run out of time is not given all of it again.
        seconds = self.settings.cell_seconds / (6 if step.stopped else 1)
        looked = started = self.clock.read()
        interrupted = False
        while True:
            try:
                message = self.kernel.receive(GLANCE)
            except Flooded:
                raise _Overstepped("it showed an output too large to keep") from None
            except Died:
                if interrupted:
                    raise _Overstepped(too_long) from None
                raise
            if message and message.get("done") == token:
                self.look()
                if message.get("error") == "MemoryError":
                    raise _Overstepped(self.too_much_memory)
                return None if interrupted else message
            if message and not scoring and step.outputs is not None:
                step.outputs.add(message)
            if (now := self.clock.read()) - looked >= GLANCE:
                looked = now
                self.look()
            if now - started > seconds + GRACE and interrupted:
                raise _Overstepped(too_long)
            if now - started > seconds and not interrupted:
                interrupted, step.stopped = True, too_long
                self.kernel.interrupt()

    def look(self) -> None:
        if self.kernels.closed:
            raise Ungradable("interrupted", "Grading was stopped.")
        if self.clock.read() > self.clock.limit:
            most = 10 * self.settings.cell_seconds
            raise Ungradable("too-slow", f"The notebook was still running after {most:g} seconds.")
        if self.kernel.tasks() > MOST_TASKS:
            raise _Overstepped(f"it started more than {MOST_TASKS} threads or processes")
        if not (memory := self._memory()):
            raise Died  # its main thread has gone, and with it our view of its files
        if memory > self.most_memory:
            raise _Overstepped(self.too_much_memory)
        if working_folder.size(self.folder) + self._deleted_but_held() > self.most_disk:
            raise _Overstepped(
                f"it wrote more than {self.settings.disk_mb} MB, "
                f"or {working_folder.MOST_FILES} files"
            )

    def _memory(self) -> int:
        """Of the kernel and all that it started. On Windows, the first is only a launcher."""
        total = self.kernel.process.memory_info().rss
        if self.settings.unconfined:  # a confined one can start nothing, and the search is slow
            for child in self.kernel.process.children(recursive=True):
                with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                    total += child.memory_info().rss
        return int(total)

    def _deleted_but_held(self) -> float:
        """The bytes in files that have no name, yet still fill the disk."""
        total, about = 0, f"/proc/{self.kernel.process.pid}"
        with suppress(OSError):  # only Linux lists them
            for handle in Path(about, "fd").iterdir():
                with suppress(OSError):
                    facts = handle.stat()
                    total += 0 if facts.st_nlink else facts.st_size
            if time.monotonic() > self.next_search:  # slow to read, so not done at every look
                self.next_search = time.monotonic() + 5 * GLANCE
                mapped = rb"%b/.* \(deleted\)\n" % self.folder.name.encode()
                if re.search(mapped, Path(about, "maps").read_bytes()):
                    return math.inf  # the size of a file held this way can't be seen
        return total
