"""Lesson 18's models, exact test and power agree with R's, as lesson_18.R recorded them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.power import TTestIndPower

import course_utils as cu
from course_utils import paths
from course_utils.explore.gallery.power import exact_power

R = json.loads(Path(__file__).with_name("lesson_18.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def bank():
    rows = cu.load("sex_discrimination")
    return pd.DataFrame({"male": rows.sex == "male", "promoted": rows.decision == "promoted"}) * 1


@pytest.mark.parametrize("formula", R["tables"])
def test_the_regression_tables(formula, bank):
    fit = smf.ols(formula, bank if "promoted" in formula else cu.load("birthwt")).fit()
    table = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()])
    assert table == approx(np.array(R["tables"][formula]))


def test_the_exact_test(bank):
    assert stats.fisher_exact(pd.crosstab(bank.male, bank.promoted)).pvalue == approx(R["fisher"])


def test_the_power_and_the_sample_size():
    assert exact_power(150, 100, 0.05) == approx(R["power"])
    needed = TTestIndPower().solve_power(effect_size=150 / 700, alpha=0.05, power=0.8)
    assert needed == approx(R["needed"], abs=0.01)


def test_the_stored_bootstrap_interval_is_within_monte_carlo_error():
    lesson = (paths.NOTEBOOKS / "18-simulation.ipynb").read_text(encoding="utf-8")
    ends = re.search(r"middle 95%: (-?\d+) to (-?\d+)", lesson).groups()
    assert [int(end) for end in ends] == approx(R["bootstrap_interval"], abs=12)
