"""`check`: a homework test, of an answer's form or of its value."""

import math
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from types import MappingProxyType
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from course_utils.errors import NO_SUCH_FILE
from course_utils.questions import answer_record, validate

CLOSE_ENOUGH = 0.005  # as a share of the right answer
FEWEST_DIGITS = 2
SKETCHED = 101  # of a model's outcomes and fitted values, evenly spaced by rank
LONGEST_FORMULA = 500
NOT_ANSWERED = "Not answered yet."
OWN_FILE = "If it is your own, hand it in with the notebook."
COMMAS = "A comma starts a new number, so type 1200.5, not 1,200.5."

# Feedback quotes these by key, so none may depend on the answer.
VERDICTS = {
    "wrong": "That has the right form, but it is not the right answer.",
    "coarse": "That is rounded too far to tell whether it is right. Keep three or four "
    "significant digits, or don't round at all.",
    "count": f"That does not hold as many numbers as the question asks for. {COMMAS}",
    "rows": "That comes from a different number of rows than the question calls for.",
    "outcome": "That model has a different outcome. The outcome goes to the left of the ~.",
    "columns": "That table lacks a column that the question asks for.",
}


class CheckFailed(AssertionError):
    """A failed check. `reason` is a key of `VERDICTS`, a mistake's name, or "form"."""

    def __init__(self, message: str, reason: str = "form") -> None:
        super().__init__(message)
        self.reason = reason

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message and no traceback."""
        return [f"✗ {self}"]


class NotTested(CheckFailed):
    """An answer of the right form, where passing it would be shown as success."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check(
    answer: Any,
    form: str,
    *,
    options: Iterable[str] = (),
    count: int | None = None,
    at_least: int = 0,
    equals: Any = None,
    within: float | None = None,
    data: pd.DataFrame | None = None,
    mistakes: Mapping[str, tuple[Any, int, str]] | None = None,
) -> None:
    """Test that `answer` has the right form, and record it. Given `equals`, test its value.

    `form` is "number", "numbers" (`count` of them), "choice" or "choices" (from `options`),
    "model" (with `at_least` so many slopes), "table", "formula" (compared by its fit to `data`) or
    "file" (beside the notebook). A number may be 0.5% out, or rounded to two significant digits;
    `within` sets an absolute tolerance instead. `mistakes` maps a misconception's name to the
    answer that it leads to, the lesson to revisit, and why it is wrong.

    In a notebook, the wrong form gets a message and no error, so that Run All goes on.

    >>> check(0.31, "number")
    ✓ That is a number. Whether it is right is checked after you hand in.
    >>> check(0.31, "number", equals=0.3132)
    >>> check(46.7, "number", equals=0.3132, mistakes={"start": (46.69, 2, "An intercept.")})
    Traceback (most recent call last):
    course_utils.questions.homework_check.CheckFailed: An intercept. See lesson 2.
    """
    asked: dict[str, Any] = {"options": options, "count": count, "at_least": at_least, "data": data}
    if equals is not None:
        verify(answer, form, equals=equals, within=within, mistakes=mistakes, **asked)
        return
    try:
        given = verify(answer, form, **asked)
    except CheckFailed as failure:
        if answer_record.shell():
            answer_record.show(textwrap.fill(f"✗ {failure}", 88), problem=str(failure))
        if answer_record.is_unattended() or not answer_record.shell():
            raise
        return
    if objection := validate.objection():
        raise NotTested(objection)
    noun = _FORMS[form][0]
    if form == "numbers":
        noun = "1 number" if len(given) == 1 else f"{len(given)} numbers"
    later = "Whether it is right is checked after you hand in."
    line = f"✓ That is {noun}. {OWN_FILE if form == 'file' else later}"
    answer_record.show(line, answer_record.as_text(answer if form == "formula" else as_data(given)))


