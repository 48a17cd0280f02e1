"""The projection explorer's readout is statsmodels', and its picture keeps lengths and angles."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from tests.explore.pages import figure


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.projection()


@pytest.fixture(scope="module")
def model():
    return smf.ols("wage ~ tenure", pd.DataFrame({"tenure": [0, 1, 2], "wage": [1, 8, 3]})).fit()


def drawn_residual(frame):
    ends = frame.panels[1].marks[2].coordinates
    return np.concatenate([ends["x1"] - ends["x0"], ends["y1"] - ends["y0"]])


def test_every_line_has_its_own_residuals(explorer, model):
    for intercept, slope in product(range(6), range(-1, 3)):
        side, above = (explorer.draw(intercept=intercept, slope=slope, tilt=t) for t in (0, 90))
        residuals = model.model.endog - model.model.predict([intercept, slope])
        expected = [residuals @ residuals, *model.model.exog.T @ residuals]
        assert list(map(figure, side.numbers.values())) == approx(expected)
        length = np.linalg.norm([*drawn_residual(side), drawn_residual(above)[1]])
        assert length == approx(np.linalg.norm(residuals))
        is_best = [intercept, slope] == approx(model.params.tolist())
        assert ("are zero" in side.words) == is_best
        assert np.allclose(drawn_residual(above), 0) == is_best


def test_the_button_finds_the_least_squares_fit(explorer, model, show):
    shown = show(explorer)
    shown.press("Show the best fit")
    assert list(map(figure, shown.numbers.values())) == approx([model.ssr, 0, 0])
