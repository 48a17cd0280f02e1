"""What a picture of a model shows: the x axis, the groups, the values held, the predictions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from course_utils.columns import level_label
from course_utils.design import Coefficient
from course_utils.display import format_number
from course_utils.errors import CourseError
from course_utils.fitting import Fit
from course_utils.palette import GROUPS
from course_utils.plots.canvas import listed
from course_utils.plots.columns import Split, axis_label, column, is_category, is_logged, split

MOST_PANELS = 36
MOST_CATEGORIES = 60
_UNLOG = {"log": np.exp, "log2": np.exp2, "log10": lambda values: 10.0**values}

Choice = str | Literal[False] | None


class Outcome:
    """The y axis: in the outcome's own units if it is logged, else on the formula's scale."""

    def __init__(self, model: Fit) -> None:
        variable = model.design.outcome
        self.log = variable.transform in _UNLOG
        self.restore = _UNLOG.get(variable.transform or "", np.asarray)
        plain = self.log or variable.transform == "identity"
        self.name = variable.columns[0] if plain else variable.name
        self.label = axis_label(model, self.name, log=self.log)


@dataclass
class Scene:
    """A model's rows, placed along `x` and divided by `hue` and `col`."""

    model: Fit
    x: str | None
    along: np.ndarray  # each row's place on the x axis
    categories: Split | None  # the places, if x is no number
    hue: Split
    col: Split
    at: Mapping[str, Any]

    @property
    def log_x(self) -> bool:
        return self.categories is None and is_logged(self.model, self.x)

    def held(self, model: Fit) -> dict[str, tuple[Any, str]]:
        """The value of each predictor that is not on show, and how to say it."""
        held = {}
        for name in model.design.predictors:
            values = model.data[name]
            if name in (self.x, self.hue.column, self.col.column):
                continue
            if name in self.at:
                value, why = self.at[name], ""
            elif is_category(model, name) or values.isin((0, 1)).all():
                value, why = values.mode().iloc[0], " (most common)"
            elif is_logged(model, name):
                value, why = values.median(), " (median)"
            else:
                value, why = values.mean(), " (mean)"
            shown = format_number(value) if why in (" (mean)", " (median)") else level_label(value)
            held[name] = value, f"{name} = {shown}{why}"
        return held

    def held_note(self, model: Fit) -> str:
        spare = redundant(model)
        said = [text for name, (_, text) in self.held(model).items() if name not in spare]
        return listed(said, len(said))

    def design_rows(
        self, model: Fit, along: np.ndarray, hue: np.ndarray, col: np.ndarray
    ) -> np.ndarray:
        """The model's design matrix at these places and groups, the other predictors held."""
        new = {name: value for name, (value, _) in self.held(model).items()}
        for part, codes in ((self.col, col), (self.hue, hue), (self.categories, along)):
            if part and part.column:
                new[part.column] = pd.Index(part.values)[codes.astype(int)]
        if self.x and not self.categories:
            new[self.x] = along
        rows = model.design.matrix(pd.DataFrame(new, index=range(len(along))))
        if spare := redundant(model):  # it can't be held still: it moves with what it repeats
            tied = np.array([bool(spare & _columns(c)) for c in model.design.coefficients])
            exog, kept = model.design.matrix(model.data), model.estimable
            rows[:, tied] = rows[:, kept] @ np.linalg.lstsq(exog[:, kept], exog[:, tied])[0]
        return rows

    def lines(self, model: Fit, interval: str | None, *, overall: bool = False) -> pd.DataFrame:
        """Points on each group's line and band, over the group's own range of x.

        With `overall`, groups that the model does not tell apart share one line.
        """
        cells = pd.DataFrame({"col": self.col.codes, "hue": self.hue.codes, "x": self.along})
        for key, part in (("col", self.col), ("hue", self.hue)):
            if overall and part.column not in model.design.predictors:
                cells[key] = -1
        if self.categories:
            grid = cells.drop_duplicates().sort_values(["col", "hue", "x"], ignore_index=True)
        else:
            ends = cells.groupby(["col", "hue"])["x"].agg(["min", "max"]).dropna()
            steps = 200 if len(ends) < 100 else 25
            spaced = np.geomspace if self.log_x else np.linspace
            grid = ends.index.repeat(steps).to_frame(index=False)
            grid["x"] = spaced(ends["min"].to_numpy(), ends["max"].to_numpy(), steps).T.ravel()
        places = (grid[key].to_numpy() for key in ("x", "hue", "col"))
        fit = model.combine(self.design_rows(model, *places))
        y, error = fit["estimate"].to_numpy(), fit["std_error"].to_numpy()
        if interval == "prediction":
            error = np.sqrt(error**2 + model.scale)
        reach = stdtrit(model.df_inference, 0.975) * error
        restore = Outcome(model).restore
        return grid.assign(y=restore(y), low=restore(y - reach), high=restore(y + reach))


