import re

import numpy as np
from scipy import stats

from tests.bank.reference import least_squares, mentions, numbers_in


def significant_or_important(item, sample):
    data = sample.data
    other = data[sample.groups[0]].cat.codes
    line = least_squares(data[sample.outcome], other, data[sample.numbers[0]])
    low, high, limit = line.lower[1], line.upper[1], numbers_in(item.scene[1])[-1]
    assert mentions(item.scene[2].alt, low)
    assert mentions(item.scene[2].alt, high)
    small = -limit < low < high < limit
    if line.p[1] > 0.05:
        return "not significant, and" if small else "not significant, but"
    assert small or low > limit or high < -limit
    return "is significant, but" if small else "is significant, and"


def chance_of_a_false_discovery(item, sample):
    tests, level = numbers_in(item.scene[1])
    false_positives = stats.binom(int(tests), level / 100)
    return 100 * (false_positives.pmf(0) if "none" in item.question else false_positives.sf(0))


def name_the_error(item, sample, marked, rest):
    outcome = np.append(marked, rest)
    line = least_squares(outcome, np.arange(len(outcome)) < len(marked))
    assert f"p = {line.p[1]:.3f}" in item.scene[1]
    assert mentions(item.scene[1], line.b[1])
    added = round((outcome.sum() - sample.data[sample.outcome].sum()) / len(marked))
    assert (f"add {added:,} " if added else "no change") in item.scene[1]
    if 100 * line.p[1] < numbers_in(item.question)[0]:
        return "real effect" if added else "Type I."
    return "Type II." if added else "nothing"


def survivors_of_bonferroni(item):
    tests = numbers_in(item.scene[0])[0]
    return sum(p * tests < 0.05 for p in item.scene[1].p_value)


def find_the_hidden_tries(item):
    p, tries = numbers_in(item.scene[0])
    assert 0.05 / tries < p < 0.05
    assert stats.binom.sf(0, int(tries), 0.05) > 0.5
    repeated = re.search(r"habits|model|teams", item.scene[0])[0]
    return {"habits": "multiple testing", "model": "p-hacking", "teams": "publication"}[repeated]
