"""Each sentence's number is worked out again from the predictions that the sentence describes."""

import re

import numpy as np
import pytest

import course_utils as cu
from course_utils.display import CourseWarning, format_number


def sentence(model, term):
    return cu.interpret(model).set_index("term").interpretation[term]


def predict(model, **row):
    return model.predict({"x": 2.7, "z": 1.3, "g": "c", "h": "q"} | row).item()


def difference(model, steps, **row):
    """The change in prediction over one step, the change in that over the next, and so on."""
    if not steps:
        return predict(model, **row)
    (name, (before, after)), *rest = steps.items()
    low, high = (difference(model, dict(rest), **row, **{name: v}) for v in (before, after))
    return high - low


def amount(change, unit=""):
    return f"{format_number(abs(change))}{unit} {'lower' if change < 0 else 'higher'}"


X, Z, B, Q = {"x": (3, 4)}, {"z": (0.5, 1.5)}, {"g": ("a", "b")}, {"h": ("p", "q")}


@pytest.mark.parametrize(
    ("formula", "term", "steps", "where", "words"),
    [
        ("y ~ x + g + z", "x", X, {}, "holding g and z fixed"),
        ("y ~ x + g + h", "g: b", B, {}, "than rows with g = a, holding x and h fixed"),
        ("y ~ x + g - 1", "x", X, {}, "is associated with"),
        ("y ~ g + h - 1", "h: q", Q, {}, "holding g fixed"),
        ("y ~ x * g", "x", X, {"g": "a"}, "each increase of 1 in x"),
        ("y ~ x * g", "g: b", B, {"x": 0}, "extrapolation: x runs from"),
        ("y ~ z * g", "z:g: b", Z | B, {}, "where g is b than where it is a ("),
        ("y ~ g * z", "g: b:z", Z | B, {}, "slope of y on z"),
        ("y ~ x * z", "x", X, {"z": 0}, "each increase of 1 in x"),
        ("y ~ x * z", "x:z", X | Z, {}, "for each increase of 1 in z"),
        ("y ~ g * h", "h: q", Q, {"g": "a"}, "rows with h = q"),
        ("y ~ g * h", "g: b:h: q", B | Q, {}, "from g = a to b"),
        ("y ~ g / x", "g: b:x", X, {"g": "b"}, "each increase of 1 in x"),
        ("y ~ g / h", "g: b", B, {"h": "p"}, "rows with g = b"),
        ("y ~ g / h", "g: b:h: q", Q, {"g": "b"}, "rows with h = q"),
        ("y ~ x * g + x * z", "x", X, {"g": "a", "z": 0}, "each increase of 1 in x"),
        ("y ~ x * g * h", "x:g: b", X | B, {"h": "p"}, "slope of y on x"),
        ("y ~ x * g * h", "x:g: b:h: q", X | B | Q, {}, "interaction of x and g: b"),
        ("y ~ log(x) * g", "g: b", B, {"x": 1}, "rows with g = b"),
        ("y ~ log(x)", "log(x)", {"x": (3, 3.03)}, {}, "1% increase in x"),
        ("y ~ log2(x)", "log2(x)", {"x": (3, 6)}, {}, "doubling of x"),
        ("y ~ log10(x)", "log10(x)", {"x": (3, 30)}, {}, "tenfold increase in x"),
        ("y ~ (x + I(x^2)) * g", "g: b", B, {"x": 0}, "rows with g = b"),
        ("y ~ poly(x, 2) + z", "z", Z, {}, "holding x fixed"),
        ("y ~ relevel(g, 'c')", "relevel(g, 'c'): b", {"g": ("c", "b")}, {}, "rows with g = c"),
    ],
)
def test_a_comparison(data, formula, term, steps, where, words):
    model = cu.lm(formula, data)
    said = sentence(model, term)
    assert amount(difference(model, steps, **where)) in said
    assert words in said
    conditions = " and ".join(f"{name} is {value}" for name, value in where.items())
    assert said.startswith(f"Where {conditions}, " if where else ("Each", "Rows", "The"))


