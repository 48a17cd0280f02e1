"""Interactions."""

from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.sample import Fit, Sample
from course_tools.bank.template import template
from course_utils.palette import BLUE, VERMILION


def two_lines(draw: Draw, p_between: tuple[float, float] = (0, 1)) -> tuple[Sample, Fit, str, str]:
    """A number interacting with a category of two levels: the sample, its fit, and their names."""
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160))
    (x,), (group,) = sample.numbers, sample.groups
    low, high = p_between
    require(low <= sample.preview(x, group, f"{x}:{group}").pvalues[3] <= high, "its p-value")
    return sample, sample.fit(f"{sample.outcome} ~ {x} * {group}"), x, group


@template(6, "Reading the four numbers")
def slope_of_one_group(draw: Draw) -> Item:
    """Find one group's slope in an interaction table."""
    case = draw.case("reference level", "other level, steeper", "other level, flatter")
    sample, fit, x, group = two_lines(draw)
    reference, other = sample.levels(group)
    slope, offset = fit[x].estimate, fit[f"{x}:{group}: {other}"].estimate
    total = f"{show(slope)} + ({show(offset)}) = {show(slope + offset)}"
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

    def lines(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": sample.outcome})
        rows = sample.data.assign(fitted=fit.results.fittedvalues).sort_values(x)
        for level, colour, marker, dash in [
            (reference, BLUE, "o", "-"),
            (other, VERMILION, "x", "--"),
        ]:
            its = rows[rows[group] == level]
            axes.plot(its[x], its[sample.outcome], marker, color=colour, alpha=0.5, markersize=3)
            axes.plot(its[x], its.fitted, dash, color=colour, label=level)
        figure.legend(title=group, loc="outside right upper")

    alt = f"Lines with slope {show(slope)} for {reference}, and {show(slope + offset)} for {other}."
    sign, opposite = ("Positive", "Negative") if offset > 0 else ("Negative", "Positive")
    more, less = ("greater", "smaller") if offset > 0 else ("smaller", "greater")
    fact = f"The slope for `{other}` is {more} than the slope for `{reference}`"
    misread = f"{fact}. Mind the signs: of two falling lines, the flatter has the greater slope."
    return choice(
        [
            sample.introduction(),
            f"The plot shows the fit of `{fit.formula}`. The reference level is `{reference}`.",
            Picture(alt, lines),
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
