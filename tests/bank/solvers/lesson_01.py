import re
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in


def assert_verdict(item, sound):
    """The rubric of a written question takes one side on the quoted claim, and the right one."""
    sides = [line.split()[0] for line in item.rubric if line.startswith(("accepts", "rejects"))]
    assert sides == ["accepts" if sound else "rejects"]


def columns(sample):
    return sample.data[sample.numbers[0]], sample.data[sample.outcome]


def covariance_and_r(x, y):
    """The covariance comes from the means of the raw products, with no deviations."""
    covariance = (np.mean(x * y) - np.mean(x) * np.mean(y)) * len(x) / (len(x) - 1)
    return covariance, stats.pearsonr(x, y).statistic


def correlation_from_a_plot(item, sample):
    _, r = covariance_and_r(*columns(sample))
    assert ("rise" in item.scene[1].alt) == (r > 0)
    assert ("narrow" in item.scene[1].alt) == (abs(r) > 0.7)
    return lambda option: abs(numbers_in(option)[0] - r) < 0.35


def correlation_from_covariance(item, sample):
    covariance, r = covariance_and_r(*columns(sample))
    assert mentions(item.scene[2], covariance)
    heading = item.scene[1].columns[1]
    spread = stats.tvar if heading == "variance" else stats.tstd
    given = [as_printed(spread(column)) for column in columns(sample)]
    assert list(item.scene[1][heading]) == pytest.approx(given, rel=0.01)
    answer = as_printed(covariance) / np.prod(given) ** (0.5 if heading == "variance" else 1)
    assert answer == pytest.approx(r, abs=0.012)
    return answer


def correlation_after_rewriting(item, sample, column, new):
    assert f"`{column}` by `{new}`" in item.question
    covariance, r = covariance_and_r(*columns(sample))
    assert numbers_in(item.scene[1]) == pytest.approx([covariance, r], rel=0.02)
    data = sample.data.assign(**{column: sample.data.eval(new)})
    after = covariance_and_r(data[sample.numbers[0]], data[sample.outcome])
    return lambda option: numbers_in(option) == pytest.approx(after, rel=0.02)


def covariance_by_hand(item, sample):
    x, y = columns(sample)
    assert np.array_equal(item.scene[1], np.column_stack([x, y]))
    assert numbers_in(item.scene[2]) == pytest.approx([np.mean(x), np.mean(y)])
    return covariance_and_r(x, y)[0]


def strongest_pair_in_a_matrix(item, sample):
    data, shown = sample.data, item.scene[2].set_index("column")
    r = {(a, b): stats.pearsonr(data[a], data[b]).statistic for a, b in combinations(data, 2)}
    assert all(shown.loc[pair] == pytest.approx(r[pair], abs=0.0051) for pair in r)
    pair = (min if "weakest" in item.question else max)(r, key=lambda pair: abs(r[pair]))
    return lambda option: set(re.findall("`(.+?)`", option)) == set(pair)


def claim_from_a_correlation(item, sample):
    x, y = columns(sample)
    _, r = covariance_and_r(x, y)
    assert mentions(item.scene[1], round(r, 2))
    sound = "guess" in item.question or "multiplied" in item.question
    assert_verdict(item, sound)
    if "of any kind" in item.question:
        assert abs(r) < 0.1
        return "only straight lines"
    assert f"tend to have {'higher' if r > 0 else 'lower'}" in item.right.value
    if "on average" in item.question:
        assert least_squares(y, x).b[1] != pytest.approx(r, rel=0.1)
        return "not how steep"
    if "guess" in item.question:
        assert least_squares(y, x).r_squared > 0.2
        return "far from zero"
    if "multiplied" in item.question:
        assert mentions(item.question, round(covariance_and_r(10.0 * x, y)[1], 2))
        return "leaves it the same"
    return "can't say why"
