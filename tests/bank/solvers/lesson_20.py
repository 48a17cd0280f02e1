import numpy as np

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.logistic import logistic, probability


def read_a_yes_or_no_slope(item, sample):
    said = item.scene[1]
    if "smf.ols" in said:
        line = least_squares(sample.data[sample.outcome], sample.data[sample.numbers[0]])
        value, words = line.b[1], "The probability changes by"
    elif "exponentiate" in said:
        value = np.exp(logistic(sample).b[1])
        words = f"The odds are multiplied by {as_printed(value):g}"
    else:
        value, words = logistic(sample).b[1], "The odds are multiplied by exp("
    assert mentions(said, value)
    assert mentions(item.right.value, value)
    return words


def probability_from_log_odds(item, sample, at, level):
    assert f"is {at:g} and `{sample.groups[0]}` is `{level}`" in item.question
    b = [as_printed(each) for each in logistic(sample).b]
    return probability(np.dot(b, [1, at, sample.levels(sample.groups[0]).index(level)]))


def interval_for_an_odds_ratio(item, sample):
    curve = logistic(sample)
    low, ratio, high = np.exp(curve.b[2] + np.array([-1.96, 0, 1.96]) * curve.se[2])
    assert all(mentions(item.scene[2], value) for value in (low, ratio, high))
    if low < 1 < high:
        return "no good evidence"
    return f"are {'higher' if low > 1 else 'lower'} for `{sample.levels(sample.groups[0])[1]}`"


def step_along_a_logistic_curve(item, sample, step):
    assert f"has {step} more units" in item.question
    b = as_printed(logistic(sample).b[1])
    if "divide-by-4" not in item.question:
        return np.exp(b) ** step
    steepest = (probability(1e-6 * b) - probability(0)) / 1e-6
    return 100 * step * abs(steepest)


def equal_steps_on_two_scales(item, sample):
    b = logistic(sample).b
    steps = {
        answer.value: probability(b[0] + b[1] * np.array(numbers_in(answer.value)))
        for answer in item.answers
        if numbers_in(answer.value)
    }
    if "odds ratio" in item.question:
        ratios = [high * (1 - low) / (low * (1 - high)) for low, high in steps.values()]
        assert np.allclose(ratios, ratios[0])
        return "the same"
    pick = max if "most" in item.question else min
    return pick(steps, key=lambda option: np.ptp(steps[option]))


def odds_ratio_in_the_news(item, sample):
    curve = logistic(sample)
    ratio, (start, end) = np.exp(curve.b[1]), probability(curve.b.cumsum())
    assert mentions(item.question, ratio)
    assert mentions(item.scene[1], start)
    assert mentions(item.rubric[0], end, within=0.02)
    assert mentions(item.rubric[1], end / start, within=0.02)
    if abs(ratio / (end / start) - 1) < 0.1:
        assert max(start, end) < 0.2
        return "about right"
    assert max(start, end) > 0.25
    return "exaggerates"


def likelihood_of_three_rows(item, sample):
    p, y = logistic(sample).p[:3].round(2), sample.data[sample.outcome].to_numpy()[:3]
    assert np.allclose(item.scene[-1][["probability", sample.outcome]].T, [p, y])
    return np.exp((y * np.log(p) + (1 - y) * np.log(1 - p)).sum())
