"""Set-up and wording that the questions on lines and on groups share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Part, printed, require, show
from course_tools.bank.sample import Sample
from course_tools.bank.studies import STUDIES, Study
from course_tools.bank.wording import exact
from course_utils.palette import BLUE, VERMILION

# The colleges' outcome is a percentage, so a difference in it would need a unit of its own.
IN_PLAIN_UNITS = tuple(study for study in STUDIES if study.dataset != "colleges")

FEW_VALUES = {"rooms", "bedrooms", "bathrooms", "beds", "baths", "Bedroom_AbvGr", "cyl"}
FEW_VALUES |= {"wheels", "duration", "age", "superplasticizer"}
# Those whose scatter plots are clouds, and not stripes.
CLOUDS = tuple(
    study._replace(numbers=tuple(x for x in study.numbers if x not in FEW_VALUES))
    for study in IN_PLAIN_UNITS
)


def narrowed(**predictors: str) -> list[Study]:
    """The studies of these data sets, each with one numerical predictor, for a rare case."""
    named = [study for study in STUDIES if study.dataset in predictors]
    return [study._replace(numbers=(predictors[study.dataset],)) for study in named]


class Line(NamedTuple):
    """A least-squares line, with its coefficients rounded as they are printed."""

    sample: Sample
    x: str
    y: str
    intercept: float
    slope: float
    r: float

    def at(self, value: float) -> float:
        return self.intercept + self.slope * value

    def scene(self) -> list[Part]:
        slope = f"{'+' if self.slope > 0 else '−'} {show(abs(self.slope))}"
        equation = f"predicted `{self.y}` = {show(self.intercept)} {slope} × `{self.x}`"
        return [self.sample.introduction(), f"The least-squares line is: {equation}."]


def one_line(
    draw: Draw,
    strength: tuple[float, float] = (0.3, 1),
    rows: tuple[int, int] = (40, 120),
    studies: Sequence[Study] = IN_PLAIN_UNITS,
) -> Line:
    """A sample with one predictor, whose correlation has a size in the range `strength`."""
    sample = draw.sample(numbers=1, rows=rows, studies=studies)
    (x,), y = sample.numbers, sample.outcome
    xs, ys = sample.data[x].to_numpy(float), sample.data[y].to_numpy(float)
    r = float(np.corrcoef(xs, ys)[0, 1])
    require(strength[0] <= abs(r) <= strength[1], "a correlation of the right strength")
    slope, intercept = np.polyfit(xs, ys, 1)
    return Line(sample, x, y, printed(intercept), printed(slope), r)


def usual_value(draw: Draw, sample: Sample, column: str) -> float:
    """A value from the middle of a column, with few digits. It is neither 0 nor 1."""
    values = np.sort(sample.data[column].to_numpy(float))
    value = printed(draw.pick(list(values[len(values) // 5 : -len(values) // 5])))
    require(value > 1, "a value that is worth multiplying by")
    return value


def in_units(sample: Sample) -> str:
    """The end of a question whose answer is in the outcome's units."""
    unit = sample.unit(sample.outcome)
    return f", in {unit}?" if unit else "?"


def scatter(figure: Figure, line: Line) -> Axes:
    """Draw a line's rows, without the line."""
    axes = figure.subplots(subplot_kw={"xlabel": line.x, "ylabel": line.y})
    axes.plot(line.sample.data[line.x], line.sample.data[line.y], "o", color=BLUE, markersize=3)
    return axes


def draw_groups(figure: Figure, sample: Sample, fitted: np.ndarray) -> None:
    """Draw the rows and the fitted lines of two groups, so that they differ in print too."""
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": y})
    rows = sample.data.assign(fitted=fitted).sort_values(x)
    looks = [(BLUE, "o", "-"), (VERMILION, "x", "--")]
    for level, (colour, marker, dash) in zip(sample.levels(group), looks, strict=True):
        its = rows[rows[group] == level]
        axes.plot(its[x], its[y], marker, color=colour, alpha=0.7, markersize=4)
        axes.plot(its[x], its.fitted, dash, color=colour)
        axes.plot([], [], marker + dash, color=colour, label=level)  # both, for the legend
    axes.locator_params(axis="x", nbins=4)
    figure.legend(title=group, handlelength=3.5, loc="outside upper center", ncols=2)


def describe_groups(sample: Sample, fitted: np.ndarray) -> str:
    """Alt text for `draw_groups`: where each line starts and ends."""
    (x,), (group,) = sample.numbers, sample.groups
    rows = sample.data.assign(fitted=fitted).sort_values(x)
    sentences = [f"A scatter plot of {sample.outcome} against {x}."]
    for level in sample.levels(group):
        ends = rows[rows[group] == level].iloc[[0, -1]]
        start, end = (f"{show(y)} at {exact(at)}" for at, y in ends[[x, "fitted"]].to_numpy())
        sentences.append(f"The line for {level} runs from a height of {start} to {end}.")
    return " ".join(sentences)
