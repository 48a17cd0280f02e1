"""The record that a check leaves in its output, beside the line that a student sees.

An editor saves every form of an output, and shows only one that it knows. The answer is JSON
inside a string, since an editor that is written in JavaScript would save 2.0 as 2.
"""

import json
import os
import sys
from dataclasses import asdict, dataclass
from typing import Any

from course_utils.questions import provenance

KIND = "application/vnd.regression-course.answer.v1+json"
LONGEST = 500_000  # characters of an answer


@dataclass(frozen=True)
class Record:
    answer: str = ""  # as JSON. Empty if there is a problem, or if it is too long to keep
    problem: str = ""  # with its form
    run: str = ""  # digests: of all that Python had run
    origins: str = ""  # of the part that can have affected the answer, unless it met an error

    @classmethod
    def read(cls, stored: object) -> "Record":
        """Anybody can write a record, so only short strings are taken from one."""
        fields = stored if isinstance(stored, dict) else {}
        texts = (fields.get(name) for name in ("answer", "problem", "run", "origins"))
        return cls(*(it if isinstance(it, str) and len(it) <= LONGEST else "" for it in texts))


def records_in(outputs: list[dict[str, Any]]) -> list[Record]:
    data = [each["data"] for each in outputs if isinstance(each.get("data"), dict)]
    return [Record.read(each[KIND]) for each in data if KIND in each]


# This session's records, by the place in `history()` of the cell that made them.
made: dict[int, list[Record]] = {}
# The places of the cells that stopped at an error, and so may have left a name as it was before.
stopped: set[int] = set()


def note_error(result: Any) -> None:
    """IPython calls this after each cell, from `setup()` or else from the first check on."""
    if result and result.error_in_exec and result.info.store_history:
        stopped.add(len(history()) - 1)


def shell() -> Any:
    """The notebook's IPython, or None in a script."""
    found = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return found if hasattr(found, "kernel") else None


def history() -> list[str]:
    """Each cell that has run since Python started, ending with the one that is running."""
    return list(shell().history_manager.input_hist_raw) if shell() else []


def is_unattended() -> bool:
    """Whether nbgrader or grading is running the notebook, so that an error stops no other cell."""
    return "NBGRADER_EXECUTION" in os.environ


def as_text(answer: object) -> str:
    text = json.dumps(answer)
    return text if len(text) <= LONGEST else ""


def show(line: str, answer: str = "", problem: str = "") -> None:
    if not shell():
        print(line)
        return
    from IPython.display import publish_display_data

    record = Record(answer, problem)
    if not is_unattended():
        if not made:
            shell().events.register("post_run_cell", note_error)
        cells = history()
        found = provenance.origins(cells)
        origins = "" if any(at in stopped for at, _ in found) else provenance.digest_of(found)
        record = Record(answer, problem, provenance.digests(cells)[-1], origins)
        made.setdefault(len(cells) - 1, []).append(record)
    publish_display_data({"text/plain": line, KIND: asdict(record)})
