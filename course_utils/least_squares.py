"""Least squares by one QR decomposition, X = QR, with R's treatment of redundant columns."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg, special

from course_utils.errors import CourseError

TOLERANCE = 1e-7  # R's: a column is redundant if less than this share of it is new
ROUNDING = 1e-13  # anything smaller than this share of the outcome is rounding error


def triangle(*blocks: np.ndarray) -> np.ndarray:
    """The R of these columns' QR. Taking a slice of rows at a time is quicker and copies little."""
    rows, width = len(blocks[0]), sum(block.shape[1] for block in blocks)
    step = max(4096, 8 * width)
    upper = np.zeros((width, width))
    for start in range(0, rows, step):
        stack = np.empty((width + min(step, rows - start), width), order="F")
        stack[:width] = upper
        np.concatenate([block[start : start + step] for block in blocks], 1, out=stack[width:])
        # The blocked routine: on tall, thin slices the usual one spends its time waking threads.
        packed = linalg.lapack.dgeqrt(min(8, width), stack, overwrite_a=True)[0]
        upper = np.triu(packed[:width])
    return upper


def independent_columns(upper: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From left to right, which columns add something to those before them."""
    keep = np.abs(upper.diagonal()) > TOLERANCE * lengths
    if keep.all():
        return keep
    basis, rank = np.empty_like(upper), 0
    for j, column in enumerate(upper.T):
        for _ in range(2):  # the second pass removes the rounding error of the first
            column = column - (basis[:rank] @ column) @ basis[:rank]
        keep[j] = (new := np.linalg.norm(column)) > TOLERANCE * lengths[j]
        if keep[j]:
            basis[rank], rank = column / new, rank + 1
    return keep


def check_conf_level(conf_level: float) -> None:
    if not (isinstance(conf_level, float | np.floating) and 0 < conf_level < 1):
        raise CourseError(f"conf_level must be between 0 and 1, such as 0.95, not {conf_level!r}.")


def inference(
    estimate: np.ndarray, std_error: np.ndarray, df: float, conf_level: float
) -> dict[str, np.ndarray]:
    """The columns of a regression table, from the t distribution."""
    check_conf_level(conf_level)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = estimate / std_error
    margin = special.stdtrit(df, (1 + conf_level) / 2) * std_error
    return {
        "estimate": estimate,
        "std_error": std_error,
        "statistic": statistic,
        "p_value": 2 * special.stdtr(df, -np.abs(statistic)),
        "lower_ci": estimate - margin,
        "upper_ci": estimate + margin,
    }


class Solution:
    """The least-squares fit of y on the columns of a matrix.

    Apart from `estimable`, `lengths` and `recipes`, all here is about the estimable columns alone.
    """

    def __init__(
        self, matrix: np.ndarray, y: np.ndarray, se: str, clusters: np.ndarray | None
    ) -> None:
        upper = triangle(matrix, y[:, None])
        lengths = np.hypot.reduce(upper, axis=0)
        if not ((lengths == 0) | ((lengths > 1e-75) & (lengths < 1e75))).all():
            raise CourseError("A column is too large or too small to work with. Change its units.")
        self.lengths = lengths[:-1]
        self.estimable = keep = independent_columns(upper[:-1, :-1], self.lengths)
        rank = int(keep.sum())
        if rank == 0:
            raise CourseError("Every predictor is zero in every row, so there is nothing to fit.")
        if not keep.all():
            order = np.r_[np.flatnonzero(keep), np.flatnonzero(~keep), -1]
            upper, matrix = triangle(upper[:, order]), matrix[:, keep]
        self.matrix, self.upper = matrix, upper[:rank, :rank]
        self.inverse = linalg.lapack.dtrtri(self.upper)[0]
        solved = linalg.solve_triangular(self.upper, upper[:rank, rank:], check_finite=False)
        # Each column of `recipes` makes one redundant column out of the estimable ones.
        self.recipes, self.estimates = solved[:, :-1], solved[:, -1]
        # What each column adds to the fit; their squares are the sequential sums of squares.
        self.effects = upper[:rank, -1]

        # What is zero but for rounding error becomes zero, and so is the same on every machine.
        sizes = np.abs(self.estimates) * self.lengths[keep]
        noise = ROUNDING * lengths[-1]
        self.estimates[sizes < noise] = 0
        self.effects[np.abs(self.effects) < noise] = 0
        self.noise = noise / np.sqrt(len(y))
        self.residuals = self.tidy(y - matrix @ self.estimates)
        self.df_resid = len(y) - rank
        self.ssr = float(upper[rank:, -1] @ upper[rank:, -1])
        if self.ssr < (noise + ROUNDING * sizes.max() / 100) ** 2 or self.df_resid == 0:
            self.ssr, self.residuals = 0.0, np.zeros(len(y))
        self.variance = self.ssr / self.df_resid if self.df_resid else np.nan

        self.df = self.df_resid if clusters is None else int(clusters.max())
        self.spread = self._spread(se, clusters)
        # The covariance is root @ root.T. Working from the root keeps twice as many digits.
        self.root = self.inverse @ self.spread

    def tidy(self, values: np.ndarray) -> np.ndarray:
        """Values on the outcome's scale, with rounding error set to zero."""
        values[np.abs(values) < self.noise] = 0
        return values

    @cached_property
    def leverage(self) -> np.ndarray:
        """How far each row's fitted value follows its own outcome, from 0 to 1."""
        q = self.matrix @ self.inverse
        return np.einsum("ij,ij->i", q, q)

    def _spread(self, se: str, clusters: np.ndarray | None) -> np.ndarray:
        """A square root of the covariance of the effects."""
        if se == "classical" or self.df_resid == 0:
            return np.sqrt(self.variance) * np.eye(len(self.upper))
        q, rows = self.matrix @ self.inverse, len(self.matrix)
        if se == "HC3":
            room = 1 - self.leverage
            if room.min() < 1e-10:
                raise CourseError(
                    f"HC3 is undefined here: number {room.argmin() + 1:,} of the rows used has a "
                    "coefficient to itself, as the only member of a category does. Merge that "
                    'category with another, or use se="HC1".'
                )
            q *= (self.residuals / room)[:, None]
            return triangle(q).T
        q *= self.residuals[:, None]
        # HC1 is the case in which each row is a cluster of its own.
        totals = q if clusters is None else np.column_stack([np.bincount(clusters, c) for c in q.T])
        correction = len(totals) / (len(totals) - 1) * (rows - 1) / self.df_resid
        return triangle(totals).T * np.sqrt(correction)

    def f_statistic(self, first: int) -> float:
        """The test that every coefficient from position `first` on is zero."""
        effects = self.effects[first:]
        if len(effects) == 0 or self.df_resid == 0:
            return np.nan
        if self.ssr == 0:
            return np.inf
        upper = triangle(self.spread[first:].T)
        if np.abs(upper.diagonal()).min() < TOLERANCE * np.abs(upper).max():
            return np.nan  # too few clusters to test so many coefficients at once
        scores = linalg.solve_triangular(upper, effects, trans="T")
        return float(scores @ scores / len(effects))

    def ingredients(self) -> np.ndarray:
        """A row for each redundant column, marking the estimable columns that it is made from."""
        shares = np.abs(self.recipes.T) * self.lengths[self.estimable]
        return shares > 100 * TOLERANCE * self.lengths[~self.estimable, None]

    def can_estimate(self, weights: np.ndarray) -> np.ndarray:
        """Which weighted sums would be the same whichever redundant column had been dropped."""
        if self.estimable.all():
            return np.ones(len(weights), dtype=bool)
        kept, dropped = weights[:, self.estimable], weights[:, ~self.estimable]
        scaled = np.abs(kept) @ (1 / self.lengths[self.estimable])
        allowed = np.abs(dropped) + np.outer(scaled, self.lengths[~self.estimable])
        return (np.abs(kept @ self.recipes - dropped) <= 10 * TOLERANCE * allowed).all(axis=1)

    def predict(self, weights: np.ndarray) -> np.ndarray:
        """Weighted sums of the coefficients, or NaN where the data can't say."""
        kept = weights[:, self.estimable]
        sums = kept @ self.estimates
        sums[np.abs(sums) < ROUNDING * (np.abs(kept) @ np.abs(self.estimates))] = 0
        return np.where(self.can_estimate(weights), sums, np.nan)

    def combine(self, weights: np.ndarray, conf_level: float) -> pd.DataFrame:
        estimate = self.predict(weights)
        std_error = np.linalg.norm(weights[:, self.estimable] @ self.root, axis=1)
        std_error[np.isnan(estimate)] = np.nan
        return pd.DataFrame(inference(estimate, std_error, self.df, conf_level))

    def margins(self, rows: np.ndarray, interval: str | None) -> tuple[np.ndarray, np.ndarray]:
        """Predictions, and the half-width of each 95% "confidence" or "prediction" interval."""
        means = self.combine(rows, 0.95)
        variance = means.std_error.to_numpy() ** 2 + (interval == "prediction") * self.variance
        return means.estimate.to_numpy(), special.stdtrit(self.df, 0.975) * np.sqrt(variance)

    def table(self, conf_level: float) -> dict[str, np.ndarray]:
        """The regression table's numbers, with NaN in the rows of redundant columns."""
        numbers = np.full((2, len(self.estimable)), np.nan)
        numbers[:, self.estimable] = self.estimates, np.linalg.norm(self.root, axis=1)
        return inference(numbers[0], numbers[1], self.df, conf_level)
