"""Lesson 20: a line in the log-odds is an S-curve in the probability, and one is the likeliest."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.special import expit, logit

from course_utils.data.catalogue import load
from course_utils.explore import marks
from course_utils.explore.inputs import Button, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis, rows
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, VERMILION

PIVOT = 50  # the age at which the intercept is measured
AGE_GROUPS = [17, 24, 34, 44, 54, 64, 74, 84]
UNLIKELY = 0.05
CURVE_AGES = np.arange(17, 86, 2)


def slider(label: str, steps: np.ndarray, best: float, decimals: int) -> Slider:
    """Round steps that start from 0, and the best value among them."""
    values = sorted([*steps, round(best, 5)])
    return Slider(label, values, 0, show=lambda value: fixed(value, decimals))


def verdict(slope: float, shortfall: float) -> str:
    """`shortfall` is how far the log-likelihood is below its maximum."""
    if shortfall < 0.001:
        return "This is the maximum likelihood fit. No other S-curve makes the data more probable."
    if slope == 0:
        return "With a slope of 0, every woman gets the same probability, whatever her age."
    if slope < 0:
        return "With a negative slope, older women get a lower probability of dying."
    return f"The log-likelihood is {fixed(shortfall, 1)} below that of the best curve."


def s_curve() -> Explorer:
    """Move an S-curve by its intercept and slope, and try to make the data as likely as you can."""
    women = load("whickham")
    women["died"] = (women["outcome"] == "Dead").astype(int)
    best = smf.logit(f"died ~ I(age - {PIVOT})", women).fit(disp=False)
    best_intercept, best_slope = best.params
    groups = women.groupby(pd.cut(women["age"], AGE_GROUPS), observed=True)[["age", "died"]].mean()
    finite = groups[groups["died"] < 1]

    # A bar for each age and outcome: deaths stand on 1, and survivors hang from 0.
    counts = women.groupby(["age", "died"]).size().reset_index(name="count")
    age, died, count = counts.to_numpy().T
    sign = 2 * died - 1
    tip = died + sign * 0.16 * count / count.max()
    everyone = marks.segments(age, died, age, tip, colour=GREY, width=2.5)
    shares = marks.points(groups["age"], groups["died"], size=4.5, hollow=True, label="Age groups")
    their_log_odds = marks.points(finite["age"], logit(finite["died"]), size=4.5, hollow=True)

    across = axis("Age (years)", women["age"])
    probability = Axis("Probability of dying", -0.18, 1.18, [(0, "0"), (0.5, "0.5"), (1, "1")])
    log_odds = axis("Log-odds of dying", -6, 6)
    gauge, names = axis("Log-likelihood (higher is better)", -1200, -400), rows("", ["yours"])

    def draw(intercept: float, slope: float) -> Frame:
        given = expit(sign * (intercept + slope * (age - PIVOT)))  # to what happened
        log_likelihood = count @ np.log(given)
        odd = given < UNLIKELY
        line = intercept + slope * (CURVE_AGES - PIVOT)
        surprises = marks.points(age[odd], tip[odd], colour=VERMILION, opacity=1, label="Surprises")
        curve = marks.line(CURVE_AGES, expit(line), colour=BLUE, width=2.5, label="Your model")
        straight = marks.line(CURVE_AGES[[0, -1]], line[[0, -1]], colour=BLUE, width=2.5)
        score = [
            marks.bars(0, max(log_likelihood, gauge.low), start=gauge.low, colour=BLUE),
            marks.vline(best.llf, dashed=True, label="Best possible"),
        ]
        return Frame(
            [
                Panel(across, log_odds, [their_log_odds, straight]),
                Panel(across, probability, [everyone, surprises, shares, curve]),
                Panel(gauge, names, score, height=60),
            ],
            {
                "Log-likelihood": fixed(log_likelihood, 1),
                f"Probability at {PIVOT}": fixed(expit(intercept)),
                "Surprises": fixed(count[odd].sum(), 0),
            },
            verdict(slope, best.llf - log_likelihood),
        )

    return Explorer(
        "s_curve",
        "The log-odds of dying as a straight line in age, and the same model as an S-curve of "
        "probabilities; the log-likelihood is highest when the curve follows the age groups.",
        {
            "intercept": slider(f"Log-odds at {PIVOT}", np.arange(-12, 5) / 4, best_intercept, 2),
            "slope": slider("Slope (per year)", np.arange(-2, 16) / 50, best_slope, 3),
        },
        draw,
        buttons=[Button("Show the best fit", {"intercept": best_intercept, "slope": best_slope})],
        note="Bars count the women of each age who died (top) and lived (bottom). A surprise "
        f"is a woman whose outcome your model gave a probability under {UNLIKELY:.0%}. Everyone in "
        "the oldest group died, so its log-odds are infinite.",
    )
