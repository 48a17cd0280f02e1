"""Lesson 17's models agree with R's, which lesson_17.R recorded."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu

R = json.loads(Path(__file__).with_name("lesson_17.json").read_bytes())
MODELS = {
    "brains": ("np.log(brain) ~ np.log(body)", "mammals"),
    "schooling": ("np.log(wage) ~ educ + female", "wage1"),
    "in_dollars": ("wage ~ educ + female + np.log(exper)", "wage1"),
    "quadratic": ("np.log(wage) ~ educ + female + exper + I(exper**2)", "wage1"),
    "flexible": ("np.log(wage) ~ educ + female + bs(exper, df=5)", "wage1"),
    "spline": ("accel ~ bs(times, df=10)", "mcycle"),
}


def fit(name):
    formula, data = MODELS[name]
    return smf.ols(formula, cu.load(data)).fit()


@pytest.mark.parametrize("name", MODELS)
def test_model(name):
    model = fit(name)
    assert model.params.tolist() == approx(R[name]["estimates"])
    assert model.bse.tolist() == approx(R[name]["errors"])
    assert model.rsquared == approx(R[name]["r_squared"])


def test_predictions_in_the_outcomes_units():
    assert np.exp(fit("schooling").resid).mean() == approx(R["smearing"])
    logs = fit("brains").get_prediction(pd.DataFrame({"body": [20]})).summary_frame().iloc[0]
    grams = np.exp(logs[["mean", "obs_ci_lower", "obs_ci_upper"]])
    assert grams.tolist() == approx(R["brain_at_20_kg"])
