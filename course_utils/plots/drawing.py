"""Drawing a scene: points, lines and bands in each panel, and the words that go with them."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from course_utils.display import format_number
from course_utils.errors import CourseError
from course_utils.fitting import Fit
from course_utils.palette import INK
from course_utils.plots import marks
from course_utils.plots.canvas import AS_TYPED, HEIGHT, WIDTH, Canvas, CourseFigure, listed, wrap
from course_utils.plots.columns import axis_label
from course_utils.plots.scene import Outcome, Scene

_DASHED: dict[str, Any] = {"color": INK, "linestyle": (0, (3.5, 2)), "linewidth": 1.5}
_MOST_BANDS = 5  # in one panel; more would hide each other


def draw(
    scene: Scene,
    y: np.ndarray,
    y_label: str,
    held_note: str,
    *,
    interval: str | None,
    against: Fit | None = None,
    ax: Axes | None = None,
) -> CourseFigure:
    """Draw the points `y` and the scene's model. `held_note` has a {} for the values held."""
    if interval not in ("confidence", "prediction", None):
        raise CourseError('interval must be "confidence", "prediction" or None.')
    model, hue, col = scene.model, scene.hue, scene.col
    lines = scene.lines(model, interval)
    others = scene.lines(against, None, overall=True) if against else lines[:0]
    crowded = lines.groupby("col")["hue"].nunique().max() > _MOST_BANDS and not scene.categories
    interval = None if crowded else interval
    looks = marks.looks(len(hue.names), graded=hue.graded)
    shift, slot = _dodge(scene)
    x, jittered = _jitter(scene, scene.along + shift[hue.codes], slot)
    rows = marks.choose_points(x, y, groups=col.codes * len(looks) + hue.codes)

    canvas, size = _panels(scene, ax)
    colours = to_rgba_array([look["color"] for look in looks])
    markers = np.array([look["marker"] for look in looks])
    crowd = len(rows) * (2 if scene.categories else 1) * WIDTH / size[0] / len(col.names) ** 0.5
    for index, panel in enumerate(canvas.panels[: len(col.names)]):
        here = rows[col.codes[rows] == index]
        for marker in dict.fromkeys(markers):
            some = here[markers[hue.codes[here]] == marker]
            colour = colours[hue.codes[some]] if hue.column else colours[0]
            marks.scatter(panel, x[some], y[some], crowd, color=colour, marker=marker)
        for group, line in lines[lines["col"] == index].groupby("hue"):
            look = {key: looks[group][key] for key in ("color", "linestyle")}
            look["linewidth"] = 2.2 if len(looks) <= marks.MOST_LOOKS else 0.7
            if scene.categories:
                _draw_means(panel, line, shift[group], slot, interval, look, joined=slot < 0.8)
            else:
                _draw_line(panel, line, interval, look)
        for group, line in others[others["col"].isin((index, -1))].groupby("hue"):
            look = _DASHED | ({"color": looks[group]["color"]} if group >= 0 else {})
            xs, ys = line["x"].to_numpy() + (shift[group] if group >= 0 else 0), line["y"]
            if scene.categories:  # a level step across each category
                half = slot / 2 if group >= 0 else 0.5
                xs, ys = np.add.outer(xs, [-half, half, np.nan]).ravel(), ys.repeat(3)
            panel.plot(xs, ys, zorder=4, gid="against", **look)
    _finish_axes(scene, canvas, size, whole=jittered and not np.any(scene.along % 1 > 0))

    named = (
        hue.column and len(looks) <= marks.MOST_LOOKS and hue.column not in (scene.x, col.column)
    )
    entries: list[tuple[Artist, str]] = [
        (Line2D([], [], **looks[group]), hue.names[group])
        for group in np.unique(lines["hue"])
        if named
    ]
    if against:
        if not entries:
            entries.append((Line2D([], [], color=looks[0]["color"]), model.formula))
        entries.append((Line2D([], [], **_DASHED), against.formula))
    canvas.legend(entries, axis_label(model, hue.column) if named else "")
    x_label = axis_label(model, scene.x, log=scene.log_x)
    canvas.label(x_label, y_label)

    held, also_held = scene.held_note(model), scene.held_note(against) if against else ""
    bands = "Boxes" if scene.categories else "Bands"
    notes = [
        held and held_note.format(held),
        f"The dashed line holds {also_held}." if also_held not in ("", held) else "",
        f"One line for each {hue.column}." if len(looks) > marks.MOST_LOOKS else "",
        hue.note,
        col.note if col.column != hue.column else "",
        "Where the model has no estimate, there is no line." if lines["y"].isna().any() else "",
        f"{bands} are 95% {interval} intervals." if interval else "",
        "Points are jittered sideways." if jittered else "",
        marks.sample_note(len(y)),
        model.rows_note,
    ]
    canvas.caption(notes)
    subject = f"{y_label} against {x_label}" if scene.x else y_label
    divided = [
        f", {how} {p.column}"
        for how, p in [("coloured by", hue), ("in panels by", col)]
        if p.column
    ]
    findings = [f"The model {model.formula} {_describe(scene, model, lines)}."]
    if against:
        findings.append(f"Dashed, {against.formula} {_describe(scene, against, others)}.")
    alt = [f"Scatter plot of {subject}{''.join(divided)}.", *findings, notes[0]]
    return canvas.finish(" ".join(filter(None, alt)))


