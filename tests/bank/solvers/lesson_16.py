import re

import numpy as np
from scipy import stats

from tests.bank.reference import least_squares, mentions, numbers_in


def has_feature(sample):
    return sample.data[sample.groups[0]].astype(str).str.lower().str.startswith("y")


def robust_interval(sample, *controls):
    columns = [has_feature(sample), *(sample.data[each] for each in controls)]
    line = least_squares(sample.data[sample.outcome], *columns)
    design = np.column_stack([np.ones(len(sample.data)), *columns]).astype(float)
    inverse = np.linalg.pinv(design)
    leverage = (design * inverse.T).sum(axis=1)
    error = np.linalg.norm(inverse[1] * line.residuals / (1 - leverage))
    return stats.t.interval(0.95, line.df, line.b[1], error)


def cost_in(text):
    return numbers_in(re.search(r"by at least \S+", text)[0])[0]


def read_a_sensitivity_analysis(item, sample):
    (area, second, third), cost, verdicts = sample.numbers, cost_in(item.scene[3]), set()
    for others in [(), (second,), (third,), (second, third)]:
        low, high = robust_interval(sample, area, *others)
        assert mentions(item.scene[2].alt, low)
        assert mentions(item.scene[2].alt, high)
        verdicts.add("clearly less" if high < cost else "clearly more" if low > cost else "could")
    (verdict,) = verdicts
    return verdict


def slope_left_after_adjusting(item, sample):
    controls = [sample.data[sample.numbers[0]]] if "adjusting" in item.question else []
    return least_squares(sample.data[sample.outcome], has_feature(sample), *controls).b[1]


def direction_of_a_hidden_bias(item, sample):
    low, high = robust_interval(sample, *sample.numbers)
    cost = cost_in(item.scene[1])
    assert high < cost if "not to add" in item.scene[1] else low > cost
    feature = np.repeat([0, 1], 4)
    hidden = np.array([0, 0, 0, 1, 0, 1, 1, 1])[:: 1 if "more likely" in item.scene[2] else -1]
    bias = least_squares(hidden * (1 if "raises" in item.scene[2] else -1), feature).b[1]
    estimate = (low + high) / 2
    safer = abs(estimate - bias - cost) > abs(estimate - cost)
    return f"{'high' if bias > 0 else 'low'}, which {'strengthens' if safer else 'weakens'}"


def advise_a_client(item, sample):
    low, high = robust_interval(sample, *sample.numbers)
    table, cost = item.scene[2][["lower_ci", "upper_ci"]], cost_in(item.scene[3])
    assert np.allclose(table, [robust_interval(sample), (low, high)])
    return "is not worth" if high < cost else "that it is worth" if low > cost else "can't tell"
