"""The regression plane."""

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.side_by_side import coefficients, formula, in_order, with_and_without
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import OPPOSITE, exact, operand
from course_utils.display import Table
from course_utils.explore.wording import steady
from course_utils.palette import BLUE, GREEN, VERMILION

# Observational data, in which someone might think of changing the first predictor.
# fmt: off
DECISIONS = (
    Study("munich_rent", "apartments in Munich", "apartment", "rent", ("rooms", "size")),
    Study("saratoga", "houses in Saratoga County", "house", "price", ("bathrooms", "livingArea")),
    Study("sacramento", "homes sold near Sacramento", "home", "price", ("beds", "sqft")),
    Study("colleges", "US colleges in 1995", "college", "grad_rate", ("s_f_ratio", "top10perc")),
    Study("cps85", "US workers in 1985", "worker", "wage", ("educ", "exper")),
)
# fmt: on


@template(7, "As many predictors as you like")
def what_a_slope_holds_fixed(draw: Draw) -> Item:
    """Say which cases a slope compares, in one of four models."""
    case = draw.case("neither", "first", "second", "both")
    sample = draw.sample(numbers=3)
    x, z, w = sample.numbers
    models = {"neither": [x], "first": [x, z], "second": [x, w], "both": [x, z, w]}
    order = draw.shuffled(models)
    place = {name: position for position, name in enumerate(order, 1)}
    slope = sample.preview(*models[case]).params[1]
    comparisons = {
        "neither": (f"Neither `{z}` nor `{w}`.", "partial slope read as an overall slope"),
        "first": (f"`{z}`, but not `{w}`.", f"the model with {z} read instead"),
        "second": (f"`{w}`, but not `{z}`.", f"the model with {w} read instead"),
        "both": (f"Both `{z}` and `{w}`.", "every column taken to be held fixed"),
    }
    verdicts = {
        name: Verdict(text, mistake, f"That describes the slope in model {place[name]}.")
        for name, (text, mistake) in comparisons.items()
    }
    verdicts["all"] = Verdict(
        f"Everything else that affects `{sample.outcome}`.",
        "held fixed read as all else equal",
        "A model can't hold fixed what is not in its formula.",
    )
    return pick_verdict(
        [
            sample.introduction(),
            f"These are the coefficients of four models of `{sample.outcome}`. "
            "A blank means that the term is not in the model.",
            coefficients(sample, *(models[name] for name in order)),
        ],
        f"In model {place[case]}, the slope of `{x}` is {show(slope)}. It compares cases that "
        f"differ by 1 in `{x}`. What is held fixed in that comparison?",
        case,
        f"Model {place[case]} is `{formula(sample, *models[case])}`. A slope holds fixed the other "
        "predictors in its own model, if there are any, and nothing else.",
        verdicts,
    )


@template(7, "A plane has two slopes")
def difference_on_a_plane(draw: Draw) -> Item:
    """Find the difference in fitted values when two predictors both change."""
    same_way = draw.case("the parts add up", "the parts pull apart") == "the parts add up"
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    intercept, per_x, per_z = map(printed, sample.preview(x, z).params)
    step_x, step_z = (steady(sample.data[each][1] - sample.data[each][0], 2) for each in (x, z))
    from_x, from_z = per_x * step_x, per_z * step_z
    require(step_x and step_z and (from_x * from_z > 0) == same_way, "parts of the right signs")
    total = from_x + from_z
    require(abs(total) > 0.3 * max(abs(from_x), abs(from_z)), "parts that do not cancel")
    gaps = [
        f"`{column}` is {exact(abs(step))} {'higher' if step > 0 else 'lower'}"
        for column, step in [(x, step_x), (z, step_z)]
    ]
    return number(
        [
            sample.introduction(),
            f"The model is `{formula(sample, x, z)}`.",
            sample.fit(formula(sample, x, z)).table("estimate"),
        ],
        f"For {sample.study.row} B, {gaps[0]} and {gaps[1]} than for {sample.study.row} A. "
        f"What is B's fitted `{sample.outcome}` minus A's?",
        total,
        f"Multiply each slope by its own change, and add: {show(per_x)} × ({exact(step_x)}) + "
        f"{operand(per_z)} × ({exact(step_z)}) = {show(total)}.",
        {
            "second predictor held fixed": (from_x, f"That would be right if `{z}` were the same."),
            "one part subtracted": (from_x - from_z, "Keep each part's own sign, and add them."),
            "intercept added to a difference": (
                intercept + total,
                "The intercept is in both fitted values, so it cancels.",
            ),
        },
    )


