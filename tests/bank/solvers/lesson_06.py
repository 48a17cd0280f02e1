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


def report_two_slopes(item, sample):
    x, other = sample.data[sample.numbers[0]], sample.data[sample.groups[0]].cat.codes
    line = least_squares(sample.data[sample.outcome], x, other, x * other)
    for value in (line.b[1], line.lower[3], line.upper[3]):
        assert mentions(item.right.value, value)
    return "do not show" if line.lower[3] < 0 < line.upper[3] else "do seem to differ"
