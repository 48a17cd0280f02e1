"""Yes or no."""

import math

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.template import template
from course_tools.bank.templates.binary import (
    EVENTS,
    RARE_EVENTS,
    BinarySample,
    binary_sample,
    logistic,
    odds,
)
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import operand
from course_utils.display import Table, listing
from course_utils.explore.wording import steady
from course_utils.palette import BLUE, GREY


def clear_slope(draw: Draw, groups: int = 0, t: float = 3) -> tuple[BinarySample, str]:
    """A sample and its numerical predictor, whose slope is at least `t` standard errors from 0."""
    sample = binary_sample(draw, numbers=1, groups=groups)
    (x,) = sample.numbers
    require(abs(sample.preview(x, *sample.groups).tvalues[1]) > t, "a clear slope")
    return sample, x


@template(20, "Three ways to read the slope")
def read_a_yes_or_no_slope(draw: Draw) -> Item:
    """Say what a slope does to the odds or the probability, given the model and its scale."""
    case = draw.case("linear", "log-odds", "odds ratio")
    sample, x = clear_slope(draw)
    fit = sample.fit(f"{sample.outcome} ~ {x}", "ols" if case == "linear" else "logit")
    b = fit[x].estimate
    require(abs(b) > (0.01 if case == "linear" else 0.05), "a slope that is not tiny")
    value = printed(math.exp(fit.results.params[x])) if case == "odds ratio" else b
    ratio = show(value) if case == "odds ratio" else f"exp({show(value)})"
    readings = {
        "linear": f"The probability changes by {show(value)}.",
        "log-odds": f"The odds are multiplied by exp({show(value)}).",
        "odds ratio": f"The odds are multiplied by {show(value)}.",
        "risk ratio": f"The probability is multiplied by {ratio}.",
    }
    meaning = {
        "linear": "a slope from `smf.ols`, which is a change in probability",
        "log-odds": "a logistic slope, which is a change in log-odds",
        "odds ratio": "`np.exp` of a logistic slope, which is already an odds ratio",
        "risk ratio": "a ratio of two probabilities",
    }
    source = "`smf.ols`" if case == "linear" else "`smf.logit`"
    table = "table, made with `exponentiate=True`," if case == "odds ratio" else "table"
    return pick_verdict(
        [
            sample.introduction(),
            f"The model `{fit.formula}` is fitted with {source}. Its regression {table} gives an "
            f"estimate of {show(value)} for `{x}`.",
        ],
        f"According to this model, what goes with one more unit of `{x}`?",
        case,
        f"The estimate is {meaning[case]}."
        + (" So `np.exp` of it multiplies the odds." if case == "log-odds" else ""),
        {
            name: Verdict(
                text,
                f"estimate read on the {name} scale",
                f"No ratio of probabilities is fixed. The estimate is {meaning[case]}."
                if name == "risk ratio"
                else f"That would be right for {meaning[name]}.",
            )
            for name, text in readings.items()
        },
    )


@template(20, "A line that becomes a curve")
def probability_from_log_odds(draw: Draw) -> Item:
    """Turn a logistic model's coefficients into a predicted probability."""
    is_reference = draw.case("reference level", "other level") == "reference level"
    sample, x = clear_slope(draw, groups=1, t=2)
    (group,), at = sample.groups, steady(draw.pick(list(sample.data[x])), 2)
    fit, scene = logistic(sample)
    reference, other = sample.levels(group)
    level = reference if is_reference else other
    start, slope, offset = (fit[term].estimate for term in ("intercept", x, f"{group}: {other}"))
    log_odds = start + slope * at + (0 if is_reference else offset)
    p = expit(log_odds)
    require(0.05 < p < 0.95, "a probability that is not extreme")
    total = f"{show(start)} + {operand(slope)} × {at:g}"
    total += "" if is_reference else f" + {operand(offset)}"
    draw.note(at=at, level=level)
    return number(
        [*scene, fit.table("estimate")],
        f"For one {sample.study.row}, `{x}` is {at:g} and `{group}` is `{level}`. What is the "
        f"predicted probability that `{sample.outcome}` is 1? Give a number between 0 and 1.",
        p,
        f"The log-odds are {total} = {show(log_odds)}. `np.exp` of that gives odds of "
        f"{show(odds(p))}. The probability is the odds divided by 1 plus the odds: {show(p)}.",
        {
            "log-odds read as a probability": (log_odds, "The equation gives the log-odds."),
            "odds read as a probability": (odds(p), "Divide those odds by 1 plus the odds."),
            "probability of the other outcome": (1 - p, "That is the probability of a 0."),
            "wrong level used": (
                expit(log_odds + (offset if is_reference else -offset)),
                f"Add {show(offset)} when `{group}` is `{other}`, and only then.",
            ),
        },
        tolerance=0.006,
    )


