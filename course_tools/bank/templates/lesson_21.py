"""Reading and checking a logistic model."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from scipy.special import expit, logit

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.template import template
from course_tools.bank.templates.binary import binary_sample, logistic, odds, predicted_by
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact
from course_utils.display import Table, listing
from course_utils.explore.wording import steady
from course_utils.palette import BLUE, INK

STRONG = predicted_by(whickham="age", saratoga="livingArea", atlantic_wages="wage")
WEAK = predicted_by(titanic="age", wells="education")


def hold_out(draw: Draw, sample: Sample, training: int) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Fit to the first rows. Give the others' outcomes and probabilities, and an introduction."""
    fit, _ = logistic(replace(sample, data=sample.data.head(training)))
    rest = sample.data.iloc[training:]
    draw.note(training=training)
    scene = [
        sample.introduction(),
        f"The logistic model `{fit.formula}` is fitted to {training} rows, and is checked on the "
        f"other {len(rest)}.",
    ]
    return rest[sample.outcome].to_numpy() == 1, fit.results.predict(rest).to_numpy(), scene


def useful_predictions(draw: Draw) -> tuple[Sample, np.ndarray, np.ndarray, list[str]]:
    """A sample with a strong predictor, and what `hold_out` gives for it."""
    sample = binary_sample(draw, numbers=1, rows=(350, 600), events=STRONG)
    return sample, *hold_out(draw, sample, 200)


@template(21, "From a model to percentage points")
def read_a_summary_of_predictions(draw: Draw) -> Item:
    """Tell an average marginal effect from a risk ratio and an odds ratio."""
    case = draw.case("average marginal effect", "risk ratio", "odds ratio")
    sample = binary_sample(draw, numbers=1, groups=1)
    (x,), (group,) = sample.numbers, sample.groups
    rough = sample.preview(x, group)
    require(abs(rough.tvalues[1]) > 3 and abs(rough.params[2]) > 0.05, "two predictors that matter")
    fit, scene = logistic(sample)
    reference, other = sample.levels(group)
    first, second = (
        fit.results.predict(sample.data.assign(**{group: level})) for level in (reference, other)
    )
    results = {
        "average marginal effect": (second - first).mean(),
        "risk ratio": second.mean() / first.mean(),
        "odds ratio": np.mean(odds(second) / odds(first)),
    }
    sizes = {name: round(100 * abs(v - name.endswith("ratio"))) for name, v in results.items()}
    require(min(np.diff(sorted(sizes.values()))) >= 3, "three summaries that differ")
    require(5 <= sizes[case] <= 80, "a size that is possible on every scale")
    require(np.ptp(second - first) > 0.03, "a gap that differs between rows")
    size, way = sizes[case], "higher" if second.mean() > first.mean() else "lower"
    result = exact(round(results[case], 2))
    method = {
        "average marginal effect": "subtracts the first from the second, and takes the mean",
        "risk ratio": "divides the mean of the second predictions by the mean of the first",
        "odds ratio": "turns both into odds, and divides the second by the first",
    }
    readings = {
        "average marginal effect": f"The mean probability is {way} by {size} percentage points.",
        "risk ratio": f"The mean probability is {way} by {size}% of its value.",
        "odds ratio": f"Every row's odds are {way} by {size}% of their value.",
        "same gap for every row": f"Every row's probability is {way} by {size} percentage points.",
    }
    why = {name: f"That is the {name}. For it, the analyst {how}." for name, how in method.items()}
    why["same gap for every row"] = "The gap depends on where a row starts on the S-curve."
    return pick_verdict(
        [
            *scene,
            f"An analyst predicts every row's probability twice: first with `{group}` set to "
            f"`{reference}`, and then to `{other}`. The analyst {method[case]}. The result is "
            f"{result}.",
        ],
        f"What does that result say about `{other}`, compared with `{reference}`?",
        case,
        f"This calculation gives the {case}. A difference of probabilities is read in percentage "
        "points, and a ratio by how far it is from 1.",
        {name: Verdict(text, f"read as the {name}", why[name]) for name, text in readings.items()},
    )


