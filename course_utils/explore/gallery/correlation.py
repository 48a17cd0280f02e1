"""Lesson 1: a correlation is the balance of the points' signed rectangles."""

import numpy as np
from scipy.special import ndtri

from course_utils.errors import CourseError
from course_utils.explore import marks
from course_utils.explore.inputs import Slider, Tick
from course_utils.explore.panels import Frame, Panel, axis, rows
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, VERMILION

N = 25


def cloud(r: float) -> tuple[np.ndarray, np.ndarray]:
    """Points in standard units whose correlation is exactly `r`."""
    x = ndtri((np.arange(N) + 0.5) / N)
    x /= x.std(ddof=1)
    noise = np.random.default_rng(4).permutation(x)
    noise = noise - x * (x @ noise) / (x @ x)
    return x, r * x + np.sqrt(1 - r**2) * noise / noise.std(ddof=1)


def correlation(r: float = 0.6) -> Explorer:
    """Slide r, and watch each point's rectangle add to the correlation or take from it."""
    if not isinstance(r, int | float) or not -1 <= r <= 1:
        raise CourseError("Give the r to start from, between -1 and 1: cu.explore.correlation(0.6)")
    steps = np.linspace(-1, 1, 41)
    reach = max(np.abs(cloud(step)).max() for step in steps)
    across, up = (axis(f"{v} (standard deviations from its mean)", -reach, reach) for v in "xy")
    totals = axis("Total area of the rectangles", 0, N), rows("", ["adds", "takes away"])
    means = [marks.hline(0, colour=GREY, width=1), marks.vline(0, colour=GREY, width=1)]

    def draw(r: float, rectangles: bool = True) -> Frame:
        x, y = cloud(r)
        products = np.round(x * y, 9)
        drawn = list(means)
        for side, colour, label in [
            (products >= 0, BLUE, "Same side of both means: adds"),
            (products < 0, VERMILION, "Opposite sides: takes away"),
        ]:
            boxes = marks.rectangles(
                0, 0, x[side], y[side], colour=colour, opacity=0.1, label=label
            )
            drawn += [boxes, marks.points(x[side], y[side], colour=colour, size=4, opacity=1)]
        if not rectangles:
            drawn = [marks.points(x, y, colour=GREY, size=4, opacity=1, label="The points alone")]
        adds, takes = products[products > 0].sum(), -products[products < 0].sum()
        balance = marks.bars([0, 1], [adds, takes], colour=[BLUE, VERMILION])
        if r == 0:
            verdict = "The two kinds of rectangle cancel exactly: there is no straight-line trend."
        elif abs(r) == 1:
            verdict = "Every point is on one line, and no rectangle pulls the other way."
        else:
            winner, trend = ("add", "rise") if r > 0 else ("take away", "fall")
            verdict = f"The rectangles that {winner} win, so y tends to {trend} as x rises."
        return Frame(
            [Panel(across, up, drawn), Panel(*totals, [balance], height=72)],
            {
                "Area that adds": fixed(adds, 1),
                "Area that takes away": fixed(takes, 1),
                f"r = difference ÷ {N - 1}": fixed((adds - takes) / (N - 1)),
            },
            verdict,
        )

    return Explorer(
        "correlation",
        "A scatter plot in which each point spans a rectangle with the two means; "
        "as r rises, the rectangles that add outweigh those that take away.",
        {"r": Slider("Correlation, r", steps, r), "rectangles": Tick("Show the rectangles", True)},
        draw,
        note=f"{N} made-up points, so n − 1 is {N - 1}.",
    )
