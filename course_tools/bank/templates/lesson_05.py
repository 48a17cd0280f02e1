"""Parallel slopes."""

from dataclasses import replace

import numpy as np

from course_tools.bank.chance import Draw
from course_tools.bank.item import (
    Item,
    Part,
    Picture,
    choice,
    number,
    printed,
    require,
    show,
    written,
)
from course_tools.bank.sample import Sample
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import (
    CLOUDS,
    IN_PLAIN_UNITS,
    describe_groups,
    draw_groups,
    in_units,
    usual_value,
)
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact, operand
from course_utils.display import Table
from course_utils.explore.wording import steady

CHEESE = Study(
    "kroger", "weekly records of cheese sales in several US cities", "week", "vol", ("price",)
)
# Studies whose groups lie apart in the predictor.
APART = [
    study
    for study in CLOUDS
    if study.dataset in ("ames", "sacramento", "mpg", "penguins", "cps85", "un_members")
]


def two_slopes(sample: Sample) -> tuple[float, float, list[Part]]:
    """The overall and partial slopes, which clearly differ, and a scene that shows both models."""
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    alone, both = sample.preview(x), sample.preview(x, group)
    overall, partial = printed(alone.params[1]), printed(both.params[1])
    require(both.pvalues[1:].max() < 0.05, "a clear slope and a clear offset")
    require(abs(overall / partial - 1) > 0.15, "slopes that differ")
    table = Table(
        {
            "term": ["intercept", x, f"{group}: {sample.levels(group)[1]}"],
            "model 1": [*alone.params, np.nan],
            "model 2": both.params,
        }
    )
    models = f"Model 1 is `{y} ~ {x}`, and model 2 is `{y} ~ {x} + {group}`. Their estimates are:"
    return overall, partial, [sample.introduction(), models, table]


@template(5, "One equation, three lines")
def fitted_value_in_a_group(draw: Draw) -> Item:
    """Work out a fitted value from a parallel slopes table."""
    in_reference = draw.case("reference level", "other level") == "reference level"
    sample = draw.sample(numbers=1, groups=1, levels=3, studies=IN_PLAIN_UNITS)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    level = sample.levels(group)[0] if in_reference else draw.pick(sample.levels(group)[1:])
    value = usual_value(draw, replace(sample, data=sample.data[sample.data[group] == level]), x)
    fit = sample.fit(f"{y} ~ {x} + {group}")
    intercept, slope = fit["intercept"].estimate, fit[x].estimate
    offsets = {each: fit[f"{group}: {each}"].estimate for each in sample.levels(group)[1:]}
    base = intercept + slope * value
    steps = f"{show(intercept)} + {operand(slope)} × {exact(value)}"
    if in_reference:
        answer, working = base, f"`{level}` is the reference level, so it has no offset: {steps}"
        mistakes = {"predictor left out": (intercept, f"That is the height where `{x}` is 0.")}
    else:
        answer = base + offsets[level]
        working = f"Add the offset for `{level}`, and no other: {steps} + {operand(offsets[level])}"
        mistakes = {
            "offset left out": (base, "That is on the reference level's line."),
            "offset for intercept": (answer - intercept, "An offset is *added* to the intercept."),
        }
    require(answer > 0.25 * abs(intercept), "a fitted value that survives rounding")
    every = base + sum(offsets.values())
    mistakes["every offset added"] = (every, "An offset applies only to rows in its own group.")
    draw.note(level=level, value=value)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"For one {sample.study.row}, `{x}` is {exact(value)} and `{group}` is `{level}`. "
        f"What is the fitted `{y}`{in_units(sample)}",
        answer,
        f"{working} = {show(answer)}.",
        mistakes,
        unit=sample.unit(y),
    )