@template(21, "From a probability to a decision")
def share_from_a_confusion_matrix(draw: Draw) -> Item:
    """Find the sensitivity, the specificity or the accuracy from a confusion matrix."""
    case = draw.case("sensitivity", "specificity", "accuracy")
    sample, happened, p, scene = useful_predictions(draw)
    threshold = draw.pick([0.4, 0.5, 0.6, 0.7])
    (tn, fp), (fn, tp) = np.bincount(2 * happened + (p >= threshold), minlength=4).reshape(2, 2)
    require(min(tn, fp, fn, tp) >= 5, "every kind of decision")
    shares = {
        "sensitivity": (tp, tp + fn, "the true 1s for which the rule says yes"),
        "specificity": (tn, tn + fp, "the true 0s for which the rule says no"),
        "accuracy": (tp + tn, len(p), "all decisions that are right"),
    }
    part, whole, meaning = shares.pop(case)
    mistakes = {
        f"{name} given instead": (100 * top / bottom, f"That is the {name}: the share of {what}.")
        for name, (top, bottom, what) in shares.items()
    }
    if case != "accuracy":
        mistakes["divided by the column's total"] = (
            100 * part / (tp + fp if case == "sensitivity" else tn + fn),
            "Start from what was true, not from what the rule said.",
        )
    draw.note(threshold=threshold)
    truth = [f"{sample.outcome} = {value}" for value in (0, 1)]
    return number(
        [
            *scene,
            f"A rule says yes if the predicted probability is at least {threshold}.",
            Table({"truth": truth, "rule says no": [tn, fn], "rule says yes": [fp, tp]}),
        ],
        f"What is the rule's {case}, in per cent?",
        100 * part / whole,
        f"The {case} is the share of {meaning}: {part} / {whole} = {show(100 * part / whole)}%.",
        mistakes,
        unit="%",
        tolerance=0.6,
    )


@template(21, "One number for the whole curve")
def calibration_and_order(draw: Draw) -> Item:
    """Judge predictions from a calibration plot and an AUC."""
    orders = draw.case("good order", "poor order") == "good order"
    calibrated = draw.case("calibrated", "shifted") == "calibrated"
    sample = binary_sample(draw, numbers=1, rows=(900, 1040), events=STRONG if orders else WEAK)
    happened, p, scene = hold_out(draw, sample, 400)
    shift = 0 if calibrated else draw.pick([-1.3, 1.3])
    p = expit(logit(p) + shift)
    auc = stats.mannwhitneyu(p[happened], p[~happened]).statistic / happened.sum() / sum(~happened)
    require(auc > 0.72 if orders else 0.45 < auc < 0.56, "an AUC that is clearly high or low")
    quarters = pd.qcut(p, 4, labels=False, duplicates="drop")
    points = pd.DataFrame({"p": p, "share": happened}).groupby(quarters).mean()
    misses = abs(points.share - points.p)
    require(len(points) == 4, "four groups")
    require(misses.max() < 0.06 if calibrated else misses.mean() > 0.15, "clear calibration")

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlim": (0, 1), "ylim": (0, 1)})
        axes.axline((0, 0), slope=1, color=INK, linestyle="--", linewidth=1)
        axes.plot(points.p, points.share, "o", color=BLUE, fillstyle="none", clip_on=False)
        axes.set(xlabel="Mean predicted probability", ylabel="Share of 1s")

    def verdict(order: bool, calibration: bool) -> str:
        return (
            f"They order the cases {'clearly' if order else 'little or no'} better than guessing, "
            f"and they are {'well' if calibration else 'badly'} calibrated."
        )

    pairs = listing(f"({mean:.2f}, {share:.2f})" for mean, share in points.to_numpy())
    on_order = f"An AUC of {auc:.2f} is {'far above' if orders else 'close to'} guessing's 0.5."
    on_calibration = f"The points lie {'near' if calibrated else 'far from'} the diagonal."
    draw.note(shift=shift)
    return choice(
        [
            *scene,
            "Its predictions may have been altered for this question. The plot sorts them into "
            f"four groups. The AUC of all the predictions is {auc:.2f}.",
            Picture(
                f"Share of 1s against mean prediction, with points at {pairs}.", plot, (3.4, 2.8)
            ),
        ],
        "How good are these predictions?",
        verdict(orders, calibrated),
        f"The AUC measures order, and the plot shows calibration. {on_order} {on_calibration}",
        {
            "AUC misread": (verdict(not orders, calibrated), on_order),
            "calibration misread": (verdict(orders, not calibrated), on_calibration),
            "both misread": (verdict(not orders, not calibrated), f"{on_order} {on_calibration}"),
        },
    )


