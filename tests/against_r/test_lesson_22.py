"""Lesson 22's models agree with R's `lm`, `step` and glmnet, and with ridge in closed form."""

import json
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils import paths

R = json.loads(Path(__file__).with_name("lesson_22.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def players():
    known = cu.load("hitters").dropna()
    return known.loc[:, "AtBat":"Errors"].assign(log_salary=np.log(known["Salary"]))


@pytest.fixture(scope="module")
def lesson():
    """The lesson's own `fit_salary` and `forward`."""
    names = {"pd": pd, "smf": smf}
    for cell in nbformat.read(paths.NOTEBOOKS / "22-prediction.ipynb", 4).cells:
        if cell.source.startswith(("def fit_salary", "def forward")):
            exec(cell.source, names)
    return names


def test_ridge():
    meats = cu.load("meats").drop_duplicates().head(120)
    ridge = make_pipeline(StandardScaler(), Ridge(alpha=1e-5))
    ridge.fit(meats.filter(like="x_"), meats["fat"])
    assert ridge[-1].coef_ == approx(R["ridge"], abs=0.001)


def test_the_lasso(players):
    lasso = make_pipeline(StandardScaler(), Lasso(alpha=0.05, tol=1e-10, max_iter=100_000))
    lasso.fit(players.drop(columns="log_salary").head(60), players["log_salary"].head(60))
    assert lasso[-1].coef_ == approx(R["lasso"], abs=1e-6)


def test_aic_and_bic_but_for_r_counting_the_variance_as_a_parameter(lesson, players):
    full = lesson["fit_salary"](players.columns[:-1], players)
    assert [full.aic + 2, full.bic + np.log(full.nobs)] == approx([R["aic"], R["bic"]])


def test_forward_selection(lesson, players):
    searched = lesson["forward"](players.columns[:-1], players)
    assert searched.params.drop("Intercept").to_dict() == approx(R["forward"])
