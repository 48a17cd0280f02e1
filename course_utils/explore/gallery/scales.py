"""Lesson 17: a line is straight on one pair of scales, and a curve on the others."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from course_utils.data.catalogue import load
from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider, Tick
from course_utils.explore.panels import Axis, Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed, number
from course_utils.palette import BLUE, GREY, VERMILION

PLACES = 6  # at which the step can start


@dataclass(frozen=True)
class Variable:
    """A column, and the two scales on which it can be drawn."""

    name: str
    unit: str
    values: np.ndarray

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def on_scale(self, log: bool) -> np.ndarray:
        return np.log(self.values) if log else self.values

    def axis(self, log: bool) -> Axis:
        if not log:
            return axis(f"{self.title} ({self.unit})", 0, self.values)
        span = axis(f"{self.title} ({self.unit}, log scale)", np.log(self.values))
        digits = [1] if np.ptp(np.log10(self.values)) > 2 else [1, 2, 4]
        ticks = [
            (float(np.log(digit * 10.0**power)), fixed(digit * 10.0**power, -power))
            for power in range(-2, 5)
            for digit in digits
        ]
        return replace(span, ticks=[tick for tick in ticks if span.low <= tick[0] <= span.high])


def _in_units(places: ArrayLike, log: bool) -> np.ndarray:
    return np.exp(places) if log else np.asarray(places)


def _examples() -> dict[str, tuple[Variable, Variable, float]]:
    """Each example's predictor, its outcome, and the size of a step on an ordinary scale."""
    mammals, countries = load("mammals"), load("gapminder")
    cars = load("used_cars").query("model == 'Accord'")
    return {
        "mammals": (
            Variable("body weight", "kg", mammals["body"].to_numpy()),
            Variable("brain weight", "g", mammals["brain"].to_numpy()),
            1000,
        ),
        "used cars": (
            Variable("age", "years", cars["Age"].to_numpy()),
            Variable("price", "dollars", 1000 * cars["Price"].to_numpy()),
            2,
        ),
        "countries": (
            Variable("GDP per person", "dollars", countries["gdpPercap"].to_numpy()),
            Variable("life expectancy", "years", countries["lifeExp"].to_numpy()),
            5000,
        ),
    }


def scales() -> Explorer:
    """Choose each axis's scale, and see whether a step adds to the outcome or multiplies it."""
    examples = _examples()

    def draw(data: str, log_x: bool, log_y: bool, place: int) -> Frame:
        x, y, amount = examples[data]
        xs, ys = x.on_scale(log_x), y.on_scale(log_y)
        line = np.polyfit(xs, ys, 1)
        stride = np.log(2) if log_x else amount
        step = np.linspace(xs.min(), xs.max() - stride, PLACES)[place - 1] + np.array([0, stride])
        along = np.linspace(xs.min(), xs.max(), 60)

        def panel(in_units: bool) -> Panel:
            def placed(at: np.ndarray, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
                return _in_units(at, in_units and log_x), _in_units(heights, in_units and log_y)

            ends, heights = placed(step, np.polyval(line, step))
            layers = [
                marks.points(*placed(xs, ys), colour=GREY, size=3, opacity=0.6),
                marks.line(*placed(along, np.polyval(line, along)), colour=BLUE, label="The fit"),
                marks.line(
                    ends[[0, 1, 1]], heights[[0, 0, 1]], colour=VERMILION, width=3, label="One step"
                ),
                marks.points(ends, heights, colour=VERMILION, opacity=1),
            ]
            return Panel(x.axis(log_x and not in_units), y.axis(log_y and not in_units), layers)

        start, end = _in_units(step, log_x)
        before, after = _in_units(np.polyval(line, step), log_y)
        return Frame(
            [panel(in_units=False), panel(in_units=True)],
            {
                "Slope": number(line[0]),
                f"Step ({x.unit})": f"{number(start)} to {number(end)}",
                f"Difference ({y.unit})": number(after - before),
                "Ratio": fixed(after / before) if min(before, after) > 0 else "none",
            },
            (f"Twice the {x.name}" if log_x else f"An extra {amount:,} {x.unit}")
            + f" always goes with the same {'ratio of' if log_y else 'difference in'} "
            + f"fitted {y.name}.",
        )

    return Explorer(
        "scales",
        "A straight line fitted on ordinary or log scales, beside the same fit in ordinary units; "
        "a step along it keeps the same difference, or the same ratio if the outcome is logged.",
        {
            "data": Choice("Data", examples),
            "log_x": Tick("Log the predictor"),
            "log_y": Tick("Log the outcome"),
            "place": Slider("Move the step", range(1, PLACES + 1), 3),
        },
        draw,
        note="The first plot has your scales. The second shows the same fit on ordinary scales.",
    )
