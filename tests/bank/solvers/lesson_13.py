import re

import numpy as np
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in


def read_a_residual_plot(item, x, y):
    curve = least_squares(y, x, x**2)
    fan = stats.spearmanr(x, abs(curve.residuals)).pvalue
    if curve.p[2] < 1e-6:
        return "wrong shape"
    return "spread is not constant" if fan < 0.01 else "Nothing"


def step_in_a_logged_predictor(item, sample, start, end):
    x = sample.data[sample.numbers[0]]
    assert x.min() <= min(start, end) < max(start, end) <= x.max()
    assert mentions(item.question, start)
    assert mentions(item.question, end)
    slope = least_squares(sample.data[sample.outcome], np.log(x)).b[1]
    return as_printed(slope) * (np.log(end) - np.log(start))


def leverage_or_influence(item, sample, points):
    x, y = sample.data[sample.numbers[0]], sample.data[sample.outcome]
    scores = {}
    for letter, (across, up) in points.items():
        xs = np.append(x, across)
        line = least_squares(np.append(y, up), xs)
        if "leverage" in item.question:
            scores[letter] = stats.zscore(xs)[-1] ** 2
        elif "slope" in item.question:
            scores[letter] = abs(line.b[1] - least_squares(y, x).b[1])
        else:
            scores[letter] = abs(line.residuals[-1])
    *_, second, first = sorted(scores, key=scores.get)
    assert scores[first] > 1.25 * scores[second]
    return f"Point {first}"


def what_robust_errors_repair(item, sample):
    x = sample.data[sample.numbers[0]].to_numpy(float)
    line = least_squares(sample.data[sample.outcome], x)
    pull = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
    leverage = 1 / len(x) + pull * (x - x.mean())
    robust = np.linalg.norm(pull * line.residuals / (1 - leverage))
    assert np.allclose(item.scene[2].std_error, [line.se[1], robust])
    assert np.allclose(item.scene[2].estimate, line.b[1])
    assert mentions(item.right.value, robust)
    return "is right" if "unequal spread" in item.scene[3] else "is wrong"


def when_clustering_helps(item):
    rows, each, clusters = numbers_in(item.scene[0])
    assert rows == each * clusters
    if each == 1:
        return "about right"
    assert not 10 <= clusters < 50
    return "is a reliable" if clusters >= 50 else "is not a reliable"


def does_normality_matter(item, x, y):
    assert mentions(item.scene[0], len(x))
    p = stats.shapiro(least_squares(y, x).residuals).pvalue
    assert not 1e-10 < p < 1e-3
    if p >= 1e-3:
        return "look normal, and"
    return "should doubt" if "prediction" in item.question else "not normal, but"


def standard_error_of_copied_rows(item, sample):
    times = 1 if "without" in item.question else int(re.search(r"(\d+) times", item.scene[1])[1])
    y, x = (np.tile(sample.data[column], times) for column in (sample.outcome, *sample.numbers))
    return least_squares(y, x).se[1]
