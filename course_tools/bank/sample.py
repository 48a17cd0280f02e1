"""Rows drawn from a study, the words that introduce them, and models fitted to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.regression.linear_model import OLS

from course_tools.bank.item import printed, require
from course_tools.bank.studies import MISRECORDED, Study
from course_tools.bank.wording import exact
from course_utils.data.catalogue import entries
from course_utils.display import listing
from course_utils.errors import CourseError
from course_utils.tables.regression import get_regression_table


class Term(NamedTuple):
    """A row of a regression table, rounded as it is printed. The p-value is left exact."""

    estimate: float
    std_error: float
    statistic: float
    p_value: float
    lower_ci: float
    upper_ci: float


class Fit:
    """A statsmodels fit. `fit["size"]` is a `Term`, under the label that its table shows."""

    def __init__(self, formula: str, results: Any) -> None:
        self.formula, self.results = formula, results

    @cached_property
    def _table(self) -> pd.DataFrame:
        try:
            table = get_regression_table(self.results)
        except CourseError as error:
            require(False, f"the model can be fitted ({error})")
        require(table.notna().to_numpy().all(), "every coefficient can be estimated")
        return table

    @cached_property
    def _terms(self) -> dict[str, Term]:
        return {
            term: Term(*map(printed, numbers))._replace(p_value=numbers[3])
            for term, *numbers in self._table.to_numpy()
        }

    def __getitem__(self, term: str) -> Term:
        return self._terms[term]

    def table(self, *columns: str) -> pd.DataFrame:
        """Its regression table, with only these columns if any are named."""
        return self._table[["term", *columns]] if columns else self._table


@dataclass(frozen=True)
class Sample:
    """`numbers` and `groups` are the predictors that were drawn, in a random order."""

    study: Study
    data: pd.DataFrame
    numbers: tuple[str, ...]
    groups: tuple[str, ...]

    def __post_init__(self) -> None:
        for column in MISRECORDED.get(self.study.dataset, ()):
            if column in self.data:
                require(self.data[column].max() <= 100, "no percentage above 100")

    @property
    def outcome(self) -> str:
        return self.study.outcome

    def levels(self, column: str) -> list[str]:
        """A category's levels, with the reference level first."""
        return list(self.data[column].cat.categories)

    def unit(self, column: str) -> str:
        """Empty for a count, such as of rooms."""
        return str(self._about(column).get("unit", ""))

    def amount(self, column: str, value: float) -> str:
        """A value with its column's unit, such as "10 m²", "35%" or "3"."""
        digits, unit = exact(printed(value)), self.unit(column)
        return f"{digits}{unit}" if unit.startswith("%") else f"{digits} {unit}".strip()

    def label(self, column: str) -> str:
        """For an axis, such as "Floor area (m²)"."""
        unit = self.unit(column)
        return str(self._about(column)["label"]) + (f" ({unit})" if unit else "")

    def introduction(self) -> str:
        """What the rows are, and what each column means."""
        columns = [self.outcome, *self.numbers, *self.groups]
        meanings = listing(map(self._definition, columns))
        return f"The data are {len(self.data):,} {self.study.rows}, with {meanings}."

    def fit(self, formula: str, kind: str = "ols") -> Fit:
        """Fit with `smf.ols`, or another `kind`, such as "logit" or "poisson"."""
        model = getattr(smf, kind)(formula, self.data)
        return Fit(formula, model.fit() if kind == "ols" else model.fit(disp=False))

    def preview(self, *terms: str) -> Any:
        """Least squares at a tenth of `fit`'s cost, to turn down unsuitable data early.

        A term is a column, or a product such as "x:g". A category must have two levels.
        The results hold arrays, with the intercept first and then the terms as given.
        """

        def values(column: str) -> np.ndarray:
            series = self.data[column]
            return (series.cat.codes if column in self.groups else series).to_numpy(float)

        columns = [np.prod([values(each) for each in term.split(":")], axis=0) for term in terms]
        design = np.column_stack([np.ones(len(self.data)), *columns])
        return OLS(values(self.outcome), design, hasconst=True).fit()

    def _about(self, column: str) -> dict[str, Any]:
        return dict(entries()[self.study.dataset]["columns"][column])

    def _definition(self, column: str) -> str:
        """A column and its meaning, without saying the same word twice."""
        meaning = self._meaning(column)
        name, bracket, details = meaning.partition(" (")
        if name.lower() != column.lower():
            return f"`{column}` = {meaning}"
        if details:
            return f"`{column}`{bracket}{details}"
        is_count = name.endswith("s") and pd.api.types.is_numeric_dtype(self.data[column])
        return f"`{column}` = number of {name}" if is_count else f"`{column}`"

    def _meaning(self, column: str) -> str:
        label = self.label(column)
        if column in self.groups:
            levels = [f"`{level}`" for level in self.levels(column)]
            label += f" ({listing(levels, last='or')})"
        name = self._about(column)["label"]
        is_name = name[1].isupper() or (name.istitle() and " " in name)
        return label if is_name else label[0].lower() + label[1:]