@template(5, "One equation, three lines")
def comparison_behind_a_coefficient(draw: Draw) -> Item:
    """Say which rows an overall slope, a partial slope or an offset compares."""
    asked = draw.case("overall slope", "partial slope", "offset")
    sample = draw.sample(numbers=1, groups=1, rows=(50, 110), studies=APART)
    (x,), (group,) = sample.numbers, sample.groups
    reference, other = sample.levels(group)
    overall, partial, scene = two_slopes(sample)
    offset, gap = sample.preview(x, group).params[2], sample.preview(group).params[1]
    require(abs(gap / offset - 1) > 0.1, "an offset that differs from the gap in means")
    values = {"overall slope": overall, "partial slope": partial, "offset": offset}
    step, pair = f"Rows that are 1 apart in `{x}`", f"`{other}` against `{reference}`"
    draw.note(value=values[asked])
    why = {
        "overall slope": f"Model 1 knows nothing of `{group}`, so its slope compares any rows.",
        "partial slope": f"Model 2 includes `{group}`, so its slope compares rows in one group.",
        "offset": f"Model 2 includes `{x}`, so its offset is the gap at any one `{x}`.",
    }[asked]
    return pick_verdict(
        scene,
        f"The estimate {show(values[asked])} is an average difference in `{sample.outcome}`. "
        "Which comparison does it describe?",
        asked,
        why,
        {
            "overall slope": Verdict(f"{step}, ignoring `{group}`", "read as overall", why),
            "partial slope": Verdict(f"{step}, with the same `{group}`", "read as partial", why),
            "offset": Verdict(f"Rows of {pair}, with the same `{x}`", "read as the offset", why),
            "gap": Verdict(
                f"Rows of {pair}, ignoring `{x}`",
                "read as a gap in means",
                f"That gap is {show(gap)}, and is in neither model. {why}",
            ),
        },
    )


@template(5, "What it takes to mislead a line")
def overall_slope_from_a_plot(draw: Draw) -> Item:
    """Tell from parallel lines whether the overall slope is above or below the partial one."""
    higher = draw.case("higher line", "lower line") == "higher line"
    sample = draw.sample(numbers=1, groups=1, rows=(40, 70), studies=APART)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    centres = sample.data.groupby(group, observed=True)[x].mean()
    apart, both = np.diff(centres)[0] / sample.data[x].std(), sample.preview(x, group)
    lift = both.params[2] / sample.data[y].std()
    require(abs(apart) > 0.9 and abs(lift) > 0.5, "groups and lines that are visibly apart")
    require((apart * lift > 0) == higher, "the right group on top")
    overall, partial = sample.preview(x).params[1], both.params[1]
    size, other_size = ("Greater", "Smaller") if higher else ("Smaller", "Greater")
    height, other_height = ("higher", "lower") if higher else ("lower", "higher")
    because = f"because the group with the larger `{x}` has the"
    seen = f"`{centres.idxmax()}` lies further right, and has the {height} line at any one `{x}`."
    pull = f"That pulls the right-hand end of a single line {'up' if higher else 'down'}."
    alt = describe_groups(sample, both.fittedvalues) + f" The shared slope is {show(partial)}."
    return choice(
        [
            sample.introduction(),
            f"The plot shows the fit of `{y} ~ {x} + {group}`.",
            Picture(alt, lambda figure: draw_groups(figure, sample, both.fittedvalues), (4.8, 3.2)),
        ],
        f"Is the slope in `{y} ~ {x}` greater or smaller than the slope of these lines, and why? "
        "(Mind the signs: −1 is greater than −2.)",
        f"{size}, {because} {height} line.",
        f"{seen} {pull} The overall slope is {show(overall)}, and the partial is {show(partial)}.",
        {
            "direction of the pull reversed": (f"{other_size}, {because} {height} line.", pull),
            "heights of the lines misread": (f"{other_size}, {because} {other_height} line.", seen),
            "right size for the wrong reason": (f"{size}, {because} {other_height} line.", seen),
        },
    )


@template(5, "Two slopes, two questions")
def slope_for_the_question(draw: Draw) -> Item:
    """Choose the overall or the partial slope, to predict the gap between two rows."""
    same = draw.case("same group", "groups unknown") == "same group"
    sample = draw.sample(numbers=1, groups=1, rows=(50, 110), studies=APART)
    (x,), (group,), y, row = sample.numbers, sample.groups, sample.outcome, sample.study.row
    overall, partial, scene = two_slopes(sample)
    step = steady(sample.data[x].std() * draw.rng.uniform(0.8, 1.8), 1)
    require(step != 1, "a step other than 1")
    slope, other = (partial, overall) if same else (overall, partial)
    known = f"They have the same `{group}`" if same else f"You don't know the `{group}` of either"
    why = (
        "Within one group, use the partial slope, from model 2."
        if same
        else f"A larger `{x}` is also a clue to `{group}`, so use the overall slope, from model 1."
    )
    draw.note(step=step)
    return number(
        scene,
        f"Suppose that `{x}` is higher by {exact(step)} for one {row} than for another. {known}. "
        f"What do you predict for the first one's `{y}` minus the second one's{in_units(sample)}",
        slope * step,
        f"{why} The gap is {show(slope)} × {exact(step)} = {show(slope * step)}.",
        {
            "slope from the other model": (other * step, f"That answers another question. {why}"),
            "step left out": (slope, f"That is for a difference of 1 in `{x}`."),
        },
        unit=sample.unit(y),
    )


