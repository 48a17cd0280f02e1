"""Lesson 19's models and its Rubin's rules agree with R's, as lesson_19.R recorded them."""

import json
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from course_utils import paths

R = json.loads(Path(__file__).with_name("lesson_19.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def fits():
    houses, survey = cu.load("duke_forest"), cu.load("api_sample")
    mentioned = houses["parking"].str.contains("garage", case=False)
    houses["garage"] = mentioned.astype(float).mask(houses["parking"] == "0 spaces")
    left = cu.load("api_schools").query("school_type == 'elementary' and score >= 600")
    means = survey.groupby("meals", as_index=False)["score"].agg(score="mean", schools="size")
    line = "score ~ meals"
    return {
        "as_none": smf.ols("price ~ area + garage", houses.fillna({"garage": 0})).fit(),
        "as_missing": smf.ols("price ~ area + garage", houses).fit(),
        "low_scores_lost": smf.ols(line, left).fit(),
        "sampling_weights": smf.wls(line, survey, weights=survey["weight"]).fit(cov_type="HC1"),
        "precision_weights": smf.wls(line, means, weights=means["schools"]).fit(),
    }


@pytest.mark.parametrize("name", R["models"])
def test_the_fit_is_that_of_r(fits, name):
    assert fits[name].params.tolist() == approx(R["models"][name]["estimate"])
    assert fits[name].bse.tolist() == approx(R["models"][name]["std_error"])


def test_the_cell_with_rubins_rules_agrees_with_mitools():
    lesson = nbformat.read(paths.NOTEBOOKS / "19-missing-data.ipynb", as_version=4)
    (cell,) = (cell for cell in lesson.cells if cell.source.startswith("within = "))
    names = {"np": np} | {name: pd.Series(R["rubin"][name]) for name in ("slopes", "errors")}
    exec(cell.source, names)
    assert names["pooled_error"] == approx(R["rubin"]["pooled_error"])
