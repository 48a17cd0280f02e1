"""The explorers of lessons 1 to 3 show what `lm` finds."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.errors import CourseError
from course_utils.explore.gallery.correlation import cloud
from course_utils.explore.gallery.sampling import SIZES, Samples
from tests.explore.pages import centre, figure, line_in, open_static


@pytest.mark.parametrize("r", [-1, -0.35, 0, 0.6, 1])
def test_the_rectangles_add_up_to_the_correlation(r):
    frame = cu.explore.correlation().draw(r=r)
    x, y = cloud(r)
    assert cu.lm("y ~ x", pd.DataFrame({"x": x, "y": y})).params["x"] == approx(r, abs=1e-9)
    adds, takes, shown = map(figure, frame.numbers.values())
    assert shown == r
    assert (adds - takes) / (len(x) - 1) == approx(r, abs=0.005)


def test_hiding_the_rectangles_leaves_only_the_points():
    draw = cu.explore.correlation().draw
    shown, hidden = draw(r=0.3), draw(r=0.3, rectangles=False)
    assert len(hidden.panels[0].marks) == 1 < len(shown.panels[0].marks)
    assert hidden.numbers == shown.numbers


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("rent ~ size", "munich_rent"),
        ("height ~ mother", "galton"),
        ("log(price) ~ log(sqft_living)", "house_prices"),
    ],
)
def test_the_best_fit_is_that_of_lm_on_every_row(show, formula, name):
    model = cu.lm(formula, cu.load(name))
    shown = show(cu.explore.least_squares(formula, cu.load(name)))
    assert figure(shown.numbers["Sum of squared residuals"]) > model.ssr * 1.01
    shown.press("Show the best fit")
    assert line_in(shown.words) == approx(model.params.tolist(), rel=0.005)
    assert list(map(figure, shown.numbers.values())) == approx([model.ssr] * 2, rel=5e-4)
    assert "This is the least-squares line" in shown.words
    assert f"all {model.nobs:,.0f} rows" in shown.root.text_content()
    assert shown.root.locator(".cu-plot circle").count() == 600


def test_the_running_sum_is_that_of_the_line_on_the_sliders(show):
    flats = cu.load("munich_rent")
    shown = show(cu.explore.least_squares())
    shown.set(intercept=500, slope=2)
    expected = ((flats.rent - 500 - 2 * flats["size"]) ** 2).sum()
    assert figure(shown.numbers["Sum of squared residuals"]) == round(expected)
    sides = shown.root.locator(".cu-plot .cu-mark-squares rect").evaluate_all(
        "all => all.map(square => [square.width.baseVal.value, square.height.baseVal.value])"
    )
    assert len(sides) == 30
    assert all(width == approx(height, abs=0.01) for width, height in sides)
    assert "Monthly rent (euros)" in shown.root.text_content()


def test_points_on_a_line_leave_nothing_to_square(show):
    exact = pd.DataFrame({"x": [0.1, 0.2, 0.7]}).eval("y = 1 + x / 3")
    shown = show(cu.explore.least_squares("y ~ x", exact))
    shown.press("Show the best fit")
    assert list(shown.numbers.values()) == ["0", "0"]


def test_an_impossible_correlation_is_refused():
    with pytest.raises(CourseError, match="between -1 and 1"):
        cu.explore.correlation(60)


def refit(shown, cars):
    x, y = (figure(shown.slider(name).get_attribute("aria-valuetext")) for name in "xy")
    return cu.lm("mpg ~ wt", pd.concat([cars, pd.DataFrame({"wt": [x], "mpg": [y]})])).params


def test_the_line_follows_the_point_by_mouse_and_by_keyboard(show):
    cars = cu.load("mtcars")[["wt", "mpg"]]
    shown = show(cu.explore.drag_point("mpg ~ wt", cars))
    handle = shown.root.get_by_role("button", name="The extra point")
    x, y = centre(handle)
    shown.drag(handle, 60, -90)
    assert centre(handle) == approx((x + 60, y - 90), abs=4)
    dragged = line_in(shown.words)
    assert dragged == approx(refit(shown, cars).tolist(), rel=0.005)
    handle.press("Shift+ArrowDown")
    shown.settle()
    assert line_in(shown.words) == approx(refit(shown, cars).tolist(), rel=0.005)
    assert line_in(shown.words)[1] < dragged[1]
    assert figure(shown.numbers["Slope without it"]) == -5.34


def test_the_point_follows_a_finger(phone, site):
    shown = open_static(phone, cu.explore.drag_point(), site)
    handle = shown.root.get_by_role("button", name="The extra point")
    x, y = centre(handle)
    shown.swipe(handle, -50, -70)
    assert centre(handle) == approx((x - 50, y - 70), abs=4)


def test_each_samples_interval_is_that_of_lm():
    flats = cu.load("munich_rent")
    truth = cu.lm("rent ~ size", flats)
    samples = Samples(*map(np.asarray, (flats["size"], truth.fittedvalues, truth.resid)), 20)
    fits = [cu.lm("y ~ x", pd.DataFrame({"x": samples.x[i], "y": samples.y[i]})) for i in range(30)]
    bounds = np.array([fit.conf_int().loc["x"] for fit in fits])
    caught = ((bounds[:, 0] < truth.params["size"]) & (truth.params["size"] < bounds[:, 1])).sum()
    frame = cu.explore.sampling().draw(n=20, count=30)
    spread = np.std([fit.params["x"] for fit in fits], ddof=1)
    expected = [fits[-1].params["x"], fits[-1].bse["x"], spread, caught]
    assert list(map(figure, frame.numbers.values())) == approx(expected, rel=0.005)
    assert f"{bounds[-1, 0]:.2f} to {bounds[-1, 1]:.2f}" in frame.words


def test_larger_samples_vary_less_and_cover_as_often():
    explorer = cu.explore.sampling()
    numbers = [explorer.draw(n=n, count=100).numbers for n in SIZES]
    spreads = [figure(shown["SD of the slopes"]) for shown in numbers]
    assert spreads == sorted(spreads, reverse=True)
    assert all(90 <= figure(shown["Intervals that catch the truth"]) < 100 for shown in numbers)
