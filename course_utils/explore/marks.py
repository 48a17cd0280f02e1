"""The things that can be drawn in a panel, in the units of its axes.

Coordinates are numbers or arrays, broadcast together. Every mark takes a `Style`.
"""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from course_utils.palette import INK


class Style(TypedDict, total=False):
    colour: Any  # from `course_utils.palette`: one, or one for each item. INK by default.
    opacity: float  # of the fill for an area, whose outline is a little stronger
    width: float  # of a line or an outline, in pixels
    dashed: bool
    label: str  # puts the mark in the legend


@dataclass(frozen=True, eq=False)
class Mark:
    """`kind` names a painter in `front/draw.js`. A coordinate's name starts with its axis."""

    kind: str
    coordinates: dict[str, np.ndarray]
    options: dict[str, Any]


def _mark(kind: str, style: Style, options: dict[str, Any], **coordinates: ArrayLike) -> Mark:
    arrays = np.broadcast_arrays(*(np.atleast_1d(v).astype(float) for v in coordinates.values()))
    colour = np.asarray(style.get("colour", INK))
    ink_follows_theme = np.where(colour == INK, "currentColor", colour).tolist()
    chosen = {name: value for name, value in options.items() if value}
    return Mark(
        kind,
        dict(zip(coordinates, arrays, strict=True)),
        {**style, **chosen, "colour": ink_follows_theme},
    )


def points(
    x: ArrayLike, y: ArrayLike, *, size: float = 3.5, hollow: bool = False, **style: Unpack[Style]
) -> Mark:
    """Dots, with a radius of `size` pixels."""
    return _mark("points", style, {"size": size, "hollow": hollow}, x=x, y=y)


def line(x: ArrayLike, y: ArrayLike, **style: Unpack[Style]) -> Mark:
    """One line through the points, in order."""
    return _mark("line", style, {}, x=x, y=y)


def hline(y: ArrayLike, **style: Unpack[Style]) -> Mark:
    """A level line right across the panel."""
    return _mark("hline", style, {}, y=y)


def vline(x: ArrayLike, **style: Unpack[Style]) -> Mark:
    """An upright line from the bottom of the panel to the top."""
    return _mark("vline", style, {}, x=x)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Unpack[Style]
) -> Mark:
    return _mark("segments", style, {}, x0=x0, y0=y0, x1=x1, y1=y1)


def arrows(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    *,
    between_nodes: bool = False,
    **style: Unpack[Style],
) -> Mark:
    """Arrows to (x1, y1). `between_nodes` stops each end at the edge of the node that is there."""
    return _mark("arrows", style, {"clear": between_nodes}, x0=x0, y0=y0, x1=x1, y1=y1)


def polygon(x: ArrayLike, y: ArrayLike, **style: Unpack[Style]) -> Mark:
    return _mark("polygon", style, {}, x=x, y=y)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Unpack[Style]) -> Mark:
    """The area between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    style.setdefault("width", 0)
    return polygon(np.r_[x, x[::-1]], np.r_[low, high[::-1]], **style)


def rectangles(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Unpack[Style]
) -> Mark:
    """Rectangles by opposite corners. With a colour for each, a grid of cells."""
    return _mark("rectangles", style, {}, x0=x0, y0=y0, x1=x1, y1=y1)


def bars(at: ArrayLike, to: ArrayLike, *, start: ArrayLike = 0, **style: Unpack[Style]) -> Mark:
    """Level bars at the heights `at`, from `start` to `to`."""
    style.setdefault("opacity", 0.85)
    return rectangles(start, np.subtract(at, 0.32), to, np.add(at, 0.32), **style)


def intervals(
    at: ArrayLike,
    estimate: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    *,
    size: float = 4,
    **style: Unpack[Style],
) -> Mark:
    """Level intervals at the heights `at`, each with a dot at its estimate."""
    return _mark("intervals", style, {"size": size}, y=at, x=estimate, x0=low, x1=high)


def text(
    x: ArrayLike,
    y: ArrayLike,
    words: str | list[str],
    *,
    anchor: Literal["start", "middle", "end"] = "middle",
    dx: float = 0,
    dy: float = 0,
    bold: bool = False,
    **style: Unpack[Style],
) -> Mark:
    """Text, nudged by `dx` pixels to the right and `dy` pixels up."""
    options = {"words": words, "anchor": anchor, "dx": dx, "dy": dy, "bold": bold}
    return _mark("text", style, options, x=x, y=y)


def nodes(
    x: ArrayLike,
    y: ArrayLike,
    words: str | list[str],
    *,
    boxed: bool = False,
    **style: Unpack[Style],
) -> Mark:
    """A causal diagram's variables: rounded, or `boxed` when adjusted for."""
    return _mark("nodes", style, {"words": words, "boxed": boxed}, x=x, y=y)
