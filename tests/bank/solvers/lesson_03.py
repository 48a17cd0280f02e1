import re

import numpy as np
import pytest

from tests.bank.reference import as_printed, least_squares, mentions


def line_of(sample):
    return least_squares(sample.data[sample.outcome], sample.data[sample.numbers[0]])


def slopes_ruled_out(item, sample, claim):
    line = line_of(sample)
    assert mentions(item.question, claim)
    zero_in, claim_in = (line.lower[1] < value < line.upper[1] for value in (0, claim))
    if zero_in == claim_in:
        return "neither" if zero_in else "both"
    return lambda option: option.endswith("but not 0.") if zero_in else "out 0, but" in option


def missing_from_the_row(item, sample):
    line = line_of(sample)
    row = {"estimate": line.b[1], "std_error": line.se[1], "statistic": line.b[1] / line.se[1]}
    (asked,) = set(row) - set(item.scene[2].columns)
    assert f"`{asked}` is missing" in item.question
    estimate, error, t = map(as_printed, row.values())
    answer = {"estimate": t * error, "std_error": estimate / t, "statistic": estimate / error}[
        asked
    ]
    assert answer == pytest.approx(row[asked], rel=0.01)
    return answer


def column_that_answers(item, sample):
    line = line_of(sample)
    if re.search(r"chance that the (true slope|null hypothesis) is", item.question):
        return "No number"
    if re.search(r"[Ii]f the (true slope|null hypothesis)", item.question):
        return f"p-value, {line.p[1]:.3f}"
    if "typically" in item.question:
        return lambda option: "standard error" in option and mentions(option, line.se[1])
    return lambda option: "t statistic" in option and mentions(option, line.b[1] / line.se[1])


def band_for_the_job(item, sample):
    assert mentions(item.question, sample.data[sample.numbers[0]].median())
    if f"one more {sample.study.row}" in item.question:
        return "The outer band, which would stay about as wide"
    assert "the mean" in item.question
    return "The inner band, which would become much narrower"


def standard_error_and_rows(item, sample, target):
    """By the lesson's formula, which has n − 1 where the template has n."""
    assert mentions(item.question, target)
    scatter_over_spread = as_printed(line_of(sample).se[1]) * np.sqrt(len(sample.data) - 1)
    if "how many rows" in item.question:
        return (scatter_over_spread / target) ** 2 + 1
    return scatter_over_spread / np.sqrt(target - 1)


def r_squared_from_variances(item, sample):
    y, line = sample.data[sample.outcome], line_of(sample)
    values = {"outcome": y, "residuals": line.residuals, "fitted values": y - line.residuals}
    for name, variance in item.scene[2].to_numpy():
        assert variance == pytest.approx(np.var(values[name], ddof=1), rel=0.006)
    return line.r_squared


def clear_slope_or_good_fit(item, sample):
    line = line_of(sample)
    miss = np.sqrt(line.residuals @ line.residuals / line.df)
    spread = np.std(sample.data[sample.outcome], ddof=1)
    assert all(mentions(item.scene[3], value) for value in (miss, spread, line.r_squared))
    assert all(mentions(item.right.value, value) for value in (line.lower[1], line.upper[1]))
    assert ("excludes zero" in item.right.value) == (line.p[1] < 0.05)
    assert not 0.01 < line.p[1] < 0.1
    assert not 0.6 < miss / spread < 0.9
    return "much better" if miss / spread < 0.75 else "little or no better"
