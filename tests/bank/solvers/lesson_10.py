import re

import numpy as np
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.lesson_01 import assert_verdict
from tests.bank.solvers.lesson_07 import fitted

# Each unit in a common one for its kind: metres, square metres, grams, days or dollars.
SIZES = {
    "square feet": 0.3048**2,
    "square metres": 1,
    "m²": 1,
    "inches": 0.0254,
    "centimetres": 0.01,
    "mm": 0.001,
    "g": 1,
    "ounces": 28.3495,
    "years": 365.25,
    "months": 365.25 / 12,
    "weeks": 7,
    "days": 1,
    "dollars": 1,
    "hundreds of dollars": 100,
    "thousands of dollars": 1000,
    "dollars an hour": 8,
    "dollars a day": 1,
}


def a_row_in_new_units(item, sample):
    changed, unit = re.match(r"We measure `(\w+)` in (.+) instead", item.question).groups()
    factor = SIZES[sample.unit(changed)] / SIZES[unit]
    rows = sample.data.assign(**{changed: sample.data[changed] * factor})
    line = least_squares(rows[sample.outcome], *(rows[each] for each in sample.numbers))
    second = line.se[1] if "std_error" in item.right.value else line.b[1] / line.se[1]
    return lambda option: np.allclose(numbers_in(option), [line.b[1], second], rtol=0.012, atol=0)


def standardise_or_undo_it(item, sample):
    x, z = sample.numbers
    scores = sample.data.astype(float).apply(stats.zscore)
    beta = least_squares(scores[sample.outcome], scores[x], scores[z]).b[1]
    raw = fitted(sample, x, z).b[1]
    ratio = as_printed(sample.data[x].std()) / as_printed(sample.data[sample.outcome].std())
    if "standardised" in item.question:
        assert np.isclose(item.right.value, beta, rtol=0.016, atol=0)
        return as_printed(raw) * ratio
    assert np.isclose(item.right.value, raw, rtol=0.016, atol=0)
    return as_printed(beta) / ratio


def equivalent_change_in_a_predictor(item, sample):
    (x,), (group,) = sample.numbers, sample.groups
    level_of_b = re.search(r"B, it is `(.+?)`", item.question)[1]
    line = least_squares(
        sample.data[sample.outcome], sample.data[x], sample.data[group] == level_of_b
    )
    return -as_printed(line.b[2]) / as_printed(line.b[1])


def is_one_sd_an_ordinary_step(item, sample):
    (x,) = sample.numbers + sample.groups
    if sample.data[x].nunique() == 2:
        return "natural step"
    values = sample.data[x].to_numpy(float)
    assert mentions(item.scene[1], values.std(ddof=1))
    typical_difference = np.median(abs(values[:, None] - values))
    return "long tail" if values.std() > 1.7 * typical_difference else "Yes"


def check_a_claim_about_the_larger_coefficient(item, sample):
    slopes = dict(zip(sample.numbers, fitted(sample, *sample.numbers).b[1:], strict=True))
    assert f"“`{max(slopes, key=lambda each: abs(slopes[each]))}` matters" in item.question
    sizes = {}
    for column, slope in slopes.items():
        low, high = map(as_printed, np.percentile(sample.data[column], [25, 75]))
        assert mentions(item.right.value, as_printed(slope) * (high - low), within=0.05)
        sizes[column] = abs(slope) * stats.iqr(sample.data[column])
    spreads = stats.iqr(sample.data[list(slopes)], axis=0)
    one_unit = len({sample.unit(column) for column in slopes}) == 1
    assert_verdict(item, one_unit and max(spreads) < 1.3 * min(spreads))
    return f"`{max(sizes, key=sizes.get)}` goes with the larger"