@template(21, "From a probability to a decision")
def cheapest_threshold(draw: Draw) -> Item:
    """Choose a threshold by what each kind of mistake costs."""
    thresholds = {"low": 0.3, "middle": 0.5, "high": 0.7}
    best = thresholds[draw.case(*thresholds)]
    _, happened, p, scene = useful_predictions(draw)
    false_yes = np.array([sum((p >= each) & ~happened) for each in thresholds.values()])
    false_no = np.array([sum((p < each) & happened) for each in thresholds.values()])
    prices = [(2, 6), (2, 5), (2, 3), (3, 4), (4, 5), (5, 4), (4, 3), (3, 2), (5, 2), (6, 2)]
    for_yes, for_no = draw.pick([(a, b) for a, b in prices if abs(a / (a + b) - best) < 0.15])
    costs = dict(zip(thresholds.values(), for_yes * false_yes + for_no * false_no, strict=True))
    lowest = costs.pop(best)
    require(min(costs.values()) > 1.03 * lowest, "one cheapest threshold")
    position = list(thresholds.values()).index(best)
    draw.note(for_yes=for_yes, for_no=for_no)
    return choice(
        [
            *scene,
            "A rule says yes if the predicted probability is at least the threshold.",
            Table(
                {
                    "threshold": list(thresholds.values()),
                    "false positives": false_yes,
                    "false negatives": false_no,
                }
            ),
        ],
        f"Suppose that each wrong “yes” costs {for_yes} dollars, and each wrong “no” costs "
        f"{for_no} dollars. Right decisions cost nothing. Which threshold has the lowest total "
        "cost on these rows?",
        f"A threshold of {best}",
        f"A false positive costs {for_yes}, and a false negative costs {for_no}. At {best} the "
        f"total is {for_yes} × {false_yes[position]} + {for_no} × {false_no[position]} = {lowest}. "
        f"The others cost {listing(costs.values())}.",
        {
            {
                0.3: "false positives given too little weight",
                0.5: "one half taken as always best",
                0.7: "false negatives given too little weight",
            }[each]: (f"A threshold of {each}", f"Its mistakes cost {cost}, against {lowest}.")
            for each, cost in costs.items()
        },
    )


