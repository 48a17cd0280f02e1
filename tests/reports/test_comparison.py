import re

import pytest

import course_utils as cu
from course_utils.display import format_number
from course_utils.errors import CourseError


def cells(table, term, below=0):
    return table.iloc[table.term.tolist().index(term) + below].tolist()[1:]


def test_estimates_errors_and_stars():
    model = cu.lm("score ~ age * gender + bty_avg + ethnicity", cu.load("evals"))
    table = cu.compare_models(model)
    stars = {"": 0.05, "*": 0.01, "**": 0.001, "***": 0}
    shown = [cell for cell in table["(1)"][:-4] if re.match(r"-?\d", cell)]
    for cell, estimate, p in zip(shown, model.params, model.pvalues, strict=True):
        assert cell == format_number(estimate) + next(s for s, low in stars.items() if p >= low)
    assert cells(table, "age", below=1) == [f"({format_number(model.bse['age'])})"]
    assert cells(table, "R²") == [f"{model.rsquared:.3f}"]


def test_each_model_shows_its_own_baseline(data):
    formulas = ["y ~ g", "y ~ relevel(g, 'b')", "y ~ g - 1", "y ~ x"]
    table = cu.compare_models(*(cu.lm(formula, data) for formula in formulas))
    assert table.term.tolist().count("g") == 1
    assert [cell == "baseline" for cell in cells(table, "  a")] == [True, False, False, False]
    assert [cell == "baseline" for cell in cells(table, "  b")] == [False, True, False, False]
    assert cells(table, "  c")[3] == ""
    assert "Model (3): With no intercept" in repr(table)


def test_an_interaction_has_one_row_however_it_is_written(data):
    table = cu.compare_models(cu.lm("y ~ x * g", data), cu.lm("y ~ g * x + z", data))
    terms = [term.strip() for term in table.term if term]
    assert terms[1:-4] == ["intercept", "x", "g", "a", "b", "c", "z", "x × g", "x × b", "x × c"]
    assert all(cells(table, "  x × b"))


@pytest.mark.parametrize(
    ("change", "differs"),
    [
        (lambda rows: rows.iloc[::-1], False),
        (lambda rows: rows.astype({"g": "category"}), False),
        (lambda rows: rows.assign(x=rows.x.round().astype("category")), False),
        (lambda rows: rows.iloc[1:], True),
        (lambda rows: rows.assign(z=rows.z.mask(rows.index == 5)), True),
        (lambda rows: rows.assign(y=rows.y + 1), True),
    ],
)
def test_says_when_the_rows_differ(data, change, differs):
    table = cu.compare_models(cu.lm("y ~ x + g", data), cu.lm("y ~ x + g + z", change(data)))
    assert ("different rows" in repr(table)) == ("different rows" in table._repr_html_()) == differs


def test_a_groups_slope_does_not_share_a_row_with_its_offset(data):
    table = cu.compare_models(cu.lm("y ~ x * g", data), cu.lm("y ~ g / x", data))
    assert cells(table, "x × g", below=1)[1] == ""
    assert [bool(cell) for cell in cells(table, "g × x, within each g", below=3)] == [False, True]


def test_as_many_rows_is_not_the_same_rows(data):
    table = cu.compare_models(cu.lm("y ~ 1", data.iloc[1:]), cu.lm("x ~ 1", data.iloc[:-1]))
    assert "different rows" in repr(table)


def test_notes_on_outcomes_and_standard_errors(data):
    models = cu.lm("y ~ x", data), cu.lm("log(y) ~ x", data, se="HC3")
    shown = repr(cu.compare_models(*models, names=["plain", "logged"]))
    assert "The outcomes differ" in shown
    assert "Model logged: Standard errors are robust (HC3)" in shown


def test_a_term_with_no_estimate(gappy):
    assert cells(cu.compare_models(gappy), "  x × c") == ["not estimated"]


def test_levels_and_names_stay_as_typed(awkward):
    table = cu.compare_models(awkward, names=["<i>first</i>"])
    assert "  b <b>$5 & up_</b>" in table.term.tolist()
    assert not re.search(r"<[bi]>|\$5", table._repr_html_())


def test_refusals(awkward):
    for models in ([], [[awkward, awkward]]):
        with pytest.raises(CourseError, match="one after another"):
            cu.compare_models(*models)
    for names in (["one"], ["same", "same"], "ab"):
        with pytest.raises(CourseError, match="2 different names"):
            cu.compare_models(awkward, awkward, names=names)
