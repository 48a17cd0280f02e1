"""The assumptions explorer shows what `lm` finds, and each fault does the harm that it claims."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.explore.gallery.assumptions import FAULTS, Town
from tests.explore.pages import figure

town = Town()


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.assumptions()


def fit(rent, **options):
    flats = pd.DataFrame({"rent": rent, "size": town.size, "building": town.building})
    return cu.lm("rent ~ size", flats, **options)


def readout(explorer, fault, amount):
    return [figure(n) for n in explorer.draw(amount=amount, fault=fault).numbers.values()]


@pytest.mark.parametrize("fault", FAULTS)
def test_the_residual_plot_and_the_intervals_are_those_of_lm(explorer, fault):
    rents, clustered = town.rents(fault, 0.7), fault == "clumps"
    dots = explorer.draw(amount=0.7, fault=fault).panels[1].marks[1].coordinates
    assert dots["x"] == approx(fit(rents[0]).fittedvalues.tolist())
    assert dots["y"] == approx(fit(rents[0]).resid.tolist())
    margins = town.margins(rents - town.line(rents), clustered)
    repair = {"cluster": "building"} if clustered else {"se": "HC3"}
    for options, margin in zip([{}, repair], margins, strict=True):
        low, high = fit(rents[-1], **options).conf_int().loc["size"]
        slope = rents[-1] @ town.weights
        assert [low, high] == approx([slope - margin[-1], slope + margin[-1]])


def test_the_bias_is_what_lm_leaves_of_the_true_curve(explorer):
    bias = explorer.draw(amount=1, fault="bend").numbers["Line's worst bias (€)"]
    assert figure(bias) == approx(np.abs(fit(town.truth("bend", 1)).resid).max(), abs=0.5)
    assert figure(bias) > 200


@pytest.mark.parametrize(("fault", "amount"), [("bend", 0), ("clumps", 0), ("skew", 1)])
def test_intervals_keep_their_promise_when_healthy_or_merely_skewed(explorer, fault, amount):
    assert readout(explorer, fault, amount) == approx([0, 95, 95], abs=2)


@pytest.mark.parametrize("fault", ["clumps", "fan"])
def test_the_usual_intervals_fail_and_the_repaired_ones_nearly_hold(explorer, fault):
    bias, usual, repaired = readout(explorer, fault, 1)
    assert bias == 0
    assert usual < 85
    assert 92 <= repaired <= 96


def test_choosing_a_fault_and_dragging_breaks_the_intervals(explorer, show):
    shown = show(explorer)
    assert "all is well" in shown.words
    shown.set(fault="clumps", amount=1)
    assert "miss together" in shown.words
    assert figure(shown.numbers["Usual intervals that catch the slope"]) < 70
