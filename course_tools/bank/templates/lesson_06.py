"""Interactions."""

import numpy as np

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.sample import Fit, Sample
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import (
    CLOUDS,
    IN_PLAIN_UNITS,
    describe_groups,
    draw_groups,
    in_units,
)
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact, operand


def two_lines(draw: Draw, p_between: tuple[float, float] = (0, 1)) -> tuple[Sample, Fit, str, str]:
    """A number interacting with a category of two levels: the sample, its fit, and their names."""
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160))
    (x,), (group,) = sample.numbers, sample.groups
    low, high = p_between
    require(low <= sample.preview(x, group, f"{x}:{group}").pvalues[3] <= high, "its p-value")
    return sample, sample.fit(f"{sample.outcome} ~ {x} * {group}"), x, group


def shared_value(draw: Draw, sample: Sample) -> float:
    """A value of the predictor, above 1, that lies within both groups' ranges."""
    (x,), (group,) = sample.numbers, sample.groups
    ends = sample.data.groupby(group, observed=True)[x].agg(["min", "max"])
    require((ends["min"] < ends["max"]).all(), "a predictor that varies in both groups")
    value = printed(draw.pick(sample.data[x].tolist()))
    require(value > 1 and ends["min"].max() <= value <= ends["max"].min(), "a value in both groups")
    return value


@template(6, "Reading the four numbers")
def slope_of_one_group(draw: Draw) -> Item:
    """Find one group's slope in an interaction table."""
    case = draw.case("reference level", "other level, steeper", "other level, flatter")
    sample, fit, x, group = two_lines(draw)
    reference, other = sample.levels(group)
    slope, offset = fit[x].estimate, fit[f"{x}:{group}: {other}"].estimate
    total = f"{show(slope)} + {operand(offset)} = {show(slope + offset)}"
    if case == "reference level":
        asked, answer = reference, slope
        working = (
            f"`{reference}` is the reference level, so its slope is the `{x}` row: {show(slope)}."
        )
        mistakes = {
            "offset added for the reference level": (
                slope + offset,
                f"That is the slope where `{group}` is `{other}`.",
            )
        }
    else:
        require((abs(slope + offset) > abs(slope)) == case.endswith("steeper"), case)
        asked, answer = other, slope + offset
        working = f"Add the offset in slope to the reference level's slope: {total}."
        mistakes = {
            "offset left out": (slope, f"That is the slope where `{group}` is `{reference}`.")
        }
    mistakes["offset read as a slope"] = (offset, "That is the *difference* between the slopes.")
    draw.note(level=asked)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"What is the slope of `{x}` where `{group}` is `{asked}`?",
        answer,
        working,
        mistakes,
    )


@template(6, "Reading the four numbers")
def sign_of_an_interaction(draw: Draw) -> Item:
    """Tell the sign of the interaction's coefficient from a plot of two lines."""
    sample, fit, x, group = two_lines(draw, p_between=(0, 0.1))
    reference, other = sample.levels(group)
    slope, offset = fit[x].estimate, fit[f"{x}:{group}: {other}"].estimate
    spread = sample.data[x].std() / sample.data[sample.outcome].std()
    require(abs(offset) * spread > 0.3, "slopes that differ visibly")
    draw.found("positive" if offset > 0 else "negative")
    fitted = fit.results.fittedvalues
    alt = f"Lines with slope {show(slope)} for {reference}, and {show(slope + offset)} for {other}."
    sign, opposite = ("Positive", "Negative") if offset > 0 else ("Negative", "Positive")
    more, less = ("greater", "smaller") if offset > 0 else ("smaller", "greater")
    fact = f"The slope for `{other}` is {more} than the slope for `{reference}`"
    misread = f"{fact}. Mind the signs: of two falling lines, the flatter has the greater slope."
    return choice(
        [
            sample.introduction(),
            f"The plot shows the fit of `{fit.formula}`. The reference level is `{reference}`.",
            Picture(alt, lambda figure: draw_groups(figure, sample, fitted), (4.8, 3.2)),
        ],
        f"What is the sign of the coefficient of `{x}:{group}: {other}`, and why?",
        f"{sign}, because `{other}` has the {more} slope.",
        f"{fact}, and the coefficient is the first minus the second: {show(offset)}.",
        {
            "offset measured from the wrong level": (
                f"{opposite}, because `{other}` has the {more} slope.",
                f"An offset is measured *from* the reference level: `{other}` minus `{reference}`.",
            ),
            "slopes compared wrongly": (
                f"{opposite}, because `{other}` has the {less} slope.",
                misread,
            ),
            "right sign for the wrong reason": (
                f"{sign}, because `{other}` has the {less} slope.",
                misread,
            ),
        },
    )


