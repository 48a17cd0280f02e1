import re

import numpy as np
import pytest

import course_utils as cu
from course_utils.display import CourseWarning
from course_utils.errors import CourseError


def evaluate(equation, rows):
    """Work out a printed equation's right-hand side, as a reader with a calculator would."""
    right = re.sub(r"predicted \S+ = ", "", equation).replace(",", "").replace("×", "*")
    right = re.sub(r"\[(\w+) = (\w+)\]", r"(\1 == '\2')", right.replace("^", "**"))
    return eval(right, {"log": np.log, **rows})


FORMULAS = [
    "y ~ x * g",
    "y ~ g * h * z",
    "y ~ g - 1",
    "y ~ x:g - 1",
    "log(y) ~ log(x) * h + g + I(z^2)",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_equation_gives_the_fitted_values(data, formula):
    model = cu.lm(formula, data)
    np.testing.assert_allclose(
        evaluate(str(cu.equation(model, digits=12)), data), model.fittedvalues
    )


@pytest.mark.parametrize("formula", FORMULAS)
def test_so_does_each_groups(data, formula):
    model = cu.lm(formula, data)
    lines = str(cu.equation(model, by="g", digits=12)).splitlines()
    for line, (level, rows) in zip(lines, data.groupby("g"), strict=True):
        heading, equation = line.split(": ")
        assert heading == f"g = {level}"
        np.testing.assert_allclose(evaluate(equation, rows.drop(columns="g")), model.predict(rows))


def test_by_two_categories(data):
    lines = str(cu.equation(cu.lm("y ~ g * h", data), by=["h", "g"])).splitlines()
    mean = data.query("h == 'q' and g == 'a'").y.mean()
    assert len(lines) == 6
    assert lines[3] == f"h = q, g = a: predicted y = {mean:.2f}"


def test_rounding_does_not_ruin_a_cubic_in_years():
    records = cu.load("swim_records")
    model = cu.lm("time ~ year + I(year^2) + I(year^3)", records)
    np.testing.assert_allclose(
        evaluate(str(cu.equation(model)), records), model.fittedvalues, atol=0.5
    )


def test_a_redundant_term_is_named_and_left_out(data):
    with pytest.warns(CourseWarning):
        model = cu.lm("y ~ x + w", data.assign(w=2 * data.x))
    assert str(cu.equation(model)) == f"{cu.equation(cu.lm('y ~ x', data))}\nNot estimated: w."


def test_a_group_with_no_slope_does_not_borrow_one(gappy):
    a, b, c, note = str(cu.equation(gappy, by="g")).splitlines()
    assert a == "g = a: predicted y = ? + ? × x"
    assert "?" not in b + c
    assert "can't give" in note


def test_markup_in_a_level_is_escaped(awkward):
    escaped = r"{<}\text{b}{>}\$\text{5 }\&\text{ up}\_{<}\text{/b}{>}"
    for by in (None, "g"):
        assert "b <b>$5 & up_</b>" in str(cu.equation(awkward, by=by))
        assert escaped in cu.equation(awkward, by=by)._repr_latex_()


def test_only_long_equations_are_broken(data):
    assert r"\\" not in cu.equation(cu.lm("y ~ x + z", data)).latex
    assert cu.equation(cu.lm("y ~ x * g * h", data)).latex.count(r"\\") >= 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "x"}, "x is not a category"),
        ({"by": "G"}, "did you mean g"),
        ({"digits": 0}, "digits"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(CourseError, match=message):
        cu.equation(cu.lm("y ~ x + g", data), **options)