def verify(
    answer: Any, form: str, *, equals: Any = None, mistakes: Any = None, **asked: Any
) -> Any:
    """The answer as it was read, unless it fails. It takes `check`'s keywords, and `files`."""
    if form not in _FORMS:
        raise ValueError(f"There is no form {form!r}. Choose from {', '.join(_FORMS)}.")
    if answer is None:
        raise CheckFailed(f"{NOT_ANSWERED} It holds None, which is what print(), for one, returns.")
    if answer is Ellipsis:
        raise CheckFailed(
            f"{NOT_ANSWERED} Put your answer in place of the ... and run its cell. "
            "If that cell shows an error, fix the error first."
        )
    _, read, compare = _FORMS[form]
    question = _Question([str(option) for option in asked.pop("options", ())], **asked)
    if form == "numbers":
        _check_count(answer, question.count)
    given = read(answer, question)
    if equals is None:
        return given

    right = read(equals, question)
    fault = compare(given, right, question)
    for name, (value, lesson, why) in (mistakes or {}).items():
        wrong = read(value, question)
        if compare(given, wrong, question):
            continue
        if not fault and form == "number":
            # Near both, as R² and adjusted R² can be: the nearer wins, if the digits can tell.
            if given != right and _is_rounding(given, right) and _is_rounding(given, wrong):
                fault = "coarse"
                break
            if abs(given - right) <= abs(given - wrong):
                continue
        elif not fault:
            continue
        raise CheckFailed(f"{why} See lesson {lesson}.", name)
    if fault:
        raise CheckFailed(VERDICTS[fault], fault)
    return given


def as_data(given: Any) -> Any:
    """What `verify` returns, as numbers, strings, lists and dictionaries."""
    if isinstance(given, pd.DataFrame):

        def values(column: Any) -> list[Any]:
            kept = column if pd.api.types.is_numeric_dtype(column) else column.astype(str)
            pairs = zip(kept.tolist(), pd.isna(column), strict=True)
            return [None if is_missing else value for value, is_missing in pairs]

        shown = given.head(answer_record.LONGEST)  # more than can be recorded
        labels = values(shown.index) if _has_labels(shown) else None
        return {"columns": {name: values(it) for name, it in shown.items()}, "labels": labels}
    if isinstance(given, _Sketch):
        places = 8 - math.floor(math.log10(np.nan_to_num(np.std(given.outcomes)) or 1))
        outcomes, fitted = (np.round([given.outcomes, given.fitted], places) + 0).tolist()
        return asdict(given) | {"outcomes": outcomes, "fitted": fitted}
    if isinstance(given, list):
        return [as_data(item) for item in given]
    if isinstance(given, float):  # without the last digits, which differ between computers
        return float(f"{given:.12g}")
    return sorted(given) if isinstance(given, set) else given


def from_data(data: Any, form: str) -> Any:
    """An answer that `verify` reads as it read the one that `as_data` was given."""
    if form == "table":
        columns = {name: list(values) for name, values in data["columns"].items()}
        return pd.DataFrame(columns, index=data["labels"])
    return _Sketch(**data) if form == "model" else data


@dataclass
class _Sketch:
    """Enough of a fit to tell it from any other, in the same space whatever its size."""

    rows: float
    slopes: float
    df_resid: float
    outcomes: list[float]
    fitted: list[float]


@dataclass
class _Question:
    options: list[str]
    count: int | None = None
    at_least: int = 0
    within: float | None = None
    data: pd.DataFrame | None = None
    files: Iterable[str] | None = None  # the names beside the notebook, if that is not here


def _describe(answer: Any) -> str:
    if isinstance(answer, str):
        return f"the text {answer[:40]!r}"
    if isinstance(answer, pd.DataFrame):
        return "a whole table"
    if hasattr(answer, "fittedvalues"):
        return "a whole model"
    if callable(answer):
        return "a function (are the brackets that call it missing?)"
    return "a number" if isinstance(answer, Real) else f"of type {type(answer).__name__}"


