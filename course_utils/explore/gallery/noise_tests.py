"""Lesson 14: test enough columns of noise, and one of them will look like a discovery."""

import numpy as np
from scipy.stats import pearsonr

from course_utils.display import format_p
from course_utils.explore import marks
from course_utils.explore.inputs import Button, Control, Slider, Tick
from course_utils.explore.panels import Axis, Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import GREY, VERMILION

TESTS = (1, 2, 3, 5, 10, 15, 20, 25, 30, 35, 40)
STUDIES, PEOPLE, ACROSS, LEVEL = 20, 30, 5, 0.05


class Studies:
    """Each has one outcome and many predictors, all drawn independently of one another."""

    def __init__(self) -> None:
        random = np.random.default_rng(58)
        self.outcome = random.normal(size=(STUDIES, PEOPLE))
        self.predictors = random.normal(size=(STUDIES, TESTS[-1], PEOPLE))
        self.p = pearsonr(self.predictors, self.outcome[:, None], axis=2).pvalue


def tiles(p: np.ndarray, bar: float) -> Panel:
    """A tile for each test, showing its p-value, and lit if that is under the bar."""
    down, along = np.divmod(np.arange(len(p)), ACROSS)
    layers = []
    for which, colour, opacity, label in [
        (p >= bar, GREY, 0.1, "Not significant"),
        (p < bar, VERMILION, 0.5, "False positive"),
    ]:
        x, y = along[which], down[which]
        corners = x + 0.05, y + 0.07, x + 0.95, y + 0.93
        layers += [marks.rectangles(*corners, colour=colour, opacity=opacity, width=0, label=label)]
    layers += [marks.text(along + 0.5, down + 0.5, [format_p(value) for value in p])]
    return Panel(Axis("", 0, ACROSS), Axis("", TESTS[-1] / ACROSS, 0), layers)


def noise_tests() -> Explorer:
    """Test up to forty columns of noise, again and again, and count the discoveries."""
    studies = Studies()
    up = axis("Outcome (noise)", studies.outcome)

    def draw(tests: int, corrected: bool, study: int) -> Frame:
        bar = LEVEL / tests if corrected else LEVEL
        p = studies.p[study, :tests]
        best, found = int(p.argmin()), int((p < bar).sum())
        x, y = studies.predictors[study, best], studies.outcome[study]
        ends, colour = np.array([x.min(), x.max()]), VERMILION if found else GREY
        winner = [
            marks.points(x, y, colour=colour),
            marks.line(ends, np.polyval(np.polyfit(x, y, 1), ends), colour=colour, width=2.5),
        ]
        fooled = (studies.p[: study + 1, :tests] < bar).any(axis=1).sum()
        numbers = {
            f"Tests with p < {bar:.3g}": f"{found} of {tests}",
            "Studies so far with a finding": f"{fooled} of {study + 1}",
            "In the long run": f"{fixed(100 * (1 - (1 - bar) ** tests), 0)}%",
        }
        words = (
            f"Headline: predictor {best + 1} is linked to the outcome! It is noise, like the rest."
            if found
            else "Nothing to report, which is the right answer."
        )
        across = axis(f"The best-looking predictor, number {best + 1}", -3.5, 3.5)
        return Frame([tiles(p, bar), Panel(across, up, winner)], numbers, words)

    return Explorer(
        "noise_tests",
        "A grid of p-values from tests on pure noise, beside a plot of the best one; with forty "
        "tests most studies find something, unless the threshold is corrected.",
        {
            "tests": Slider("Predictors tested", TESTS, TESTS[-1]),
            "corrected": Tick("Bonferroni correction"),
            "study": Control("", range(STUDIES)),
        },
        draw,
        buttons=[Button("Run a new study", advances="study")],
        note=f"Simulated: every value for the {PEOPLE} people is a random number. Each tile is the "
        f"p-value of one predictor's slope. After {STUDIES} studies it starts again.",
    )