@template(20, "Back to the smokers")
def interval_for_an_odds_ratio(draw: Draw) -> Item:
    """Say what the interval for an adjusted odds ratio shows."""
    case = draw.case("above", "below", "includes")
    sample = binary_sample(draw, numbers=1, groups=1)
    (x,), (group,) = sample.numbers, sample.groups
    t = sample.preview(x, group).tvalues[2]
    require({"above": t > 2.4, "below": t < -2.4, "includes": abs(t) < 1.5}[case], case)
    fit, scene = logistic(sample)
    reference, other = sample.levels(group)
    row = f"{group}[T.{other}]"
    low, high = np.exp(fit.results.conf_int().loc[row])
    clear = {"above": low > 1.05, "below": high < 0.95, "includes": low < 0.9 and high > 1.1}
    require(clear[case], "an interval whose ends are clear of 1")
    fact = "includes 1" if case == "includes" else f"is wholly {case} 1"
    verdicts = {
        "above": Verdict(
            f"There is good evidence that the odds are higher for `{other}`.",
            "interval read as above 1",
            f"Every odds ratio is above 0. Compare it with 1. This interval {fact}.",
        ),
        "below": Verdict(
            f"There is good evidence that the odds are lower for `{other}`.",
            "interval read as below 1",
            f"Lower odds for `{other}` need a ratio below 1. This interval {fact}.",
        ),
        "includes": Verdict(
            "There is no good evidence about which group has higher odds.",
            "interval searched for 0",
            f"A ratio of 1 means no difference. This interval {fact}.",
        ),
        "equal": Verdict(
            "There is good evidence that the two groups have equal odds.",
            "no difference taken as shown",
            f"An interval can't show that a ratio is 1. This interval {fact}.",
        ),
    }
    return pick_verdict(
        [
            *scene,
            f"The reference level is `{reference}`. The odds ratio for `{group}: {other}` is "
            f"{show(math.exp(fit.results.params[row]))}, with a 95% interval from {show(low)} to "
            f"{show(high)}.",
        ],
        f"Compare the two groups at the same `{x}`. What can you say about the odds that "
        f"`{sample.outcome}` is 1?",
        case,
        f"The ratio is the odds for `{other}` divided by the odds for `{reference}`, so 1 means no "
        f"difference. The interval {fact}.",
        verdicts,
    )


@template(20, "Three ways to read the slope")
def step_along_a_logistic_curve(draw: Draw) -> Item:
    """Find the odds ratio for a step of several units, or the most that the probability changes."""
    case = draw.case("odds ratio", "divide by 4")
    sample, x = clear_slope(draw)
    fit, scene = logistic(sample)
    b = fit[x].estimate
    steps = [step for step in (2, 3, 5, 10, 20, 50, 100) if 0.3 < step * abs(b) < 1]
    require(steps, "a round step of a moderate size")
    step = draw.pick(steps)
    change, total = step * b, f"{step} × {operand(b)} = {show(step * b)}"
    if case == "odds ratio":
        question = "The odds for the first are how many times the odds for the second?"
        answer = math.exp(change)
        working = f"The log-odds differ by {total}, and `np.exp` of that is {show(answer)}."
        mistakes = {
            "log-odds given for the ratio": (change, "That is the difference in log-odds."),
            "ratio for one unit": (math.exp(b), f"That is for a step of 1, not of {step}."),
            "ratio multiplied by the step": (
                step * math.exp(b),
                f"Each unit multiplies the odds again, so raise the ratio to the power {step}.",
            ),
            "ratio upside down": (1 / answer, "That compares the second with the first."),
        }
    else:
        question = (
            "By the divide-by-4 rule, their probabilities differ by at most how many percentage "
            "points? Give a positive number."
        )
        answer = 100 * abs(change) / 4
        working = f"The log-odds differ by {total}. A quarter of its size is {show(answer)} points."
        mistakes = {
            "log-odds read as a probability": (4 * answer, "The slope is in log-odds."),
            "limit for one unit": (answer / step, f"That is for a step of 1, not of {step}."),
            "odds ratio divided by 4": (
                100 * math.exp(change) / 4,
                "Divide the change in log-odds by 4, not the odds ratio.",
            ),
        }
    draw.note(step=step)
    return number(
        [*scene, fit.table("estimate")],
        f"Compare two cases. The first has {step} more units of `{x}` than the second. {question}",
        answer,
        working,
        mistakes,
        unit="" if case == "odds ratio" else "percentage points",
    )


