"""The missing-data explorer's slopes are statsmodels', on the schools that its rule leaves."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from course_utils.explore.gallery.missing import REASONS, samples
from tests.explore.pages import figure

LEFT_OF_200 = {
    "Any school, by chance": lambda schools: schools.tail(120),
    "Most subsidised meals": lambda schools: schools.nsmallest(120, "meals", keep="last"),
    "Lowest scores": lambda schools: schools.nlargest(120, "score", keep="last"),
    "Middle scores": lambda schools: schools.assign(
        distance=(schools["score"] - schools["score"].median()).abs()
    ).nlargest(120, "distance", keep="last"),
}


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.missing()


def fit(schools):
    return smf.ols("score ~ meals", schools).fit()


def strip(frame):
    return frame.panels[1].marks[0].coordinates["x"]


@pytest.mark.parametrize("who", REASONS)
def test_the_readout_and_the_picture_agree_with_statsmodels(explorer, who):
    first, *_, last = (
        pd.DataFrame({"meals": x, "score": y}) for x, y in zip(*samples(), strict=True)
    )
    left = LEFT_OF_200[who](first)
    model, frame = fit(left), explorer.draw(who=who, share=40)
    shown = [figure(text) for text in frame.numbers.values()]
    assert shown == approx([model.params["meals"], fit(first).params["meals"]], abs=0.005)
    _, dots, line, _ = (mark.coordinates for mark in frame.panels[0].marks)
    assert sorted(dots["y"]) == sorted(left["score"])
    assert line["y"] == approx(model.predict(pd.DataFrame({"meals": line["x"]})).to_numpy())
    assert strip(frame)[-1] == approx(fit(LEFT_OF_200[who](last)).params["meals"])


def test_only_the_rules_that_look_at_the_outcome_move_the_slope_far(explorer):
    whole = strip(explorer.draw(who="Lowest scores", share=0))
    chance, meals, lowest, middle = (
        np.mean(strip(explorer.draw(who=who, share=40)) - whole) for who in REASONS
    )
    assert max(abs(chance), abs(meals)) < 0.15
    assert lowest > 0.9 and middle < -0.4


def test_with_none_missing_the_slopes_are_equal(show):
    shown = show(cu.explore.missing())
    shown.set(who="Lowest scores")
    assert len(set(shown.numbers.values())) == 2
    shown.set(share=0)
    assert len(set(shown.numbers.values())) == 1
    assert "No school is missing" in shown.words
