"""The explorers of lessons 4 to 7 show what `lm` finds."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.explore.gallery.groups_apart import GROUP, houses
from tests.explore.pages import figure, line_in, open_static

RESIDUALS = """root =>
    [...root.querySelectorAll('.cu-plot .cu-mark-segments[stroke-width="1.5"] line')]
    .map(line => ["x1", "y1", "x2", "y2"].map(end => line[end].baseVal.value))"""


@pytest.mark.parametrize(
    ("base", "formula"),
    [(0, "wage ~ sector"), (5, "wage ~ relevel(sector, 'prof')"), (8, "wage ~ sector - 1")],
)
def test_each_baseline_gives_the_coefficients_of_lm(base, formula):
    numbers = cu.explore.baseline().draw(base=base).numbers
    model = cu.lm(formula, cu.load("cps85"))
    assert list(map(figure, numbers.values())) == approx(model.params.tolist(), abs=0.0051)
    assert [term.split()[-1] for term in numbers] == [t.split()[-1] for t in model.params.index]


@pytest.mark.parametrize(("size", "price"), [(0, 40_000), (400, 0), (400, 40_000), (500, -70_000)])
def test_the_overall_and_partial_slopes_are_those_of_lm(size, price):
    x, y = houses(size, price)
    data = pd.DataFrame({"x": x, "y": y, "g": GROUP})
    slopes = [cu.lm(formula, data).params["x"] for formula in ("y ~ x", "y ~ x + factor(g)")]
    frame = cu.explore.groups_apart().draw(size_gap=size, price_gap=price)
    assert list(map(figure, frame.numbers.values())) == approx(slopes, abs=0.5)
    assert ("agree" in frame.words) == (slopes[0] == approx(slopes[1]))
    assert ("downhill" in frame.words) == (slopes[0] < 0)


@pytest.mark.parametrize("formula", ["score ~ age * gender", "score ~ gender * age"])
def test_the_four_sliders_reach_the_interaction_model(show, formula):
    evals = cu.load("evals")
    model = cu.lm("score ~ age * gender", evals)
    shown = show(cu.explore.two_lines(formula, evals))
    assert "share one line" in shown.words
    shown.press("Show the best fit")
    a, b, lift, tilt = model.params
    assert line_in(shown.numbers["female line"]) == approx([a, b], rel=0.005)
    assert line_in(shown.numbers["male line"]) == approx([a + lift, b + tilt], rel=0.005)
    assert f"residuals: {model.ssr:.1f}." in shown.words


def test_an_offset_moves_only_the_second_line(show):
    shown = show(cu.explore.two_lines())
    before = shown.numbers
    shown.set(intercept_offset=5)
    assert shown.numbers["Accord line"] == before["Accord line"]
    assert line_in(shown.numbers["Porsche line"]) == approx(
        np.add(line_in(before["Accord line"]), [5, 0])
    )
    assert "parallel" in shown.words


@pytest.mark.parametrize("formula", ["mpg ~ wt + disp", "mpg ~ wt * hp"])
def test_the_residuals_drawn_on_the_plane_are_those_of_lm(show, formula):
    cars = cu.load("mtcars")
    model = cu.lm(formula, cars)
    shown = show(cu.explore.plane(formula, cars))
    assert {k: figure(v) for k, v in shown.numbers.items()} == approx(dict(model.params), rel=0.005)
    x1, y1, x2, y2 = np.transpose(shown.root.evaluate(RESIDUALS))
    assert x1 == approx(x2)
    drawn, expected = np.sort(y2 - y1), np.sort(model.resid)
    assert drawn == approx(expected * np.ptp(drawn) / np.ptp(expected), abs=0.5)


def test_edge_on_the_plane_is_a_line(show):
    shown = show(cu.explore.plane())

    def thickness():
        _, _, x, y = np.transpose(shown.root.evaluate(RESIDUALS))
        return np.abs(y - np.polyval(np.polyfit(x, y, 1), x)).max()

    assert thickness() > 8
    shown.press("Edge on")
    assert thickness() < 2


def test_the_plane_turns_by_mouse_and_by_finger(show, phone, site):
    shown = show(cu.explore.plane())
    shown.drag(shown.root.locator(".cu-plot"), 80, 40)
    angles = [shown.slider(name).get_attribute("aria-valuetext") for name in ("turn", "tilt")]
    assert angles == ["6°", "38°"]
    small = open_static(phone, shown.widget, site)
    small.swipe(small.root.locator(".cu-plot"), 80, 0)
    assert small.slider("turn").get_attribute("aria-valuetext") == "6°"
