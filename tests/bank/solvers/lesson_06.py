import numpy as np
import pytest

from tests.bank.reference import as_printed, least_squares, mentions


def separate_lines(sample):
    """Each level's own line, which is what the interaction model fits."""
    (x,), (group,) = sample.numbers, sample.groups
    parts = sample.data.groupby(group, observed=True)
    return {level: least_squares(rows[sample.outcome], rows[x]) for level, rows in parts}


def slope_of_one_group(item, sample, level):
    first, second = (line.b[1] for line in separate_lines(sample).values())
    assert item.question.endswith(f" is `{level}`?")
    is_reference = level == sample.levels(sample.groups[0])[0]
    return as_printed(first) + (0 if is_reference else as_printed(second - first))


def sign_of_an_interaction(item, sample):
    (reference, first), (other, second) = separate_lines(sample).items()
    assert f"The reference level is `{reference}`." in item.scene[1]
    sign, size = ("Positive", "greater") if second.b[1] > first.b[1] else ("Negative", "smaller")
    return f"{sign}, because `{other}` has the {size} slope"


def gap_between_two_lines(item, sample, value, first):
    assert mentions(item.question, value) and f"is `{first}`, minus" in item.question
    lines = separate_lines(sample)
    mine = lines.pop(first)
    (theirs,) = lines.values()
    return np.dot([as_printed(gap) for gap in mine.b - theirs.b], [1, value])


def formula_behind_the_plot(item, sample, fitted):
    (x,), (group,), y = sample.numbers, sample.groups, sample.data[sample.outcome]
    number, dummy = sample.data[x], sample.data[group].cat.codes
    models = {
        x: [number],
        group: [dummy],
        f"{x} + {group}": [number, dummy],
        f"{x} * {group}": [number, dummy, number * dummy],
    }
    fits = {terms: y - least_squares(y, *columns).residuals for terms, columns in models.items()}
    (terms,) = (terms for terms in fits if np.allclose(fits[terms], fitted))
    return f"~ {terms}`"


def table_after_centring(item, sample, centre, label):
    (x,), (group,), y = sample.numbers, sample.groups, sample.data[sample.outcome]
    dummy = sample.data[group].cat.codes
    assert f"row `{label}`" in item.question and f"I({x} - {centre:g})" in item.question
    row = label.startswith("I(") + 2 * (f"{group}: " in label)
    before, after = (
        least_squares(y, number, dummy, number * dummy).b[row]
        for number in (sample.data[x], sample.data[x] - centre)
    )
    assert mentions(item.right.value, before)
    return "Still" if after == pytest.approx(before) else "Above" if after > before else "Below"


def mean_of_one_combination(item, sample, levels):
    """From the four means, as differences that are rounded as the table rounds them."""
    assert all(f"`{column}` is `{level}`" in item.question for column, level in levels.items())
    means = sample.data.groupby([*sample.groups], observed=True)[sample.outcome].mean()
    a, b, c, d = means
    first, second = (sample.levels(column).index(level) for column, level in levels.items())
    estimates = [a, c - a, b - a, (d - c) - (b - a)]
    dummies = [1, first, second, first * second]
    assert np.dot(estimates, dummies) == pytest.approx(means[tuple(levels.values())])
    return np.dot([as_printed(each) for each in estimates], dummies)


def report_two_slopes(item, sample):
    x, other = sample.data[sample.numbers[0]], sample.data[sample.groups[0]].cat.codes
    line = least_squares(sample.data[sample.outcome], x, other, x * other)
    for value in (line.b[1], line.lower[3], line.upper[3]):
        assert mentions(item.right.value, value)
    return "do not show" if line.lower[3] < 0 < line.upper[3] else "do seem to differ"
