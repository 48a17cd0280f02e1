"""Lesson 22: a penalty shrinks the coefficients, steadies them, and can improve predictions."""

import numpy as np
from sklearn.linear_model import lars_path

from course_utils.data.catalogue import load
from course_utils.explore import marks
from course_utils.explore.inputs import Button, Choice, Control, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis, rows
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed, number
from course_utils.palette import BLUE, GREY, VERMILION

FITTED, SAMPLES = 60, 5
STEPS = np.arange(25)
# scikit-learn's `alpha` at each step. Its ridge and its lasso measure it on different scales.
ALPHAS = {
    "Ridge": np.r_[0, np.geomspace(0.01, 10_000, len(STEPS))[1:]],
    "Lasso": np.r_[0, np.geomspace(0.0001, 1, len(STEPS))[1:]],
}


def ridge(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A row of coefficients for each step, from centred data."""
    identity = np.eye(x.shape[1])
    return np.array([np.linalg.solve(x.T @ x + a * identity, x.T @ y) for a in ALPHAS["Ridge"]])


def lasso(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The same for the lasso, whose coefficients move in straight lines between a few corners."""
    corners, _, paths = lars_path(x, y, method="lasso")
    return np.array([np.interp(ALPHAS["Lasso"], corners[::-1], path[::-1]) for path in paths]).T


class Fits:
    """One method's fits to a random `FITTED` players, at every step. The rest are held out."""

    def __init__(self, records: np.ndarray, salary: np.ndarray, method: str, seed: int) -> None:
        order = np.random.default_rng([22, seed]).permutation(len(salary))
        self.fitted, self.held_out = order[:FITTED], order[FITTED:]
        x = (records - records[self.fitted].mean(axis=0)) / records[self.fitted].std(axis=0)
        y = salary - salary[self.fitted].mean()
        solve = ridge if method == "Ridge" else lasso
        self.coefficients = solve(x[self.fitted], y[self.fitted]).round(10)
        squares = (y - self.coefficients @ x.T) ** 2
        self.fitted_error = np.sqrt(squares[:, self.fitted].mean(axis=1))
        self.held_out_error = np.sqrt(squares[:, self.held_out].mean(axis=1))


def verdict(step: int, errors: np.ndarray) -> str:
    """`errors` holds the held-out error at every step."""
    if step == 0:
        return "No penalty: ordinary least squares. The samples disagree widely."
    if errors[step] < 1.02 * errors.min():
        return "About the best penalty for this sample: held-out error is near its lowest."
    if step < errors.argmin():
        return "Too much variance: a stronger penalty would predict new players better."
    return "Too much bias: a weaker penalty would predict new players better."


def penalty_axis(method: str) -> Axis:
    """Steps along the axis, labelled with their penalties."""
    ticks = [(step, f"{round(ALPHAS[method][step], 6):,g}") for step in STEPS.tolist()]
    every = 8 if method == "Ridge" else 6
    return Axis("Penalty (alpha)", -0.5, STEPS[-1] + 0.5, ticks[::every])


def penalty() -> Explorer:
    """Strengthen a ridge or lasso penalty, and watch the coefficients and the held-out error."""
    players = load("hitters").dropna()
    records, salary = players.loc[:, "AtBat":"Errors"], np.log(players["Salary"].to_numpy())
    fits = {
        method: [Fits(records.to_numpy(), salary, method, seed) for seed in range(SAMPLES)]
        for method in ALPHAS
    }
    names, at = rows("", list(records)), np.arange(records.shape[1])
    sizes = axis("Coefficient (per standard deviation)", -1, 1)
    errors = axis("RMSE (log salary)", 0.35, 1.05)

    def draw(step: int, method: str, sample: int) -> Frame:
        fit = fits[method][sample]
        every_sample = np.concatenate([other.coefficients[step] for other in fits[method]])
        coefficients = [
            marks.vline(0, colour=GREY, width=1),
            marks.bars(at, fit.coefficients[step], colour=BLUE, opacity=0.6),
            marks.points(
                every_sample,
                np.tile(at, SAMPLES),
                size=2.2,
                label=f"Coefficients in {SAMPLES} samples",
            ),
        ]
        curves = []
        for error, colour, label in [
            (fit.fitted_error, BLUE, "Players in this sample"),
            (fit.held_out_error, VERMILION, "Held-out players"),
        ]:
            curves += [
                marks.line(STEPS, error, colour=colour, width=2.5, label=label),
                marks.points(step, error[step], colour=colour, size=5, opacity=1),
            ]
        numbers = {
            "alpha": number(ALPHAS[method][step], 2),
            "Predictors kept": str(np.count_nonzero(fit.coefficients[step])),
            "Training error": fixed(fit.fitted_error[step]),
            "Held-out error": fixed(fit.held_out_error[step]),
        }
        panels = [Panel(sizes, names, coefficients), Panel(penalty_axis(method), errors, curves)]
        return Frame(panels, numbers, verdict(step, fit.held_out_error))

    return Explorer(
        "penalty",
        "The coefficients and errors of a model of baseball salaries as its penalty grows; the "
        "coefficients shrink, training error rises, and held-out error falls and then rises.",
        {
            "step": Slider("Strength of the penalty", STEPS),
            "method": Choice("Method", ALPHAS),
            "sample": Control("", range(SAMPLES)),
        },
        draw,
        buttons=[Button("Another sample", advances="sample")],
        note=f"Each model is fitted to {FITTED} players and tried on the other "
        f"{len(players) - FITTED}. Bars are this sample's coefficients. Very large ones leave "
        "the picture.",
    )
