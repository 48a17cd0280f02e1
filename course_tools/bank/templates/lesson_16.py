"""Case study: what is a fireplace worth?"""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import pick_rule
from course_tools.bank.wording import operand
from course_utils.display import Table, listing
from course_utils.palette import INK

# Homes with and without a feature that an owner could add. The first number is the floor area.
# fmt: off
FEATURES = (
    Study("saratoga", "houses in Saratoga County", "house", "price",
          ("livingArea", "age", "landValue"), ("centralAir",)),
    Study("munich_rent", "apartments in Munich", "apartment", "rent",
          ("size", "year", "rooms"), ("upmarket_kitchen", "bathroom_extras", "central_heating")),
)
# fmt: on
IN_WORDS = {
    "centralAir": "central air conditioning",
    "upmarket_kitchen": "an upmarket kitchen",
    "bathroom_extras": "extra bathroom fittings",
    "central_heating": "central heating",
}


def homes(draw: Draw, controls: int) -> tuple[Sample, str]:
    """Homes with so many controls, and the name of a feature whose reference level is "no"."""
    study = draw.pick(FEATURES)
    study = study._replace(numbers=study.numbers[:controls])
    sample = draw.sample(controls, 1, rows=(600, 1200), studies=[study])
    (feature,) = sample.groups
    no_then_yes = sample.data[feature].cat.reorder_categories(sorted(sample.levels(feature)))
    sample = replace(
        sample, data=sample.data.assign(**{feature: no_then_yes}), numbers=study.numbers
    )
    draw.note(sample=sample)
    return sample, feature


def robust_gap(sample: Sample, *controls: str) -> np.ndarray:
    """The feature's coefficient and the ends of its robust 95% interval."""
    results = sample.preview(*sample.groups, *controls).get_robustcov_results("HC3", use_t=True)
    return np.array([results.params[1], *results.conf_int()[1]])


def a_cost(draw: Draw, sample: Sample, case: str, low: float, high: float) -> int:
    """A round amount that is "above", "below" or "inside" an interval, by a clear margin."""
    least, most = {"above": (1.2, 1.8), "below": (-0.45, -0.15), "inside": (0.25, 0.75)}[case]
    cost = float(f"{low + draw.rng.uniform(least, most) * (high - low):.2g}")
    require(min(abs(cost - low), abs(cost - high)) > 0.1 * (high - low), "a cost clear of the ends")
    require(0.02 < cost / sample.data[sample.outcome].mean() < 0.25, "a believable cost")
    return int(cost)


def break_even(sample: Sample, cost: int) -> str:
    return (
        f"Suppose that a client's home lacks {IN_WORDS[sample.groups[0]]}. She thinks that this "
        f"feature is worth adding if it raises `{sample.outcome}` by at least {cost:,} "
        f"{sample.unit(sample.outcome)}."
    )