@template(7, "From a line to a plane")
def signs_from_slices(draw: Draw) -> Item:
    """Tell the signs of both partial slopes from a plot of three slices of the plane."""
    sign_x, sign_z = draw.case("positive", "negative"), draw.case("positive", "negative")
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    intercept, per_x, per_z = sample.preview(x, z).params
    require((per_x > 0, per_z > 0) == (sign_x == "positive", sign_z == "positive"), "the signs")
    ends = np.array([printed(each) for each in sample.data[x].quantile([0.1, 0.9])])
    cuts = [steady(each, 2) for each in sample.data[z].quantile([0.15, 0.5, 0.85])]
    rise, gap = abs(per_x) * np.ptp(ends), abs(per_z) * min(np.diff(cuts))
    require(0.08 * rise < gap < rise, "lines that are clearly tilted, and clearly apart")
    slices = {exact(cut): intercept + per_x * ends + per_z * cut for cut in cuts}

    def lines(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": "fitted value"})
        styles = [(BLUE, ":"), (VERMILION, "--"), (GREEN, "-")]
        for (cut, heights), (colour, dash) in zip(slices.items(), styles, strict=True):
            axes.plot(ends, heights, dash, color=colour, label=cut)
        figure.legend(title=z, loc="outside upper center", ncols=3)

    def option(first: str, second: str) -> str:
        return f"The slope of `{x}` is {first}, and the slope of `{z}` is {second}."

    runs = [f"Where {z} is {cut}: {show(a)} to {show(b)}." for cut, (a, b) in slices.items()]
    alt = f"Three parallel lines of fitted values, from low {x} to high {x}. {' '.join(runs)}"
    tilt = f"Along each line `{z}` is fixed, and the lines run {'up' if per_x > 0 else 'down'}hill."
    stack = (
        f"At any one `{x}`, the line for a larger `{z}` is {'higher' if per_z > 0 else 'lower'}."
    )
    return choice(
        [
            sample.introduction(),
            f"The plot shows three slices of the plane `{formula(sample, x, z)}`, "
            f"each at one value of `{z}`.",
            Picture(alt, lines),
        ],
        "What are the signs of the two partial slopes?",
        option(sign_x, sign_z),
        f"{tilt} {stack}",
        {
            "tilt of the slices misread": (option(OPPOSITE[sign_x], sign_z), tilt),
            "order of the slices misread": (option(sign_x, OPPOSITE[sign_z]), stack),
            "tilt and order both misread": (
                option(OPPOSITE[sign_x], OPPOSITE[sign_z]),
                f"Follow one line for the slope of `{x}`. Step between lines for that of `{z}`.",
            ),
        },
    )


@template(7, "When the plane twists")
def slope_on_a_twisted_plane(draw: Draw) -> Item:
    """Find one predictor's slope at a given value of another, when they interact."""
    first = draw.case("first predictor", "second predictor") == "first predictor"
    sample = draw.sample(numbers=2, rows=(60, 160))
    left, right = sample.numbers
    x, z = (left, right) if first else (right, left)
    unrounded = sample.preview(x, z, f"{x}:{z}").params[1:]
    own, others, twist = map(printed, unrounded)
    at = steady(sample.data[z].quantile(draw.pick([0.25, 0.5, 0.75])), 2)
    slope = own + twist * at
    error = unrounded[0] + unrounded[2] * at - slope
    require(abs(error) < 0.02 * abs(slope), "enough printed digits")
    mistakes = {
        "main effect read as the slope": (own, f"That is the slope of `{x}` where `{z}` is 0."),
        "main effect left out": (twist * at, f"That is how far it has changed since `{z}` was 0."),
        "wrong main effect": (others + twist * at, f"Collect only the terms that contain `{x}`."),
    }
    require(abs(twist * at) > 0.1 * abs(slope), "a twist that matters")
    fit = sample.fit(f"{sample.outcome} ~ {left} * {right}")
    draw.note(x=x, z=z, at=at)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"What is the slope of `{x}` where `{z}` is {exact(at)}?",
        slope,
        f"Collect what multiplies `{x}`: its own coefficient, plus the interaction's times `{z}`. "
        f"That is {show(own)} + {operand(twist)} × {exact(at)} = {show(slope)}.",
        mistakes,
    )


