"""Advice on a formula that statsmodels could not use, with either of its formula engines."""

import keyword
import re
from numbers import Real

import pandas as pd

from course_utils.notebook.mistake import IMPORTS, Mistake, suggestion

FROM_R = {
    **{name: f"np.{name}(x)" for name in ("log", "log2", "log10", "exp", "sqrt")},
    "factor": "C(x)",
    "poly": "x + I(x**2)",
}
_QUOTED = re.compile(r"""(["']).*?(\1|$)|#.*""")
_UNKNOWN = re.compile(r"NameError: (?:name '(\w+)' is not defined|`(.+?)` is not present)")


def unquoted_formula(mistake: Mistake) -> str | None:
    if isinstance(mistake.error, SyntaxError):
        line = _QUOTED.sub('""', mistake.error.text or "")
        if re.search(r"[(=]\s*[\w.(]*\w\)*\s*~", line):
            return 'A formula is text, so it goes in quotes: "y ~ x".'
    return None


def unusable_formula(mistake: Mistake) -> str | None:
    call = mistake.call("statsmodels", "from_formula")
    formula, data = (call[1].get("formula"), call[1].get("data")) if call else (None, None)
    if isinstance(data, str):
        return "data= takes the table itself: its name, without quotes."
    if not isinstance(formula, str) or not isinstance(data, pd.DataFrame):
        return None
    message, unknown = str(mistake.error), _unknown_name(mistake)
    if "~" not in formula:
        return 'A formula needs a ~ between the outcome and the predictors: "y ~ x".'
    if "endog has evaluated to an array with multiple columns" in message:
        return (
            "The outcome, left of the ~, must be one column of numbers. "
            'For a category, make a column of 0s and 1s: (data["y"] == "yes").astype(int).'
        )
    if "^" in formula and re.search(r"xor|for \^", message):
        return "In Python, ^ is not a power. Write a square as I(x**2)."
    unreadable = re.search("SyntaxError|tokenizing", repr(mistake.error))
    for column in _awkward_columns(formula, data):
        if unreadable or (unknown and unknown in re.findall(r"\w+", column)):
            return f"A formula cannot read the name {column} as it stands. Write Q({column!r})."
    if unknown in IMPORTS:
        return f"Run this first: {IMPORTS[unknown]}"
    if unknown in FROM_R and re.search(rf"\b{unknown}\s*\(", formula):
        return f"This formula has no {unknown}() to call. Write {FROM_R[unknown]}."
    if unknown and not re.search(rf"\b{re.escape(unknown)}\s*\(", formula):
        return f'The data has no column "{unknown}". {suggestion(unknown, data.columns)}'
    return None


def prediction_without_table(mistake: Mistake) -> str | None:
    if not (call := mistake.call("statsmodels", "predict")):
        return None
    has_formula = hasattr(getattr(call[1].get("self"), "model", None), "formula")
    given = call[1].get("exog")
    if has_formula and call[1].get("transform") and isinstance(given, Real | list | tuple):
        return 'predict needs a table, with a column for each predictor: pd.DataFrame({"x": [70]}).'
    return None


def missing_predictor(mistake: Mistake) -> str | None:
    unknown = _unknown_name(mistake)
    if unknown and unknown not in IMPORTS and mistake.call("statsmodels", "predict"):
        return f'The model uses "{unknown}", so the data that you predict for needs that column.'
    return None


def _unknown_name(mistake: Mistake) -> str | None:
    found = _UNKNOWN.search(str(mistake.error))
    return (found[1] or found[2]) if found else None


def _awkward_columns(formula: str, data: pd.DataFrame) -> list[str]:
    """The columns that the formula names without quotes, though Python could not."""
    bare = _QUOTED.sub("", formula)
    return [
        column
        for column in map(str, data.columns)
        if (keyword.iskeyword(column) or not column.isidentifier())
        and any(map(str.isalpha, column))
        and re.search(rf"(?<!\w){re.escape(column)}(?!\w)", bare)
    ]