def _items(answer: Any) -> list[Any]:
    """What a list, array, Series or table holds; anything else, alone in a list."""
    if isinstance(answer, list | tuple | set | frozenset | range):
        return [item for part in answer for item in _items(part)]
    if isinstance(answer, pd.DataFrame):
        answer = answer.astype(object)  # or whole numbers beside decimals would become decimals
    if isinstance(answer, np.ndarray | np.generic) or hasattr(answer, "to_numpy"):
        return list(np.ravel(answer).tolist())
    return [answer]


def _check_count(answer: Any, count: int | None) -> None:
    items = _items(answer)
    if len(items) == count or (items and count is None):
        return
    needed = {None: "some numbers", 1: "one number"}.get(count, f"{count} numbers")
    if isinstance(answer, pd.DataFrame) and len(items) > 1:
        found = f"is a whole table, which holds {len(items)} values. Pick out what is asked for."
    elif len(items) == 1:
        found = f"is {_describe(items[0])}. Give a list, with commas between the numbers."
    elif items:
        found = f"holds {len(items)} values."
        if isinstance(answer, list | tuple | set) and len(items) > (count or 0):
            found += f" Check your commas. {COMMAS}"
    else:
        found = "is empty."
    raise CheckFailed(f"This needs {needed}, but yours {found}")


def _read_numbers(answer: Any, question: _Question) -> list[float]:
    items = _items(answer)
    for item in items:
        if item is Ellipsis:
            raise CheckFailed(f"{NOT_ANSWERED} Put a number in place of each ... in your list.")
        if isinstance(item, bool):
            raise CheckFailed("This needs a number, not True or False.")
        if item is not pd.NA and not isinstance(item, Real | Decimal):
            advice = " Type a number without quotes, commas or units." * isinstance(item, str)
            raise CheckFailed(f"This needs a number, but yours is {_describe(item)}.{advice}")
        if isinstance(item, int) and abs(item) > sys.float_info.max:
            raise CheckFailed("That number is too large. Look for a ** where you meant *.")
        if item is pd.NA or not math.isfinite(item):
            raise CheckFailed(
                f"Your answer holds {item}, which is no number. Look for missing values, "
                "an empty selection or a division by zero."
            )
    return [int(item) if isinstance(item, Integral) else float(item) for item in items]


def _read_number(answer: Any, question: _Question) -> float:
    _check_count(answer, 1)
    return _read_numbers(answer, question)[0]


def _is_rounding(given: float, right: float, digits: int = FEWEST_DIGITS) -> bool:
    """Whether `given` is `right`, rounded to at least so many significant digits."""
    first = math.floor(math.log10(abs(right))) if right else 0
    return any(
        math.isclose(given, round(right, kept - 1 - first), rel_tol=1e-12)
        for kept in range(digits, 13)
    )


def _compare_number(given: float, right: float, question: _Question) -> str | None:
    if question.within is not None:
        close = abs(given - right) <= question.within
    elif isinstance(right, int):  # a count
        close = abs(given - right) < 1e-9
    elif right % 1 == 0 and given % 1 == 0:  # such as a year, from a column of decimals
        close = given == right or _is_rounding(given, right)
    else:
        close = abs(given - right) <= max(CLOSE_ENOUGH * abs(right), 1e-10)
        # Two digits pass, so three digits worked out by hand must too, if they are as near.
        as_near = abs(given - right) <= abs(float(f"{right:.2g}") - right)
        close = close or _is_rounding(given, right) or (as_near and given == float(f"{given:.3g}"))
    if close:
        return None
    return "coarse" if given and _is_rounding(given, right, digits=1) else "wrong"


def _compare_numbers(given: list[float], right: list[float], question: _Question) -> str | None:
    if len(given) != len(right):
        return "count"
    faults = {_compare_number(*pair, question) for pair in zip(given, right, strict=True)}
    return "wrong" if "wrong" in faults else "coarse" if "coarse" in faults else None


