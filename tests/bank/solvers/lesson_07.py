import re

import pandas as pd
import pytest

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.lesson_01 import assert_verdict


def fitted(sample, *columns):
    return least_squares(sample.data[sample.outcome], *(sample.data[each] for each in columns))


def what_a_slope_holds_fixed(item, sample):
    x, z, w = sample.numbers
    model = re.match(r"In (model \d)", item.question)[1]
    column = item.scene[2].set_index("term")[model]
    held = tuple(each for each in (z, w) if pd.notna(column[each]))
    line = fitted(sample, x, *held)
    assert list(column[["intercept", x, *held]]) == pytest.approx(line.b)
    assert mentions(item.question, line.b[1])
    words = {(): "Neither", (z,): f"`{z}`, but not", (w,): f"`{w}`, but not", (z, w): "Both"}
    return words[held]


def difference_on_a_plane(item, sample):
    slopes = dict(zip(sample.numbers, fitted(sample, *sample.numbers).b[1:], strict=True))
    steps = re.findall(r"`(\w+)` is ([\d.,]+) (higher|lower)", item.question)
    assert len(steps) == 2
    return sum(
        as_printed(slopes[column]) * numbers_in(size)[0] * (1 if way == "higher" else -1)
        for column, size, way in steps
    )


def signs_from_slices(item, sample):
    x, z = sample.numbers
    first, second = ("positive" if b > 0 else "negative" for b in fitted(sample, x, z).b[1:])
    return f"`{x}` is {first}, and the slope of `{z}` is {second}"


def slope_on_a_twisted_plane(item, sample, x, z, at):
    rows = sample.data
    assert item.question.startswith(f"What is the slope of `{x}` where `{z}` is")
    assert numbers_in(item.question) == [at]
    b = least_squares(rows[sample.outcome], rows[x], rows[z], rows[x] * rows[z]).b
    shifted = least_squares(rows[sample.outcome], rows[x], rows[z], rows[x] * (rows[z] - at)).b
    assert item.right.value == pytest.approx(shifted[1], rel=0.03)
    return as_printed(b[1]) + as_printed(b[3]) * at


def move_to_a_partial_residual(item, sample):
    x, z = sample.numbers
    value = item.scene[2].set_index("term").iloc[:, -1][z]
    assert value in set(sample.data[z])
    move = as_printed(fitted(sample, x, z).b[2]) * (as_printed(sample.data[z].mean()) - value)
    way = "Up" if move > 0 else "Down"
    return lambda option: option.startswith(way) and mentions(option, abs(move))


def adjusting_is_not_experimenting(item, sample):
    x, z = sample.numbers
    overall, partial = fitted(sample, x).b[1], fitted(sample, x, z).b[1]
    first, second = item.right.value.split("Among those with the same")
    for text, slope in [(first, overall), (second, partial)]:
        assert mentions(text, abs(slope))
        assert ("higher" if slope > 0 else "lower") in text
    causal = "if we changed" in item.question
    assert_verdict(item, not causal)
    return f"adjusts only for `{z}`" if causal else "needs no cause"
