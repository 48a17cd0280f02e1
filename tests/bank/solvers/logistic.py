"""Logistic regression by hand, as repeated weighted least squares."""

from typing import NamedTuple

import numpy as np


class Curve(NamedTuple):
    """`b` and `se` have the intercept first."""

    b: np.ndarray
    se: np.ndarray
    p: np.ndarray
    log_likelihood: float


def probability(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def design(sample, names=None):
    """An intercept and these predictors, or else the numbers and then the groups."""
    data, names = sample.data, names or sample.numbers + sample.groups
    columns = [data[name].cat.codes if name in sample.groups else data[name] for name in names]
    return np.column_stack([np.ones(len(data)), *columns])


def logistic(sample, names=None, rows=slice(None)):
    x, y = design(sample, names)[rows], sample.data[sample.outcome].to_numpy()[rows]
    b = np.zeros(x.shape[1])
    for _ in range(15):
        p = probability(x @ b)
        covariance = np.linalg.inv(x.T * (p * (1 - p)) @ x)
        b = b + covariance @ x.T @ (y - p)
    return Curve(b, np.sqrt(covariance.diagonal()), p, np.log(np.where(y, p, 1 - p)).sum())
