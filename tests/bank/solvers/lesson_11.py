import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.lesson_01 import assert_verdict
from tests.bank.solvers.lesson_07 import fitted


def f_test(sample):
    parts = sample.data.groupby(sample.groups[0], observed=True)[sample.outcome]
    return stats.f_oneway(*(values for _, values in parts))


def dummies(sample, column):
    return pd.get_dummies(sample.data[column], drop_first=True).to_numpy(float)


def f_from_sums_of_squares(item, sample):
    y = sample.data[sample.outcome]
    line = least_squares(y, dummies(sample, sample.groups[0]))
    total = y.var() * (len(y) - 1)
    exact = {"between": total * line.r_squared, "within": sum(line.residuals**2), "total": total}
    names = re.findall("between|within|total", item.scene[1])
    given = dict(zip(names, numbers_in(item.scene[1]), strict=True))
    assert given == {name: pytest.approx(exact[name], rel=0.006) for name in given}
    assert item.right.value == pytest.approx(f_test(sample).statistic, rel=0.1)
    between = given.get("between") or given["total"] - given["within"]
    within = given.get("within") or given["total"] - given["between"]
    return between / within * line.df / (len(line.b) - 1)


def shares_from_two_orders(item, sample):
    x, z = sample.numbers
    for sentence, table in (item.scene[1:3], item.scene[3:5]):
        a, b = re.search(r"~ (\w+) \+ (\w+)", sentence).groups()
        assert list(table.term) == [a, b, "residuals"]
        steps = [fitted(sample, a).r_squared, fitted(sample, a, b).r_squared, 1]
        assert list(table.eta_sq.cumsum()) == pytest.approx(steps)
    if "predictors share" in item.question:
        alone = fitted(sample, x).r_squared + fitted(sample, z).r_squared
        return alone - fitted(sample, x, z).r_squared
    assert f"does `{x}` add" in item.question
    own_part = least_squares(sample.data[x], sample.data[z]).residuals
    return as_printed(np.corrcoef(own_part, sample.data[sample.outcome])[0, 1] ** 2)


def what_a_new_order_changes(item, sample):
    y, (a, b) = sample.data[sample.outcome], (dummies(sample, each) for each in sample.groups)
    counts = sample.data.groupby(list(sample.groups), observed=True).size()
    assert list(item.scene[2].iloc[:, 1:].to_numpy().ravel()) == list(counts)
    first = least_squares(y, a).r_squared
    last = least_squares(y, b, a).r_squared - least_squares(y, b).r_squared
    assert mentions(item.scene[3], first)
    return "Neither" if np.isclose(first, last) else "Only the η²"


def which_panel_has_the_extreme_f(item, panels):
    f_values = [stats.f_oneway(*groups).statistic for groups in panels]
    extreme = np.argmax if "largest" in item.question else np.argmin
    return f"Experiment {'PQR'[extreme(f_values)]}"


def report_a_one_way_anova(item, sample):
    line = least_squares(sample.data[sample.outcome], dummies(sample, sample.groups[0]))
    assert mentions(item.right.value, line.r_squared, within=0.016)
    p_value = f_test(sample).pvalue
    assert item.scene[2].p_value[0] == pytest.approx(p_value)
    assert not 0.02 < p_value < 0.1
    assert_verdict(item, ("at least two" if p_value < 0.05 else "could be") in item.question)
    return "not all equal" if p_value < 0.05 else "no larger than chance"