@pytest.mark.parametrize(
    ("formula", "term", "where"),
    [
        ("y ~ z + g", "intercept", {"z": 0, "g": "a"}),
        ("y ~ z + z:g", "intercept", {"z": 0}),
        ("y ~ z + I(z^2)", "intercept", {"z": 0}),
        ("y ~ g - 1", "g: b", {"g": "b"}),
        ("y ~ g + h - 1", "g: b", {"g": "b", "h": "p"}),
        ("y ~ z * g - 1", "g: b", {"g": "b", "z": 0}),
        ("y ~ g:h - 1", "g: b:h: q", {"g": "b", "h": "q"}),
    ],
)
def test_a_prediction(data, formula, term, where):
    model = cu.lm(formula, data)
    conditions = " and ".join(f"{name} is {value}" for name, value in where.items())
    value = format_number(predict(model, **where))
    assert sentence(model, term) == f"Where {conditions}, the predicted y is {value}."


@pytest.mark.parametrize(("log", "base"), [("log", np.e), ("log2", 2), ("log10", 10)])
def test_a_logged_outcome_is_read_in_exact_percentages(data, log, base):
    model = cu.lm(f"{log}(y) ~ log(x) + z + h", data)
    for term, steps in {"log(x)": {"x": (3, 3.03)}, "z": Z, "h: q": Q}.items():
        percent = amount(100 * (base ** difference(model, steps) - 1), "%")
        assert f"predicted y that is {percent}" in sentence(model, term)
    start = format_number(base ** predict(model, x=1, z=0, h="p"))
    assert f"puts y at {start}" in sentence(model, "intercept")
    assert ("elasticity" in sentence(model, "log(x)")) == (log == "log")


def test_a_large_ratio_is_a_multiple(data):
    model = cu.lm("log(y) ~ h", data.assign(y=data.y * np.where(data.h == "q", 5, 1)))
    ratio = format_number(np.exp(difference(model, Q)))
    assert f"{ratio} times as high as rows with h = p" in sentence(model, "h: q")


def test_a_predictor_on_a_tiny_scale_takes_a_smaller_step(data):
    model = cu.lm("log(y) ~ x", data.assign(x=data.x / 10_000))
    percent = amount(100 * np.expm1(difference(model, {"x": (0, 0.0001)})), "%")
    assert sentence(model, "x") == (
        f"Each increase of 0.0001 in x is associated with a predicted y that is {percent}."
    )


def test_a_quadratic(data):
    model = cu.lm("y ~ x + I(x^2)", data)
    slope_at_0, slope_at_1 = (difference(model, {"x": (x - 0.5, x + 0.5)}) for x in (0, 1))
    assert f"is {format_number(slope_at_0)} where x is 0" in sentence(model, "x")
    assert amount(slope_at_1 - slope_at_0) in sentence(model, "I(x^2)")


@pytest.mark.parametrize(
    ("formula", "term"),
    [
        ("y ~ poly(x, 2)", "poly(x, 2)1"),
        ("y ~ poly(x, 2)", "intercept"),
        ("y ~ poly(log(x), 2)", "poly(log(x), 2)1"),
        ("y ~ x + log(x)", "x"),
        ("y ~ x + log(x)", "intercept"),
        ("y ~ x + I(x * z)", "x"),
        ("y ~ x + I(x^2) + I(x^3)", "I(x^2)"),
        ("y ~ x * g + I(x^2)", "x"),
        ("y ~ x * I(x > 3)", "I(x > 3): True"),
    ],
)
def test_says_so_where_there_is_no_plain_reading(data, formula, term):
    assert "can't be read on its own" in sentence(cu.lm(formula, data), term)


def test_redundant_terms(data):
    with pytest.warns(CourseWarning):
        model = cu.lm("y ~ x + w + z", data.assign(w=2 * data.x))
    assert sentence(model, "w").startswith("Not estimated")
    assert "stands in for" in sentence(model, "x")
    assert amount(model.params["z"]) in sentence(model, "z")


def test_a_baseline_with_no_slope_is_not_given_one(gappy):
    assert "stands in for" in sentence(gappy, "x")


def test_levels_stay_as_typed(awkward):
    table = cu.interpret(awkward)
    assert "g = b <b>$5 & up_</b>" in table.interpretation[2]
    assert not re.search(r"<b>|\$5", table._repr_html_())


def test_notes_give_units_and_rows():
    shown = repr(cu.interpret(cu.lm("body_mass_g ~ bill_length_mm", cu.load("penguins"))))
    assert "body_mass_g: Body mass (g)" in shown
    assert "Used 342 of 344 rows" in shown
