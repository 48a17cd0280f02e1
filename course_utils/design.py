"""The design matrix, and the one record of what each of its columns means."""

import ast
import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_utils.columns import (
    did_you_mean,
    find_column,
    level_label,
    not_a_number,
    read_column,
    recode,
)
from course_utils.display import count
from course_utils.errors import CourseError
from course_utils.expressions import is_text, number, work_out
from course_utils.sample import Sample, missing_inputs, refuse_undefined, unusable
from course_utils.terms import MAX_COEFFICIENTS, Formula
from course_utils.variables import Variable

MAX_CELLS = 250_000_000  # 2 GB


@dataclass(frozen=True)
class Term:
    """One variable, or several that interact."""

    variables: tuple[Variable, ...]

    @property
    def label(self) -> str:
        return ":".join(variable.name for variable in self.variables)


@dataclass(frozen=True)
class Part:
    """One variable's share in a coefficient. `position` picks a level, or a column of poly()."""

    variable: Variable
    label: str
    level: str | None = None
    position: int | None = None

    @property
    def is_baseline(self) -> bool:
        return self.level is not None and self.position == 0

    def column(self, value: Any) -> np.ndarray:
        if self.level is not None:
            return value.codes == self.position
        return value if self.position is None else value[:, self.position]


@dataclass(frozen=True)
class Coefficient:
    """One column of the design matrix: the product of its parts. The intercept has none.

    A category in `within` has no baseline here, so each level gets its own figure, not an offset.
    """

    term: Term | None
    parts: tuple[Part, ...]
    within: tuple[Variable, ...] = ()

    @property
    def label(self) -> str:
        return ":".join(part.label for part in self.parts) or "intercept"


def describe(variable: Variable, value: Any) -> Variable:
    """The variable with its levels, if it is a category that a model can use."""
    if not isinstance(value, pd.Categorical):
        return variable
    n_levels = len(value.categories)
    if n_levels == 1:
        raise CourseError(
            f"{variable.name} has only one level, {level_label(value.categories[0])}, in the rows "
            "used, so there is nothing to compare it with. Take it out of the formula."
        )
    if n_levels > MAX_COEFFICIENTS or n_levels > max(0.8 * len(value), min(10, len(value) - 1)):
        raise CourseError(
            f"{variable.name} has {n_levels:,} different values in {len(value):,} rows, such as "
            f"{level_label(value.categories[0])!r}, and each would get its own coefficient. If it "
            "is a name or an ID, take it out of the formula; if it is a number, convert it."
        )
    return replace(variable, levels=tuple(map(level_label, value.categories)))


def parts_of(variable: Variable, value: Any) -> list[Part]:
    name = variable.name
    if variable.levels:
        return [Part(variable, f"{name}: {lv}", lv, i) for i, lv in enumerate(variable.levels)]
    if value.ndim == 2 and value.shape[1] > 1:
        return [Part(variable, f"{name}{i + 1}", None, i) for i in range(value.shape[1])]
    return [Part(variable, name, None, 0 if value.ndim == 2 else None)]


