import re

import numpy as np
import pytest

from tests.bank.reference import as_printed, least_squares, mentions


def group_means(sample):
    y, group = sample.data[sample.outcome], sample.data[sample.groups[0]]
    return {level: np.mean(y[group == level]) for level in group.cat.categories}


def printed_means(sample):
    """The means that a student can rebuild from the table."""
    means = group_means(sample)
    first = next(iter(means.values()))
    return {level: as_printed(first) + as_printed(mean - first) for level, mean in means.items()}


def means_from_offsets(item, sample, asked):
    assert re.findall(r"(?:is|for) `(.+?)`", item.question) == asked
    first, *second = (printed_means(sample)[level] for level in asked)
    return first - sum(second)


def groups_that_a_p_value_compares(item, sample, pair):
    assert f"`{pair[0]}` and `{pair[1]}`" in item.question
    group = sample.data[sample.groups[0]]
    reference, *others = group.cat.categories
    if reference not in pair:
        return "No row"
    line = least_squares(sample.data[sample.outcome], *(group == level for level in others))
    (p,) = (p for level, p in zip(others, line.p[1:], strict=True) if level in pair)
    return "and rules out" if p < 0.05 else "can't rule out"


def signs_of_the_offsets(item, sample, reference):
    assert f"`{reference}` as the reference level" in item.question
    means = group_means(sample)
    assert all(mentions(item.scene[2].alt, mean) for mean in means.values())
    start = means.pop(reference)
    signs = {level: "positive" if mean > start else "negative" for level, mean in means.items()}
    return lambda option: all(f"{sign} for `{level}`" in option for level, sign in signs.items())


def change_the_reference_level(item, sample, new, asked):
    assert f"`{new}` as the reference level" in item.question
    assert (f"offset for `{asked}`" if asked else "new intercept") in item.question
    means = printed_means(sample)
    return means[asked] - means[new] if asked else means[new]


def category_stored_as_codes(item, sample):
    (first, low), (_, middle), (third, high) = group_means(sample).items()
    codes = sample.data[sample.groups[0]].cat.codes
    value = item.scene[2]["estimate"].iloc[-1]
    assert mentions(item.question, value)
    assert value != pytest.approx(high - middle)
    meanings = {
        "The slope": least_squares(sample.data[sample.outcome], codes).b[1],
        f"`{third}` minus the mean for `{first}`": high - low,
        f"in the group `{third}`": high,
    }
    (words,) = (words for words, number in meanings.items() if value == pytest.approx(number))
    return words


def report_two_categories(item, sample):
    dummies = (sample.data[column].cat.codes for column in sample.groups)
    intercept, offset, _ = least_squares(sample.data[sample.outcome], *dummies).b
    assert mentions(item.question, intercept) and mentions(item.question, offset)
    assert mentions(item.right.value, abs(offset))
    for column in sample.groups:
        assert f"`{column}` is `{sample.levels(column)[0]}`" in item.rubric[0]
    group = sample.groups[0]
    higher = "higher" if offset > 0 else "lower"
    return f"{higher} on average where `{group}` is `{sample.levels(group)[1]}`"
