"""Four versions of a 25-question exam, with its key and both LMS files, from a cold start.

    python -m benchmarks.exam

Each round is a new class, and so has other questions.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import print_row

ROUNDS = 3


def timed(root: Path, *options: str) -> list[str]:
    """Seconds on the clock, and of processor time."""
    command = [sys.executable, "-m", "course_tools", "teach", "exam", root, "final", *options]
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, os.times()
    used = [each.children_user + each.children_system for each in (before, after)]
    return [f"{wall:.1f}", f"{used[1] - used[0]:.1f}"]


def main() -> None:
    print_row(["Figures", "Make (s)", "CPU (s)", "Swap one (s)", "CPU (s)"], heading=True)
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            (root / "nbgrader_config.py").touch()
            making = timed(root, "--questions", "25", "--versions", "4")
            plan = (root / "exams/final/plan.json").read_bytes()
            figures = plan.count(b'"encoded"')
            print_row([figures, *making, *timed(root, "--swap", "1")])


if __name__ == "__main__":
    main()
