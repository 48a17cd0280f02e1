"""Lesson 18: how the size of an effect and of a study decide whether the study finds it."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider
from course_utils.explore.panels import Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, VERMILION

EFFECTS = range(0, 301, 50)
SIZES = (50, 75, 100, 150, 200, 250, 300, 350, 400, 500, 600, 800, 1000)
TRIALS, SD, TARGET = 100, 700, 80


def exact_power(effect: float, size: ArrayLike, level: float) -> np.ndarray:
    """The chance that a two-sided t-test is significant, with `size` rows in each group."""
    n = np.asarray(size)
    df, shift = 2 * n - 2, effect / (SD * np.sqrt(2 / n))
    critical = stats.t.isf(level / 2, df)
    return np.asarray(stats.nct.sf(critical, df, shift) + stats.nct.sf(critical, df, -shift))


class Trials:
    """Two groups in each trial. A smaller trial takes the first rows of a larger one."""

    def __init__(self) -> None:
        random = np.random.default_rng(1)
        self.control, self.treated = random.normal(0, SD, (2, TRIALS, SIZES[-1]))

    def results(self, effect: float, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Each trial's estimate and p-value."""
        control, treated = self.control[:, :size], self.treated[:, :size] + effect
        estimate = treated.mean(axis=1) - control.mean(axis=1)
        return estimate, stats.ttest_ind(treated, control, axis=1).pvalue


def verdict(effect: float, found: int) -> str:
    if effect == 0:
        return f"There is no effect, so every significant result is a Type I error: {found} here."
    if found == TRIALS:
        return "The effect is real, and all of these trials found it."
    return f"The effect is real, so every grey dot is a Type II error: {TRIALS - found} here."


def power() -> Explorer:
    """Set the true effect and the sample size, and count the trials that find the effect."""
    results = cache(Trials().results)
    curve = cache(lambda effect, level: 100 * exact_power(effect, SIZES, level))
    order = np.arange(1, TRIALS + 1)
    widest = [results(effect, SIZES[0])[0] for effect in (EFFECTS[0], EFFECTS[-1])]
    cloud_axes = axis("Estimated effect (grams)", *widest), axis("Trial", 0, TRIALS)
    curve_axes = axis("Mothers in each group", 0, SIZES), axis("Chance of significance (%)", 0, 100)

    def draw(effect: int, size: int, level: float) -> Frame:
        estimate, p = results(effect, size)
        found, chances = p < level, curve(effect, level)
        chance = chances[SIZES.index(size)]
        cloud = [
            marks.vline(0, colour=GREY, width=1),
            marks.points(estimate[~found], order[~found], colour=GREY, label="Not significant"),
            marks.points(estimate[found], order[found], colour=VERMILION, label="Significant"),
            marks.vline(effect, dashed=True, label="True effect"),
        ]
        long_run = [
            marks.hline(TARGET, colour=GREY, width=1),
            marks.text(SIZES[-1], TARGET, f"{TARGET}%", anchor="end", dy=-10, colour=GREY),
            marks.line(SIZES, chances, colour=BLUE, width=2.5, label="In the long run"),
            marks.points(size, chance, size=6, colour=BLUE),
        ]
        numbers = {
            "Significant trials": f"{found.sum()} of {TRIALS}",
            "Power" if effect else "Type I error rate": f"{fixed(chance, 1)}%",
            "Standard error": f"{fixed(SD * np.sqrt(2 / size), 0)} g",
        }
        panels = [Panel(*cloud_axes, cloud), Panel(*curve_axes, long_run)]
        return Frame(panels, numbers, verdict(effect, int(found.sum())))

    return Explorer(
        "power",
        "The estimates from a hundred trials, beside a curve of power against sample size; a "
        "larger effect or a larger sample moves the estimates clear of zero, and power rises.",
        {
            "effect": Slider("True effect (grams)", EFFECTS, 150),
            "size": Slider("Mothers in each group", SIZES, 100),
            "level": Choice("Significance level", [0.05, 0.01], show=lambda level: f"{level:.0%}"),
        },
        draw,
        note=f"Simulated birth weights, with a standard deviation of {SD} grams in each group. "
        "Each dot on the first plot is one whole trial.",
    )
