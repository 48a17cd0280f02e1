"""ModernDive's three tables: a model's coefficients, its points and its summaries."""

import re
from typing import Any

import numpy as np

from course_utils.columns import find_column
from course_utils.design import as_frame
from course_utils.display import Table, count
from course_utils.errors import CourseError
from course_utils.expressions import number
from course_utils.fitting import Fit, require_fit, require_least_squares
from course_utils.least_squares import check_conf_level


def rows_note(model: Any) -> str:
    """Says so if rows were left out."""
    if isinstance(model, Fit):
        return model.rows_note
    used = int(model.nobs)
    given = used + len(getattr(model.model.data, "missing_row_idx", ()))
    return f"Used {used:,} of {given:,} rows: the rest have missing values." * (used < given)


def coefficient_notes(model: Fit, conf_level: float) -> list[str]:
    """What a reader of a model's coefficients must be told."""
    notes = [model.rows_note, *model.problems]
    if model.cluster is not None:
        clusters = count(model.df_inference + 1, "cluster")
        notes.append(f"Standard errors are clustered by {model.cluster} ({clusters}).")
    elif model.se != "classical":
        notes.append(f"Standard errors are robust ({model.se}).")
    if model.solution.variance == 0:
        notes.append("The model fits every row exactly, so its tests and intervals mean nothing.")
    if conf_level != 0.95:
        notes.append(f"Intervals are {100 * conf_level:g}%.")
    return notes


def get_regression_table(
    model: Any, *, conf_level: float = 0.95, digits: int | None = None
) -> Table:
    """Each coefficient, with its standard error, t statistic, p-value and confidence interval.

    The table holds full precision; `digits` sets how many significant digits it displays.

    >>> from course_utils import lm, load
    >>> get_regression_table(lm("score ~ age * gender", load("evals")))
    term              estimate  std_error  statistic  p_value  lower_ci  upper_ci
    intercept             4.88      0.205       23.8   <0.001      4.48      5.29
    age                -0.0175    0.00447      -3.92   <0.001   -0.0263  -0.00874
    gender: male        -0.446      0.265      -1.68    0.094    -0.968    0.0755
    age:gender: male    0.0135    0.00553       2.45    0.015   0.00266    0.0244
    """
    require_least_squares(model)
    if isinstance(model, Fit):
        table = Table({"term": model.design.labels, **model.solution.table(conf_level)})
        return table.with_notes(*coefficient_notes(model, conf_level), digits=digits)

    check_conf_level(conf_level)
    if model.model.rank < len(model.params):
        raise CourseError(
            "Some of this model's predictors are redundant or badly scaled, so statsmodels has "
            "made up their estimates. Refit it with cu.lm, which says which."
        )
    names = [re.sub(r"\[(?:T\.)?(.*?)\](?=:|$)", r": \1", name) for name in model.model.exog_names]
    intervals = model.conf_int(1 - conf_level)
    columns = [model.params, model.bse, model.tvalues, model.pvalues, intervals]
    headings = ["estimate", "std_error", "statistic", "p_value", "lower_ci", "upper_ci"]
    table = Table(np.column_stack(columns), columns=headings)
    table.insert(0, "term", ["intercept" if n in ("Intercept", "const") else n for n in names])
    return table.with_notes(rows_note(model), digits=digits)


def get_regression_points(model: Fit, *, newdata: Any = None, interval: str | None = None) -> Table:
    """Each row's outcome, predictors, fitted value and residual, on the data's own index.

    With `newdata`, there is one row for each of its rows, and residuals if it has the outcome.
    `interval` adds the `lower` and `upper` ends of a 95% interval: "confidence" for the mean
    outcome of rows like this one, or "prediction" for the outcome of one more such row.

    >>> from course_utils import lm, load
    >>> model = lm("score ~ age", load("evals"))
    >>> get_regression_points(model).head(2)
    score  age  score_hat  residual
      4.7   36       4.25     0.452
      4.1   36       4.25    -0.148
    >>> get_regression_points(model, newdata={"age": [60]}, interval="prediction")
    age  score_hat  lower  upper
     60       4.11   3.04   5.17
    lower and upper are the ends of a 95% prediction interval.
    """
    design = require_fit(model).design
    if interval not in (None, "confidence", "prediction"):
        raise CourseError(f'interval must be "confidence" or "prediction", not {interval!r}.')
    outcome = design.outcome
    data = model.data if newdata is None else as_frame(newdata)
    observed, residuals, notes = {}, {}, []
    if newdata is None:
        fitted = model.solution.tidy(model.model.endog - model.solution.residuals)
        observed[outcome.name], residuals["residual"] = model.model.endog, model.solution.residuals
        notes.append(model.rows_note)
    else:
        fitted = model.predict(data).to_numpy()
        if {*outcome.columns} <= {*map(str, data.columns)}:
            observed[outcome.name] = y = number(design.evaluate(data, [outcome])[outcome])
            residuals["residual"] = model.solution.tidy(y - fitted)
    results = {f"{outcome.name}_hat": fitted, **residuals}
    if interval is not None:
        _, reach = model.solution.margins(design.matrix(data), interval)
        results |= {"lower": fitted - reach, "upper": fitted + reach}
        notes.append(f"lower and upper are the ends of a 95% {interval} interval.")
    inputs = observed | {name: find_column(data, name).array for name in design.predictors}
    inputs = {name + "_data" * (name in results): column for name, column in inputs.items()}
    return Table(inputs | results, index=data.index).with_notes(*notes)


def get_regression_summaries(model: Any) -> Table:
    """How well the model fits, in one row.

    `mse` is the mean squared residual and `rmse` its root; `sigma` divides by the residual
    degrees of freedom instead. `statistic` is the F test of all `df` slopes together.

    >>> from course_utils import lm, load
    >>> get_regression_summaries(lm("score ~ age * gender", load("evals")))
    r_squared  adj_r_squared    mse   rmse  sigma  statistic  p_value  df  nobs
       0.0514         0.0452  0.280  0.529  0.531       8.29   <0.001   3   463
    """
    require_least_squares(model)
    mse = model.ssr / model.nobs
    row = {
        "r_squared": model.rsquared,
        "adj_r_squared": model.rsquared_adj,
        "mse": mse,
        "rmse": np.sqrt(mse),
        "sigma": np.sqrt(model.scale),
        "statistic": float(model.fvalue),
        "p_value": float(model.f_pvalue),
        "df": int(model.df_model),
        "nobs": int(model.nobs),
    }
    notes = [rows_note(model)]
    if not model.k_constant:
        notes.append("With no intercept, r_squared measures variation around 0, not the mean.")
    if model.cov_type != "nonrobust":
        notes.append("The F test uses the model's robust standard errors.")
    return Table([row]).with_notes(*notes)
