"""Regression by hand, for solvers. Nothing here comes from statsmodels or from the bank."""

import math
import re
from typing import NamedTuple

import numpy as np
from scipy import stats

NUMBER = re.compile(r"(?<![\w.])[−-]?\d[\d,]*(?:\.\d+)?(?<!,)")


class Line(NamedTuple):
    """Arrays have the intercept first."""

    b: np.ndarray
    se: np.ndarray
    p: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    residuals: np.ndarray
    r_squared: float
    df: int


def least_squares(outcome, *columns):
    y = np.asarray(outcome, dtype=float)
    design = np.column_stack([np.ones(len(y)), *columns]).astype(float)
    inverse = np.linalg.pinv(design)
    b = inverse @ y
    residuals, df = y - design @ b, len(y) - design.shape[1]
    se = np.sqrt((inverse**2).sum(axis=1) * (residuals @ residuals) / df)
    margin, p = stats.t.ppf(0.975, df) * se, 2 * stats.t.sf(abs(b / se), df)
    return Line(b, se, p, b - margin, b + margin, residuals, 1 - residuals.var() / y.var(), df)


def as_printed(value):
    """Three significant digits, and every digit before the point."""
    return round(value, max(0, 2 - math.floor(math.log10(abs(value))))) if value else 0.0


def numbers_in(text):
    return [float(each.replace("−", "-").replace(",", "")) for each in NUMBER.findall(text)]


def mentions(text, value, within=0.006):
    """Whether the text holds this number, to about the digits that we print."""
    return any(math.isclose(each, value, rel_tol=within) for each in numbers_in(text))
