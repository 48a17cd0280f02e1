"""Causal diagrams."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox, TextArea, VPacker

from course_utils.display import listing
from course_utils.errors import CourseError
from course_utils.palette import BLUE, GREY, INK, VERMILION
from course_utils.plots.canvas import AS_TYPED, MUTED, WIDTH, Canvas, CourseFigure, course_style

MOST_VARIABLES = 15
Arrow = tuple[str, str]

_ARROW = {"arrowstyle": "-|>", "mutation_scale": 16, "lw": 1.4, "shrinkA": 3, "shrinkB": 3}
_SMALL_PRINT = {"size": 9, "color": MUTED, "style": "italic"}
_BOX = {"boxstyle": "round,pad=0.45,rounding_size=0.7", "fc": "white", "ec": INK, "lw": 1.1}
_MARKS: dict[str, dict[str, Any]] = {
    "exposure": {"fc": "#DCEDF7", "ec": BLUE, "lw": 1.6},
    "outcome": {"fc": "#FBE6D6", "ec": VERMILION, "lw": 1.6},
    "adjusted for": {"boxstyle": "square,pad=0.45", "fc": "#E9EBEE", "lw": 2.2},
    "unmeasured": {"ec": GREY, "ls": (0, (3, 2))},
}


@course_style()
def plot_dag(
    *arrows: str,
    exposure: str | None = None,
    outcome: str | None = None,
    adjusted: str | Iterable[str] = (),
    unmeasured: str | Iterable[str] = (),
    positions: Mapping[str, tuple[float, float]] | None = None,
    ax: Axes | None = None,
) -> CourseFigure:
    """Draw a causal diagram from arrows such as "size -> price" or "a <- b -> c".

    `exposure` is the cause in question, `adjusted` names the variables that the model holds
    fixed, and `unmeasured` those missing from the data. `positions` gives every variable an
    (x, y), in any units, in place of the automatic layout.

    >>> plot_dag("fireplace -> price", "fireplace <- size -> price", adjusted="size").alt_text
    'Causal diagram. Arrows run from fireplace to price, from size to fireplace and from size to price. Adjusted for: size.'
    """  # noqa: E501
    edges, ends = _read_arrows(arrows)
    names = list(dict.fromkeys(name for edge in edges for name in edge))
    given = zip(_MARKS, (exposure, outcome, adjusted, unmeasured), strict=True)
    roles = {role: [who] if isinstance(who, str) else list(who or ()) for role, who in given}
    for name in (name for group in (*roles.values(), positions or ()) for name in group):
        if name not in names:
            raise CourseError(f"No arrow mentions {name!r}. The diagram has {listing(names, 15)}.")
    if both := [name for name in roles["adjusted for"] if name in roles["unmeasured"]]:
        raise CourseError(f"{both[0]} is unmeasured, so a model can't adjust for it.")
    if positions is None:
        places = _arrange(names, edges, (exposure or ends[0], outcome or ends[1]))
    elif missing := [name for name in names if name not in positions]:
        raise CourseError(f"positions needs an (x, y) for {listing(missing)} too.")
    else:
        places = np.array([positions[name] for name in names], dtype=float)

    columns, rows = (len(set(along)) for along in places.T)
    canvas = Canvas(ax, (WIDTH if columns > 3 else 5.2, min(5.5, 1.15 * rows)))
    panel = canvas.panels[0]
    panel.set_axis_off()
    panel.update_datalim(places)
    panel.margins(0.14 if columns > 3 else 0.22, 0.45 / max(1, rows - 1))
    panel.autoscale_view()
    boxes = {
        name: _box(panel, name, tuple(place), [role for role in roles if name in roles[role]])
        for name, place in zip(names, places, strict=True)
    }
    for cause, effect in edges:
        hidden = cause in roles["unmeasured"] or effect in roles["unmeasured"]
        tail, head = boxes[cause], boxes[effect]
        look = _ARROW | {"patchA": tail.patch, "patchB": head.patch}
        look["color"] = GREY if hidden else INK
        panel.annotate("", head.xy, tail.xy, arrowprops=look, zorder=4).set_in_layout(False)

    runs = listing([f"from {cause} to {effect}" for cause, effect in edges], len(edges))
    marked = "".join(f" {role.capitalize()}: {listing(who)}." for role, who in roles.items() if who)
    return canvas.finish(f"Causal diagram. Arrows run {runs}.{marked}")


def _box(panel: Axes, name: str, place: tuple[float, float], roles: list[str]) -> AnnotationBbox:
    """Draw a variable, with its roles in small print under its name, where no arrow can pass."""
    text = textwrap.fill(name, 13, break_long_words=False)
    lines: list[Any] = [TextArea(text, textprops={"size": 11.5, "ma": "center", **AS_TYPED})]
    lines += [TextArea(role, textprops=_SMALL_PRINT) for role in roles]
    frame = _BOX | {key: value for role in roles for key, value in _MARKS[role].items()}
    box = AnnotationBbox(VPacker(children=lines, align="center", sep=2), place, bboxprops=frame)
    panel.add_artist(box)
    return box


def _read_arrows(arrows: Iterable[str]) -> tuple[list[Arrow], Arrow]:
    """Turn chains of arrows into (cause, effect) pairs, and give the first chain's two ends."""
    example = 'Write arrows as text, such as plot_dag("size -> price", "age -> price").'
    edges, ends = [], []
    for text in arrows:
        if not isinstance(text, str):
            raise CourseError(example)
        for chain in filter(str.strip, re.split(r"[;,\n]", text)):
            if re.search("<-+>", chain):
                raise CourseError('An arrow has one head. For a shared cause: "a <- cause -> b".')
            parts = [part.strip() for part in re.split(r"(-+>|<-+|→|←)", chain)]
            if len(parts) < 3 or not all(parts):
                raise CourseError(f"Can't read {chain.strip()!r} as an arrow. {example}")
            ends.append((parts[0], parts[-1]))
            for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                edges.append((left, right) if sign[-1] in ">→" else (right, left))
    if not edges:
        raise CourseError(example)
    causes = {name: [cause for cause, effect in edges if effect == name] for _, name in edges}
    try:
        TopologicalSorter(causes).prepare()
    except CycleError as error:
        loop = " -> ".join(error.args[1])
        raise CourseError(f"A causal diagram can't hold a loop, and this has {loop}.") from None
    return list(dict.fromkeys(edges)), ends[0]


