"""Categorical predictors."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.sample import Fit, Sample
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import IN_PLAIN_UNITS, in_units
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import OPPOSITE, operand
from course_utils.display import listing
from course_utils.palette import BLUE, INK


def three_groups(draw: Draw, apart: float = 0, rows: tuple[int, int] = (50, 120)) -> Sample:
    """One category, whose three means are at least `apart` standard deviations from each other."""
    sample = draw.sample(groups=1, levels=3, rows=rows, studies=IN_PLAIN_UNITS)
    gaps = np.diff(np.sort(means(sample)))
    require(gaps.min() >= apart * sample.data[sample.outcome].std(), "means that differ")
    return sample


def means(sample: Sample) -> list[float]:
    return sample.data.groupby(sample.groups[0], observed=True)[sample.outcome].mean().tolist()


def offsets(sample: Sample) -> tuple[Fit, float, dict[str, float]]:
    """The fit of one category, its intercept, and each other level's offset."""
    (group,) = sample.groups
    fit = sample.fit(f"{sample.outcome} ~ {group}")
    found = {level: fit[f"{group}: {level}"].estimate for level in sample.levels(group)[1:]}
    return fit, fit["intercept"].estimate, found


@template(4, "One switch for each continent")
def means_from_offsets(draw: Draw) -> Item:
    """Find a group's mean, or the gap between two groups, from a table of offsets."""
    case = draw.case("mean of the reference level", "mean of another level", "gap")
    sample = three_groups(draw, apart=0.2)
    (group,), y = sample.groups, sample.outcome
    fit, intercept, offset = offsets(sample)
    reference, (one, two) = sample.levels(group)[0], draw.shuffled(offset)
    if case == "gap":
        asked, answer = [one, two], offset[one] - offset[two]
        question = f"What is the mean `{y}` where `{group}` is `{one}`, minus the mean for `{two}`"
        working = f"Both offsets are measured from `{reference}`, so subtract them: "
        working += f"{show(offset[one])} − {operand(offset[two])} = {show(answer)}."
        mistakes = {
            "offset read as any gap": (offset[one], f"That compares `{one}` with `{reference}`."),
            "offsets added": (offset[one] + offset[two], "A gap is a difference, so subtract."),
        }
    elif case == "mean of another level":
        asked, answer = [one], intercept + offset[one]
        question = f"What is the mean `{y}` where `{group}` is `{one}`"
        working = "Add its offset to the intercept: "
        working += f"{show(intercept)} + {operand(offset[one])} = {show(answer)}."
        mistakes = {
            "offset read as a mean": (offset[one], f"That is its gap from `{reference}`."),
            "every offset added": (answer + offset[two], "A row has at most one dummy equal to 1."),
        }
    else:
        asked, answer = [reference], intercept
        question = f"What is the mean `{y}` where `{group}` is `{reference}`"
        working = f"`{reference}` has no row, so it is the reference level. Its mean is the "
        working += f"intercept, {show(intercept)}."
        remainder = intercept - sum(offset.values())
        mistakes = {
            "missing row read as zero": (0, "Its *offset* is 0. Its mean is the intercept."),
            "intercept read as the grand mean": (remainder, "The intercept is one group's mean."),
        }
    draw.note(asked=asked)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        question + in_units(sample),
        answer,
        working,
        mistakes,
        unit=sample.unit(y),
    )


