"""What is known about an error in a cell, for the advice to go on."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from course_utils.display import listing

IMPORTS = {
    "cu": "import course_utils as cu",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "sns": "import seaborn as sns",
}


@dataclass
class Mistake:
    error: BaseException
    code: str  # of the cell
    names: dict[str, Any]  # the notebook's variables

    def call(self, library: str, *functions: str) -> tuple[str, dict[str, Any]] | None:
        """The name and variables of the function that failed, if it is one of any that are named.

        Only a call that the notebook's own code made counts, and not one library's to another.
        """
        frames = [frame for frame, _ in traceback.walk_tb(self.error.__traceback__)]
        own = [place for place, frame in enumerate(frames) if frame.f_globals is self.names]
        for frame in frames[own[-1] + 1 :] if own else []:
            if frame.f_globals.get("__name__", "").partition(".")[0] != library:
                break
            if frame.f_code.co_name in functions or not functions:
                return frame.f_code.co_name, frame.f_locals
            if frame.f_code.co_name != "wrapper":  # a decorator's
                break
        return None


def closest(name: object, choices: Iterable[object]) -> str | None:
    """The choice that a name is most likely a slip for, whatever its capitals."""
    by_lower_case = {choice.lower(): choice for choice in choices if isinstance(choice, str)}
    matches = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[matches[0]] if matches else None


def suggestion(name: object, choices: Iterable[object]) -> str:
    """A sentence that offers the closest choice, or else lists them."""
    choices = list(choices)
    if match := closest(name, choices):
        return f'Did you mean "{match}"?'
    quoted = [f'"{choice}"' if isinstance(choice, str) else choice for choice in choices]
    return f"It has {listing(quoted, 15) or 'none'}."
