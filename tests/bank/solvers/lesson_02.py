import numpy as np
import pytest
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions


def columns(sample):
    return sample.data[sample.numbers[0]], sample.data[sample.outcome]


def stated_line(item, sample):
    """The coefficients, which the scene must give."""
    x, y = columns(sample)
    intercept, slope = map(as_printed, least_squares(y, x).b)
    equation = item.scene[1].replace("− ", "−")
    assert mentions(equation, intercept) and mentions(equation, slope)
    return intercept, slope


def residual_of_one_row(item, sample, x, y):
    assert (x, y) in zip(*columns(sample), strict=True)
    assert mentions(item.question, x) and mentions(item.question, y)
    residual = y - np.dot(stated_line(item, sample), [1, x])
    assert ("above the line" in item.right.why) == (residual > 0)
    return residual


def coefficient_in_words(item, sample, value):
    intercept, slope = stated_line(item, sample)
    assert mentions(item.question, value)
    x, y = sample.numbers[0], sample.outcome
    if value == pytest.approx(intercept):
        return f"Where `{x}` is equal to 0"
    assert value == pytest.approx(slope)
    return f"Where `{x}` is higher by 1, `{y}` is {'higher' if slope > 0 else 'lower'}"


def pull_of_an_outlier(item, sample, x, y):
    xs, ys = columns(sample)
    before, after = least_squares(ys, xs).b, least_squares([*ys, y], [*xs, x]).b
    assert ("far above" in item.scene[2].alt) == (y > before @ [1, x])
    assert ("rising" in item.scene[2].alt) == (before[1] > 0) == (after[1] > 0)
    if after[1] == pytest.approx(before[1]):
        return "moves up" if after[0] > before[0] else "moves down"
    return "steeper" if abs(after[1]) > abs(before[1]) else "flatter"


def line_from_summaries(item, sample):
    x, y = columns(sample)
    r = round(stats.pearsonr(x, y).statistic, 2)
    assert mentions(item.scene[2], r)
    mean_x, mean_y, sd_x, sd_y = map(as_printed, [x.mean(), y.mean(), stats.tstd(x), stats.tstd(y)])
    assert np.allclose(item.scene[1][["mean", "sd"]], [[mean_x, sd_x], [mean_y, sd_y]])
    slope = r * sd_y / sd_x
    assert slope == pytest.approx(least_squares(y, x).b[1], rel=0.03)
    return slope if "the slope" in item.question else mean_y - slope * mean_x


def best_of_three_lines(item, sample, lines):
    x, y = columns(sample)
    shown = item.scene[2]
    for name, (intercept, slope) in lines.items():
        assert np.allclose(shown[name], y - intercept - slope * x, atol=0.5)
    (cancels,) = (each for each in item.mistakes if "nearest to 0" in each.why)
    assert cancels.value == min(lines, key=lambda name: abs(shown[name].sum()))
    return min(lines, key=lambda name: np.linalg.norm(shown[name]))


def spot_the_extrapolation(item, sample, values):
    stated_line(item, sample)
    x, _ = columns(sample)
    assert all(mentions(item.question, value) for value in values)
    outside = [value for value in values if not x.min() <= value <= x.max()]
    if len(outside) == 1:
        return lambda option: mentions(option, outside[0])
    return "Both" if outside else "Neither"


def effect_of_trimming(item, sample, cut, ceiling):
    _, before = stated_line(item, sample)
    (x, y), kept = columns(sample), sample.data[cut] <= ceiling
    after = least_squares(y[kept], x[kept]).b[1]
    assert f"drops the {(~kept).sum()} rows in which `{cut}`" in item.question
    assert mentions(item.right.value, after)
    assert (after / before < 0.85) == (cut == sample.outcome)
    return "become flatter" if cut == sample.outcome else "change little"
