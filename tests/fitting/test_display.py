"""Rounding, escaping and footnotes."""

import warnings

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import course_utils as cu
from course_utils.display import Table, format_column, format_number, format_p, warn


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1234567.8, "1,234,568"),
        (999.96, "1,000"),
        (9.996, "10.0"),
        (0.0000004567, "0.000000457"),
        (-0.0, "0"),
        (3e20, "3.00e+20"),
        (np.inf, "inf"),
        (np.nan, ""),
        (pd.NA, ""),
    ],
)
def test_numbers(value, text):
    assert format_number(value) == text


def test_the_last_bit_never_changes_what_is_shown():
    for value in (2.125, 0.5, 17.0, 1234.5):
        near = [np.nextafter(value, 0), value, np.nextafter(value, 1e9)]
        assert len({format_number(x) for x in near}) == 1
        assert len({format_column([x])[0] for x in near}) == 1


def test_a_huge_sum_of_squares_shows_only_digits_that_machines_agree_on():
    assert format_column([8_496_337_648_110.3]) == ["8,496,337,648,000"]
    assert format_column([8_496_337_648_111]) == ["8,496,337,648,111"]


def test_a_small_slope_beside_a_large_intercept_is_not_zero():
    assert format_column([5e12, 2e-7]) == ["5,000,000,000,000", "0.000000200"]
    assert format_p(0.00099) == "<0.001"


def test_digits_change_the_display_and_not_the_values(data):
    model = cu.lm("y ~ x", data)
    table = cu.get_regression_table(model, digits=7)
    assert table.estimate.tolist() == model.params.tolist()
    assert f"{model.params['x']:#.7g}" in repr(table)
    assert f"{model.params['x']:.5f}" in repr(cu.get_regression_table(model).round(5))


def test_text_is_shown_as_typed(data):
    level = r"<b>$5 & up_</b> \(x\) $"
    data["g"] = pd.Categorical(data.g).rename_categories({"b": level})
    table = cu.get_regression_table(cu.lm("y ~ g", data)).with_notes(level)
    page = BeautifulSoup(table._repr_html_(), "html.parser")
    assert page.find("b") is None
    assert f"g: {level}" in [cell.text for cell in page.find_all("td")]
    assert page.p.text == level
    assert {text for text in page.strings if "$" in text or "\\" in text} == {"$", "\\"}
    assert level in repr(table)


def test_the_index_is_shown_only_when_it_says_something():
    table = Table({"x": [10, 20, 30]})
    assert repr(table).split() == ["x", "10", "20", "30"]
    assert repr(table.tail(1)).split() == ["x", "2", "30"]
    assert repr(table.assign(term="t").tail(1)).split() == ["x", "term", "30", "t"]


def test_a_long_table_shows_its_ends():
    lines = repr(Table({"x": np.arange(100_000)}).with_notes("A note.")).splitlines()
    assert lines[-3].split() == ["99999", "99,999"]
    assert lines[-2:] == ["Showing 10 of 100,000 rows.", "A note."]
    assert len(lines) == 14


def test_a_table_is_still_a_dataframe(data):
    table = cu.get_regression_table(cu.lm("y ~ x + g", data, se="HC1"))
    assert "robust (HC1)" in repr(table[["term", "estimate"]].sort_values("estimate").head(2))
    merged = table.merge(table, on="term")
    assert repr(merged).count("<0.001") == 2 * repr(table).count("<0.001")
    for derived in (table.T, pd.concat([table, table]), table.iloc[:0]):
        assert derived._repr_html_().count("<tr>") == len(derived) + 1


def test_a_warning_repeats_and_names_no_file():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        warn("Look out.")
        warn("Look out.")
    shown = [warnings.formatwarning(w.message, w.category, w.filename, w.lineno) for w in caught]
    assert shown == ["course_utils:1: CourseWarning: Look out.\n"] * 2
