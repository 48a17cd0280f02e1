"""Choosing the rows that a model uses, and refusing data that would make it meaningless."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.columns import check_meant_as_category, find_column, read_column, recode
from course_utils.display import count, listing
from course_utils.errors import CourseError
from course_utils.expressions import Memory, is_logical, number, work_out
from course_utils.terms import Formula
from course_utils.variables import Variable


@dataclass(frozen=True)
class Sample:
    """The complete rows: their raw columns, their positions, and each variable's values."""

    data: pd.DataFrame
    rows: np.ndarray
    note: str
    values: dict[Variable, Any]
    memories: Memory


def unusable(value: np.ndarray | pd.Categorical) -> np.ndarray:
    """Which rows have no value, or an infinite one."""
    if isinstance(value, pd.Categorical):
        return value.codes < 0
    return ~np.isfinite(value) if value.ndim == 1 else ~np.isfinite(value).all(axis=1)


def missing_inputs(variable: Variable, columns: dict[str, Any]) -> np.ndarray:
    return np.any([pd.isna(columns[name]) for name in variable.columns], axis=0)


def refuse_undefined(
    variable: Variable, bad: np.ndarray, columns: dict[str, Any], index: pd.Index
) -> None:
    """Stop if a variable is infinite or undefined on rows where nothing was missing."""
    if bad.any():
        first = int(bad.argmax())
        inputs = listing(f"{name} is {columns[name][first]}" for name in variable.columns)
        logs = " A log needs numbers above zero." if "log" in variable.name else ""
        raise CourseError(
            f"{variable.name} is infinite or undefined in {count(bad.sum(), 'row')}, such as row "
            f"{index[first]}, where {inputs}.{logs} Correct those rows or filter them out."
        )


def without_unused_levels(value: Any) -> Any:
    if not isinstance(value, pd.Categorical):
        return value
    used = np.bincount(value.codes + np.intp(1), minlength=len(value.categories) + 1)[1:] > 0
    return value if used.all() else recode(value.codes, used.cumsum() - 1, value.categories[used])


def as_outcome(variable: Variable, value: Any) -> np.ndarray:
    """An outcome's values as numbers, with true as 1."""
    if isinstance(value, pd.Categorical) and not is_logical(value):
        raise CourseError(
            f"The outcome must be a number, but {variable.name} holds categories such as "
            f"{value.categories[:1].tolist()[0]!r}. Is it on the wrong side of the ~?"
        )
    if value.ndim > 1:
        raise CourseError(f"The outcome must be one column, and {variable.name} is several.")
    return number(value)


def select_sample(formula: Formula, data: pd.DataFrame, cluster: str | None) -> Sample:
    """As in R, variables are worked out on all the rows, and incomplete rows are then dropped."""
    variables = list(dict.fromkeys([formula.outcome, *formula.mentioned]))
    in_model = {formula.outcome, *(variable for term in formula.terms for variable in term)}
    extra = [] if cluster is None else [cluster]
    names = dict.fromkeys([name for variable in variables for name in variable.columns] + extra)
    given = {name: find_column(data, name) for name in names}
    if len(data) < 2:
        raise CourseError(f"The data have {count(len(data), 'row')}, too few to fit a model.")
    columns = {name: read_column(column) for name, column in given.items()}
    for variable in variables:
        if variable in in_model and variable.transform not in ("factor", "poly", None):
            name = variable.columns[0]
            if isinstance(columns[name], pd.Categorical):
                check_meant_as_category(given[name], columns[name])

    memories: Memory = {}
    values = {v: work_out(v, columns, memories, len(data)) for v in variables}
    values[formula.outcome] = as_outcome(formula.outcome, values[formula.outcome])
    gaps = {v: gap for v in variables if (gap := unusable(values[v])).any()}
    dropped = np.zeros(len(data), dtype=bool) if cluster is None else pd.isna(columns[cluster])
    for variable, gap in gaps.items():
        dropped |= gap & missing_inputs(variable, columns)
    for variable, gap in gaps.items():
        if variable in in_model:
            refuse_undefined(variable, gap & ~dropped, columns, data.index)

    rows, index, note = np.flatnonzero(~dropped), data.index.copy(), ""
    if dropped.any():
        missing = [name for name in names if pd.isna(columns[name]).any()]
        reason = f"missing {listing(missing).replace(' and ', ' or ')}"
        if len(rows) < 2:
            raise CourseError(
                f"Only {len(rows)} of {len(data):,} rows can be used: the rest are {reason}."
            )
        rest = "the other is" if dropped.sum() == 1 else "the rest are"
        note = f"Used {len(rows):,} of {len(data):,} rows: {rest} {reason}."
        index = index[rows]
        columns = {name: column[rows] for name, column in columns.items()}
        values = {variable: value[rows] for variable, value in values.items()}
    if np.ptp(outcome := values[formula.outcome]) <= 1e-15 * abs(outcome[0]):
        raise CourseError(
            f"{formula.outcome.name} is {outcome[0]:g} in every row used. A constant outcome "
            "leaves nothing to explain."
        )
    needed = {name for variable in in_model for name in variable.columns} | {*extra}
    kept = {name: without_unused_levels(columns[name]) for name in names if name in needed}
    values = {v: without_unused_levels(values[v]) for v in variables if v in in_model}
    return Sample(pd.DataFrame(kept, index=index, copy=False), rows, note, values, memories)