def _plain(text: Any) -> str:
    return " ".join(str(text).casefold().split()).strip("().'\" ")


def _read_choices(answer: Any, question: _Question) -> set[str]:
    if not question.options:
        raise ValueError('A choice needs its options, such as options="ABCD".')
    allowed = {_plain(option) for option in question.options}
    letters = all(len(option) == 1 for option in allowed)
    chosen: set[str] = set()
    for item in _items(answer):
        parts = [_plain(item)]
        if parts[0] not in allowed:  # several in one string: "A, C", "a and c" or "AC"
            parts = [_plain(part) for part in re.split(r"[,;&]|\band\b", parts[0])]
            if letters:
                parts = re.findall(r"[^\s().]", "".join(parts))
        if not allowed.issuperset(filter(None, parts)):
            listed = ", ".join(f'"{option}"' for option in question.options)
            raise CheckFailed(f"Choose from {listed}. Yours is {_describe(item)}.")
        chosen.update(filter(None, parts))
    return chosen


def _read_choice(answer: Any, question: _Question) -> set[str]:
    chosen = _read_choices(answer, question)
    if len(chosen) != 1:
        raise CheckFailed(f'Choose exactly one, such as "{question.options[0]}".')
    return chosen


def _compare_exactly(given: object, right: object, question: _Question) -> str | None:
    return None if given == right else "wrong"


def _read_model(answer: Any, question: _Question) -> _Sketch:
    if hasattr(answer, "fittedvalues") and hasattr(answer, "df_resid"):
        # A logit's `fittedvalues` are log-odds, where the same model from glm has probabilities.
        fitted = answer.predict() if hasattr(answer.model, "cdf") else answer.fittedvalues
        sizes = float(answer.nobs), float(answer.df_model), float(answer.df_resid)
        answer = _Sketch(*sizes, _by_rank(answer.model.endog), _by_rank(fitted))
    if isinstance(answer, _Sketch):
        if answer.slopes < question.at_least:
            raise CheckFailed(f"This needs a model with at least {question.at_least} predictors.")
        return answer
    if hasattr(answer, "fit") and hasattr(answer, "endog"):
        raise CheckFailed("That model is not fitted yet. Add .fit() to the end.")
    raise CheckFailed(
        'This needs a fitted model, such as smf.ols("y ~ x", data).fit(). '
        f"Yours is {_describe(answer)}."
    )


def _by_rank(values: Any) -> list[float]:
    ordered = np.sort(np.asarray(values, dtype=float), axis=None)
    return ordered[np.linspace(0, len(ordered) - 1, SKETCHED).round().astype(int)].tolist()


def _compare_models(given: _Sketch, right: _Sketch, question: _Question) -> str | None:
    """Two models are one if they fit the same outcomes alike, however they are written."""
    if given.rows != right.rows:
        return "rows"
    slack = 1e-6 * (np.std(right.outcomes) or 1)
    if not np.allclose(given.outcomes, right.outcomes, rtol=0, atol=slack):
        return "outcome"
    alike = np.allclose(given.fitted, right.fitted, rtol=0, atol=slack)
    return None if alike and given.df_resid == right.df_resid else "wrong"


def _read_formula(answer: Any, question: _Question) -> Any:
    from course_utils.rformula.fitting import lm

    if not isinstance(answer, str) or "~" not in answer:
        raise CheckFailed(
            f'This needs a formula in quotes, such as "y ~ x", but yours is {_describe(answer)}.'
        )
    if len(answer) > LONGEST_FORMULA:
        raise CheckFailed(f"A formula can have at most {LONGEST_FORMULA} characters.")
    if question.data is None:
        return answer
    try:
        return _read_model(lm(answer, question.data), question)  # lm parses, and never evaluates
    except (ValueError, KeyError) as error:
        raise CheckFailed(f"That formula can't be fitted. {error}") from None


