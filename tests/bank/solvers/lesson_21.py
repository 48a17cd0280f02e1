import numpy as np
from scipy import stats

from tests.bank.reference import least_squares, mentions, numbers_in
from tests.bank.solvers.logistic import design, logistic, probability


def held_out(item, sample, training, shift=0):
    assert f"fitted to {training} rows" in item.scene[1]
    assert f"the other {len(sample.data) - training}." in item.scene[1]
    log_odds = design(sample)[training:] @ logistic(sample, rows=slice(training)).b
    return sample.data[sample.outcome].to_numpy()[training:], probability(log_odds + shift)


def read_a_summary_of_predictions(item, sample):
    b, said = logistic(sample).b, item.scene[2]
    first, second = (probability(design(sample)[:, :2] @ b[:2] + step) for step in (0, b[2]))
    if "subtracts" in said:
        result, none, words = np.mean(second - first), 0, "mean probability is {} by {} percentage"
    elif "into odds" in said:
        result, none, words = np.exp(b[2]), 1, "Every row's odds are {} by {}%"
    else:
        result, none, words = second.sum() / first.sum(), 1, "mean probability is {} by {}%"
    assert numbers_in(said)[-1] == round(result, 2)
    return words.format("higher" if b[2] > 0 else "lower", round(100 * abs(result - none)))


def share_from_a_confusion_matrix(item, sample, training, threshold):
    y, p = held_out(item, sample, training)
    says = p >= threshold
    counts = [[np.sum((y == truth) & (says == said)) for said in (0, 1)] for truth in (0, 1)]
    assert item.scene[-1].iloc[:, 1:].to_numpy().tolist() == counts
    among = {"sensitivity": y == 1, "specificity": y == 0, "accuracy": y >= 0}
    (rows,) = [rows for name, rows in among.items() if name in item.question]
    return 100 * np.mean((says == y)[rows])


def calibration_and_order(item, sample, training, shift):
    y, p = held_out(item, sample, training, shift)
    auc = (1 + np.sign(np.subtract.outer(p[y == 1], p[y == 0])).mean()) / 2
    assert abs(numbers_in(item.scene[2])[-1] - auc) < 0.0051
    order = "clearly" if auc > 0.65 else "little or no"
    calibration = "well" if abs(p.mean() - y.mean()) < 0.1 else "badly"
    return f"{order} better than guessing, and they are {calibration}"


def cheapest_threshold(item, sample, training, for_yes, for_no):
    y, p = held_out(item, sample, training)
    assert f"“yes” costs {for_yes} " in item.question
    assert f"“no” costs {for_no} " in item.question
    costs = {}
    for threshold, false_yes, false_no in item.scene[-1].to_numpy():
        errors = (p >= threshold) - y
        assert (false_yes, false_no) == (np.sum(errors > 0), np.sum(errors < 0))
        costs[threshold] = np.where(errors > 0, for_yes, for_no) @ abs(errors)
    return f"of {min(costs, key=costs.get)}"


def likelihood_ratio_test(item, sample):
    scores = [logistic(sample, names).log_likelihood for names in (sample.numbers[:1], None)]
    assert np.allclose(item.scene[2]["log-likelihood"], scores, rtol=0, atol=0.0051)
    statistic, extra = 2 * (scores[1] - scores[0]), len(sample.numbers) - 1
    assert abs(numbers_in(item.rubric[0])[0] - statistic) < 0.021
    assert mentions(item.scene[4][str(extra)][0], stats.chi2.ppf(0.95, extra))
    assert mentions(item.rubric[1], stats.chi2.ppf(0.95, extra))
    return "more than chance" if stats.chi2.sf(statistic, extra) < 0.05 else "no good evidence"


def no_interaction_on_which_scale(item, sample, values):
    grid = np.array([[1, value, level] for value in values for level in (0, 1)])
    if "smf.logit" in item.scene[1]:
        predicted = probability(grid @ logistic(sample).b)
    else:
        predicted = grid @ least_squares(sample.data[sample.outcome], design(sample)[:, 1:]).b
    shown = item.scene[-1].iloc[:, 1:].to_numpy().ravel()[:3].astype(float)
    assert np.allclose(shown, predicted[:3], rtol=0, atol=0.00051)
    return predicted[3]