class Design:
    """How a formula turns rows of data into rows of numbers, as learnt from the fitted sample."""

    def __init__(self, formula: Formula, sample: Sample) -> None:
        used = [v for v in formula.mentioned if v in sample.values and v != formula.outcome]
        described = {variable: describe(variable, sample.values[variable]) for variable in used}
        self.outcome, self.intercept = formula.outcome, formula.intercept
        self.variables = tuple(described.values())
        self.terms = tuple(Term(tuple(described[v] for v in term)) for term in formula.terms)
        self.predictors = list(dict.fromkeys(name for v in used for name in v.columns))
        self.coefficients = self._code_terms(sample)
        self.labels = [coefficient.label for coefficient in self.coefficients]
        if self.intercept and "intercept" in self.labels[1:]:
            raise CourseError("The model adds its own intercept. Rename or leave out that column.")
        self._memories = sample.memories
        self._numeric = {name for name, dtype in sample.data.dtypes.items() if dtype.kind in "iuf"}
        self.levels = self._raw_levels(sample)

    def _code_terms(self, sample: Sample) -> tuple[Coefficient, ...]:
        """R's rule: a category gives up its baseline if the rest of its term came earlier.

        With no intercept, the first category keeps every level.
        """
        coefficients = [Coefficient(None, ())] * self.intercept
        earlier: list[set[Variable]] = [set()]
        has_constant, rows = self.intercept, len(sample.rows)
        for term in self.terms:
            choices = []
            for variable in term.variables:
                parts = parts_of(variable, sample.values[variable])
                if variable.levels:
                    rest = {*term.variables} - {variable}
                    if has_constant and any(rest <= other for other in earlier):
                        parts = parts[1:]
                    has_constant = True
                choices.append(parts)
            earlier.append({*term.variables})
            total = len(coefficients) + math.prod(map(len, choices))
            if total > MAX_COEFFICIENTS or total * rows > MAX_CELLS:
                raise CourseError(
                    f"With {term.label}, the model has {total:,} coefficients for {rows:,} rows, "
                    f"too large to fit (the limits are {MAX_COEFFICIENTS:,} coefficients, and "
                    f"{MAX_CELLS:,} for rows times coefficients). Use fewer categories or terms."
                )
            within = tuple(parts[0].variable for parts in choices if parts[0].is_baseline)
            # The first variable's levels change fastest.
            for chosen in itertools.product(*choices[::-1]):
                coefficients.append(Coefficient(term, chosen[::-1], within))
        if (total := len(coefficients)) > rows:
            raise CourseError(
                f"The model has {total:,} coefficients but only {count(rows, 'row')} to estimate "
                f"them from. Use fewer terms or more data. {sample.note}".strip()
            )
        return tuple(coefficients)

    def _raw_levels(self, sample: Sample) -> dict[str, list[Any]]:
        """The values, baseline first, of each raw column that acts as a category."""
        levels = {
            name: sample.data[name].array.categories.tolist()
            for name in self.predictors
            if name not in self._numeric
        }
        for variable in self.variables:
            if variable.transform == "factor":
                _, examples = np.unique(sample.values[variable].codes, return_index=True)
                name = variable.columns[0]
                levels[name] = sample.data[name].iloc[examples].tolist()
            match variable.tree:
                case ast.Call(_, [ast.Call(ast.Name("factor"), [ast.Name(name), *_])]):
                    if name not in levels:  # as in as.numeric(factor(k))
                        levels[name] = np.unique(sample.data[name]).tolist()
        return {name: levels[name] for name in self.predictors if name in levels}

    def evaluate(
        self, data: pd.DataFrame, variables: Iterable[Variable], *, strict: bool = True
    ) -> dict[Variable, Any]:
        """Some of the model's variables on other data. `strict` refuses log(0) and the like."""
        values = {}
        for variable in variables:
            columns = {name: self._read(data, name, variable) for name in variable.columns}
            value = work_out(variable, columns, self._memories, len(data))
            undefined = unusable(value) & ~missing_inputs(variable, columns)
            refuse_undefined(variable, undefined & strict, columns, data.index)
            values[variable] = match_levels(variable, value) if variable.levels else value
        return values

    def _read(self, data: pd.DataFrame, name: str, variable: Variable) -> Any:
        column = read_column(find_column(data, name, " in the new data"))
        if variable.transform in ("identity", "factor") and variable.levels:
            return column
        if name not in self._numeric:
            if name in self.levels and is_text(column):  # a typo in I(g == "a") would be "not a"
                known = tuple(map(level_label, self.levels[name]))
                match_levels(replace(variable, name=name, levels=known), column)
            return column
        if is_text(column):
            example = not_a_number(column)
            raise CourseError(
                f"{name} must hold numbers in the new data, not text like {example!r}."
            )
        return number(column)

    def assemble(self, values: Mapping[Variable, Any], rows: int) -> np.ndarray:
        """The design matrix for these values of the variables."""
        matrix = np.empty((rows, len(self.coefficients)), order="F")
        for column, coefficient in zip(matrix.T, self.coefficients, strict=True):
            factors = [part.column(values[part.variable]) for part in coefficient.parts]
            column[:] = factors[0] if factors else 1
            for other in factors[1:]:
                column *= other
        return matrix

    def matrix(self, newdata: Any, *, strict: bool = True) -> np.ndarray:
        """Design rows for new data. A row with a missing input is all NaN."""
        data = as_frame(newdata)
        values = self.evaluate(data, self.variables, strict=strict)
        matrix = self.assemble(values, len(data))
        for value in values.values():
            matrix[unusable(value)] = np.nan
        return matrix


def match_levels(variable: Variable, value: Any) -> pd.Categorical:
    """New values as the fitted levels, matched by name."""
    codes, found = pd.factorize(value)
    labels = [level_label(level) for level in found]
    if {*variable.levels} == {"False", "True"}:
        labels = [{"0": "False", "1": "True"}.get(label, label) for label in labels]
    positions = pd.Index(variable.levels).get_indexer(labels)
    if (positions < 0).any():
        unseen = labels[positions.argmin()]
        raise CourseError(
            f"The model never saw {variable.name} = {unseen!r}, so it can't predict for it"
            + did_you_mean(unseen, variable.levels)
        )
    return recode(codes, positions, variable.levels)


def as_frame(data: Any) -> pd.DataFrame:
    """New data as a DataFrame. Dictionaries, one row or one named column will do."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        is_row = data.index.inferred_type == "string"
        return data.to_frame().T.infer_objects() if is_row else data.to_frame()
    if isinstance(data, list) and all(isinstance(row, Mapping) for row in data):
        return pd.DataFrame(data)
    if isinstance(data, Mapping):
        try:
            return pd.DataFrame(data if any(map(np.ndim, data.values())) else [data])
        except ValueError:
            raise CourseError("The new data's columns must all be the same length.") from None
    raise CourseError('New data need column names, as in pd.DataFrame({"age": [30, 40]}).')