@template(4, "Compared with whom?")
def groups_that_a_p_value_compares(draw: Draw) -> Item:
    """Say what a table's p-values show about two named groups."""
    case = draw.case("small p", "large p", "not compared")
    sample = three_groups(draw, rows=(30, 80))
    require(sample.study.dataset != "un_members", "rows that stand for a larger population")
    (group,) = sample.groups
    fit, _, offset = offsets(sample)
    reference, (one, two) = sample.levels(group)[0], draw.shuffled(offset)
    if case == "not compared":
        pair = [one, two]
        why = f"Each offset's p-value compares its level with the reference level, `{reference}`. "
        why += "To compare these two, make one of them the reference level."
    else:
        pairs = [(level, fit[f"{group}: {level}"].p_value) for level in (one, two)]
        suited = [level for level, p in pairs if (p < 0.01 if case == "small p" else p > 0.15)]
        require(suited, case)
        pair = draw.shuffled([reference, suited[0]])
        why = f"`{reference}` is the reference level, so the row for `{suited[0]}` compares these "
        why += f"two. Its p-value is {'below' if case == 'small p' else 'above'} 0.05."
    verdicts = {
        "small p": Verdict("A row tests this gap, and rules out 0.", "evidence imagined", why),
        "large p": Verdict("A row tests this gap, and can't rule out 0.", "wrong p-value", why),
        "not compared": Verdict(
            "No row of this table tests this gap at all.", "reference level overlooked", why
        ),
        "equal": Verdict(
            "A row tests this gap, and shows that it is 0.",
            "not significant read as equal",
            f"No p-value can show that a gap is exactly 0. {why}",
        ),
    }
    draw.note(pair=pair)
    return pick_verdict(
        [
            sample.introduction(),
            f"The model is `{fit.formula}`.",
            fit.table("estimate", "p_value"),
        ],
        f"You want to know if there is a gap between the true means for `{pair[0]}` and "
        f"`{pair[1]}`. What do the p-values in this table say, at the 0.05 level?",
        case,
        why,
        verdicts,
    )


@template(4, "One switch for each continent")
def signs_of_the_offsets(draw: Draw) -> Item:
    """Tell the signs of two offsets from a plot of three groups."""
    signs = draw.case("positive", "negative"), draw.case("positive", "negative")
    sample = three_groups(draw, apart=0.4, rows=(30, 60))
    (group,), y = sample.groups, sample.outcome
    mean = dict(zip(sample.levels(group), means(sample), strict=True))
    ranked = sorted(mean, key=mean.__getitem__)
    reference = ranked.pop(signs.count("negative"))
    one, two = ranked[::-1] if signs == ("positive", "negative") else ranked
    order, jitter = draw.shuffled(mean), draw.rng.uniform(-0.15, 0.15, len(sample.data))

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": group, "ylabel": y})
        places = np.array([order.index(level) for level in sample.data[group]])
        axes.plot(places + jitter, sample.data[y], "o", color=BLUE, alpha=0.6, markersize=3)
        for place, level in enumerate(order):
            axes.hlines(mean[level], place - 0.35, place + 0.35, color=INK, zorder=3)
        axes.set_xticks(range(3), order)

    def option(first: str, second: str) -> str:
        return f"It is {first} for `{one}`, and {second} for `{two}`."

    heights = listing(f"{show(mean[level])} for {level}" for level in order)
    wrong = [OPPOSITE[each] for each in signs]
    sides = {"positive": "above", "negative": "below"}
    why = f"An offset is a level's mean minus the mean for `{reference}`. The line for `{one}` "
    why += f"is {sides[signs[0]]} that one, and the line for `{two}` is {sides[signs[1]]} it."
    draw.note(reference=reference)
    return choice(
        [
            sample.introduction(),
            "Each short line in the plot marks a group's mean.",
            Picture(f"Three strips of points, with short lines at {heights}.", plot),
        ],
        f"We fit `{y} ~ {group}`, with `{reference}` as the reference level. "
        "What is the sign of each offset?",
        option(*signs),
        why,
        {
            "subtracted the wrong way": (option(*wrong), why),
            "first offset measured from another level": (option(wrong[0], signs[1]), why),
            "second offset measured from another level": (option(signs[0], wrong[1]), why),
        },
    )