def _panels(scene: Scene, ax: Axes | None) -> tuple[Canvas, tuple[float, float]]:
    """A titled panel for each level of `col`, and about how many inches each has to draw in."""
    count = len(scene.col.names)
    across = count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4
    down = ceil(count / across)
    size = (
        (WIDTH, HEIGHT)
        if count == 1
        else (7.2, 0.4 + down * (2.9 if down == 1 else 5.6 / max(3, across)))
    )
    canvas = Canvas(ax, size, (down, across), sharex=True, sharey=True)
    if scene.log_x:
        canvas.panels[0].set_xscale("log")
    if Outcome(scene.model).log:
        canvas.panels[0].set_yscale("log")
    for index, panel in enumerate(canvas.panels):
        if index >= count:
            panel.remove()
            canvas.panels[index - across].tick_params(labelbottom=True)
        elif scene.col.column:
            name = scene.col.names[index]
            title = name if count > 6 else f"{scene.col.column}: {name}"
            panel.set_title(canvas.wrap(title, 10), size=10.5, **AS_TYPED)
    if ax:
        return canvas, tuple(ax.bbox.size / canvas.figure.dpi)
    return canvas, ((size[0] - 1) / across - 0.1, (size[1] - 0.4) / down - 0.35)


def _finish_axes(scene: Scene, canvas: Canvas, size: Sequence[float], *, whole: bool) -> None:
    first = canvas.panels[0]
    panels = canvas.panels[: len(scene.col.names)]
    for panel in panels[1:]:
        first.update_datalim(panel.dataLim.get_points()[np.isfinite(panel.dataLim).all(1)])
    marks.number_axis(first.yaxis, size[1], log=Outcome(scene.model).log)
    if not scene.categories:
        marks.number_axis(first.xaxis, size[0], log=scene.log_x, whole=whole)
        return
    names = scene.categories.names
    room = size[0] / len(names)
    slanted = max(len(word) for name in names for word in [*name.split(), ""]) * 0.085 > room
    look: dict[str, Any] = {"size": min(10.5, 72 * room)}
    if slanted:
        look |= {"rotation": 40 if room > 0.28 else 90, "rotation_mode": "anchor", "ha": "right"}
        look["va"] = "top" if room > 0.28 else "center"
    labels = names if slanted else [wrap(name, room, 10) for name in names]
    for panel in panels:
        panel.set_xticks(range(len(names)), labels, **look, **AS_TYPED)
        panel.grid(False, axis="x")
    first.set_xlim(-0.6, len(names) - 0.4) if scene.x else first.set_xlim(-1, 1)
    if slanted and not canvas.lent:
        canvas.figure.set_figheight(
            canvas.figure.get_figheight() + min(2, 0.05 * max(map(len, names)))
        )


def _dodge(scene: Scene) -> tuple[np.ndarray, float]:
    """Side by side within a category: each group's shift, and the width of its slot."""
    count = len(scene.hue.names)
    if not scene.categories or scene.hue.column in (scene.x, scene.col.column):
        return np.zeros(count), 0.8
    return (np.arange(count) - (count - 1) / 2) * 0.8 / count, 0.8 / count