def _read_file(answer: Any, question: _Question) -> str:
    from course_utils.data.catalogue import datasets

    if not isinstance(answer, str):
        raise CheckFailed(f"This needs a file's name in quotes, but yours is {_describe(answer)}.")
    here = [path.name for path in Path().iterdir()] if question.files is None else question.files
    name = normalize("NFC", answer)  # a Mac stores accents apart from their letters
    if name not in (normalize("NFC", each) for each in here) and name not in set(datasets().name):
        raise CheckFailed(
            f"{NO_SUCH_FILE} {name[:80]!r} beside this notebook. Put it in the same folder, give "
            "its name alone with the same capital letters, and hand it in with the notebook."
        )
    return name


def _read_table(answer: Any, question: _Question) -> pd.DataFrame:
    if not isinstance(answer, pd.DataFrame | pd.Series):
        raise CheckFailed(f"This needs a table (a DataFrame), but yours is {_describe(answer)}.")
    table = pd.DataFrame(answer)
    labels = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(labels) if labels else table
    return table.set_axis([str(name) for name in table.columns], axis=1)


def _has_labels(table: pd.DataFrame) -> bool:
    """Whether an index with no name says what the rows are, and does not just number them."""
    if table.index.names != [None]:
        return False
    if not pd.api.types.is_integer_dtype(table.index):
        return True
    return len(table.columns) == 1 and set(table.index) != set(range(len(table)))


def _compare_tables(given: pd.DataFrame, right: pd.DataFrame, question: _Question) -> str | None:
    if not set(right.columns) <= set(given.columns):
        return "columns"
    if len(given) != len(right):
        return "rows"
    if _has_labels(given) and _has_labels(right):
        given, right = given.assign(_label=given.index), right.assign(_label=right.index)
    numeric = list(right.select_dtypes("number").columns)
    labels = [name for name in right if name not in numeric]
    # Years, counts and IDs are not measurements: 2003 is not nearly 2001.
    whole = [name for name in numeric if (right[name].dropna() % 1 == 0).all()]
    if question.within is not None and whole == numeric:
        whole = []  # there is nothing else that the tolerance could be meant for
    measured = [name for name in numeric if name not in whole]

    def in_order(table: pd.DataFrame) -> pd.DataFrame:
        table = table.reset_index(drop=True)
        columns = {name: table[name].astype(str).fillna("") for name in labels}
        for name in numeric:
            columns[name] = pd.to_numeric(table[name], errors="coerce")
        return pd.DataFrame(columns).sort_values(labels + whole + measured, ignore_index=True)

    given, right = in_order(given), in_order(right)
    if not given[labels].equals(right[labels]) or not given.isna().equals(right.isna()):
        return "wrong"
    if any(((given[name] - right[name]).abs() > 1e-9).any() for name in whole):
        return "wrong"
    ours, theirs = (table[measured].astype(float).to_numpy().ravel() for table in (given, right))
    differ = (ours != theirs) & ~np.isnan(theirs)
    return _compare_numbers(ours[differ].tolist(), theirs[differ].tolist(), question)


# For each form: what to call it, how to read an answer, and what is wrong with it, if anything.
_FORMS: Mapping[str, tuple[str, Callable[..., Any], Callable[..., str | None]]] = MappingProxyType(
    {
        "number": ("a number", _read_number, _compare_number),
        "numbers": ("a list of numbers", _read_numbers, _compare_numbers),
        "choice": ("one of the options", _read_choice, _compare_exactly),
        "choices": ("a set of the options", _read_choices, _compare_exactly),
        "model": ("a fitted model", _read_model, _compare_models),
        "formula": ("a formula", _read_formula, _compare_models),
        "file": ("a file that is here", _read_file, _compare_exactly),
        "table": ("a table", _read_table, _compare_tables),
    }
)
