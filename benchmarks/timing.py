"""Timing and reporting for the benchmarks."""

import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence

Job = Callable[[], object]


def median_times(jobs: Mapping[str, Job], rounds: int) -> dict[str, float]:
    """Each job's median time in ms, after a warm-up. They take turns, so noise hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            times[name].append(_seconds(job))
    return {name: 1000 * statistics.median(taken[1:]) for name, taken in times.items()}


def best_times(jobs: Mapping[str, Job], rounds: int) -> dict[str, float]:
    """Each job's least time in ms, for jobs that use much memory.

    A virtual machine takes back memory that lies free, and a job that happens to need it again
    can pay several times its own work. The best of some runs in a row leaves that out.
    """
    return {name: 1000 * min(_seconds(job) for _ in range(rounds)) for name, job in jobs.items()}


def _seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def peak_memory(job: Job) -> float:
    """The most memory, in MB, that a job holds at once through Python and NumPy."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def new_process(code: str) -> Job:
    """A job that runs some code in a new Python process."""
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def print_row(cells: Sequence[object], *, heading: bool = False) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if heading:
        print("|" + "---|" * len(cells))
