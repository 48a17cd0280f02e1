import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.display import CourseWarning
from course_utils.errors import CourseError


def skim_one(values, dtype=None):
    return cu.skim(pd.DataFrame({"v": pd.Series(values, dtype=dtype)})).iloc[0]


def test_statistics_agree_with_pandas():
    data = cu.load("penguins")
    ours = cu.skim(data).set_index("column").query("type == 'number'")
    columns = ["n", "mean", "sd", "min", "q1", "median", "q3", "max"]
    np.testing.assert_allclose(ours[columns], data.describe().T)
    assert ours.missing.tolist() == [2, 2, 2, 2, 0]


@pytest.mark.parametrize(
    "dtype", ["float64", "float32", "float16", "Int64", "UInt8", "Float64", "Sparse[float]", object]
)
def test_numbers_of_any_dtype(dtype):
    row = skim_one([200, 250, None, 255], dtype)
    assert row[["type", "n", "missing", "mean", "median"]].tolist() == ["number", 3, 1, 235, 250]


def test_decimals_are_numbers():
    assert skim_one([Decimal("1.5"), None, Decimal("2.5")])["mean"] == 2


@pytest.mark.parametrize(
    ("values", "dtype", "kind", "details"),
    [
        (["a", "b", "b", None], "str", "text", "2 levels: b (2), a (1)"),
        (["a", "b", "b", None], "string", "text", "2 levels: b (2), a (1)"),
        (["a", "b", "b", None], object, "text", "2 levels: b (2), a (1)"),
        (["1", "2", "2", None], "str", "text", "2 levels: 2 (2), 1 (1)"),
        ([1, 2, 2, None], pd.CategoricalDtype([1, 2, 3]), "category", "2 levels: 2 (2), 1 (1)"),
        ([True, True, False, None], "boolean", "true/false", "2 levels: True (2), False (1)"),
        ([True, True, False, None], object, "true/false", "2 levels: True (2), False (1)"),
        ([1, "n/a", 1, None], object, "mixed", "2 levels: 1 (2), n/a (1)"),
        ([[1], [1], [2, 3], None], object, "mixed", "2 levels: [1] (2), [2, 3] (1)"),
        ([1j, 1j, 2j, None], complex, "complex", "2 levels: 1j (2), 2j (1)"),
        (
            ["2021-05-01", "2020-01-02", "2021-01-01", None],
            "M8[s]",
            "time",
            "2020-01-02 to 2021-05-01",
        ),
        (["1D", "3D", "2D", None], "m8[s]", "time", "1 days to 3 days"),
        (["2020-03", "2020-01", "2020-02", None], "period[M]", "time", "2020-01 to 2020-03"),
        ([datetime.date(2020, 1, 2)] * 3 + [None], object, "time", "2020-01-02 to 2020-01-02"),
    ],
)
def test_other_dtypes_get_no_statistics(values, dtype, kind, details):
    expected = {"column": "v", "type": kind, "n": 3, "missing": 1, "details": details}
    assert skim_one(values, dtype).to_dict() == expected


def test_infinite_values_are_counted_apart():
    row = skim_one([1, 3, np.inf])
    assert (row["mean"], row["max"], row.details) == (2, 3, "1 infinite value left out")


def test_tables_with_next_to_nothing():
    assert skim_one([None, None])[["type", "n", "missing"]].tolist() == ["empty", 0, 2]
    assert np.isnan(skim_one([5]).sd)
    assert cu.skim(cu.load("sat").head(0)).n.tolist() == [0] * 8
    assert cu.skim(pd.DataFrame()).empty


def test_repeated_names_and_row_labels():
    data = pd.DataFrame([[1, 10], [3, 30]], columns=["a", "a"], index=["r", "r"])
    assert cu.skim(data)["mean"].tolist() == [2, 20]


def test_skim_needs_a_table():
    with pytest.raises(CourseError, match="DataFrame"):
        cu.skim("evals")


def test_correlation_is_a_plain_float():
    data = cu.load("house_prices")
    r = cu.get_correlation(data, "log(price) ~ waterfront")
    assert type(r) is float
    assert r == pytest.approx(np.log(data.price).corr(data.waterfront))


def test_correlation_says_when_rows_are_missing():
    data = cu.load("penguins")
    with pytest.warns(CourseWarning, match="Used 342 of 344 rows"):
        r = cu.get_correlation(data, "body_mass_g ~ bill_depth_mm")
    assert r == pytest.approx(data.body_mass_g.corr(data.bill_depth_mm))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("score ~ age + bty_avg", "two variables"),
        ("score ~ age:bty_avg", "two variables"),
        ("score ~ 1", "two variables"),
        ("score ~ gender", "one number for each row"),
        ("score ~ poly(age, 2)", "one number for each row"),
        ("score ~ I(0 * age)", "same in every row"),
        ("score ~ Agee", "did you mean age"),
    ],
)
def test_correlation_refuses(formula, message):
    with pytest.raises(CourseError, match=message):
        cu.get_correlation(cu.load("evals"), formula)


def test_correlation_with_its_arguments_swapped():
    with pytest.raises(CourseError, match="data come first"):
        cu.get_correlation("score ~ age", cu.load("evals"))