@template(16, "Try to break it")
def read_a_sensitivity_analysis(draw: Draw) -> Item:
    """Say whether a conclusion survives several reasonable models."""
    case = draw.case("too small a gain", "a large enough gain", "an open question")
    sample, feature = homes(draw, controls=3)
    area, second, third = sample.numbers
    versions = [(area,), (area, second), (area, third), (area, second, third)]
    gaps, lows, highs = np.transpose([robust_gap(sample, *each) for each in versions])
    if case == "an open question":
        require(lows.max() < highs.min(), "intervals that overlap")
        cost = a_cost(draw, sample, "inside", lows.max(), highs.min())
    else:
        side = "above" if case == "too small a gain" else "below"
        cost = a_cost(draw, sample, side, lows.min(), highs.max())
    margin = min(abs(cost - np.append(lows, highs))) / (highs.max() - lows.min())
    require(margin > 0.1, "a cost that is clear of every end")
    names = [", ".join(each) for each in versions]

    def plot(figure: Figure) -> None:
        axes = figure.subplots()
        axes.errorbar(gaps, names, xerr=highs - gaps, fmt="o", color=INK, capsize=3)
        axes.axvline(0, color="0.6", linewidth=1)
        axes.axvline(cost, color=INK, linestyle="--", linewidth=1.2)
        axes.set(xlabel=f"Gap ({sample.unit(sample.outcome)})", ylim=(3.5, -0.5))
        axes.locator_params(axis="x", nbins=4)

    ranges = listing(f"{show(low)} to {show(high)}" for low, high in zip(lows, highs, strict=True))
    return pick_rule(
        [
            sample.introduction(),
            f"The plot shows the gap in `{sample.outcome}` that goes with {IN_WORDS[feature]}. It "
            "has robust 95% intervals from four models, each labelled with its controls.",
            Picture(f"The intervals are {ranges}.", plot, (5.6, 2.1)),
            f"{break_even(sample, cost)} The dashed line marks that amount.",
        ],
        "What do the four models say about the gap between similar homes?",
        case,
        f"Here the line is at {cost:,}, and the intervals are {ranges}.",
        {
            "too small a gain": (
                "In every model, it is clearly less than the client needs.",
                "That needs every interval to end below the dashed line.",
            ),
            "a large enough gain": (
                "In every model, it is clearly more than the client needs.",
                "That needs every interval to start above the dashed line, not only above zero.",
            ),
            "an open question": (
                "In every model, it could be more or less than the client needs.",
                "That needs every interval to cross the dashed line, wherever zero lies.",
            ),
        },
    )


@template(16, "Big confounders matter most")
def slope_left_after_adjusting(draw: Draw) -> Item:
    """Use a confounder's two links to move between the overall and the partial slope."""
    to_partial = draw.case("partial slope", "overall slope") == "partial slope"
    sample, feature = homes(draw, controls=1)
    (area,), unit = sample.numbers, sample.unit(sample.outcome)
    without, having = sample.data.groupby(feature, observed=True)[area].mean()
    _, partial, per_unit = map(printed, sample.preview(feature, area).params)
    overall, extra = printed(sample.preview(feature).params[1]), printed(having - without)
    bias, gaps = extra * per_unit, ["with no controls", f"after adjusting for `{area}`"]
    require(abs(partial) > 0.4 * abs(bias), "an answer that rounding does not spoil")
    (known, asked), given, sign = (gaps, overall, -1) if to_partial else (gaps[::-1], partial, 1)
    answer = given + sign * bias
    return number(
        [
            sample.introduction(),
            f"Take the `{sample.outcome}` of homes with {IN_WORDS[feature]}, minus that of homes "
            f"without. This gap is {show(given)} {unit}, {known}.",
            f"On average, `{area}` is {sample.amount(area, abs(extra))} "
            f"{'larger' if extra > 0 else 'smaller'} in homes with the feature. With `{feature}` "
            f"held fixed, the slope of `{sample.outcome}` on `{area}` is {show(per_unit)}.",
        ],
        f"What is the gap {asked}, in {unit}?",
        answer,
        f"The bias is the product of the two links: {show(extra)} × {show(per_unit)} = "
        f"{show(bias)}. The overall gap is the adjusted gap plus the bias, so we get "
        f"{show(given)} {'−' if to_partial else '+'} {operand(bias)} = {show(answer)}.",
        {
            "the bias given as the slope": (bias, f"That is the part that belongs to `{area}`."),
            "bias applied the wrong way": (
                given - sign * bias,
                "The overall gap includes the bias, and adjusting takes it away.",
            ),
        },
        unit=unit,
        tolerance=printed(0.03 * abs(answer)),
    )


