import re

import numpy as np
import pytest

from tests.bank.reference import as_printed, least_squares, mentions


def slopes(sample):
    """The overall slope, and the partial slope from the differences within groups."""
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    data = sample.data
    within = data[[x, y]] - data.groupby(group, observed=True)[[x, y]].transform("mean")
    return least_squares(data[y], data[x]).b[1], least_squares(within[y], within[x]).b[1]


def heights(sample):
    """Each group's mean predictor, and the intercept of its parallel line."""
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    means = sample.data.groupby(group, observed=True)[[x, y]].mean()
    return means[x], means[y] - slopes(sample)[1] * means[x]


def shown_slopes(item, sample):
    _, *cells = item.scene[2].iloc[1]
    assert cells == pytest.approx(slopes(sample))
    return slopes(sample)


def fitted_value_in_a_group(item, sample, level, value):
    assert mentions(item.question, value) and f"is `{level}`" in item.question
    _, height = heights(sample)
    offset = as_printed(height[level] - height.iloc[0])
    return as_printed(height.iloc[0]) + offset + as_printed(slopes(sample)[1]) * value


def comparison_behind_a_coefficient(item, sample, value):
    assert mentions(item.question, value)
    (x,), (group,), (overall, partial) = sample.numbers, sample.groups, shown_slopes(item, sample)
    meanings = {
        f"ignoring `{group}`": overall,
        f"the same `{group}`": partial,
        f"the same `{x}`": np.diff(heights(sample)[1])[0],
    }
    (words,) = (words for words, b in meanings.items() if value == pytest.approx(b, rel=0.006))
    return words


def overall_slope_from_a_plot(item, sample):
    (overall, partial), (centre, height) = slopes(sample), heights(sample)
    assert mentions(item.right.why, overall) and mentions(item.right.why, partial)
    size = "Greater" if overall > partial else "Smaller"
    line = "higher" if centre.idxmax() == height.idxmax() else "lower"
    return lambda option: option.startswith(size) and option.endswith(f"the {line} line.")


def slope_for_the_question(item, sample, step):
    assert mentions(item.question, step)
    overall, partial = shown_slopes(item, sample)
    return step * as_printed(partial if "have the same" in item.question else overall)


def revenue_from_an_elasticity(item, sample):
    slope = least_squares(np.log(sample.data.vol), np.log(sample.data.price)).b[1]
    assert item.scene[2]["estimate"][1] == pytest.approx(slope)
    percent, way = re.search(r"(\d)% (higher|lower)", item.question).groups()
    price = 1 + int(percent) / (100 if way == "higher" else -100)
    packets = price**slope
    revenue = "higher" if price * packets > 1 else "lower"
    ending = f"% {'more' if packets > 1 else 'fewer'} packets, and {revenue} revenue"
    return lambda option: option.endswith(ending) and mentions(option, 100 * abs(packets - 1), 0.12)


def explain_an_adjustment(item, sample):
    (overall, partial), (centre, height) = shown_slopes(item, sample), heights(sample)
    assert all(mentions(item.scene[3], mean) for mean in centre)
    assert mentions(item.right.value, abs(partial))
    assert ("higher on average" in item.right.value) == (partial > 0)
    assert ("slope above" in item.right.value) == (overall > partial)
    line = "higher" if centre.idxmax() == height.idxmax() else "lower"
    return f"`{centre.idxmax()}` has the larger `{sample.numbers[0]}` and the {line} line"
