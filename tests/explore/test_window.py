"""The window explorer's slope is `lm`'s, on the rows that it says are in the window."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.errors import CourseError
from course_utils.palette import BLUE, VERMILION
from tests.explore.pages import figure

EXAMPLES = [
    ("sat", "sat", "expend", "frac"),
    ("credit", "debt", "income", "credit_limit"),
    ("macrodata", "tbilrate", "unemp", "decade"),
]


def stated(words):
    """The number of rows in the window, and its two ends."""
    found = re.search(r"holds (\S+) of .* from (\S+) to (\S+)\. ", words)
    return [figure(text) for text in found.groups()]


def labelled(frame, label):
    return next(m for m in frame.panels[0].marks if m.options.get("label") == label)


@pytest.mark.parametrize(("name", "y", "x", "third"), EXAMPLES)
def test_the_readout_and_the_picture_agree_with_lm(name, y, x, third):
    data = cu.load(name)
    explorer = cu.explore.window(f"{y} ~ {x} + {third}", data)
    overall = cu.lm(f"{y} ~ {x}", data).params[x]
    for width, position in product([20, 45, 80], [0, 5, 8, 16]):
        frame = explorer.draw(width=width, position=position)
        count, low, high = stated(frame.words)
        inside = data[data[third].between(low, high)]
        model = cu.lm(f"{y} ~ {x}", inside)
        assert count == len(inside) == approx(len(data) * width / 100, abs=len(data) / 8)
        shown = [figure(text) for text in frame.numbers.values()]
        assert shown == approx([model.params[x], overall], rel=0.005)
        assert f"line runs {'uphill' if model.params[x] > 0 else 'downhill'}," in frame.words
        line = labelled(frame, "In the window").coordinates
        assert line["y"] == approx(model.predict(pd.DataFrame({x: line["x"]})).to_numpy())
        lit = [m.coordinates["y"] for m in frame.panels[0].marks[1:] if m.kind == "points"]
        assert sorted(np.concatenate(lit)) == sorted(inside[y])


def test_sliding_goes_from_one_end_to_the_other_and_leaves_a_trail():
    explorer, frac = cu.explore.window(), cu.load("sat")["frac"]
    first, last = (explorer.draw(width=25, position=position) for position in (0, 16))
    assert (stated(first.words)[1], stated(last.words)[2]) == (frac.min(), frac.max())
    trail = [m for m in last.panels[0].marks if m.kind == "line" and "label" not in m.options]
    assert trail[0].coordinates["y"] == approx(labelled(first, "In the window").coordinates["y"])


def test_a_window_with_one_value_of_the_predictor_has_no_slope():
    data = pd.DataFrame({"y": [1, 3, 2, 5, 4, 8], "x": [1, 1, 1, 2, 3, 5], "z": [0, 0, 0, 1, 1, 1]})
    frame = cu.explore.window("y ~ x + z", data).draw(width=20, position=0)
    assert frame.numbers["Slope in the window"] == "none"
    assert "only one value of x" in frame.words


@pytest.mark.parametrize(
    "formula", ["debt ~ income", "debt ~ income * age", "debt ~ income + student"]
)
def test_another_shape_of_model_is_refused_with_an_example(formula):
    with pytest.raises(CourseError, match=r"two numerical predictors.*sat ~ expend \+ frac"):
        cu.explore.window(formula, cu.load("credit"))


def test_narrowing_the_window_reverses_the_slope(show):
    states = cu.load("sat")
    shown = show(cu.explore.window())
    assert shown.numbers == {"Slope in the window": "−20.9", "Overall slope": "−20.9"}
    assert VERMILION in shown.picture and BLUE not in shown.picture
    shown.set(width=20)
    _, low, high = stated(shown.words)
    model = cu.lm("sat ~ expend", states[states["frac"].between(low, high)])
    assert figure(shown.numbers["Slope in the window"]) == approx(model.params["expend"], abs=0.05)
    assert "uphill, though the overall line runs downhill" in shown.words
    assert BLUE in shown.picture and VERMILION not in shown.picture
