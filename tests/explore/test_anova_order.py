"""The order explorer shows what `anova_table` finds in data with its correlations."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.explore.gallery.anova_order import WITH_OUTCOME
from tests.explore.pages import figure

settings = pytest.mark.parametrize("r", [0, 0.05, 0.4, 0.8])
orders = pytest.mark.parametrize(
    ("first", "terms"), [(0, "engine + weight"), (1, "weight + engine")]
)


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.anova_order()


def shares(terms, r):
    """Each row's η², for cars whose correlations are exactly the explorer's."""
    a, b = WITH_OUTCOME
    draws = np.random.default_rng(0).normal(size=(40, 3))
    basis, _ = np.linalg.qr(draws - draws.mean(axis=0))
    mixed = basis @ np.linalg.cholesky([[1, r, a], [r, 1, b], [a, b, 1]]).T
    cars = pd.DataFrame(mixed, columns=["engine", "weight", "economy"])
    return cu.anova_table(cu.lm(f"economy ~ {terms}", cars)).set_index("term").eta_sq


def area(mark):
    x, y = mark.coordinates["x"], mark.coordinates["y"]
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@settings
@orders
def test_the_readout_is_the_anova_table(explorer, r, first, terms):
    eta = shares(terms, r)
    shared = shares("engine", r)["engine"] - shares("weight + engine", r)["engine"]
    expected = 100 * np.array([eta["engine"], eta["weight"], shared, 1 - eta["residuals"]])
    numbers = explorer.draw(r=r, first=first).numbers
    assert list(map(figure, numbers.values())) == approx(expected, abs=0.051)


@settings
def test_the_areas_are_to_scale(explorer, r):
    box, engine, weight, lens = explorer.draw(r=r, first=0).panels[0].marks
    assert 4 * box.coordinates["x1"] * box.coordinates["y1"] == approx([1])
    last, other = shares("weight + engine", r), shares("engine + weight", r)
    expected = [last["engine"], other["weight"], other["engine"] - last["engine"]]
    assert [area(engine), area(weight), area(lens)] == approx(expected, abs=0.002)


def test_order_matters_only_when_the_predictors_are_correlated(explorer, show):
    shown = show(explorer)
    before = shown.numbers
    shown.set(first=1)
    assert figure(shown.numbers["η² of weight"]) > figure(before["η² of weight"])
    assert shown.numbers["R²"] == before["R²"]
    shown.set(r=0)
    uncorrelated = shown.numbers
    shown.set(first=0)
    assert shown.numbers == uncorrelated
