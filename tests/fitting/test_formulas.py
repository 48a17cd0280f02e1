"""Spellings that mean the same, and formulas that must be refused."""

import re

import numpy as np
import pytest

import course_utils as cu
from course_utils.errors import CourseError


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("log(y) ~ log(x) + sqrt(age)", "np.log(y) ~ np.log(x) + numpy.sqrt(age)"),
        ("y ~ x + I(x^2)", "y ~ x + I(x**2)"),
        ("y ~ x + I(x^2)", "y ~ x + np.power(x, 2)"),
        ("y ~ factor(k)", "y ~ C(k)"),
        ("y ~ (x + g)^2", "y ~ (x + g)**2"),
        ("y ~ relevel(g, ref = 'b')", "y ~ C(g, Treatment(reference='b'))"),
        ("y ~ relevel(factor(k), '3')", "y ~ C(k, Treatment(3))"),
        ("y ~ relevel(factor(g), 3)", "y ~ C(g, levels=['c', 'a', 'b'])"),
        ("y ~ I(x - mean(x))", "y ~ I(x - x.mean())"),
        ("y ~ I(x - mean(x, na.rm = TRUE))", "y ~ center(x)"),
        ("y ~ I(x > 3 & !flag)", "y ~ I((x > 3) & ~flag)"),
        ("y ~ I(x > 3 & x < 6)", "y ~ I(3 < x < 6)"),
        ("y ~ ifelse(flag == T, x, 0)", "y ~ np.where(flag == True, x, 0)"),
        ("y ~ I(10 * age %/% 10)", "y ~ I(10 * (age // 10))"),
        ("y ~ I(2 * age %% 10)", "y ~ I(2 * (age % 10))"),
        ("y ~ I((2 * age) %% 10)", "y ~ I(2 * age % 10)"),
        ("y ~ I(x * k %in% c(1, 2))", "y ~ I(x * (k in [1, 2]))"),
        ("y ~ x * (x > 3) + (g == 'b')", "y ~ x * I(x > 3) + I(g == 'b')"),
        ("y ~ pmax(x, 4)", "y ~ np.maximum(x, 4)"),
        ("y ~ `x`", "y ~\n  Q('x')"),
    ],
)
def test_python_spellings_fit_the_same_model(data, r, python):
    np.testing.assert_allclose(cu.lm(python, data).params, cu.lm(r, data).params)


def test_a_caret_is_a_power(data):
    design = cu.lm("y ~ x + I(x^2)", data).design
    assert design.matrix({"x": [1, 2, 3]})[:, 2].tolist() == [1, 4, 9]


def test_labels_do_not_depend_on_spacing(data):
    model = cu.lm("y~I( x+1 )*g+poly(age,2)+I(-k ^ 2)", data)
    assert model.params.index.tolist() == [
        *["intercept", "I(x + 1)", "g: b", "g: c", "poly(age, 2)1", "poly(age, 2)2", "I(-k^2)"],
        *["I(x + 1):g: b", "I(x + 1):g: c"],
    ]


@pytest.mark.parametrize("name", ["SAT.Q", "class", "in", "T", "pi", "log", "C", "größe", "_1"])
def test_any_plain_name_works_inside_and_outside_a_function(data, name):
    model = cu.lm(f"y ~ {name} + log({name})", data.rename(columns={"x": name}))
    np.testing.assert_allclose(model.params, cu.lm("y ~ x + log(x)", data).params)


@pytest.mark.parametrize("name", ["floor area", "Price ($)", "2020", "a-b", "x^2", "it's ~ 5%"])
def test_an_unusual_name_needs_backticks_and_the_error_says_so(data, name):
    renamed = data.rename(columns={"age": name})
    model = cu.lm(f"y ~ `{name}` + log(`{name}`)", renamed)
    assert model.params[name] == pytest.approx(cu.lm("y ~ age + log(age)", data).params["age"])
    with pytest.raises(CourseError, match=re.escape(f"`{name}`")):
        cu.lm(f"y ~ {name}", renamed)


