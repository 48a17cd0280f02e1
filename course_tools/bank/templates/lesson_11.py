"""Analysis of variance."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.side_by_side import formula
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_utils.display import Table, format_p
from course_utils.palette import BLUE
from course_utils.tables.anova import anova_table

# fmt: off
# The groups have similar spreads, as the F test assumes.
ONE_WAY = (
    Study("penguins", "penguins", "penguin", "bill_depth_mm", groups=("species",)),
    Study("gpa2", "university students", "student", "colgpa", groups=("band",)),
    Study("api_schools", "schools in California", "school", "score", groups=("school_type",)),
    Study("three_cars", "used cars", "car", "Price", groups=("CarType",)),
    Study("cps85", "US workers in 1985", "worker", "wage", groups=("sector",)),
)
TWO_WAY = (
    Study("penguins", "penguins", "penguin", "body_mass_g", groups=("species", "sex")),
    Study("cps85", "US workers in 1985", "worker", "wage", groups=("union", "married")),
    Study("saratoga", "houses in Saratoga County", "house", "price", groups=("fuel", "centralAir")),
)
# fmt: on
SUMS = ("between-group", "within-group", "total")
PANELS = "PQR"  # unlike the letters of the options


def one_way(draw: Draw, levels: int) -> tuple[Sample, float, float]:
    """A sample with one category, and its sums of squares between and within the groups."""
    sample = draw.sample(groups=1, levels=levels, rows=(30, 70), studies=ONE_WAY)
    values = sample.data[sample.outcome]
    means = values.groupby(sample.data[sample.groups[0]], observed=True).transform("mean")
    return sample, ((means - values.mean()) ** 2).sum(), ((values - means) ** 2).sum()


@template(11, "The F test")
def f_from_sums_of_squares(draw: Draw) -> Item:
    """Work out F for a one-way ANOVA from two of its three sums of squares."""
    missing = draw.case(*SUMS)
    levels = draw.pick([3, 3, 4])
    sample, *parts = one_way(draw, levels)
    sums = dict(zip(SUMS, [*parts, sum(parts)], strict=True))
    between, within, total = map(printed, sums.values())
    require(0.1 < between / total < 0.9, "two parts that survive rounding")
    first_step = ""
    if missing == "between-group":
        between = total - within
        first_step = f"Between is {show(total)} − {show(within)} = {show(between)}. "
    elif missing == "within-group":
        within = total - between
        first_step = f"Within is {show(total)} − {show(between)} = {show(within)}. "
    df_between, df_within = levels - 1, len(sample.data) - levels
    f_value = between / df_between / (within / df_within)
    given = [
        f"The {name} sum of squares is {show(sums[name])}." for name in sums if name != missing
    ]
    return number(
        [sample.introduction(), " ".join(given)],
        f"What is F, for the test that the true mean of `{sample.outcome}` is the same at every "
        f"level of `{sample.groups[0]}`?",
        f_value,
        f"{first_step}The degrees of freedom are {levels} − 1 = {df_between} between, and "
        f"{len(sample.data)} − {levels} = {df_within} within. So F = ({show(between)} / "
        f"{df_between}) / ({show(within)} / {df_within}) = {show(f_value)}.",
        {
            "degrees of freedom left out": (
                between / within,
                "Divide each sum of squares by its degrees of freedom first.",
            ),
            "a degree of freedom for every group": (
                f_value * df_between / levels,
                f"{levels} means have only {df_between} degrees of freedom between them.",
            ),
            "η² given for F": (between / total, "That is η². F compares two mean squares."),
        },
    )


@template(11, "Shared and unique information")
def shares_from_two_orders(draw: Draw) -> Item:
    """Read a unique share, or work out the shared one, from ANOVA tables in both orders."""
    case = draw.case("unique", "shared")
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    alone = {each: sample.preview(each).rsquared for each in (x, z)}
    both = sample.preview(x, z).rsquared
    first, last = printed(alone[x]), printed(both - alone[z])
    require(first - last > 0.08, "a shared part")
    require(both - max(alone.values()) > 0.02, "two unique parts")
    tables = [
        Table({"term": [a, b, "residuals"], "eta_sq": [alone[a], both - alone[a], 1 - both]})
        for a, b in draw.shuffled([(x, z), (z, x)])
    ]
    shared = f"{show(first)} − {show(last)} = {show(first - last)}"
    parts = {"unique": last, "shared": first - last}
    (other,) = set(parts) - {case}
    question, working = {
        "unique": (
            f"You already use `{z}` as a predictor. What share of the variation does `{x}` add?",
            f"Read the table in which `{x}` goes last, and so is adjusted for `{z}`: {show(last)}.",
        ),
        "shared": (
            "How much of the variation in the outcome is the part that the two predictors share?",
            f"The shared part goes to whichever term is first, so it is what `{x}` loses by going "
            f"last: {shared}.",
        ),
    }[case]
    scene: list[str | pd.DataFrame] = [sample.introduction()]
    for table in tables:
        scene += [f"The sequential ANOVA of `{formula(sample, *table.term.head(2))}` gives:", table]
    return number(
        scene,
        f"{question} Give a decimal.",
        parts[case],
        working,
        {
            "share read from the first row": (
                first,
                f"Going first, `{x}` gets its unique part *and* the shared part.",
            ),
            "unique and shared parts swapped": (
                parts[other],
                f"That is the {other} part of `{x}`.",
            ),
        },
        tolerance=0.003,
    )


@template(11, "When the order matters")
def what_a_new_order_changes(draw: Draw) -> Item:
    """Say what swapping two terms changes, in a design that is balanced or is not."""
    balanced = draw.case("balanced", "unbalanced") == "balanced"
    sample = draw.sample(groups=2, rows=(170, 210), studies=TWO_WAY)
    a, b = sample.groups
    few = int(draw.rng.integers(4, 8))
    many = few * draw.pick([2, 3])
    crossed = draw.pick([(few, many, many, few), (many, few, few, many)])
    counts = (many,) * 4 if balanced else crossed
    cells = [rows for _, rows in sample.data.groupby([a, b], observed=True)]
    require(len(cells) == 4 and min(map(len, cells)) >= many, "enough rows in each combination")
    chosen = pd.concat([rows.head(count) for rows, count in zip(cells, counts, strict=True)])
    sample = replace(sample, data=chosen.reset_index(drop=True))
    first = sample.preview(a).ess
    last = sample.preview(a, b).ess - sample.preview(b).ess
    require(balanced or abs(first - last) > 0.1 * first, "an order that matters")
    counted = pd.crosstab(sample.data[a], sample.data[b]).add_prefix(f"{b}: ")
    fixed = draw.pick([f"the coefficient of `{a}`", "R²", "the residuals' sum of squares"])
    design = (
        "Every combination has the same number of rows, so the predictors share nothing."
        if balanced
        else "The counts show that the predictors go together, so each η² depends on the order."
    )
    model = "The order never changes the model: its coefficients, R² and residuals stay the same."
    verdicts = {
        "neither": Verdict("Neither of them.", "order assumed never to matter", design),
        "share": Verdict(f"Only the η² of `{a}`.", "order assumed always to matter", design),
        "model": Verdict(f"Only {fixed}.", "shares confused with the model", model),
        "both": Verdict("Both of them.", "a new order taken for a new model", model),
    }
    draw.note(sample=sample)
    return pick_verdict(
        [
            sample.introduction(),
            "We chose the rows, with this many in each combination.",
            Table(counted.rename_axis(columns=None).reset_index()),
            f"In the sequential ANOVA of `{formula(sample, a, b)}`, the η² of `{a}` is "
            f"{show(first / sample.preview(a).centered_tss)}.",
        ],
        f"We write `{formula(sample, b, a)}` instead. Think about the η² of `{a}`, and about "
        f"{fixed}. Which will change?",
        "neither" if balanced else "share",
        f"{design} {model}",
        verdicts,
    )


@template(11, "The F test")
def which_panel_has_the_extreme_f(draw: Draw) -> Item:
    """Pick the largest or smallest F from three plots, by comparing between with within."""
    extreme, misleading = draw.case("largest", "smallest"), draw.case("gaps", "spreads")
    spreads, ratios = np.array(draw.shuffled([1, 2, 4])), np.array(draw.shuffled([0.4, 1.2, 3.2]))
    signed = 1 if extreme == "largest" else -1
    gaps, right = spreads * ratios, int(np.argmax(signed * ratios))
    guess = np.argmax(signed * gaps) if misleading == "gaps" else np.argmin(signed * spreads)
    require(guess != right, "a panel that one kind of variation does not give away")
    require(gaps.max() < 10, "panels that can be read on one scale")
    noise = draw.rng.normal(size=(3, 3, 8))
    noise = (noise - noise.mean(axis=2, keepdims=True)) / noise.std(axis=2, keepdims=True)
    means = draw.rng.integers(25, 70) + gaps[:, None] * [draw.shuffled([-1, 0, 1]) for _ in gaps]
    panels = means[..., None] + spreads[:, None, None] * noise

    def strips(figure: Figure) -> None:
        for name, groups, axes in zip(
            PANELS, panels, figure.subplots(1, 3, sharey=True), strict=True
        ):
            for place, values in enumerate(groups, 1):
                axes.plot(
                    place + np.linspace(-0.2, 0.2, 8), values, "o", color=BLUE, markersize=2.5
                )
                axes.hlines(values.mean(), place - 0.35, place + 0.35, color="black", linewidth=1)
            axes.set(title=name, xlabel="group", xticks=[1, 2, 3])
        figure.axes[0].set(ylabel="outcome")

    alt = " ".join(
        f"In {name}, the group means are {', '.join(f'{mean:.1f}' for mean in centres)}, and each "
        f"group has a standard deviation of about {spread}."
        for name, centres, spread in zip(PANELS, means, spreads, strict=True)
    )
    sizes = {0.4: "small", 1.2: "moderate", 3.2: "large"}
    readings = [
        f"In {name}, the gaps between the means are {sizes[ratio]} for the spread within groups."
        for name, ratio in zip(PANELS, ratios, strict=True)
    ]
    draw.note(panels=panels)
    return choice(
        [
            "These are three simulated experiments, each with three groups of eight. A short line "
            "marks each group's mean. The panels have the same scale.",
            Picture(alt, strips),
        ],
        f"Which experiment has the {extreme} F statistic?",
        f"Experiment {PANELS[right]}",
        f"F compares the variation between groups with that within them. {readings[right]}",
        {
            f"{sizes[ratio]} ratio of between to within misjudged": (f"Experiment {name}", reading)
            for name, ratio, reading in zip(PANELS, ratios, readings, strict=True)
            if name != PANELS[right]
        },
    )


@template(11, "The F test")
def report_a_one_way_anova(draw: Draw) -> Item:
    """Say what a one-way ANOVA shows and does not show, and find its η²."""
    small_p = draw.case("small p-value", "large p-value") == "small p-value"
    sound = draw.case("sound", "too strong") == "sound"
    sample, between, within = one_way(draw, levels=3)
    (group,), y = sample.groups, sample.outcome
    f_value = between / 2 / (within / (len(sample.data) - 3))
    require(f_value > 5 if small_p else 0.2 < f_value < 2.2, "a p-value far from 0.05")
    table = anova_table(sample.fit(formula(sample, group)).results)
    between, within = printed(between), printed(within)
    share = f"{show(between)} / ({show(between)} + {show(within)})"
    share += f" = {show(between / (between + within))}"
    if small_p:
        finding = "there is strong evidence that the true means are not all equal"
        claim = f"The data show that {'at least two' if sound else 'all three'} true means differ."
        limit = "the test does not say which means differ, or that all three do"
        support = "a small p-value is evidence of some difference, and no more is claimed"
    else:
        finding = "the differences between the means are no larger than chance often makes"
        claim = f"The data show that the true means {'could be' if sound else 'are'} equal."
        limit = "a large p-value does not prove that the true means are equal"
        support = "equal means are not ruled out, and no more is claimed"
    reason = support if sound else limit
    return written(
        [
            sample.introduction(),
            f"This is the ANOVA table of `{formula(sample, group)}`.",
            table[["term", "df", "sum_sq", "statistic", "p_value"]],
        ],
        f"What share of the variation in `{y}` lies between the groups? What does the F test "
        f"show? Does it justify this conclusion: “{claim}”",
        f"The share is η² = {share}. The p-value is "
        f"{format_p(table.p_value[0]).replace('<', 'below ')}, so {finding}. The conclusion "
        f"{'is justified' if sound else 'goes too far'}: {reason}.",
        [
            f"finds η² = {share}",
            f"says that {finding}",
            f"{'accepts' if sound else 'rejects'} the conclusion, because {reason}",
        ],
    )
