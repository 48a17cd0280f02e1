"""The `course` command. Each subcommand imports its machinery only when it runs."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from course_tools import command_line, lab
from course_tools.book import commands as book_commands
from course_tools.book import refresh
from course_tools.teach import commands as teach_commands
from course_utils import paths
from course_utils.errors import CourseError


def run_tests(options: argparse.Namespace) -> None:
    """Lint, check types, and run all but the slow tests; or test only the files named."""
    if not paths.IN_CLONE:
        raise CourseError("The tests are in a clone of the course: run `python run.py test` there.")
    everything = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        # In the order collected, which ends on notebooks. By count, the slowest files come last.
        ["pytest", "-n", "auto", "--dist", "loadfile", "--no-loadscope-reorder", "-m", "not slow"],
    ]
    named = [str(path.resolve()) for path in options.files]
    # Each core has a worker already, so more threads for linear algebra would only compete.
    alone = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    for step in [["pytest", "-q", *named]] if named else everything:
        if subprocess.call([sys.executable, "-m", *step], cwd=paths.ROOT, env=alone):
            raise CourseError(f"`{' '.join(step)}` failed.")


def add_test_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    test = commands.add_parser("test", help="run lint, types and the tests")
    test.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="test only this, such as a lesson"
    )
    test.set_defaults(run=run_tests)


def main(arguments: list[str] | None = None) -> None:
    modules = (book_commands, lab, refresh, teach_commands)
    command_line.run(*(each.add_command for each in modules), add_test_command, arguments=arguments)