def compose(
    model: Fit,
    x: str | None,
    hue: Choice,
    col: Choice,
    at: Mapping[str, Any] | None,
    *,
    one_panel: bool = False,
    only_interacting: bool = False,
) -> Scene:
    """Choose whatever the caller has left open, from the model's own predictors."""
    at = dict(at or {})
    for name in (x, hue, col, *at):
        if name not in (None, False):
            column(model, name)
    spare = redundant(model)
    if x in spare:
        raise CourseError(f"{x} repeats other predictors, so it has no slope. Choose another x.")
    several = [name for name, value in at.items() if np.ndim(value)]
    free = [p for p in model.design.predictors if p not in (hue, col, *at, *spare)]
    if x is None:
        numbers = [p for p in free if not is_category(model, p)]
        numbers.sort(key=lambda name: model.data[name].isin((0, 1)).all())
        x = next(iter(numbers + free), None)

    joined = {
        c for term in model.design.coefficients if x in _columns(term) for c in _columns(term)
    }
    groups = [p for p in free if is_category(model, p) or model.data[p].isin((0, 1)).all()]
    wanted = [*several, *(p for p in free if p in joined), *([] if only_interacting else groups)]
    waiting = {p: split(model, p, at) for p in wanted if p not in (x, hue, col)}

    def take(most: int, fewest: int = 1) -> str | None:
        name = next((p for p, part in waiting.items() if fewest <= len(part.names) <= most), None)
        waiting.pop(name or "", None)
        return name

    if hue is None:
        hue = take(len(GROUPS))
    if col is None and not one_panel and x and not is_category(model, x):
        col = take(6 if hue else MOST_PANELS)
    elif col is None and not one_panel:
        col = take(4)
    if hue is None and not col and x and not is_category(model, x):
        hue = take(len(model.data))

    for name, value in at.items():
        if name == x or (np.ndim(value) and name not in (hue, col)):
            raise CourseError(f"at= takes one value for {name}, or several if it is hue or col.")
        if name not in (hue, col, *model.design.predictors):
            raise CourseError(f"{name} is not a predictor in this model, so at= can't hold it.")
    categories = split(model, x, {}) if x is None or is_category(model, x) else None
    along = categories.codes if categories else column(model, x).to_numpy(float, na_value=np.nan)
    scene = Scene(model, x, along, categories, split(model, hue, at), split(model, col, at), at)
    for part, most, role in ((scene.col, MOST_PANELS, "col"), (categories, MOST_CATEGORIES, "x")):
        if part and len(part.names) > most:
            raise CourseError(
                f"{part.column} has {len(part.names):,} groups, and {role}= can show {most}. "
                "Fit the model to fewer groups, or show it with hue= instead."
            )
    if one_panel and len(scene.col.names) > 1:
        raise CourseError("ax= is one panel, and col= makes several. Leave one of them out.")
    return scene


def redundant(model: Fit) -> set[str]:
    """The predictors that have no estimate at all, because they repeat others."""
    estimated = zip(model.design.coefficients, model.estimable, strict=True)
    return set(model.design.predictors).difference(*(_columns(c) for c, ok in estimated if ok))


def _columns(coefficient: Coefficient) -> set[str]:
    return {name for part in coefficient.parts for name in part.variable.columns}