@template(7, 'What "adjusted for" does')
def move_to_a_partial_residual(draw: Draw) -> Item:
    """Say which way, and how far, one point moves when it is adjusted for a predictor."""
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    slopes = dict(zip((x, z), map(printed, sample.preview(x, z).params[1:]), strict=True))
    means = sample.data[[x, z]].mean()
    values = sample.data.loc[0, [x, z]].astype(float)
    require(all(value == printed(value) for value in values), "values that print in full")
    part_x, part_z = (slopes[each] * (values[each] - printed(means[each])) for each in (x, z))
    require(abs(values[z] - means[z]) > 0.5 * sample.data[z].std(), "a row far from the mean")
    require(part_x and not 0.7 < abs(part_z / part_x) < 1.4, "parts of different sizes")
    way, wrong_way = ("Down", "Up") if part_z > 0 else ("Up", "Down")
    draw.found(way.lower())
    row, wrong_part = sample.study.row, f"That size is the contribution of `{x}`, which stays in."
    table = {"slope": sample.preview(x, z).params[1:], "mean": means, f"this {row}": values}
    return choice(
        [
            sample.introduction(),
            f"The table gives the slopes in `{formula(sample, x, z)}`, each predictor's mean, "
            f"and its value for one {row}.",
            Table({"term": [x, z], **table}).reset_index(drop=True),
        ],
        f"We plot `{sample.outcome}` against `{x}`. Then we adjust every point to the mean of "
        f"`{z}`, to get partial residuals. How does this {row}'s point move?",
        f"{way} by {show(abs(part_z))}.",
        f"The contribution of `{z}` is {show(slopes[z])} × ({exact(values[z])} − "
        f"{show(means[z])}) = {show(part_z)}. We subtract it, so the point moves {way.lower()}.",
        {
            "contribution added": (
                f"{wrong_way} by {show(abs(part_z))}.",
                f"Adjusting takes the contribution of `{z}` *out* of the outcome: subtract it.",
            ),
            "wrong predictor taken out": (
                f"{'Down' if part_x > 0 else 'Up'} by {show(abs(part_x))}.",
                wrong_part,
            ),
            "wrong predictor added": (
                f"{'Up' if part_x > 0 else 'Down'} by {show(abs(part_x))}.",
                wrong_part,
            ),
        },
    )


@template(7, "So, should they build the wall?")
def adjusting_is_not_experimenting(draw: Draw) -> Item:
    """Put an overall and a partial slope into words, and judge a claim about its use."""
    sound = draw.case("a claim about cause", "a claim about prediction").endswith("prediction")
    sample = in_order(draw, DECISIONS, rows=(150, 300))
    (x, z), y, row = sample.numbers, sample.outcome, sample.study.row
    overall, partial = sample.preview(x).params[1], sample.preview(x, z).params[1]
    require(abs(overall - partial) > 0.15 * abs(overall), "slopes that differ")
    draw.found("the sign changes" if overall * partial < 0 else "the sign stays")
    draw.found("partial slope positive" if partial > 0 else "partial slope negative")

    def reading(slope: float) -> str:
        change = f"{show(abs(slope))} {'higher' if slope > 0 else 'lower'}"
        return f"one more unit of `{x}` goes with a `{y}` that is {change}, on average"

    if sound:
        claim = f"it predicts the gap between two {row}s that differ in `{x}` but not in `{z}`"
        reason = f"model 2 compares {row}s with the same `{z}`, and a prediction needs no cause"
    else:
        claim = f"it predicts what would happen to one {row} if we changed `{x}` but not `{z}`"
        reason = f"model 2 adjusts only for `{z}`, and the {row}s may differ in other ways too"
    return written(
        with_and_without(sample, x, z),
        f"Put each slope of `{x}` into a sentence. A reader says: “Model 2 is adjusted, so "
        f"{claim}.” Is the reader right? Explain.",
        f"Among all the {row}s, {reading(overall)}. Among those with the same `{z}`, "
        f"{reading(partial)}. The reader {'is right' if sound else 'goes too far'}: {reason}.",
        [
            f"reads {show(overall)} as a comparison in which `{z}` is not held fixed",
            f"reads {show(partial)} as a comparison of {row}s with the same `{z}`",
            f"{'accepts' if sound else 'rejects'} the claim, because {reason}",
        ],
    )
