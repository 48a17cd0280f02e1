"""The units explorer shows what `lm` finds when the data are converted and fitted again."""

import numpy as np
import pytest
from pytest import approx

import course_utils as cu
from tests.explore.pages import figure

METRES = [0.01, 0.0254, 0.3048, 1, 10, 30.48, 100, 304.8, 1000, 1609.344]


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.units()


@pytest.mark.parametrize(("money", "dollars"), [("dollars", 1), ("thousands of dollars", 1000)])
@pytest.mark.parametrize(("length", "metres"), list(enumerate(METRES)))
def test_every_setting_agrees_with_a_refit(explorer, length, metres, money, dollars):
    homes = cu.load("rails_trails")
    homes = homes.assign(x=homes["Distance"] * 1609.344 / metres, y=homes["price"] / dollars)
    model = cu.lm("y ~ sqft + x + GarageGroup", homes)
    frame = explorer.draw(length=length, money=money)
    raw, *unitless = map(figure, frame.numbers.values())
    assert raw == approx(model.params["x"], rel=0.005)
    standardised = cu.standardized_table(model).estimate[2]
    assert unitless == approx([standardised, model.tvalues["x"], model.rsquared], abs=0.005)
    drawn = frame.panels[0].marks[0].coordinates
    assert np.polyfit(drawn["x"], drawn["y"], 1)[0] == approx(model.params["x"])
    sizes = model.params[["sqft", "x"]].abs()
    assert 10 ** frame.panels[1].marks[0].coordinates["x"] == approx(sizes.tolist())
    assert ("distance looks" in frame.words) == (sizes["x"] > sizes["sqft"])


def test_feet_reverse_the_ranking_and_move_no_home(explorer, show):
    shown = show(explorer)

    def heights_and_places():
        dots = shown.root.locator(".cu-plot").first.locator("circle")
        return np.array(
            dots.evaluate_all("d => d.map(c => [c.cx.baseVal.value, c.cy.baseVal.value])")
        )

    before, numbers = heights_and_places(), shown.numbers
    assert len(before) == 104
    assert "distance looks" in shown.words
    shown.set(length=2)
    assert "In feet, floor area looks" in shown.words
    assert heights_and_places() == approx(before, abs=1.5)
    assert [k for k, v in shown.numbers.items() if v != numbers[k]] == ["Distance's coefficient"]
