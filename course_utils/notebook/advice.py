"""A line of advice under a beginner's common errors. The error itself is left as it is.

Each rule returns its advice, or None if the error is not its own or it cannot be sure.
"""

import inspect
import re
from typing import Any

import pandas as pd
from IPython import get_ipython

from course_utils.errors import CourseError
from course_utils.notebook.fit_advice import unusable_covariance, unusable_option
from course_utils.notebook.formula_advice import (
    missing_predictor,
    prediction_without_table,
    unquoted_formula,
    unusable_formula,
)
from course_utils.notebook.mistake import IMPORTS, Mistake, closest, suggestion
from course_utils.notebook.typing_advice import unreadable_line

_SUMMARIES = ("mean", "median", "std", "var", "sum", "corr", "cov")
_NOT_NUMBERS = re.compile(
    r"does not support (operation|reduction|aggregation)|agg function failed"
    r"|(could not|cannot) convert|with string dtype",
    re.IGNORECASE,
)
_RESULTS = ("summary", "params", "pvalues", "bse", "conf_int", "rsquared", "resid", "fittedvalues")


def print_advice(result: Any) -> None:
    """What IPython calls after each cell."""
    if result is None or result.success:
        return
    error = result.error_before_exec or result.error_in_exec
    if advice := advice_on(Mistake(error, result.info.raw_cell, get_ipython().user_global_ns)):
        print(f"Hint: {advice}")


def advice_on(mistake: Mistake) -> str | None:
    if isinstance(mistake.error, CourseError):  # it brings its own
        return None
    rules = (
        *(unreadable_line, unquoted_formula, unusable_formula),
        *(prediction_without_table, missing_predictor, unusable_option, unusable_covariance),
        *(_round_brackets, _caret, _unknown_in_plot),
        *(_unknown_name, _unknown_label, _unknown_attribute, _summary_of_text, _many_truths),
    )
    return next(filter(None, (rule(mistake) for rule in rules)), None)


def _unknown_name(mistake: Mistake) -> str | None:
    if type(mistake.error) is not NameError or not (name := mistake.error.name):
        return None
    if name in IMPORTS:
        return f"Run this first: {IMPORTS[name]}"
    own = {key: value for key, value in mistake.names.items() if not key.startswith("_")}
    tables = [key for key, value in own.items() if _has_column(value, name)]
    in_cell = [table for table in tables if re.search(rf"\b{table}\b", mistake.code)]
    if not in_cell and len(name) == 1 and re.search(rf"\w *= *{name} *(#|$)", mistake.code, re.M):
        return f'If you mean the letter {name}, put it in quotes: "{name}".'
    if tables:
        table = (in_cell or tables)[0]
        return (
            f'{name} is a column of {table}, not a variable. Write {table}["{name}"] for its '
            f'values, or "{name}" where a column\'s name is asked for.'
        )
    if match := closest(name, own):
        return f"There is no {name}. Did you mean {match}? If not, run the cell that makes {name}."
    return f"Check the spelling of {name}, or run the cell that makes it. If it is text, quote it."


def _has_column(value: object, name: object) -> bool:
    return isinstance(value, pd.DataFrame) and name in list(value.columns)


def _unknown_label(mistake: Mistake) -> str | None:
    call = mistake.call("pandas", "__getitem__", "groupby", "sort_values")
    if not isinstance(mistake.error, KeyError) or not call:
        return None
    owner, key = call[1].get("self"), call[1].get("by", call[1].get("key"))
    if isinstance(owner, pd.DataFrame) and owner.columns.nlevels == 1:
        if isinstance(key, tuple) and all(isinstance(part, str) for part in key):
            names = ", ".join(f'"{part}"' for part in key)
            return f"Several columns need two pairs of brackets: [[{names}]]."
        labels, lacks = owner.columns, "The table has no column"
    elif isinstance(owner, pd.Series) and owner.index.nlevels == 1 and call[0] == "__getitem__":
        labels, lacks = owner.index, "This Series has no label"
    else:
        return None
    for name in key if isinstance(key, list) else [key]:
        if isinstance(name, str) and name not in labels:
            return f'{lacks} "{name}". {suggestion(name, labels)}'
    return None


def _unknown_in_plot(mistake: Mistake) -> str | None:
    found = re.match(r"Could not interpret value `(.+)` for `\w+`", str(mistake.error))
    if not found or not (call := mistake.call("seaborn")):
        return None
    data = call[1].get("data")
    if isinstance(data, pd.DataFrame):
        return f'The table has no column "{found[1]}". {suggestion(found[1], data.columns)}'
    return f'Say which table has the column "{found[1]}": add data=your_table.'


def _round_brackets(mistake: Mistake) -> str | None:
    if re.fullmatch("'(DataFrame|Series)' object is not callable", str(mistake.error)):
        return (
            "That holds values, and is not a function. Leave out the round brackets, "
            'or pick from it with square ones: ["name"].'
        )
    return None


def _caret(mistake: Mistake) -> str | None:
    if "^" in mistake.code and re.search(r"'(bitwise_|r)?xor'|for \^", str(mistake.error)):
        return "In Python, ^ is not a power. Write a square as x**2."
    return None


def _unknown_attribute(mistake: Mistake) -> str | None:
    if not isinstance(mistake.error, AttributeError) or not (name := mistake.error.name):
        return None
    owner = mistake.error.obj
    if inspect.ismodule(owner) and owner.__name__ in ("course_utils", "course_utils.explore"):
        prefix = owner.__name__.replace("course_utils", "cu")
        if match := closest(name, owner.__all__):
            return f"Did you mean {prefix}.{match}?"
        return f"dir({prefix}) lists the names that there are."
    if isinstance(owner, pd.DataFrame) and (match := closest(name, owner.columns)):
        return f'The table has no column "{name}". Did you mean ["{match}"]?'
    if name in _RESULTS:
        if inspect.isroutine(owner) and owner.__name__ == "fit":
            return "fit needs its brackets: .fit()."
        if type(owner).__module__.startswith("statsmodels.") and hasattr(owner, "fit"):
            return f"{name} belongs to the fitted model. Add .fit(): smf.ols(formula, data).fit()."
    return None


def _summary_of_text(mistake: Mistake) -> str | None:
    call = mistake.call("pandas", *_SUMMARIES)
    if call and _NOT_NUMBERS.search(str(mistake.error)):
        return (
            f"{call[0]}() met a column that does not hold numbers. "
            f'Choose columns of numbers just before it: [["x", "y"]].{call[0]}().'
        )
    return None


def _many_truths(mistake: Mistake) -> str | None:
    ambiguous = str(mistake.error).startswith("The truth value of a Series is ambiguous")
    if ambiguous and mistake.call("pandas", "__bool__", "__nonzero__"):
        return (
            "Python needed one True or False, and got a whole column. To combine conditions, "
            'use & or |, with brackets round each: (data["x"] > 1) & (data["x"] < 5).'
        )
    return None
