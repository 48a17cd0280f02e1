"""The scales explorer shows what statsmodels fits with a log on either side, or both."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from tests.explore.pages import figure

ROWS = {
    "mammals": lambda: cu.load("mammals").eval("x = body\ny = brain"),
    "used cars": lambda: (
        cu.load("used_cars").query("model == 'Accord'").eval("x = Age\ny = 1000 * Price")
    ),
    "countries": lambda: cu.load("gapminder").eval("x = gdpPercap\ny = lifeExp"),
}
LOGGED = [False, True]


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.scales()


@pytest.mark.parametrize(("data", "log_x", "log_y"), list(product(ROWS, LOGGED, LOGGED)))
def test_every_setting_agrees_with_statsmodels(explorer, data, log_x, log_y):
    left, right = "np.log(y)" if log_y else "y", "np.log(x)" if log_x else "x"
    model = smf.ols(f"{left} ~ {right}", ROWS[data]()).fit()
    constant = set()
    for place in range(1, 7):
        frame = explorer.draw(data=data, log_x=log_x, log_y=log_y, place=place)
        slope, _, difference, ratio = frame.numbers.values()
        step = frame.panels[1].marks[-1].coordinates
        fitted = model.predict(pd.DataFrame({"x": step["x"]})).to_numpy()
        before, after = np.exp(fitted) if log_y else fitted
        assert figure(slope) == approx(model.params[right], rel=0.005)
        assert step["y"] == approx([before, after])
        assert figure(difference) == approx(after - before, rel=0.005)
        if min(before, after) > 0:
            assert figure(ratio) == approx(after / before, abs=0.005)
        else:
            assert ratio == "none"
        constant.add(ratio if log_y else difference)
    assert len(constant) == 1
    assert ("same ratio" in frame.words) == log_y


def test_a_log_axis_is_labelled_in_the_variables_own_units(explorer):
    panel = explorer.draw(data="mammals", log_x=True, log_y=True, place=1).panels[0]
    for ticks in (panel.x.ticks, panel.y.ticks):
        assert len(ticks) >= 4
        assert [np.exp(at) for at, _ in ticks] == approx([figure(words) for _, words in ticks])
