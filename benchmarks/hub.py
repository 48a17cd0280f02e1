"""A class logs in to a real hub on 127.0.0.1, and then runs a lesson, everybody at once.

As root, after `hub/install.sh FOLDER`: python -m benchmarks.hub FOLDER
With --collect 30 300, it times the instructor's `homework collect` for those classes instead.
Memory is PSS, which divides a shared page among those who share it, so the figures add up.
"""

import argparse
import getpass
import json
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.timing import print_row
from course_tools.teach.archives import zipped
from course_utils.files import replace_file
from course_utils.paths import HOMEWORK
from tests.hub.trial import Hub, Person, trial_hub

MOST_STUDENTS = 60
MOST_SECONDS = 900


def arrive(person: Person) -> None:
    page = person.log_in()
    assert page.url.startswith(f"{person.server}/lab"), page.url


def work_through(person: Person, lesson: str) -> None:
    model = person.api("GET", f"api/contents/{lesson}")
    person.start_kernel()
    cells = model["content"]["cells"]
    person.run(*(cell["source"] for cell in cells if cell["cell_type"] == "code"))
    person.api("PUT", f"api/contents/{lesson}", model)


def usage(processes: Iterable[psutil.Process]) -> tuple[float, float]:
    """Memory now, in MB, and CPU seconds so far, with those of children that have ended."""
    memory = seconds = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            memory += process.memory_full_info().pss / 1e6
            seconds += sum(process.cpu_times()[:4])
    return memory, seconds


def measure(hub: Hub, people: list[Person], name: str, step: Callable[[Person], None]) -> None:
    def timed(person: Person) -> float:
        step(person)
        return time.perf_counter() - start

    pool, start = ThreadPoolExecutor(len(people)), time.perf_counter()
    try:
        waits = list(pool.map(timed, people))
    finally:
        pool.shutdown(wait=False)  # out of time, the threads end when the hub does
    assert hub.process
    top = psutil.Process(hub.process.pid)
    owners = {process: process.username() for process in (top, *top.children(recursive=True))}
    logins = {person.login for person in people}
    memory, seconds = zip(
        *(usage(p for p in owners if owners[p] == login) for login in logins), strict=True
    )
    own_memory, own_seconds = usage(p for p in owners if owners[p] not in logins)
    print_row(
        [
            name,
            f"{statistics.mean(memory):.0f} ({max(memory):.0f})",
            f"{statistics.mean(seconds):.1f} ({max(seconds):.1f})",
            f"{own_memory:.0f}",
            f"{own_seconds:.1f}",
            f"{statistics.median(waits):.0f} ({max(waits):.0f})",
        ]
    )


def time_collect(programs: Path, students: int) -> None:
    """Everybody hands in hw1, and then again. This needs no accounts, and no running hub."""
    with TemporaryDirectory() as folder:
        site, me = Path(folder), getpass.getuser()
        settings = {"instructor": me, "group": "", "address": "", "port": 0}
        replace_file(site / "hub.json", json.dumps(settings).encode())
        logins = [f"s{number}" for number in range(students)]
        rows = ["id,first_name,last_name", *(f"{login},{login},Student" for login in logins)]
        replace_file(site / "roster.csv", "\n".join(rows).encode())
        classroom = site / "home" / me / "class"

        def run(program: str, *arguments: str | Path) -> str:
            command = [programs / "bin" / program, *arguments]
            return subprocess.check_output(command, env={"COURSE_HUB": folder}, text=True)

        run(
            "course",
            "teach",
            "init",
            classroom,
            "--roster",
            site / "roster.csv",
            "--homework",
            HOMEWORK,
        )
        run("course", "teach", "release", classroom, "hw1")
        blank = (classroom / "release/hw1/hw1.ipynb").read_bytes()
        cells = []
        for day in (1, 2):
            for login in logins:
                work = blank.replace(b" = ...", f" = '{login} {day}'".encode())
                name = f"{login}/{login}@2027020{day}T120000.000000+0000.zip"
                replace_file(site / "exchange/received/hw1" / name, zipped({"hw1.ipynb": work}))
            start, used = time.perf_counter(), sum(os.times()[2:4])
            said = run("homework", "collect", "hw1")
            assert said.startswith(f"{students} new attempt"), said
            cells.append(f"{sum(os.times()[2:4]) - used:.1f} ({time.perf_counter() - start:.0f})")
        print_row([students, *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, metavar="FOLDER")
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--lesson", default="06-interactions.ipynb")
    parser.add_argument("--collect", type=int, nargs="+", metavar="STUDENTS")
    options = parser.parse_args()
    if options.collect:
        print_row(["Students", "First attempts, CPU s (wait)", "Second attempts"], heading=True)
        for students in options.collect:
            time_collect(options.programs, students)
        return
    if not 1 <= options.students <= MOST_STUDENTS:
        parser.error(f"--students goes from 1 to {MOST_STUDENTS}")
    if psutil.virtual_memory().available < options.students * 500e6:
        parser.error("this needs 500 MB of free memory for each student")
    names = [f"s{number}" for number in range(options.students)]
    print(f"{len(names)} students, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before.")
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Stopped after {MOST_SECONDS} s."))
    with trial_hub(options.programs) as hub:
        signal.alarm(MOST_SECONDS)
        hub.setup(hub.private / "homework").check_returncode()
        hub.enrol(names).check_returncode()
        hub.start()
        people = [Person(hub, name) for name in names]
        student = ["A student's MB (most)", "Their CPU s so far (most)"]
        rest = ["The hub's MB", "Its CPU s so far", "Median wait, s (longest)"]
        print_row(["After", *student, *rest], heading=True)
        measure(hub, people, "Logging in", arrive)
        measure(hub, people, options.lesson, lambda person: work_through(person, options.lesson))
        signal.alarm(0)


if __name__ == "__main__":
    main()
