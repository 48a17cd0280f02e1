"""The words that go with a picture of a model: what is held fixed, and what the lines do."""

import numpy as np
import pandas as pd

from course_utils.display import format_number, listing
from course_utils.fitting import Fit
from course_utils.plots.scene import Outcome, Scene

_MOST_GROUPS = 6  # to describe one by one


def held_values(scene: Scene, model: Fit) -> str:
    """Where the predictors that are not on show are held."""
    said = [f"{name} = {text}" for name, (_, text) in scene.held(model).items() if text]
    return listing(said, len(said))


def subject(scene: Scene, x_label: str, y_label: str) -> str:
    """What is plotted."""
    parts = [f"Scatter plot of {y_label}" + (f" against {x_label}" if scene.x else "")]
    parts += [f"coloured by {scene.hue.column}"] if scene.hue.column else []
    parts += [f"in panels by {scene.col.column}"] if scene.col.column else []
    return ", ".join(parts) + "."


def finding(scene: Scene, model: Fit, lines: pd.DataFrame) -> str:
    """What a model's lines do, group by group."""
    log_y, said = Outcome(model).log, []
    groups = lines.dropna(subset="y").groupby(["col", "hue"])
    for _, (codes, line) in zip(range(_MOST_GROUPS), groups, strict=False):
        x, y = line["x"].to_numpy(), line["y"].to_numpy()
        if scene.categories is None:
            text = _trend(np.log(x) if scene.log_x else x, y, log_y, slope=scene.log_x == log_y)
        elif scene.x in model.design.predictors:
            means = zip(map(format_number, y), (scene.categories.names[i] for i in x), strict=True)
            text = f"predicts {listing(f'{mean} at {name}' for mean, name in means)}"
        else:
            text = f"predicts {format_number(y[0])}"
        who = dict.fromkeys(
            f"{part.column} {part.names[code]}"
            for part, code in zip((scene.col, scene.hue), codes, strict=True)
            if part.column not in (None, scene.x) and code >= 0
        )
        said.append(f"{text} for {listing(who)}" if who else text)
    if groups.ngroups > _MOST_GROUPS:
        said.append(f"and has {groups.ngroups} groups in all")
    return f"{model.formula} {'; '.join(said) or 'has no estimate here'}."


def _trend(x: np.ndarray, y: np.ndarray, log_y: bool, *, slope: bool) -> str:
    first, last = format_number(y[0]), format_number(y[-1])
    height = np.log(y) if log_y else y
    noise = 1e-9 * abs(height).max()
    if np.ptp(height) <= noise:
        return f"is level at {first}"
    for verb, turn in (("rises", height.argmax()), ("falls", height.argmin())):
        if abs(height[turn] - height[[0, -1]]).min() > noise:
            return f"{verb} from {first} to {format_number(y[turn])}, turns, and ends at {last}"
    text = f"{'rises' if y[-1] > y[0] else 'falls'} from {first} to {last}"
    rate = (height[-1] - height[0]) / (x[-1] - x[0])
    if abs(height[0] + rate * (x - x[0]) - height).max() > noise:
        return f"{text}, not in a straight line"
    return f"{text} (slope {format_number(rate)})" if slope else text
