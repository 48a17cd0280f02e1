"""The threshold explorer counts what scikit-learn counts, for lesson 21's held-out women."""

import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn import metrics

import course_utils as cu
from course_utils.explore.gallery.threshold import MODELS
from tests.explore.pages import figure


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.threshold()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("cut", [0, 0.3, 0.56, 1])
def test_the_readout_and_the_dot_are_those_of_scikit_learn(explorer, cut, model):
    women = cu.load("mroz")
    training = women.sample(500, random_state=1)
    held_out = women.drop(training.index)
    y, p = held_out["inlf"], smf.logit(MODELS[model], training).fit(disp=False).predict(held_out)
    specificity, sensitivity = metrics.recall_score(y, p >= cut, average=None)
    (_, wasted), (missed, _) = metrics.confusion_matrix(y, p >= cut)
    overall = [metrics.accuracy_score(y, p >= cut), metrics.roc_auc_score(y, p)]

    frame = explorer.draw(cut=cut, model=model)
    shown = [figure(value) for value in frame.numbers.values()]
    assert shown == approx([sensitivity, specificity, *overall], abs=0.005)
    counts = [mark.options["words"] for mark in frame.panels[0].marks if mark.kind == "text"]
    assert counts == [f"{missed} missed", f"{wasted} wasted visits"]
    dot = frame.panels[1].marks[-1].coordinates
    assert [*dot["x"], *dot["y"]] == approx([1 - specificity, sensitivity])


def test_a_higher_threshold_trades_sensitivity_for_specificity(explorer, show):
    shown = show(explorer)
    before = shown.numbers
    shown.set(cut=0.8)
    assert figure(shown.numbers["Sensitivity"]) < figure(before["Sensitivity"])
    assert figure(shown.numbers["Specificity"]) > figure(before["Specificity"])
    assert shown.numbers["AUC"] == before["AUC"]
