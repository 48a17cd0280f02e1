"""Tables that weigh one term against another: ANOVA, standardised slopes and VIFs."""

import ast
from typing import Any

import numpy as np
from scipy import special

from course_utils.display import Table, listing
from course_utils.errors import CourseError
from course_utils.fitting import Fit, require_fit
from course_utils.least_squares import triangle
from course_utils.tables import coefficient_notes
from course_utils.variables import Variable


def term_positions(model: Fit) -> np.ndarray:
    """For each coefficient, the position of its term in the formula; -1 for the intercept."""
    positions = {term: i for i, term in enumerate(model.design.terms)}
    return np.array([positions[c.term] if c.term else -1 for c in model.design.coefficients])


def anova_table(model: Fit) -> Table:
    """The variation that each term explains beyond the terms above it (Type I sums of squares).

    `eta_sq` is a row's share of the total. The order of the terms matters unless they are
    uncorrelated.

    >>> from course_utils import lm, load
    >>> anova_table(lm("score ~ age + gender", load("evals")))
    term        df  sum_sq  statistic  p_value  eta_sq
    age          1    1.57       5.48    0.020  0.0115
    gender       1    3.77       13.2   <0.001  0.0276
    residuals  460     131                       0.961
    """
    solution = require_fit(model).solution
    owners = term_positions(model)[model.estimable]
    present = np.unique(owners[owners >= 0])  # as in R, a wholly redundant term has no row
    df = np.array([np.sum(owners == i) for i in present], dtype=int)
    sum_sq = np.array([np.sum(solution.effects[owners == i] ** 2) for i in present])
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = sum_sq / df / solution.variance
    sum_sq = np.append(sum_sq, solution.ssr)
    table = Table(
        {
            "term": [*(model.design.terms[i].label for i in present), "residuals"],
            "df": np.append(df, solution.df_resid),
            "sum_sq": sum_sq,
            "statistic": np.append(statistic, np.nan),
            "p_value": np.append(special.fdtrc(df, solution.df_resid, statistic), np.nan),
            "eta_sq": sum_sq / sum_sq.sum(),
        }
    )
    classical = "These F tests are classical: they ignore the model's robust standard errors."
    return table.with_notes(model.rows_note, *model.problems, classical * (model.se != "classical"))


def z_scores(value: Any) -> Any:
    """Numbers in standard deviations from their mean. Dummies and constants are left alone."""
    if not isinstance(value, np.ndarray) or np.isin(value, (0, 1)).all() or np.ptp(value) == 0:
        return value
    return (value - value.mean()) / value.std(ddof=1)


def standardize(variable: Variable, values: dict[Variable, Any]) -> Any:
    """A variable's z-scores. In a polynomial, x is standardised first and then raised."""
    value = values[variable]
    match variable.tree:
        case ast.Call(ast.Name("I"), [ast.Call(ast.Name("^"), [base, ast.Constant(int(power))])]):
            spellings = (ast.unparse(base), f"I({ast.unparse(base)})")
            for other in values:
                if ast.unparse(other.tree) in spellings and not other.levels:
                    return z_scores(values[other]) ** power
        case ast.Call(ast.Name("poly"), _, keywords):
            raw = any(k.arg == "raw" and ast.literal_eval(k.value) for k in keywords)
            return z_scores(value[:, :1]) ** np.arange(1, value.shape[1] + 1) if raw else value
    return z_scores(value)


def standardized_table(model: Fit) -> Table:
    """The regression table after refitting on z-scores, so that slopes share one scale.

    Categories, and columns of only 0 and 1, are left alone: their rows are differences between
    groups, in standard deviations of the outcome. `log(x)` is standardised after taking the log.

    >>> from course_utils import lm, load
    >>> table = standardized_table(lm("score ~ age + gender", load("evals")))
    >>> table.estimate.round(2).tolist()
    [-0.2, -0.16, 0.35]
    """
    design = require_fit(model).design
    values = design.evaluate(model.data, design.variables)
    scaled = {variable: standardize(variable, values) for variable in values}
    y = z_scores(model.model.endog)
    solution = model.solve(design.assemble(scaled, len(y)), y)
    unscaled = [design.outcome.name] * (y is model.model.endog)
    unscaled += [v.name for v in values if scaled[v] is values[v]]
    note = "Numbers are in standard deviations"
    note += (
        f"; {listing(unscaled)} {'is' if len(unscaled) == 1 else 'are'} not rescaled."
        if unscaled
        else "."
    )
    table = Table({"term": design.labels, **solution.table(0.95)})
    return table.with_notes(note, *coefficient_notes(model, 0.95))


def vif_table(model: Fit) -> Table:
    """How much each term's variance is inflated by its overlap with the others.

    A term with several coefficients gets Fox and Monette's generalised VIF. A term that can be
    worked out exactly from others gets infinity.

    >>> from course_utils import lm, load
    >>> vif_table(lm("debt ~ credit_limit + income", load("credit"))).vif.round(2).tolist()
    [2.68, 2.68]
    """
    solution, terms = require_fit(model).solution, model.design.terms
    if not model.design.intercept or not terms:
        raise CourseError("VIFs need a model with an intercept and at least one predictor.")
    positions = term_positions(model)
    owners = positions[model.estimable]
    redundant = {*positions[~model.estimable], *owners[solution.ingredients().any(axis=0)]}

    def vif(term: int) -> float:
        """The volume that the term's centred columns span, over the volume that is theirs alone."""
        own = owners == term
        blocks = solution.upper[1:, own], solution.inverse[own, 1:].T
        return np.exp(2 * sum(np.log(np.abs(triangle(b).diagonal())).sum() for b in blocks))

    table = Table(
        {
            "term": [term.label for term in terms],
            "vif": [np.inf if i in redundant else vif(i) for i in range(len(terms))],
        }
    )
    several = [term.label for i, term in enumerate(terms) if np.sum(positions == i) > 1]
    note = f"Generalised VIF, over several coefficients, for {listing(several)}." * bool(several)
    return table.with_notes(model.rows_note, note, *model.problems)