@template(6, "Reading the four numbers")
def gap_between_two_lines(draw: Draw) -> Item:
    """Find the gap between two groups' lines at one value of the predictor."""
    from_reference = draw.case("from the reference level", "to it") == "from the reference level"
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160), studies=IN_PLAIN_UNITS)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    value, (reference, other) = shared_value(draw, sample), sample.levels(group)
    _, _, start, change = sample.preview(x, group, f"{x}:{group}").params
    require(0.3 < abs((start + change * value) / start) < 10, "a gap that survives rounding")
    fit = sample.fit(f"{y} ~ {x} * {group}")
    start, change = fit[f"{group}: {other}"].estimate, fit[f"{x}:{group}: {other}"].estimate
    gap = start + change * value
    sign, first, second = (1, other, reference) if from_reference else (-1, reference, other)
    working = f"The line for `{other}` minus the line for `{reference}` is {show(start)} + "
    working += f"{operand(change)} × {exact(value)} = {show(gap)}."
    if not from_reference:
        working += f" We want the gap the other way round, which is {show(-gap)}."
    draw.note(value=value, first=first)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"Two rows both have `{x}` = {exact(value)}. What is the fitted `{y}` where `{group}` is "
        f"`{first}`, minus the fitted `{y}` where it is `{second}`{in_units(sample)}",
        sign * gap,
        working,
        {
            "main effect read as the gap everywhere": (
                sign * start,
                f"That is the gap where `{x}` is 0. The lines aren't parallel, so it changes.",
            ),
            "offset in intercept left out": (
                sign * change * value,
                f"That is how much the gap has changed since `{x}` = 0. Add the gap at 0.",
            ),
            "subtracted the wrong way": (-sign * gap, f"That is `{second}` minus `{first}`."),
        },
        unit=sample.unit(y),
    )


@template(6, "Five models, side by side")
def formula_behind_the_plot(draw: Draw) -> Item:
    """Pick the formula that gave the fitted lines in a plot."""
    case = draw.case("one line", "horizontal lines", "parallel lines", "own slopes")
    sample = draw.sample(numbers=1, groups=1, rows=(30, 60), studies=CLOUDS)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    models = {
        "one line": (x, [x], "puts both groups on one sloping line"),
        "horizontal lines": (group, [group], "gives each group a horizontal line, at its mean"),
        "parallel lines": (f"{x} + {group}", [x, group], "gives the groups parallel lines"),
        "own slopes": (f"{x} * {group}", [x, group, f"{x}:{group}"], "allows two slopes"),
    }
    reach = sample.data.groupby(group, observed=True)[x].agg(np.ptp).min()
    require(reach > 0.5 * np.ptp(sample.data[x]), "long lines for both groups")
    terms = models[case][1]
    results = sample.preview(*terms)
    heights = [
        abs(b) * (1 if term == group else reach)
        for term, b in zip(terms, results.params[1:], strict=True)
    ]
    visible = heights[-1] if case == "own slopes" else min(heights)
    require(visible > 0.9 * sample.data[y].std(), "slopes and gaps that are easy to see")
    fitted = results.fittedvalues
    alt = describe_groups(sample, fitted)
    shapes = {name: f"`{y} ~ {text}` {shape}" for name, (text, _, shape) in models.items()}
    draw.note(fitted=fitted)
    return pick_verdict(
        [
            sample.introduction(),
            "The plot shows a model's fitted values for each group. One line may cover the other.",
            Picture(alt, lambda figure: draw_groups(figure, sample, fitted), (4.8, 3.2)),
        ],
        "What is the simplest formula that could give these lines?",
        case,
        f"The formula decides which shapes are allowed. {shapes[case]}, as in the plot.",
        {
            name: Verdict(
                f"`{y} ~ {text}`",
                f"read as {name}",
                f"{shapes[name]}. The plot does not show that.",
            )
            for name, (text, _, _) in models.items()
        },
    )


