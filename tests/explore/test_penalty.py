"""The penalty explorer shows what a scikit-learn pipeline finds."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils.explore.gallery.penalty import ALPHAS, SAMPLES, STEPS, Fits
from tests.explore.pages import figure

PLAYERS = cu.load("hitters").dropna()
X, Y = PLAYERS.loc[:, "AtBat":"Errors"].to_numpy(), np.log(PLAYERS["Salary"].to_numpy())


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.penalty()


@pytest.mark.parametrize("method", ALPHAS)
@pytest.mark.parametrize(("step", "sample"), [(0, 0), (6, 1), (12, 2), (17, 3), (24, 4)])
def test_the_readout_and_the_bars_are_those_of_a_pipeline(explorer, method, step, sample):
    alpha, split = ALPHAS[method][step], Fits(X, Y, method, sample)
    penalised = Ridge(alpha) if method == "Ridge" else Lasso(alpha, tol=1e-10, max_iter=10**6)
    model = make_pipeline(StandardScaler(), penalised if alpha else LinearRegression())
    model.fit(X[split.fitted], Y[split.fitted])
    errors = [
        root_mean_squared_error(Y[rows], model.predict(X[rows]))
        for rows in (split.fitted, split.held_out)
    ]
    frame = explorer.draw(step=step, method=method, sample=sample)
    shown_alpha, kept, *shown_errors = map(figure, frame.numbers.values())
    assert shown_alpha == approx(alpha, rel=0.05)
    assert kept == np.count_nonzero(model[-1].coef_)
    assert shown_errors == approx(errors, abs=0.005)
    assert frame.panels[0].marks[1].coordinates["x1"] == approx(model[-1].coef_, abs=1e-5)


@pytest.mark.parametrize("method", ALPHAS)
@pytest.mark.parametrize("sample", range(SAMPLES))
def test_training_error_only_rises_and_held_out_error_is_lowest_in_between(method, sample):
    fits = Fits(X, Y, method, sample)
    assert (np.diff(fits.fitted_error) > -1e-9).all()
    assert fits.held_out_error.min() < 0.98 * fits.held_out_error[[0, -1]].min()


def test_the_strongest_lasso_keeps_nothing_and_ridge_keeps_everything(explorer, show):
    shown = show(explorer)
    shown.set(step=STEPS[-1])
    assert shown.numbers["Predictors kept"] == "16"
    shown.set(method="Lasso")
    assert shown.numbers["Predictors kept"] == "0"
    assert "Too much bias" in shown.words