@template(4, "Choosing the reference level")
def change_the_reference_level(draw: Draw) -> Item:
    """Work out a coefficient after a change of reference level."""
    case = draw.case("intercept", "old reference level", "third level")
    sample = three_groups(draw, apart=0.2)
    (group,) = sample.groups
    fit, intercept, offset = offsets(sample)
    old, (new, third) = sample.levels(group)[0], draw.shuffled(offset)
    if case == "intercept":
        asked, before, answer = None, intercept, intercept + offset[new]
        steps = (
            f"The intercept is now the mean for `{new}`: {show(before)} + {operand(offset[new])}"
        )
        slip = {"offset read as a mean": (offset[new], "An offset is a gap, and not a mean.")}
    else:
        asked, before = (old, 0) if case == "old reference level" else (third, offset[third])
        answer = before - offset[new]
        steps = f"Measured from `{old}`, `{asked}` is at {show(before)} and `{new}` is at "
        steps += f"{show(offset[new])}. The new offset is {show(before)} − {operand(offset[new])}"
        slip = {"subtracted the wrong way": (-answer, f"We need `{asked}` minus `{new}`.")}
    unchanged = (before, f"The means stay the same, but we now measure from `{new}`.")
    draw.note(new=new, asked=asked)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"We fit the model again, with `{new}` as the reference level. What is the new "
        + (f"offset for `{asked}`" if asked else "intercept")
        + in_units(sample),
        answer,
        f"{steps} = {show(answer)}.",
        {"coefficient left unchanged": unchanged, **slip},
        unit=sample.unit(sample.outcome),
    )


@template(4, "Categories in disguise")
def category_stored_as_codes(draw: Draw) -> Item:
    """Read a coefficient when number codes are fitted with or without `C()`."""
    terms = draw.case("code", "C(code)", "C(code) - 1")
    sample = three_groups(draw, apart=0.2)
    (group,), y = sample.groups, sample.outcome
    first, second, third = (f"`{level}`" for level in sample.levels(group))
    coded = replace(sample, data=sample.data.assign(code=sample.data[group].cat.codes + 1))
    fit = coded.fit(f"{y} ~ {terms}")
    value, (low, middle, high) = fit.table()["estimate"].iloc[-1], means(sample)
    matches = np.isclose(value, [high, high - low, high - middle], rtol=0.05).sum()
    require(matches == (terms != "code"), "an estimate with only one meaning")
    why = {
        "code": "Without `C()`, the codes are amounts, and the model fits one line through them.",
        "C(code)": "`C()` makes dummies, and each offset is measured from the first level.",
        "C(code) - 1": "With `C()` and no intercept, each coefficient is its own group's mean.",
    }[terms]
    options = {
        "code": ("codes taken as amounts", "The slope of one line through all three groups"),
        "C(code)": ("read as an offset", f"The mean for {third} minus the mean for {first}"),
        "C(code) - 1": ("read as a mean", f"The mean of `{y}` in the group {third}"),
        "": ("read as the last step", f"The mean for {third} minus the mean for {second}"),
    }
    return pick_verdict(
        [
            sample.introduction(),
            f"A column `code` holds 1 for {first}, 2 for {second} and 3 for {third}. "
            f"The model is `{fit.formula}`.",
            fit.table("estimate"),
        ],
        f"What is the estimate in the last row, {show(value)}?",
        terms,
        why,
        {key: Verdict(text, name, why) for key, (name, text) in options.items()},
    )


@template(4, "Two categories at once")
def report_two_categories(draw: Draw) -> Item:
    """Put the intercept and an offset of a model with two categories into words."""
    sample = draw.sample(groups=2, rows=(80, 130), studies=IN_PLAIN_UNITS)
    (group, control), y = sample.groups, sample.outcome
    cells = sample.data.groupby([group, control], observed=False).size()
    require(cells.min() >= 3, "rows of all four kinds")
    (reference, other), baseline = sample.levels(group), sample.levels(control)[0]
    fit = sample.fit(f"{y} ~ {' + '.join(draw.shuffled(sample.groups))}")
    intercept, offset = fit["intercept"].estimate, fit[f"{group}: {other}"].estimate
    higher = "higher" if offset > 0 else "lower"
    draw.found(higher)
    start = f"the fitted `{y}` where `{group}` is `{reference}` and `{control}` is `{baseline}`"
    gap = f"`{y}` is {sample.amount(y, abs(offset))} {higher} on average where `{group}` is "
    gap += f"`{other}` than where it is `{reference}`"
    return written(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"Write one sentence that says what {show(intercept)} means, and one that says what "
        f"{show(offset)} means. Say exactly which rows each number describes or compares.",
        f"The intercept is {start}. Among rows with the same `{control}`, {gap}.",
        [
            f"says that the intercept is {start}",
            f"says that {gap}, with no claim about cause",
            f"says that this compares rows with the same `{control}`",
        ],
    )