@template(16, "What was never measured")
def direction_of_a_hidden_bias(draw: Draw) -> Item:
    """Reason about an unmeasured confounder's direction, and what it means for the advice."""
    too_high = draw.case("too high", "too low") == "too high"
    in_favour = draw.case("advice for", "advice against") == "advice for"
    sample, feature = homes(draw, controls=1)
    gap, low, high = robust_gap(sample, *sample.numbers)
    cost = a_cost(draw, sample, "below" if in_favour else "above", low, high)
    liked = draw.pick([True, False])
    hidden = draw.pick(
        ["a good view", "a new roof", "a quiet street"]
        if liked
        else ["traffic noise", "a leaking roof", "a dark entrance"]
    )
    more, effect = "more" if liked == too_high else "less", "raises" if liked else "lowers"
    links, bias = ("the same sign", "positive") if too_high else ("opposite signs", "negative")
    options = {
        f"a {sign} bias that {result}": (
            f"The estimate is probably too {level}, which {safety} your advice.",
            f"If the estimate is too {level}, the true gain is {truth}, which supports advice "
            f"{'against adding' if sign == 'positive' else 'to add'} the feature.",
        )
        for sign, level, truth in [("positive", "high", "smaller"), ("negative", "low", "larger")]
        for result, safety in [("helps", "strengthens"), ("hurts", "weakens")]
    }
    return pick_rule(
        [
            sample.introduction(),
            f"Among homes of the same size, the gap in `{sample.outcome}` that goes with "
            f"{IN_WORDS[feature]} is {show(gap)} {sample.unit(sample.outcome)} (95% interval "
            f"{show(low)} to {show(high)}). {break_even(sample, cost)} You advise her "
            f"{'to' if in_favour else 'not to'} add it.",
            f"Now suppose that, at any size, homes with the feature are {more} likely to have "
            f"{hidden}, though the feature does not cause this. Having {hidden} {effect} "
            f"`{sample.outcome}`, but nobody recorded it.",
        ],
        "What does that mean for your estimate of the feature's effect?",
        f"a {bias} bias that {'hurts' if too_high == in_favour else 'helps'}",
        f"Here the two links have {links}, so the bias is {bias}. You advised "
        f"{'for' if in_favour else 'against'} the feature.",
        options,
    )


@template(16, "The report")
def advise_a_client(draw: Draw) -> Item:
    """Turn an adjusted estimate and its interval into plain advice."""
    case = draw.case("above", "below", "inside")
    sample, feature = homes(draw, controls=3)
    overall, adjusted = robust_gap(sample), robust_gap(sample, *sample.numbers)
    (gap, low, high), unit = adjusted, sample.unit(sample.outcome)
    require(overall[0] > 1.3 * gap > 0.1 * (high - low), "controls that explain some of the gap")
    cost = a_cost(draw, sample, case, low, high)
    advice = {
        "above": "the records suggest that it is not worth adding",
        "below": "the records suggest that it is worth adding",
        "inside": "the records can't tell whether it is worth adding",
    }[case]
    digits = 1 - int(np.log10(high - low))
    about, least, most = (show(int(round(each, digits))) for each in adjusted)
    return written(
        [
            sample.introduction(),
            f"The table gives the gap in `{sample.outcome}` that goes with {IN_WORDS[feature]}, "
            "with robust 95% intervals.",
            Table(
                [("none", *overall), (", ".join(sample.numbers), *adjusted)],
                columns=["controls", "estimate", "lower_ci", "upper_ci"],
            ),
            break_even(sample, cost),
        ],
        "Give her your advice, your reason and one limit of the analysis, in four or five "
        "sentences. She has never studied statistics, so use plain words and round numbers.",
        f"{advice.capitalize()}. Homes that have it differ in other ways, so I compared "
        f"similar homes. Among those, it goes with about {about} {unit} more, and the true average "
        f"could reasonably be from {least} to {most}. You need {cost:,} {unit}. I could not "
        "allow for things that nobody recorded, such as the state of repair.",
        [
            f"tells her that {advice}",
            f"uses the gap between similar homes, and compares its range ({least} to {most}) with "
            f"{cost:,}",
            "gives a limit, such as differences between homes that nobody measured",
            "uses round numbers, and no technical words",
        ],
    )
