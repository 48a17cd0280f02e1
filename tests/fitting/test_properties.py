"""Row order, units and the choice of baseline change what they should, and nothing else."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import course_utils as cu
from course_utils.errors import CourseError

seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)
formulas = st.sampled_from(["y ~ x + g + z", "y ~ x * g + z", "y ~ g * poly(z, 2) + x"])
errors = st.sampled_from([{}, {"se": "HC1"}, {"se": "HC3"}, {"cluster": "block"}])


@st.composite
def frames(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows = draw(st.sampled_from([40, 100, 9_000]))  # the last is solved in several slices
    x, z, noise = random.normal(size=(3, rows))
    g, block = np.resize(["a", "b", "c"], rows), random.integers(15, size=rows)
    x[0] = np.nan
    return pd.DataFrame({"y": z + (g == "b") + noise, "x": x, "z": z, "g": g, "block": block})


def same(first, second):
    first, second = (pd.DataFrame(table).select_dtypes("number") for table in (first, second))
    np.testing.assert_allclose(first, second, rtol=1e-6, atol=1e-9)


@seeded
@given(frames(), formulas, errors)
def test_row_order_changes_nothing(data, formula, options):
    model = cu.lm(formula, data, **options)
    shuffled = cu.lm(formula, data.sample(frac=1, random_state=0), **options)
    for table in (cu.get_regression_table, cu.anova_table, cu.standardized_table, cu.vif_table):
        same(table(model), table(shuffled))
    same(cu.get_regression_points(model), cu.get_regression_points(shuffled).sort_index())


@seeded
@given(frames(), formulas, errors, st.integers(-12, 12), st.integers(-12, 12))
def test_units_scale_the_estimates_and_leave_the_tests(data, formula, options, x_power, y_power):
    model = cu.lm(formula, data, **options)
    x_unit, y_unit = 10.0**x_power, 10.0**y_power
    scaled = cu.lm(formula, data.assign(x=data.x * x_unit, y=data.y * y_unit), **options)
    per_x = np.where(model.params.index.str.startswith("x"), x_unit, 1)
    same(scaled.params * per_x / y_unit, model.params)
    same(scaled.pvalues, model.pvalues)
    same([scaled.rsquared, scaled.fvalue], [model.rsquared, model.fvalue])
    same(cu.standardized_table(scaled), cu.standardized_table(model))
    same(cu.vif_table(scaled), cu.vif_table(model))


@seeded
@given(frames(), formulas, errors, st.permutations("abc"))
def test_the_baseline_changes_labels_and_leaves_predictions(data, formula, options, order):
    model = cu.lm(formula, data, **options)
    other = cu.lm(formula, data.assign(g=pd.Categorical(data.g, order)), **options)
    assert f"g: {order[0]}" not in other.params
    same(*(cu.get_regression_points(m, interval="prediction") for m in (model, other)))
    same(cu.get_regression_summaries(model), cu.get_regression_summaries(other))
    same(cu.anova_table(model), cu.anova_table(other))


@seeded
@given(frames(), formulas)
def test_residuals_are_orthogonal_and_the_sums_of_squares_add_up(data, formula):
    model = cu.lm(formula, data)
    same(model.resid.to_numpy() @ model.model.exog, np.zeros(len(model.params)))
    anova, y = cu.anova_table(model), model.data.y
    same([anova.sum_sq.sum(), anova.eta_sq[:-1].sum()], [y.var() * (len(y) - 1), model.rsquared])


WORDS = "x g z . + - * : / ^ %in% ( ) , 0 1 2 I( log( poly( factor( c( relevel( > == = ' ` ~ !"


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7))
@pytest.mark.filterwarnings("ignore::course_utils.display.CourseWarning")
def test_any_typing_gives_a_model_or_a_clear_error(words):
    data = pd.DataFrame({"y": np.sin(range(30)), "x": range(30), "z": 2.5, "g": [*"abc"] * 10})
    text = " ".join(words)
    try:
        model = cu.lm(f"y ~ {text}{')' * (text.count('(') - text.count(')'))}", data)
    except CourseError as error:
        assert str(error).endswith((".", "?"))
    else:
        same(model.predict(data), model.fittedvalues)
