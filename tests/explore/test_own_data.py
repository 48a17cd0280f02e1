"""Explorers on a student's own data: large, oddly scaled, oddly named, or of the wrong shape."""

import gzip

import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.errors import CourseError

FORMULAS = {
    "least_squares": "y ~ x",
    "drag_point": "y ~ x",
    "sampling": "y ~ x",
    "baseline": "y ~ g",
    "two_lines": "y ~ x * g",
    "plane": "y ~ x + z",
}
each = pytest.mark.parametrize("name", FORMULAS)


def made_up(n=60, levels=("a", "b")):
    x, z, noise = np.random.default_rng(0).normal(size=(3, n))
    return pd.DataFrame({"x": x, "z": z, "g": np.resize(levels, n), "y": x + z + noise})


def explore(name, data):
    return getattr(cu.explore, name)(FORMULAS[name], data)


@each
def test_twenty_thousand_rows_stay_small(name):
    assert len(gzip.compress(explore(name, made_up(20_000)).canvas.scene.encode())) < 50_000


@each
def test_the_digest_sees_a_changed_value_and_ignores_rounding_error(name):
    data = made_up().round(2)
    first = repr(explore(name, data))
    assert repr(explore(name, data.assign(y=data.y * (1 + 2e-15)))) == first
    assert repr(explore(name, data.assign(y=data.y + 0.2 * (data.index == 7)))) != first


@each
def test_extreme_units_gaps_and_markup_are_shown_as_they_are(name, show):
    markup = "<b>bold</b> & $5 to $9"
    data = made_up(levels=("a", markup))
    data = data.assign(x=2000 + 10 * data.x, y=data.y.where(data.index != 3) * 1e-7, z=data.z * 1e9)
    data.attrs["labels"] = {"y": markup}
    shown = show(explore(name, data))
    assert markup in shown.root.text_content()
    assert shown.root.locator("b").count() == 0
    assert "59" in shown.root.locator(".cu-note").text_content()
    assert "NaN" not in shown.root.inner_html()
    heights = shown.root.locator(".cu-plot circle").evaluate_all(
        "dots => dots.map(dot => dot.cy.baseVal.value)"
    )
    assert np.ptp(heights) > 50


@pytest.mark.parametrize(
    ("name", "formula", "needs"),
    [
        ("least_squares", "y ~ x + z", "exactly one predictor"),
        ("least_squares", "y ~ g", "numerical"),
        ("least_squares", "y ~ x - 1", "intercept"),
        ("least_squares", "y ~ 1", "exactly one predictor"),
        ("sampling", "I(2 * x) ~ x", "scatter"),
        ("baseline", "y ~ x", "category"),
        ("two_lines", "y ~ x + g", "joined by"),
        ("two_lines", "y ~ x * z", "category of two groups"),
        ("plane", "y ~ x + g", "two numerical"),
        ("plane", "y ~ x", "two numerical"),
    ],
)
def test_the_wrong_shape_of_model_gets_an_example(name, formula, needs):
    with pytest.raises(CourseError, match=rf"{needs}.*For example: cu\.explore\.{name}\("):
        getattr(cu.explore, name)(formula, made_up())


@pytest.mark.parametrize("arguments", [("y ~ x",), (made_up(),), (made_up(), "y ~ x")])
def test_missing_or_swapped_arguments_are_explained(arguments):
    with pytest.raises(CourseError, match="a formula and then its data"):
        cu.explore.least_squares(*arguments)
