"""The S-curve explorer shows the likelihood that statsmodels maximises."""

import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from tests.explore.pages import figure


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.s_curve()


@pytest.fixture(scope="module")
def fit():
    women = cu.load("whickham").assign(died=lambda d: 1 * (d["outcome"] == "Dead"))
    return smf.logit("died ~ I(age - 50)", women).fit(disp=False)


@pytest.mark.parametrize(("intercept", "slope"), [(0, 0), (-1.25, 0.12), (1, 0.3), (-3, -0.04)])
def test_the_readout_and_the_curve_are_those_of_statsmodels(explorer, fit, intercept, slope):
    frame, params = explorer.draw(intercept=intercept, slope=slope), [intercept, slope]
    log_likelihood, at_50, surprises = map(figure, frame.numbers.values())
    assert log_likelihood == approx(fit.model.loglike(params), abs=0.05)
    assert at_50 == approx(fit.model.predict(params, [[1, 0]])[0], abs=0.005)
    assert surprises == (abs(fit.model.endog - fit.model.predict(params)) > 0.95).sum()
    curve = frame.panels[1].marks[-1].coordinates
    assert curve["y"] == approx(fit.model.predict(params, [[1, age - 50] for age in curve["x"]]))


def test_only_the_best_fit_is_called_the_best(explorer, fit):
    intercepts, slopes = (control.values for control in explorer.controls.values())
    called_best = [
        (a, b) for a in intercepts for b in slopes if "maximum" in explorer.draw(a, b).words
    ]
    assert called_best == [approx(tuple(fit.params), abs=1e-5)]


def test_the_button_climbs_to_the_maximum(explorer, fit, show):
    shown = show(explorer)
    assert figure(shown.numbers["Log-likelihood"]) < fit.llnull
    shown.press("Show the best fit")
    assert figure(shown.numbers["Log-likelihood"]) == approx(fit.llf, abs=0.06)
    assert "maximum likelihood" in shown.words
