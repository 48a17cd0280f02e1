"""The trials and the power curve are those that statsmodels finds."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from statsmodels.stats.power import TTestIndPower

import course_utils as cu
from course_utils.explore.gallery.power import EFFECTS, SD, SIZES, Trials, exact_power
from tests.explore.pages import figure


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.power()


@pytest.mark.parametrize(("effect", "size", "level"), [(150, 100, 0.05), (300, 50, 0.01)])
def test_the_dots_and_the_readout_are_those_of_statsmodels(explorer, effect, size, level):
    trials, design = Trials(), sm.add_constant(np.repeat([0, 1], size))
    fits = [
        sm.OLS(np.r_[control[:size], treated[:size] + effect], design).fit()
        for control, treated in zip(trials.control, trials.treated, strict=True)
    ]
    found = [fit.params[1] for fit in fits if fit.pvalues[1] < level]
    frame = explorer.draw(effect=effect, size=size, level=level)
    [lit] = [mark for mark in frame.panels[0].marks if mark.options.get("label") == "Significant"]
    assert lit.coordinates["x"] == approx(found)
    assert frame.numbers["Significant trials"] == f"{len(found)} of 100"
    expected = 100 * TTestIndPower().power(effect / SD, size, level)
    assert figure(frame.numbers["Power"]) == approx(expected, abs=0.05)
    typical = np.mean([fit.bse[1] for fit in fits])
    assert figure(frame.numbers["Standard error"]) == approx(typical, rel=0.03)


@pytest.mark.parametrize("level", [0.05, 0.01])
def test_power_starts_at_the_level_and_rises_with_effect_and_size(level):
    grid = np.array([exact_power(effect, SIZES, level) for effect in EFFECTS])
    assert grid[0] == approx(level)
    assert grid[-1, -1] == approx(1)
    assert np.diff(grid, axis=0).min() > -1e-9
    assert np.diff(grid, axis=1).min() > -1e-9


def test_the_error_is_named_by_whether_the_effect_is_real(explorer, show):
    shown = show(explorer)
    assert "Type II error" in shown.words
    shown.set(effect=0)
    assert "Type I error" in shown.words
    assert shown.numbers["Type I error rate"] == "5.0%"
    shown.set(effect=300, size=1000)
    assert "all of these trials" in shown.words
