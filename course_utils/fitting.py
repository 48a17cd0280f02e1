"""`lm`: from a formula and a DataFrame to a fitted statsmodels regression."""

import itertools
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.base.data import PandasData
from statsmodels.regression import linear_model
from statsmodels.regression.linear_model import (
    OLSResults,
    PredictionResults,
    RegressionResultsWrapper,
)

from course_utils.design import Coefficient, Design, as_frame
from course_utils.display import count, listing, warn
from course_utils.errors import CourseError
from course_utils.formula import parse
from course_utils.least_squares import Solution
from course_utils.sample import select_sample


def lm(
    formula: str, data: pd.DataFrame, *, se: str = "classical", cluster: str | None = None
) -> "Fit":
    """Fit a linear model by least squares, reading the formula as R does.

    `se` chooses the standard errors: "classical", or the robust "HC1" or "HC3". `cluster` names
    a column whose groups of rows are not independent. Rows with a missing value are left out.

    >>> from course_utils import load
    >>> model = lm("score ~ age + gender", load("evals"))
    >>> model
    <lm: score ~ age + gender, 463 rows>
    >>> model.params.round(3).to_dict()
    {'intercept': 4.484, 'age': -0.009, 'gender: male': 0.191}
    """
    if not isinstance(formula, str):
        raise CourseError('The formula comes first, in quotes: lm("y ~ x", data).')
    if not isinstance(data, pd.DataFrame):
        raise CourseError(f"The data must be a pandas DataFrame, not a {type(data).__name__}.")
    if se not in ("classical", "HC1", "HC3"):
        raise CourseError(f'se must be "classical", "HC1" or "HC3", not {se!r}.')
    if cluster is not None and not isinstance(cluster, str):
        raise CourseError('cluster takes the name of one column, such as cluster="school".')
    if cluster is not None and se == "HC3":
        raise CourseError('Clustered standard errors are of the HC1 kind. Leave out se="HC3".')

    model = Fit(formula, data, se, cluster)
    for problem in model.problems:
        warn(problem)
    return model


class NoSuchFormula(CourseError, AttributeError):
    """An AttributeError too, because parts of statsmodels look for a formula and can do without."""


class Data(PandasData):
    """statsmodels' record of a model's data, which lacks its own reading of the formula."""

    @property
    def model_spec(self) -> NoReturn:
        raise NoSuchFormula(
            "This statsmodels function can't read the terms of a model from cu.lm. To test terms, "
            "use cu.anova_table(model), and to predict, use the model that cu.lm returned. "
            "Otherwise, fit the model with statsmodels' own ols."
        )

    design_info = model_spec  # its name in statsmodels 0.14


class OLS(linear_model.OLS):
    """statsmodels' model of a solved problem. Only its diagnostics need the pseudo-inverse."""

    solution: Solution

    @cached_property
    def pinv_wexog(self) -> np.ndarray:
        return self.solution.inverse @ (self.exog @ self.solution.inverse).T


def statsmodels_results(solution: Solution, y: pd.Series, design: Design, se: str) -> OLSResults:
    """What `OLS(y, X).fit()` would give for the estimable columns, without solving again."""
    labels = [label for label, kept in zip(design.labels, solution.estimable, strict=True) if kept]
    exog = pd.DataFrame(solution.matrix, index=y.index, columns=labels, copy=False)
    model = OLS(y, exog, hasconst=False)
    model.data.__class__ = Data
    del model.pinv_wexog
    model.solution, model.rank = solution, len(labels)
    model.k_constant = model.data.k_constant = int(design.intercept)
    model.data.const_idx = 0 if design.intercept else None
    model.normalized_cov_params = solution.inverse @ solution.inverse.T

    results = OLSResults(model, solution.estimates, model.normalized_cov_params)
    f = solution.f_statistic(model.k_constant)
    explained = solution.effects[model.k_constant :]
    ess = np.float64(explained @ explained)
    results._cache.update(
        resid=solution.residuals,
        wresid=solution.residuals,
        ssr=np.float64(solution.ssr),
        ess=ess,
        scale=np.float64(solution.variance),
        rsquared=ess / (ess + solution.ssr),
        fvalue=f,
        f_pvalue=special.fdtrc(len(explained), solution.df, f),
    )
    if solution.df_resid == 0:
        results._cache["rsquared_adj"] = np.nan
    if se != "classical":
        results.cov_type, results.df_resid_inference = se, solution.df
        results.cov_kwds = {"description": f"Standard Errors are robust ({se})."}
        results.cov_params_default = solution.root @ solution.root.T
    return results


