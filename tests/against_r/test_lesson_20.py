"""Lesson 20's logistic models agree with R's `glm`, as lesson_20.R recorded it."""

import json
from pathlib import Path

import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu

R = json.loads(Path(__file__).with_name("lesson_20.json").read_text())


@pytest.mark.parametrize("formula", R)
def test_the_fit_is_that_of_r(formula):
    if formula.startswith("died"):
        data = cu.load("whickham").assign(died=lambda d: 1 * (d["outcome"] == "Dead"))
    else:
        data = cu.load("wells")
        data = data.assign(switched=1 * (data["switch"] == "yes"), dist100=data["distance"] / 100)
    fit, r = smf.logit(formula, data).fit(disp=False), R[formula]
    assert fit.params.tolist() == approx(r["estimate"])
    assert fit.bse.tolist() == approx(r["std_error"])
    assert fit.llf == approx(r["log_likelihood"])
    assert fit.predict()[:6] == approx(r["first_probabilities"])