def _jitter(scene: Scene, x: np.ndarray, slot: float) -> tuple[np.ndarray, bool]:
    """Spread out the points if they would stand in a few columns."""
    if scene.categories:
        reach = 0.3 * slot
    else:
        distinct = np.sort(pd.unique(x[np.isfinite(x)]))
        if not 2 <= len(distinct) <= min(15, len(x) / 4):
            return x, False
        reach = 0.18 * np.diff(np.log(distinct) if scene.log_x else distinct).min()
    noise = np.random.default_rng(1).uniform(-reach, reach, len(x))
    return x * np.exp(noise) if scene.log_x else x + noise, True


def _draw_line(ax: Axes, line: pd.DataFrame, interval: str | None, look: dict[str, Any]) -> None:
    x, y, low, high = line[["x", "y", "low", "high"]].to_numpy().T
    if interval:
        ax.fill_between(x, low, high, color=look["color"], alpha=0.17, linewidth=0, gid="band")
    halo = [withStroke(linewidth=look["linewidth"] + 1.6, foreground="white", alpha=0.7)]
    dot = "D" if x[0] == x[-1] else ""  # a group with one value of x has a line of no length
    ax.plot(x, y, marker=dot, path_effects=halo, zorder=3, gid="fit", **look)


def _draw_means(
    ax: Axes,
    line: pd.DataFrame,
    shift: float,
    slot: float,
    interval: str | None,
    look: dict[str, Any],
    *,
    joined: bool,
) -> None:
    x, y, low, high = line[["x", "y", "low", "high"]].to_numpy().T
    x, half, colour = x + shift, 0.42 * slot, look["color"]
    if interval:
        boxes = ax.bar(
            x, high - low, 2 * half, low, color=colour, alpha=0.2, linewidth=0, gid="band"
        )
        for box in boxes:
            box.sticky_edges.y.clear()
    if joined:
        ax.plot(x, y, color=colour, linewidth=0.9, alpha=0.7)
    ax.hlines(y, x - half, x + half, zorder=3, gid="fit", **look)


def _describe(scene: Scene, model: Fit, lines: pd.DataFrame) -> str:
    """What the lines do, in words."""
    log_y, said = Outcome(model).log, []
    for (col, hue), line in lines.dropna(subset="y").groupby(["col", "hue"]):
        x, y = line["x"].to_numpy(), line["y"].to_numpy()
        parts = [(scene.col, col), (scene.hue, hue)]
        who = {
            f"{p.column} {p.names[i]}": 0
            for p, i in parts
            if p.column not in (None, scene.x) and i >= 0
        }
        if scene.categories:
            places = (scene.categories.names[place] for place in x)
            means = [
                f"{format_number(mean)}{place and ' at ' + place}"
                for mean, place in zip(y, places, strict=True)
            ]
            text = f"predicts {listed(means)}"
        else:
            text = _trend(np.log(x) if scene.log_x else x, y, log_y, slope=scene.log_x == log_y)
        said.append(f"{text} for {' and '.join(who)}" if who else text)
    more = [f"and so on for {len(said) - 6} more groups"] if len(said) > 6 else []
    return "; ".join(said[:6] + more) or "has no estimate here"


def _trend(x: np.ndarray, y: np.ndarray, log_y: bool, *, slope: bool) -> str:
    first, last = format_number(y[0]), format_number(y[-1])
    height = np.log(y) if log_y else y
    noise = 1e-9 * abs(height).max()
    if np.ptp(height) <= noise:
        return f"is level at {first}"
    for verb, turn in (("rises", y.max()), ("falls", y.min())):
        if not min(y[0], y[-1]) <= turn <= max(y[0], y[-1]):
            return f"{verb} from {first} to {format_number(turn)}, then turns and ends at {last}"
    text = f"{'rises' if y[-1] > y[0] else 'falls'} from {first} to {last}"
    if abs(np.diff(height, 2)).max(initial=0) > noise:
        return f"{text} along a curve"
    rate = format_number((height[-1] - height[0]) / (x[-1] - x[0]))
    return f"{text} (slope {rate})" if slope else text