@template(6, "Moving zero to the data")
def table_after_centring(draw: Draw) -> Item:
    """Say what centring does to one coefficient of an interaction model."""
    case = draw.case("rises", "falls", "stays")
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160))
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    centre, (reference, other) = shared_value(draw, sample), sample.levels(group)
    fit = sample.fit(f"{y} ~ {x} * {group}")
    centred, dummy = f"I({x} - {centre:g})", f"{group}: {other}"
    slope, offset = fit[x].estimate, fit[f"{x}:{dummy}"].estimate
    if case == "stays":
        term, meaning = draw.pick([(x, "a slope"), (f"{x}:{dummy}", "a difference in slopes")])
        label = centred + term.removeprefix(x)
        why = f"This row is {meaning}. Centring moves zero, and leaves the lines as they were."
    else:
        heights = [("intercept", slope, f"the height of the line for `{reference}`")]
        heights += [(dummy, offset, f"the line for `{other}` minus the line for `{reference}`")]
        suited = [each for each in heights if (each[1] > 0) == (case == "rises")]
        require(suited, f"a coefficient that {case}")
        term, rate, meaning = draw.pick(suited)
        label, before = term, fit[term].estimate
        require(abs(rate * centre) > 0.05 * abs(before), "a change that shows in the table")
        why = f"This row is {meaning}, now at `{x}` = {exact(centre)} instead of 0: {show(before)} "
        why += f"+ {operand(rate)} × {exact(centre)} = {show(before + rate * centre)}."
    old = show(fit[term].estimate)
    draw.note(centre=centre, label=label)
    return pick_verdict(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"We centre `{x}`, and fit `{y} ~ {centred} * {group}`. What is the estimate in the row "
        f"`{label}` of the new table?",
        case,
        why,
        {
            "rises": Verdict(f"Above {old}", "assumed that it rises", why),
            "falls": Verdict(f"Below {old}", "assumed that it falls", why),
            "stays": Verdict(f"Still {old}", "assumed that it stays", why),
        },
    )


@template(6, "When two categories interact")
def mean_of_one_combination(draw: Draw) -> Item:
    """Add the right coefficients to get one of four means."""
    both = draw.case("one dummy is 1", "both dummies are 1") == "both dummies are 1"
    sample = draw.sample(groups=2, rows=(90, 140), studies=IN_PLAIN_UNITS)
    require(sample.data.groupby([*sample.groups], observed=False).size().min() >= 4, "four cells")
    y, (first, second) = sample.outcome, sample.groups
    fit = sample.fit(f"{y} ~ {first} * {second}")
    dummies = {column: f"{column}: {sample.levels(column)[1]}" for column in sample.groups}
    switched = sample.groups if both else [draw.pick(sample.groups)]
    levels = {column: sample.levels(column)[column in switched] for column in sample.groups}
    intercept, product = fit["intercept"].estimate, fit[":".join(dummies.values())].estimate
    added = [fit[dummies[column]].estimate for column in switched] + ([product] if both else [])
    answer = intercept + sum(added)
    rule = "The interaction's column is 1 only where *both* dummies are 1."
    if both:
        mistakes = {
            "interaction left out": (answer - product, f"{rule} Here they are."),
            "main effects left out": (intercept + product, "Each dummy's own row counts too."),
        }
    else:
        mistakes = {"interaction added for one dummy": (answer + product, f"{rule} Here one is 0.")}
    mistakes["intercept left out"] = (sum(added), "That is a gap from both reference levels.")
    draw.note(levels=levels)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"What is the mean `{y}` where `{first}` is `{levels[first]}` and `{second}` is "
        f"`{levels[second]}`{in_units(sample)}",
        answer,
        f"{rule} Here {'both are' if both else 'only one is'} 1, so the mean is "
        f"{show(intercept)} + {' + '.join(map(operand, added))} = {show(answer)}.",
        mistakes,
        unit=sample.unit(y),
    )


@template(6, "Reading the four numbers")
def report_two_slopes(draw: Draw) -> Item:
    """Say in words whether two groups' slopes differ."""
    covers = draw.case("covers zero", "excludes zero") == "covers zero"
    sample, fit, x, group = two_lines(draw, p_between=(0.1, 1) if covers else (0, 0.03))
    reference, other = sample.levels(group)
    slope, offset = fit[x].estimate, fit[f"{x}:{group}: {other}"]
    interval = f"{show(offset.lower_ci)} to {show(offset.upper_ci)}"
    verdict = (
        "the data do not show that the slopes differ" if covers else "the slopes do seem to differ"
    )
    slopes = f"{show(slope)} for `{reference}` and {show(slope + offset.estimate)} for `{other}`"
    return written(
        [
            sample.introduction(),
            f"The model is `{fit.formula}`.",
            fit.table("estimate", "lower_ci", "upper_ci"),
        ],
        f"Is `{x}` related to `{sample.outcome}` in the same way in the two groups? "
        "Give each group's slope, and say what the table lets you conclude.",
        f"The slope is {slopes}. The interval for their difference runs from {interval}. It "
        f"{'covers' if covers else 'excludes'} zero, so {verdict}.",
        [
            f"gives the slopes, {slopes}",
            f"uses the interaction's interval, {interval}",
            f"concludes that {verdict}",
        ],
    )