@template(5, "The second client's cheese")
def revenue_from_an_elasticity(draw: Draw) -> Item:
    """Turn an elasticity into a change in sales, and say which way revenue goes."""
    elastic = draw.case("below −1", "above −1") == "below −1"
    dearer = draw.case("higher price", "lower price") == "higher price"
    sample = draw.sample(numbers=1, rows=(60, 120), studies=[CHEESE])
    slope, intercept = np.polyfit(np.log(sample.data.price), np.log(sample.data.vol), 1)
    require(slope < -1.25 if elastic else -0.75 < slope < -0.45, "an elasticity clear of −1")
    percent = draw.pick([2, 3, 4])
    size, fewer = -printed(slope), "fewer" if dearer else "more"
    change, divided = (
        f"About {each:.1f}% {fewer} packets" for each in (percent * size, percent / size)
    )
    revenue, wrong = ("lower", "higher") if dearer == elastic else ("higher", "lower")
    weigh = (
        f"Revenue is price times packets. The packets change by {'more' if elastic else 'less'} "
        f"than the price's {percent}%, so revenue follows the {'packets' if elastic else 'price'}."
    )
    multiply = f"A price change of 1% goes with {show(size)}% in packets. Multiply by {percent}."
    return choice(
        [
            sample.introduction(),
            "The model is `np.log(vol) ~ np.log(price)`.",
            Table({"term": ["intercept", "np.log(price)"], "estimate": [intercept, slope]}),
        ],
        f"In one record the price is {percent}% {'higher' if dearer else 'lower'} than in another. "
        "What does this model predict for its packets sold, and for its revenue (the money "
        "coming in)?",
        f"{change}, and {revenue} revenue",
        f"The slope is an elasticity, so expect about {show(size)} × {percent} = "
        f"{percent * size:.1f}% {fewer} packets. {weigh}",
        {
            "revenue judged by the smaller change": (f"{change}, and {wrong} revenue", weigh),
            "elasticity upside down": (f"{divided}, and {wrong} revenue", multiply),
            "right revenue from the wrong sales": (f"{divided}, and {revenue} revenue", multiply),
        },
    )


@template(5, "What adjusting leaves undone")
def explain_an_adjustment(draw: Draw) -> Item:
    """Explain why a slope moved when a category was added, and what it still can't show."""
    higher = draw.case("higher line", "lower line") == "higher line"
    sample = draw.sample(numbers=1, groups=1, rows=(50, 110), studies=APART)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    overall, partial, scene = two_slopes(sample)
    require((overall > partial) == higher, "a slope that moves that way")
    centres = sample.data.groupby(group, observed=True)[x].mean()
    require(abs(np.diff(centres)[0]) > 0.4 * sample.data[x].std(), "groups that lie apart")
    means = " and ".join(f"{show(mean)} for `{level}`" for level, mean in centres.items())
    meaning = f"among rows with the same `{group}`, where `{x}` is higher by 1, `{y}` is "
    meaning += f"{sample.amount(y, abs(partial))} {'higher' if partial > 0 else 'lower'} on average"
    reason = f"`{centres.idxmax()}` has the larger `{x}` and the {'higher' if higher else 'lower'} "
    reason += f"line, which puts the overall slope {'above' if higher else 'below'} the partial one"
    limit = f"the model adjusts only for `{group}`, and other confounders may remain"
    return written(
        [*scene, f"The mean of `{x}` is {means}."],
        f"Say in a sentence what {show(partial)} means, and explain why it differs from "
        f"{show(overall)} in the direction that it does. Does model 2 show that a change in `{x}` "
        f"would cause that change in `{y}`?",
        f"In model 2, {meaning}. The slopes differ because {reason}. It does not show a cause: "
        f"{limit}.",
        [f"says that {meaning}", f"explains that {reason}", f"answers no, because {limit}"],
    )