@template(20, "Three ways to read the slope")
def equal_steps_on_two_scales(draw: Draw) -> Item:
    """From a plot on one scale, say where a step matters most on another."""
    case = draw.case("most", "least", "odds")
    sample, x = clear_slope(draw, t=5)
    low, high = sample.data[x].quantile([0.02, 0.98])
    step = steady((high - low) / 3.5, 1)
    edges = math.ceil(low) + step * np.arange(4)
    require(edges[-1] <= sample.data[x].max(), "steps within the data")
    fit, scene = logistic(sample)
    log_odds = np.polyval(fit.results.params.to_numpy()[::-1], edges)
    changes = abs(np.diff(expit(log_odds)))
    order = np.argsort(changes if case == "least" else -changes)
    require(abs(math.log(changes[order[0]] / changes[order[1]])) > 0.25, "a clear winner")
    scale = "probability" if case == "odds" else "log-odds"
    on_scale = expit if case == "odds" else np.asarray

    def curve(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": f"Fitted {scale}"})
        axes.plot(np.linspace(*edges[[0, -1]]), on_scale(np.linspace(*log_odds[[0, -1]])), c=BLUE)
        axes.plot(edges, on_scale(log_odds), "o", color=BLUE)
        axes.set_xticks(edges)
        axes.grid(color=GREY, alpha=0.3)

    heights = listing(
        f"{show(y)} at {at:g}" for at, y in zip(edges, on_scale(log_odds), strict=True)
    )
    options = [f"Over the step from {edges[i]:g} to {edges[i + 1]:g}." for i in range(3)]
    options.append("It is the same for each step.")
    names = ["first step chosen", "middle step chosen", "last step chosen", "scales confused"]
    if case == "odds":
        question, right = "Over which step is the odds ratio furthest from 1?", 3
        why = "The log-odds follow a straight line, so equal steps multiply the odds equally."
    else:
        question, right = f"Over which step does the *probability* change {case}?", order[0]
        why = "The probability changes fastest where the log-odds are near 0."
    sizes = listing(show(100 * change) for change in changes)
    return choice(
        [
            *scene,
            f"The plot shows its fitted {scale}. The dots mark three equal steps in `{x}`.",
            Picture(f"The fitted {scale} against {x}: {heights}.", curve),
        ],
        question,
        options[right],
        f"{why} Each step has an odds ratio of {show(math.exp(log_odds[1] - log_odds[0]))}, but "
        f"the probability changes by {sizes} percentage points.",
        {names[i]: (options[i], why) for i in range(4) if i != right},
    )


@template(20, "Back to the smokers")
def odds_ratio_in_the_news(draw: Draw) -> Item:
    """Judge a report that reads an odds ratio as a risk ratio."""
    rare = draw.case("rare event", "common event") == "rare event"
    sample = binary_sample(draw, groups=1, rows=(500, 1200), events=RARE_EVENTS if rare else EVENTS)
    (group,), y = sample.groups, sample.outcome
    reference, other = sample.levels(group)
    first, second = sample.data.groupby(group, observed=True)[y].mean()
    ratio, start = printed(odds(second) / odds(first)), printed(first)
    new_odds = ratio * odds(start)
    end = new_odds / (1 + new_odds)
    error = abs(math.log(ratio * start / end))
    require(abs(math.log(ratio)) > 0.25, "groups that differ")
    require(error < 0.06 if rare else error > 0.3, "ratios that are clearly close or far apart")
    verdict = (
        "the report is about right, because the event is rare in both groups"
        if rare
        else "the report exaggerates the difference, because the event is not rare"
    )
    return written(
        [
            sample.introduction(),
            f"In the logistic model `{y} ~ {group}`, the odds ratio for `{other}` against "
            f"`{reference}` is {show(ratio)}. Where `{group}` is `{reference}`, the event "
            f"`{y}` = 1 has a probability of {show(start)}.",
        ],
        f"A report says that this event is “{show(ratio)} times as likely” in the `{other}` group "
        f"as in the `{reference}` group. Find the probability for `{other}`, and the risk ratio. "
        "Is the report about right? Explain why or why not.",
        f"The odds for `{reference}` are {show(odds(start))}. Multiplying by {show(ratio)} gives "
        f"odds of {show(new_odds)}, which is a probability of {show(end)}. The risk ratio is "
        f"{show(end)} / {show(start)} = {show(end / start)}. So {verdict}.",
        [
            f"multiplies the odds, not the probability, and finds a probability near {show(end)}",
            f"finds a risk ratio near {show(end / start)}",
            f"concludes that {verdict}",
        ],
    )


@template(20, "A line that becomes a curve")
def likelihood_of_three_rows(draw: Draw) -> Item:
    """Score a logistic curve on three rows, by their likelihood."""
    sample, x = clear_slope(draw)
    rows = sample.data.head(3)
    happened = rows[sample.outcome].to_numpy()
    require(0 < happened.sum() < 3, "both outcomes among the rows")
    draw.found(f"{happened.sum()} of three happened")
    fit, scene = logistic(sample)
    p = fit.results.predict()[:3].round(2)
    require(min(p) > 0.04 and max(p) < 0.96, "no extreme probability")
    scores = np.where(happened, p, 1 - p)
    product = " × ".join(f"{score:.2f}" for score in scores)
    return number(
        [
            *scene,
            f"Here are three rows, with the model's probability that `{sample.outcome}` is 1.",
            Table({x: rows[x].round(2), sample.outcome: happened, "probability": p}),
        ],
        "What is the likelihood of these three rows alone? (Do not take its logarithm.)",
        scores.prod(),
        "Each row scores the probability of what really happened, which for a 0 is 1 minus the "
        f"number shown. Multiply the scores: {product} = {show(scores.prod())}.",
        {
            "outcomes ignored": (p.prod(), "A row with a 0 scores 1 minus its probability."),
            "scores added": (scores.sum(), "Multiply the scores. It is their logs that are added."),
            "scores reversed": (
                (1 - scores).prod(),
                "Those are the scores if each outcome flipped.",
            ),
        },
    )
