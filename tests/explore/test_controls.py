"""The controls explorer shows what `lm` gives with the ticked controls."""

from itertools import compress, product

import pytest
from pytest import approx

import course_utils as cu
from course_utils.errors import CourseError
from tests.explore.pages import figure

HOUSES = ["livingArea", "lotSize", "fuel", "age", "landValue", "bathrooms", "centralAir"]


def readout(numbers):
    return [figure(text) for text in (numbers["Estimate"], *numbers["95% interval"].split(" to "))]


def from_lm(start, controls, data):
    model = cu.lm(" + ".join([start, *controls]), data)
    return [model.params.iloc[1], *model.conf_int().iloc[1]]


def test_every_choice_agrees_with_lm():
    explorer, houses = cu.explore.controls(), cu.load("saratoga")
    for ticks in product([False, True], repeat=len(HOUSES)):
        frame = explorer.draw(**dict(zip(explorer.controls, ticks, strict=True)))
        expected = from_lm("price ~ fireplaces", compress(HOUSES, ticks), houses)
        assert readout(frame.numbers) == approx(expected, abs=0.5)
        *_, yours = (m.coordinates for m in frame.panels[0].marks if m.kind == "intervals")
        assert [yours[end][0] for end in ("x", "x0", "x1")] == approx(expected)


def test_own_data_keep_the_same_rows_whatever_is_ticked():
    workers = cu.load("cps85").rename(columns={"educ": "years at school"})
    workers.loc[:99, "years at school"] = None
    explorer = cu.explore.controls("log(wage) ~ union + `years at school` + sector", workers)
    frame = explorer.draw(control_1=False, control_2=True)
    expected = from_lm("log(wage) ~ union", ["sector"], workers.dropna())
    assert readout(frame.numbers) == approx(expected, abs=0.0005)
    assert "Used 434 of 534 rows" in explorer.canvas.scene


@pytest.mark.parametrize(
    ("formula", "need"),
    [
        ("wage ~ educ", "1 to 8 controls"),
        ("wage ~ educ * sex", "joined by +"),
        ("wage ~ sector + educ", "just one coefficient"),
        ("wage ~ poly(age, 2) + educ", "just one coefficient"),
        ("wage ~ age + I(age^2)", "just one coefficient"),
    ],
)
def test_another_shape_of_model_is_refused_with_an_example(formula, need):
    with pytest.raises(CourseError, match=f"{need}.*price ~ fireplaces"):
        cu.explore.controls(formula, cu.load("cps85"))


def test_ticking_gives_the_published_estimates(show):
    shown = show(cu.explore.controls())
    assert shown.numbers["Estimate"] == "66,699"
    shown.set(control_1=True, control_2=True)
    assert shown.numbers["Estimate"] == "8,887"
    without_area, *_ = from_lm("price ~ fireplaces", ["lotSize"], cu.load("saratoga"))
    assert f"Living area: without it, the estimate would be {without_area:,.0f}." in shown.words
    shown.set(control_3=True, control_4=True)
    assert shown.numbers["Estimate"] == "6,391"
