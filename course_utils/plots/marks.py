"""Points, colours and number axes that stay readable at any size of data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from course_utils.palette import BLUE, GROUPS, INK, SKY

MOST_POINTS = 8_000
SEED = 731_904_256_883  # one that nobody types, or we would replay a student's simulated data
_PATTERNS = (("o", "-"), ("^", (0, (5, 1.5))), ("s", (0, (1, 1))))
MOST_LOOKS = len(GROUPS) * len(_PATTERNS)


def looks(count: int, *, graded: bool = False) -> list[dict[str, Any]]:
    """A colour, marker and dash for each group: light to dark if the groups are amounts."""
    if count > MOST_LOOKS:
        return looks(1) * count
    colours: Sequence[str] = GROUPS
    if graded and count > 1:
        ramp = LinearSegmentedColormap.from_list("amount", [SKY, BLUE, INK])
        colours = [to_hex(colour) for colour in ramp(np.linspace(0, 1, count))]
    every = [{"color": c, "marker": m, "linestyle": d} for m, d in _PATTERNS for c in colours]
    return every[:count]


def choose_points(*coordinates: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """The rows to draw, shuffled so that no group buries another.

    Of very many rows, this takes a random sample, the extremes, and enough of every small group.
    """
    count = len(coordinates[0])
    random = np.random.default_rng(SEED)
    keep = np.ones(count, dtype=bool)
    if count > MOST_POINTS:
        floor = 0 if groups is None else 500 / (groups.max() + 25) / np.bincount(groups)[groups]
        keep = random.random(count) < np.maximum(MOST_POINTS / count, floor)
        for values in coordinates:
            keep[np.argpartition(values, 3)[:3]] = keep[np.argpartition(-values, 3)[:3]] = True
    return random.permutation(np.flatnonzero(keep))


def sample_note(count: int) -> str:
    """Say so if only some of the points are drawn."""
    note = f"Fitted to {count:,} rows; about {MOST_POINTS:,} are drawn, the extremes among them."
    return note if count > MOST_POINTS else ""


def scatter(ax: Axes, x: np.ndarray, y: np.ndarray, crowd: float, **look: Any) -> None:
    """Draw points, smaller and fainter as the crowd in a full-sized panel grows."""
    size, alpha = (
        np.interp(np.log10(crowd), [1.3, 2.7, 3.9], steps)
        for steps in ([36, 17, 6], [0.8, 0.42, 0.22])
    )
    look.setdefault("color", BLUE)
    ax.scatter(x, y, s=size, alpha=alpha, linewidths=0, **look)


class _VisibleTicks(MaxNLocator):
    """Round ticks, without the two beyond the ends: making ticks is most of a figure's cost."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = np.asarray(super().tick_values(vmin, vmax))
        return ticks[abs(ticks - (vmin + vmax) / 2) <= abs(vmax - vmin) * 0.500001]


def number_axis(axis: Axis, inches: float, *, log: bool = False, whole: bool = False) -> None:
    """Give an axis round ticks, in plain figures, that fit its length. Call it after drawing."""
    low, high = axis.get_data_interval()
    largest = max(abs(low), abs(high))
    comma = "," if largest >= 10_000 else ""  # a year has none
    decimals = int(np.clip(np.ceil(-np.log10((high - low or 1) / 3)), 0, 8))
    typical = f"{largest:{comma}.{decimals}f}"
    each = 0.3 + 0.09 * len(typical) if isinstance(axis, XAxis) else 0.45
    room = int(np.clip(inches / each, 2, 7))
    if log and high > 6 * low:
        decades = np.log10(high / low)
        steps = next((s for s in [(1, 2, 5), (1, 3)] if len(s) * decades <= room + 1), (1,))
        axis.set_major_locator(LogLocator(subs=steps, numticks=room + 2))
    else:
        axis.set_major_locator(_VisibleTicks(room + 1, steps=[1, 2, 5, 10], integer=whole))
    axis.set_minor_locator(NullLocator())

    def figures(value: float, _: int) -> str:
        value = value if log or abs(value) > 1e-10 * largest else 0
        return f"{value:{comma}.10g}".replace("-", "−")

    axis.set_major_formatter(FuncFormatter(figures))
