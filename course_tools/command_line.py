"""Running the subcommand that was typed."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from course_utils.errors import CourseError


def run(*add_commands: Callable[..., None], arguments: list[str] | None = None) -> None:
    # jsonschema would import this, which spends a second or more on building parsers for a
    # format that no notebook uses. None makes that optional import fail.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    parser = argparse.ArgumentParser(
        prog="course", description="A course on multiple regression in Python."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_command in add_commands:
        add_command(commands)
    arguments = sys.argv[1:] if arguments is None else arguments
    typed = vars(parser.parse_args(arguments or ["--help"]))
    options = argparse.Namespace(**{name: _expanded(value) for name, value in typed.items()})
    try:
        options.run(options)
    except (CourseError, OSError) as error:
        sys.exit(f"course: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _expanded(value: Any) -> Any:
    """No shell on Windows turns `~` into the home folder, and none does in `--out=~/book`."""
    if isinstance(value, list):
        return [_expanded(each) for each in value]
    if isinstance(value, Path):
        # Path.expanduser would raise on a name such as ~notes.csv.
        return Path(os.path.expanduser(value))  # noqa: PTH111
    return value
