"""One picture of an explorer: its axes, its panels and its readout."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_utils.explore.marks import Mark
from course_utils.explore.wording import decimals_for, fixed, steady


@dataclass(frozen=True)
class Axis:
    """`Axis("", 0, 1)` has no ticks, and is not drawn: use it for a diagram."""

    label: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    named: bool = False  # the ticks are categories, so none may be dropped for lack of room


def round_numbers(low: float, high: float, at_most: int) -> list[float]:
    """Evenly spaced round numbers that cover the range in about `at_most` steps, or fewer."""
    ticks = MaxNLocator(at_most, steps=[1, 2, 5, 10]).tick_values(steady(low), steady(high))
    return (np.round(ticks, decimals_for(ticks[1] - ticks[0])) + 0.0).tolist()


def axis(label: str, *values: ArrayLike, pad: float = 0.05) -> Axis:
    """An axis with round ticks that covers all the values.

    >>> [words for _, words in axis("Rent (€)", 0, [300, 1800]).ticks]
    ['0', '500', '1,000', '1,500']
    """
    every = np.concatenate([np.ravel(v) for v in values]).astype(float)
    low, high = np.nanmin(every), np.nanmax(every)
    margin = pad * (high - low) if high > low else abs(high) or 1
    low, high = steady(low - margin if low else 0, 12), steady(high + margin, 12)
    ticks = round_numbers(low, high, 8)
    decimals = decimals_for(ticks[1] - ticks[0])
    labelled = [(at, fixed(at, decimals)) for at in ticks if low <= at <= high]
    if decimals <= -6:
        labelled = [(at, f"{fixed(at / 1e6, 0)}M" if at else "0") for at, _ in labelled]
    elif low >= 1500 and high <= 2200:  # probably years
        labelled = [(at, words.replace(",", "")) for at, words in labelled]
    return Axis(label, low, high, labelled)


def rows(label: str, names: Sequence[str]) -> Axis:
    """A y axis of categories at 0, 1, 2..., from the top down."""
    return Axis(label, len(names) - 0.4, -0.6, list(enumerate(names)), named=True)


@dataclass(frozen=True)
class Handle:
    """A point to drag. It sits at the values of the sliders named `x` and `y`, and moves them."""

    label: str
    x: str
    y: str


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()
    _: KW_ONLY
    height: int | None = None  # in pixels, for a strip that takes a row to itself
    equal: bool = False  # a unit is as long on one axis as on the other
    handle: Handle | None = None
    turns: tuple[str, str] | None = None  # the sliders that a drag across and down moves


@dataclass(frozen=True)
class Frame:
    """What shows at one setting of the controls. Two panels sit side by side if there is room."""

    panels: Sequence[Panel]
    numbers: Mapping[str, str] = field(default_factory=dict)
    words: str = ""
