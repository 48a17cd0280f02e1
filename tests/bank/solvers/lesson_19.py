import re

import numpy as np

from tests.bank.reference import least_squares, mentions, numbers_in


def population(sample):
    """A large, straight-line population with the sample's names. Its slope is 1 and its mean 0."""
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    return {sample.numbers[0]: x, sample.outcome: x + noise}


def biases(sample, lost):
    """Whether the mean and the slope move, when these rows of the population are lost."""
    x, y = (values[~lost] for values in population(sample).values())
    return abs(y.mean()) > 0.05, abs(least_squares(y, x).b[1] - 1) > 0.04


def what_lost_rows_bias(item, sample, lost):
    rule = re.search(r"whose `(\w+)` is (above|below) ([\d,]+)", item.scene[1])
    if rule:
        sign = 1 if rule[2] == "above" else -1
        assert (lost == (sign * (sample.data[rule[1]] - numbers_in(rule[3])[0]) > 0)).all()
        gone = sign * population(sample)[rule[1]] > 0.5
    else:
        gone = np.arange(20_000) % 3 == 0
    verdicts = {(False, False): "Neither", (True, False): "The mean, but", (True, True): "Both"}
    return verdicts[biases(sample, gone)]


def kind_of_missing(item, sample):
    gappy = re.search(r"row's `(\w+)`", item.scene[1])[1]
    rule = re.search(r"its `(\w+)` is", item.scene[1])
    kind = "MCAR" if not rule else "MNAR" if rule[1] == gappy else "MAR"
    high, low = numbers_in(item.scene[1])
    often = population(sample)[rule[1]] > 0 if rule else np.arange(20_000) % 2 == 0
    lost = np.random.default_rng(1).random(20_000) < np.where(often, high, low) / 100
    return f"({kind}), and the slope is {'biased' if biases(sample, lost)[1] else 'not biased'}"


def pool_imputed_tables(item, sample):
    table = item.scene[2]
    between = table.slope.var()
    assert mentions(item.scene[1], between if "variance" in item.scene[1] else between**0.5)
    return np.sqrt(np.average(table.std_error**2) + between + between / len(table))


def ratio_of_two_weights(item):
    table = item.scene[1].set_index("district")
    variance, chance = 1 / table.sampled, table.sampled / table.iloc[:, 0]
    weights = 1 / (variance if "mean" in item.scene[2] else chance)
    unit, asked = re.findall(r"from (\w+)", item.question)
    return weights[asked] / weights[unit]


def judge_one_filled_table(item, sample, seen, copies=None):
    x, y = (sample.data[each].to_numpy(float) for each in (sample.numbers[0], sample.outcome))
    assert mentions(item.scene[1], len(y) - seen)
    if "Rubin" in item.scene[1]:
        assert f"{len(copies)} times" in item.scene[1]
        assert (copies[:, :seen] == x[:seen]).all()
        lines = [least_squares(y, copy) for copy in copies]
        slopes, errors = np.transpose([(line.b[1], line.se[1]) for line in lines])
        between = np.var(slopes, ddof=1)
        slope, error = slopes.mean(), np.sqrt((errors @ errors + between) / len(lines) + between)
    else:
        by_mean = "the mean" in item.scene[1]
        start, step = (x[:seen].mean(), 0) if by_mean else least_squares(x[:seen], y[:seen]).b
        filled = least_squares(y, np.append(x[:seen], start + step * y[seen:]))
        slope, error = filled.b[1], filled.se[1]
    full, complete = least_squares(y, x), least_squares(y[:seen], x[:seen])
    expected = [(full.b[1], full.se[1]), (complete.b[1], complete.se[1]), (slope, error)]
    assert np.allclose(item.scene[2][["slope", "std_error"]], expected)
    if error < full.se[1]:
        return "poor: the standard error is smaller"
    if error < complete.se[1]:
        assert full.lower[1] < slope < full.upper[1]
        return "is good"
    assert np.isclose(slope, complete.b[1])
    return "poor: the result is no better"