class Fit(RegressionResultsWrapper):
    """A statsmodels results object that also remembers its formula, its data and its design.

    `data` holds the rows and columns used, and `rows` their positions in `source`, the data given.
    A coefficient that can't be estimated is NaN here, and absent from `model.exog`.
    """

    def __init__(self, formula: str, source: pd.DataFrame, se: str, cluster: str | None) -> None:
        parsed = parse(formula, tuple(map(str, source.columns.tolist())))
        sample = select_sample(parsed, source, cluster)
        design = Design(parsed, sample)
        self.formula, self.design = formula, design
        self.source = source.copy(deep=False)  # pandas copies it if the caller edits theirs
        self.data, self.rows, self.rows_note = sample.data, sample.rows, sample.note
        self.se, self.cluster = se if cluster is None else "cluster", cluster
        y = sample.values[design.outcome]
        self.solution = self.solve(design.assemble(sample.values, len(y)), y)
        self.estimable, self.df_inference = self.solution.estimable, self.solution.df
        outcome = pd.Series(y, index=self.data.index, name=design.outcome.name, copy=False)
        super().__init__(statsmodels_results(self.solution, outcome, design, self.se))
        self.model.formula = formula  # or a refit would take new data for a design matrix

    def __repr__(self) -> str:
        return f"<lm: {' '.join(self.formula.split())}, {count(len(self.rows), 'row')}>"

    def solve(self, matrix: np.ndarray, y: np.ndarray) -> Solution:
        """Least squares on this model's rows, with its kind of standard error."""
        clusters = None if self.cluster is None else pd.factorize(self.data[self.cluster])[0]
        if clusters is not None and clusters.max() == 0:
            raise CourseError(f"{self.cluster} has one value, and clustering needs at least two.")
        return Solution(matrix, y, self.se, clusters)

    @cached_property
    def problems(self) -> list[str]:
        """Why a coefficient or a standard error is missing."""
        labels, problems = np.array(self.design.labels), []
        redundant = np.flatnonzero(~self.estimable)
        for j, involved in zip(redundant[:5], self.solution.ingredients(), strict=False):
            sources = labels[self.estimable][involved].tolist()
            if empty := self._empty_cell(self.design.coefficients[j]):
                reason = f"no row has {empty}"
            elif sources in ([], ["intercept"]):
                reason = "it is the same in every row"
            else:
                reason = f"it can be worked out from {listing(sources)}, so it adds nothing new"
            problems.append(f"No estimate for {labels[j]}: {reason}.")
        if len(redundant) > 5:
            problems.append(f"No estimate for {count(len(redundant) - 5, 'more coefficient')}.")
        if self.solution.df_resid == 0:
            problems.append(
                f"With as many coefficients as rows ({len(self.rows)}), the model fits exactly "
                "whatever the data, and there are no standard errors."
            )
        return problems

    def _empty_cell(self, coefficient: Coefficient) -> str:
        """A combination of a coefficient's categories that never occurs, its own if possible."""
        parts = [part for part in coefficient.parts if part.level is not None]
        if len(parts) < 2:
            return ""
        values = self.design.evaluate(self.data, [part.variable for part in parts])
        seen = set(zip(*values.values(), strict=True))
        options = [(part.level, *part.variable.levels) for part in parts]
        cell = next((cell for cell in itertools.product(*options) if cell not in seen), ())
        return listing(f"{v.name} = {level}" for v, level in zip(values, cell, strict=False))

    def combine(self, weights: Any, conf_level: float = 0.95) -> pd.DataFrame:
        """The estimate, test and interval for each row of weights on the coefficients.

        >>> from course_utils import load
        >>> model = lm("score ~ age * gender", load("evals"))
        >>> model.combine([0, 1, 0, 1]).estimate.round(3).tolist()  # the slope for men
        [-0.004]
        """
        weights = np.atleast_2d(np.asarray(weights, dtype=float))
        if weights.shape[1] != len(self.estimable):
            raise CourseError(f"Give one weight for each of {listing(self.design.labels)}.")
        return self.solution.combine(weights, conf_level)

    def design_rows(self, newdata: Any) -> tuple[np.ndarray, pd.Index]:
        """Design rows and their index, for new data or (given None) for the fitted rows."""
        data = self.data if newdata is None else as_frame(newdata)
        matrix = self.design.matrix(data)
        unknown = ~self.solution.can_estimate(matrix) & ~np.isnan(matrix[:, 0])
        if unknown.any():
            warn(f"No prediction for {count(unknown.sum(), 'row')}. {self.problems[0]}")
        return matrix, data.index

    def predict(self, exog: Any = None) -> pd.Series:
        """Predictions for new data, one for each row, on the scale of the formula's outcome."""
        matrix, index = self.design_rows(exog)
        return pd.Series(self.solution.predict(matrix), index=index)

    def get_prediction(self, exog: Any = None) -> PredictionResults:
        """Predictions with their intervals: see `.summary_frame()` on the result."""
        matrix, index = self.design_rows(exog)
        means = self.combine(matrix)
        mean, variance = means.estimate.to_numpy(), means.std_error.to_numpy() ** 2
        return PredictionResults(mean, variance, self.scale, self.df_inference, "t", index)

    def compare_f_test(self, restricted: Any) -> tuple[float, float, float]:
        """F, its p-value and its degrees of freedom, against a smaller model of the same rows."""
        if not np.array_equal(np.sort(self.model.endog), np.sort(restricted.model.endog)):
            raise CourseError(
                f"These models have different rows ({self.nobs:,.0f} and {restricted.nobs:,.0f}) "
                "or outcomes, so an F test can't compare them. Fit both to the same complete rows."
            )
        if restricted.df_resid <= self.df_resid:
            raise CourseError("The larger model comes first: larger.compare_f_test(smaller).")
        return self._results.compare_f_test(restricted)

    def wald_test_terms(self, *args: Any, **kwargs: Any) -> Any:
        """Refused: unable to read the terms, statsmodels would test each dummy alone."""
        return self.model.data.model_spec

    def _column(self, name: str) -> pd.Series:
        return pd.Series(self.solution.table(0.95)[name], index=self.design.labels)

    params = property(lambda self: self._column("estimate"))
    bse = property(lambda self: self._column("std_error"))
    tvalues = property(lambda self: self._column("statistic"))
    pvalues = property(lambda self: self._column("p_value"))

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each coefficient's interval: 95% when alpha is 0.05."""
        table = self.solution.table(1 - alpha)
        return pd.DataFrame({0: table["lower_ci"], 1: table["upper_ci"]}, index=self.design.labels)

    def cov_params(self, *args: Any, **kwargs: Any) -> Any:
        """The covariance of the coefficients, of the kind that `se` or `cluster` asked for."""
        if args or kwargs:
            return self._results.cov_params(*args, **kwargs)
        return super().cov_params().reindex(index=self.design.labels, columns=self.design.labels)

    def summary(self, *args: Any, **kwargs: Any) -> Any:
        """statsmodels' full report, with a note of any rows or coefficients left out."""
        report = self._results.summary(*args, **kwargs)
        report.extra_txt = "\n".join(
            filter(None, [report.extra_txt, self.rows_note, *self.problems])
        )
        return report


def require_fit(model: Any) -> Fit:
    """The model, if `lm` fitted it."""
    if isinstance(model, Fit):
        return model
    require_least_squares(model)
    raise CourseError('This needs a model from cu.lm. Refit it with cu.lm("y ~ x", data).')


def require_least_squares(model: Any) -> None:
    """Refuse anything but a fitted ordinary least squares model, ours or statsmodels' own."""
    if isinstance(model, linear_model.OLS):
        raise CourseError("This model has not been fitted yet. Add .fit() to it.")
    if not hasattr(model, "params") or not hasattr(model, "model"):
        raise CourseError(
            f"This needs a fitted model, not a {type(model).__name__}. "
            'Fit one first: model = cu.lm("y ~ x", data).'
        )
    if not isinstance(model.model, linear_model.OLS) or not hasattr(model, "rsquared"):
        raise CourseError(
            f"This is a {type(model.model).__name__} model, and these helpers read only ordinary "
            "least squares (linear) models. Use its own .summary(), or fit one with cu.lm."
        )
