import numpy as np
import pytest

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.lesson_01 import assert_verdict
from tests.bank.solvers.lesson_07 import fitted


def side_r_squared(sample, x):
    others = [sample.data[each] for each in sample.numbers if each != x]
    return least_squares(sample.data[x], *others).r_squared


def read_p_values_of_overlapping_predictors(item, sample):
    x, z = sample.numbers
    alone, both = [fitted(sample, each).p[1] for each in (x, z)], fitted(sample, x, z).p[1:]
    assert list(item.scene[2].p_value) == pytest.approx([*alone, *both])
    assert max(alone) < 0.05
    return {
        (False, False): "but not both",
        (True, False): f"Only `{z}`",
        (False, True): f"Only `{x}`",
        (True, True): "Neither",
    }[tuple(both < 0.05)]


def inflation_from_a_side_regression(item, sample):
    vif = 1 / (1 - as_printed(side_r_squared(sample, sample.numbers[0])))
    if "with no overlap" in item.question:
        return as_printed(fitted(sample, *sample.numbers).se[1]) / vif**0.5
    return vif if "VIF" in item.question else vif**0.5


def collinearity_or_something_else(item, sample):
    x, z = sample.numbers
    alone, both = fitted(sample, x), fitted(sample, x, z)
    true = {
        "Collinearity": both.se[1] > alone.se[1] and side_r_squared(sample, x) > 0.5,
        "Borrowing": both.b[1] / alone.b[1] < 0.5,
        "Less noise": 0.5 < both.b[1] / alone.b[1] < 1.5 and both.se[1] < alone.se[1],
    }
    return lambda option: true[option.partition(":")[0]]


def find_the_empty_corner(item, sample):
    """The case whose fitted value has the largest standard error."""
    points = sample.data[list(sample.numbers)].to_numpy(float)
    inverse = np.linalg.pinv(np.column_stack([np.ones(len(points)), points]))
    errors = {}
    for answer in item.answers:
        new = numbers_in(answer.value)
        assert all(points.min(axis=0) <= new)
        assert all(new <= points.max(axis=0))
        errors[answer.value] = np.linalg.norm([1, *new] @ inverse)
    return lambda option: errors[option] > max(errors.values()) / 1.25


def rows_to_make_up_for_collinearity(item, sample):
    (x, z), rows = sample.numbers, len(sample.data)
    variance_of_one_row = as_printed(fitted(sample, x, z).se[1]) ** 2 * rows
    (target,) = numbers_in(item.question)
    if "how many rows" not in item.question:
        return (variance_of_one_row / target) ** 0.5
    assert target == as_printed(fitted(sample, x).se[1])
    return variance_of_one_row / target**2


def reply_to_dropping_a_high_vif(item, sample):
    vif = {each: 1 / (1 - side_r_squared(sample, each)) for each in sample.numbers}
    assert list(item.scene[2].vif) == pytest.approx(list(vif.values()))
    x, z, w = sample.study.numbers
    assert vif[z] > 5
    twice = "both measure" in item.scene[1]
    assert_verdict(item, twice == ("a good reason" in item.question))
    if twice:
        assert (x, z) == ("top10perc", "top25perc")
        return "one measure is enough"
    if "confounder" in item.scene[1]:
        assert mentions(item.right.value, vif[x] ** 0.5)
        return "omitted-variable bias"
    assert "controls" not in item.scene[1] or mentions(item.right.value, vif[w])
    return "nothing needs to be done"