def test_a_column_named_like_an_expression_does_not_hide_it(data):
    model = cu.lm("y ~ log(x)", data.assign(**{"log(x)": data.age}))
    assert model.design.predictors == ["x"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + x**2", "Write I(x^2)"),
        ("y ~ x^3", "Write I(x^3)"),
        ("y ~ x + x*x", "Write I(x^2)"),
        ("y ~ log(x)^2", "Write I(log(x)^2)"),
        ("y ~ x / 10", "I(x / 10)"),
        ("y ~ x - age", "write I(a - b)"),
        ("y ~ Agee", "No column Agee; did you mean age?"),
        ("y ~ log(AGE)", "No column AGE; did you mean age?"),
        ("y ~ . - Agee", "No column Agee; did you mean age?"),
        ("y ~ I(x - data)", "No column data"),
        ("y = x", "outcome ~ predictors"),
        ("~ x", "outcome ~ predictors"),
        ("y ~", "outcome ~ predictors"),
        ("y ~ x age", "missing or a spare +"),
        ("y ~ x +", "missing or a spare +"),
        ("y ~ x, age", "Join predictors with +"),
        ("y ~ x > 3", "inside I()"),
        ("y ~ log(x", "brackets"),
        ("y ~ log()", "check what is in its brackets"),
        ("y ~ log(g)", "needs numbers, not text like 'a'"),
        ("y ~ I(g + 1 = 2)", "write =="),
        ("y ~ I(3)", "one value for each row"),
        ("y ~ I(x[0])", "column of the data first"),
        ("y ~ print(x)", "no function print"),
        ("y ~ data$x", "not data$name"),
        ("y ~ C(g, Sum)", "baseline and offsets"),
        ("y ~ I(k == c(1, 2))", "write %in%"),
        ("y ~ I(x:age)", "range of numbers"),
        ("y ~ x + (1 | g)", "inside I()"),
        ("y ~ relevel(factor(age), 55)", 'use "55"'),
        ("y ~ poly(k, 4)", "less than the number of different values"),
        ("y ~ poly(x, age)", "one column and a degree"),
        ("y ~ poly(2, 2, raw = TRUE)", "one column and a degree"),
        ("y ~ relevel(g, ref='z')", "no level z"),
        ("y ~ x + y", "y is the outcome"),
        ("y ~ 0", "nothing to estimate"),
        ("g ~ x", "outcome must be a number"),
        ("poly(y, 2) ~ x", "one column"),
        pytest.param("y ~ " + "x + " * 600 + "x", "too long", id="long formula"),
        pytest.param("y ~ I(" + "-" * 900 + "x)", "too long", id="deep expression"),
    ],
)
def test_refusals_say_what_is_wrong(data, formula, message):
    with pytest.raises(CourseError, match=re.escape(message)):
        cu.lm(formula, data)


@pytest.mark.parametrize(
    ("expression", "transform"),
    [
        ("x", "identity"),
        ("np.log(x)", "log"),
        ("log(x, 2)", "log2"),
        ("log(x, base = 10)", "log10"),
        ("I(sqrt(x))", "sqrt"),
        ("relevel(factor(k), '2')", "factor"),
        ("log(x + 1)", None),
        ("log(x, 3)", None),
        ("factor(x > 3)", None),
    ],
)
def test_well_known_transformations_are_recognised(data, expression, transform):
    assert cu.lm(f"y ~ {expression}", data).design.variables[0].transform == transform


def test_the_design_records_each_raw_category_baseline_first(data):
    design = cu.lm("y ~ relevel(factor(k), '3') + I(x > 3) + flag + g", data).design
    assert design.levels == {"k": [3, 1, 2, 4], "flag": [False, True], "g": ["a", "b", "c"]}