@template(21, "Does a bigger model fit better?")
def likelihood_ratio_test(draw: Draw) -> Item:
    """Test several extra coefficients at once, from two log-likelihoods."""
    helps = draw.case("more than chance", "within chance") == "more than chance"
    sample = binary_sample(draw, numbers=draw.pick([3, 4]), rows=(80, 250))
    first, *others = sample.numbers
    gain = sample.preview(*sample.numbers).llf - sample.preview(first).llf
    require(3 < gain < 15 if helps else gain < 3.5, "a gain of about the right size")
    small, big = (logistic(each)[0] for each in (replace(sample, numbers=(first,)), sample))
    before, after = (round(fit.results.llf, 2) for fit in (small, big))
    statistic, extra = 2 * (after - before), len(others)
    limits = stats.chi2.isf(0.05, np.arange(1, 6)).round(2)
    limit = limits[extra - 1]
    require(statistic > 1.15 * limit if helps else statistic < 0.85 * limit, "a clear verdict")
    verdict = (
        "the extra predictors improve the fit by more than chance would explain"
        if helps
        else "chance could explain the gain, so there is no good evidence for the bigger model"
    )
    return written(
        [
            sample.introduction(),
            "Two logistic models are fitted to these rows.",
            Table({"model": [small.formula, big.formula], "log-likelihood": [before, after]}),
            "The chi-squared distribution gives p = 0.05 at these values of the statistic.",
            Table(
                [("value", *(f"{each:.2f}" for each in limits))],
                columns=["extra coefficients", *"12345"],
            ),
        ],
        "Do a likelihood-ratio test at the 5% level. Give the statistic, the value that you "
        "compare it with, and your conclusion.",
        f"The statistic is twice the gain in log-likelihood: 2 × {after - before:.2f} = "
        f"{statistic:.2f}. The bigger model has {extra} more coefficients, so compare it with "
        f"{limit:.2f}. It is {'larger' if helps else 'smaller'}: {verdict}.",
        [
            f"doubles the gain in log-likelihood, to get {statistic:.2f}",
            f"compares it with {limit:.2f}, for {extra} extra coefficients",
            f"concludes that {verdict}",
        ],
    )


@template(21, "Is the gap the same in both cities?")
def no_interaction_on_which_scale(draw: Draw) -> Item:
    """Fill in a prediction, knowing on which scale a model has no interaction."""
    is_logistic = draw.case("logistic", "linear") == "logistic"
    sample = binary_sample(draw, numbers=1, groups=1)
    (x,), (group,) = sample.numbers, sample.groups
    rough = sample.preview(x, group)
    require(abs(rough.tvalues[1]) > 3 and abs(rough.params[2]) > 0.1, "two predictors that matter")
    fit = sample.fit(f"{sample.outcome} ~ {x} + {group}", "logit" if is_logistic else "ols")
    values = draw.shuffled(steady(each, 2) for each in sample.data[x].quantile([0.1, 0.9]))
    reference, other = sample.levels(group)
    grid = pd.DataFrame({x: np.repeat(values, 2), group: [reference, other] * 2})
    predicted = fit.results.predict(grid).round(3)
    require(predicted.between(0.05, 0.95).all(), "no extreme probability")
    a, b, c, _ = predicted
    ratio = odds(b) / odds(a)
    by_ratio, by_gap = expit(logit(c) + np.log(ratio)), c + b - a
    if is_logistic:
        working = (
            "With no interaction, a logistic model has one odds ratio. In the first row it is "
            f"{show(odds(b))} / {show(odds(a))} = {show(ratio)}. So the missing odds are "
            f"{show(odds(c))} × {show(ratio)} = {show(odds(by_ratio))}, a probability of "
            f"{show(by_ratio)}."
        )
        mistakes = {
            "gap kept the same": (by_gap, "A logistic model keeps the odds ratio the same.")
        }
    else:
        working = (
            "With no interaction, a linear model has one gap in probability. So the missing value "
            f"is {c:.3f} + ({b:.3f} − {a:.3f}) = {show(by_gap)}."
        )
        mistakes = {
            "odds ratio kept the same": (by_ratio, "A linear model keeps the gap the same.")
        }
    mistakes["risk ratio kept the same"] = (c * b / a, "Neither kind of model fixes that ratio.")
    draw.note(values=values)
    cells = {
        f"{group}: {reference}": [f"{a:.3f}", f"{c:.3f}"],
        f"{group}: {other}": [f"{b:.3f}", "?"],
    }
    return number(
        [
            sample.introduction(),
            f"The model `{fit.formula}`, which has no interaction, is fitted with "
            f"`smf.{'logit' if is_logistic else 'ols'}`. Here are its predicted probabilities.",
            Table({x: values, **cells}),
        ],
        "What is the missing probability? Give a number between 0 and 1.",
        by_ratio if is_logistic else by_gap,
        working,
        mistakes,
        tolerance=0.006,
    )