def _arrange(names: list[str], edges: list[Arrow], main: Arrow) -> np.ndarray:
    """Place variables on a grid: from several starts, move one at a time while that helps."""
    if len(names) > MOST_VARIABLES:
        raise CourseError(f"With more than {MOST_VARIABLES} variables, give positions= yourself.")
    links = np.array([[names.index(name) for name in edge] for edge in [main, *edges]])
    cells = np.array([complex(x, y) for x, y in product(range(5), range(2 + len(names) // 3))])
    random = np.random.default_rng(0)
    finished = []
    for _ in range(min(24, 200 // len(links))):
        layout = random.permutation(cells)[: len(names)]
        before = np.array([])
        while not np.array_equal(layout, before):
            before = layout
            for moved in range(len(names)):
                # One trial for each cell. A variable that is already there swaps places.
                trials = np.where(layout == cells[:, None], layout[moved], layout)
                trials[:, moved] = cells
                trials = np.vstack([layout, trials])
                layout = trials[_untidiness(trials, links).argmin()]
        finished.append(layout)
    best = finished[_untidiness(np.array(finished), links).argmin()]
    return np.column_stack([best.real, best.imag])


def _untidiness(layouts: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Score each row of positions, x + iy. The first link is the one to lay out level."""
    start, end = layouts[:, links[1:, 0]], layouts[:, links[1:, 1]]
    step = end - start
    main = layouts[:, links[0, 1]] - layouts[:, links[0, 0]]
    # Each variable as each arrow sees it: the arrow runs from 0 to 1 on the real line.
    seen = (layouts[:, None, :] - start[..., None]) / step[..., None]
    near = abs(seen.imag * step[..., None]) < 0.5
    struck = near & (seen.real > 0.01) & (seen.real < 0.99)
    straddles = seen.imag[:, :, links[1:, 0]] * seen.imag[:, :, links[1:, 1]] < -1e-9
    crossed = straddles & straddles.transpose(0, 2, 1)
    left, right = np.array(list(combinations(range(layouts.shape[1]), 2))).T
    cramped = np.isin(layouts[:, left] - layouts[:, right], (1, -1))
    faults = 100 * (struck.sum((1, 2)) + cramped.sum(1)) + 4 * crossed.sum((1, 2))
    askew = 20 * abs(main.imag) + 40 * (main.real <= 0)
    # Arrows look best short, and running rightwards and downwards.
    strain = abs(step) ** 2 / 2 + 0.4 * (step.real < 0) + 0.8 * (step.real == 0)
    strain += 0.6 * (step.imag > 0)
    low = 0.01 * (layouts[:, links[0, :1]] - layouts).imag  # a tie puts the others on top
    return (faults + askew + strain.sum(1) + low.sum(1)).round(6)
