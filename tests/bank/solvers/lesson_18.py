import re

import numpy as np
from scipy import optimize, stats

from tests.bank.reference import least_squares, mentions, numbers_in


def two_groups(sample):
    parts = sample.data.groupby(sample.groups[0], observed=True)[sample.outcome]
    return [values.to_numpy(float) for _, values in parts]


def power(effect, sd, each, level):
    df = 2 * each - 2
    return stats.nct.sf(stats.t.isf(level / 2, df), df, effect / sd * (each / 2) ** 0.5)


def p_value_from_shuffles(item):
    each, _, treated, others, observed, repeats = numbers_in(item.scene[0])
    assert np.isclose(observed, 100 * (treated - others) / each)
    counts, gaps = np.reshape(numbers_in(item.scene[1].alt), (-1, 2)).T
    assert counts.sum() == repeats
    p = np.mean(abs(np.repeat(gaps, counts.astype(int))) >= abs(observed))
    exact = stats.fisher_exact([[treated, each - treated], [others, each - others]]).pvalue
    assert abs(p - exact) < 0.07
    return p


def pick_the_percentile_interval(item, sample):
    first, second = two_groups(sample)
    error = np.hypot(stats.sem(first, ddof=0), stats.sem(second, ddof=0))
    level = numbers_in(item.question)[0]
    column = re.search(r"Simulation (\w) draws", item.scene[1])[1]
    cuts = item.scene[2].set_index("share of results below")[column]
    ends = [cuts[f"{50 + side * level / 2:g}%"] for side in (-1, 1)]
    by_formula = stats.norm.interval(level / 100, second.mean() - first.mean(), error)
    assert np.allclose(ends, by_formula, atol=0.45 * error)
    return lambda option: np.allclose(numbers_in(option), ends, rtol=0.005)


def rates_from_invented_trials(item):
    useless, useful = sorted(item.scene[1].to_numpy().tolist())
    level = numbers_in(item.scene[0])[1] / 100
    assert stats.binomtest(useless[1], 1000, level).pvalue > 1e-6
    assert useless[0] == 0 < useful[0]
    asked = re.search("power|Type I+|useless", item.question)[0]
    count = {"power": useful[1], "Type I": useless[1], "Type II": useful[2], "useless": useless[2]}[
        asked
    ]
    return lambda option: numbers_in(option) == [count / 10]


def rows_for_another_effect(item):
    sd, level, each, target, planned = numbers_in(item.scene[0])
    (wanted,) = numbers_in(item.question)
    assert abs(100 * power(planned, sd, each, level / 100) - target) < 0.5
    return optimize.brentq(
        lambda size: 100 * power(wanted, sd, size, level / 100) - target, each / 12, each * 12
    )


def table_against_bootstrap(item, sample):
    line = least_squares(sample.data[sample.outcome], sample.data[sample.groups[0]].cat.codes)
    assert mentions(item.scene[3], line.lower[1])
    assert mentions(item.scene[3], line.upper[1])
    groups = two_groups(sample)
    assert item.scene[2].rows.tolist() == [len(each) for each in groups]
    own_spreads = np.hypot(*map(stats.sem, groups))
    return "is wider" if own_spreads > 1.15 * line.se[1] else "nearly the same"
