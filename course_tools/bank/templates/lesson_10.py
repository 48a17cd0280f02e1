"""Units and effect sizes."""

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.side_by_side import formula
from course_tools.bank.studies import STUDIES, Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact, operand
from course_utils.display import Table
from course_utils.palette import BLUE

# For each unit: another one, a sentence that links them, and what every value is multiplied by.
CONVERSIONS = {
    "square feet": ("square metres", "A square metre is 10.76 square feet.", 1 / 10.76),
    "m²": ("square feet", "A square metre is 10.76 square feet.", 10.76),
    "inches": ("centimetres", "An inch is 2.54 centimetres.", 2.54),
    "mm": ("centimetres", "A centimetre is 10 mm.", 1 / 10),
    "g": ("ounces", "An ounce is 28.35 g.", 1 / 28.35),
    "years": ("months", "A year is 12 months.", 12),
    "days": ("weeks", "A week is 7 days.", 1 / 7),
    "dollars": ("hundreds of dollars", "For example, 300 dollars becomes 3.", 1 / 100),
    "dollars an hour": ("dollars a day", "A working day is 8 hours.", 8),
    "thousands of dollars": ("dollars", "For example, 3 becomes 3,000.", 1000),
}
# fmt: off
SHAPES = (
    Study("saratoga", "houses in Saratoga County", "house", "price", ("lotSize",), ("centralAir",)),
    Study("house_prices", "homes sold near Seattle", "home", "price", ("sqft_lot",)),
    Study("colleges", "US colleges in 1995", "college", "grad_rate",
          ("p_undergrad", "room_board"), ("private",)),
    Study("un_members", "countries", "country", "life_expectancy_2022", ("population_2024",)),
    Study("galton", "adults measured in the 1880s", "adult", "height", ("father", "mother")),
    Study("cps85", "US workers in 1985", "worker", "wage", (), ("union", "married")),
)
# fmt: on
ONE_UNIT = [study for study in STUDIES if study.dataset == "galton"]


@template(10, "Every coefficient has units")
def a_row_in_new_units(draw: Draw) -> Item:
    """Say what a change of units does to an estimate, and to its standard error or t."""
    of_outcome = draw.case("new unit for the outcome", "for the predictor").endswith("outcome")
    asked = draw.case("std_error", "statistic")
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    changed = sample.outcome if of_outcome else x
    require(sample.unit(changed) in CONVERSIONS, "a unit that can be converted")
    unit, link, factor = CONVERSIONS[sample.unit(changed)]
    scale = factor if of_outcome else 1 / factor
    fit = sample.fit(formula(sample, x, z))
    estimate, second = fit[x].estimate, getattr(fit[x], asked)
    require(abs(fit[x].statistic) > 1, "a slope that is not tiny")
    has_units = asked == "std_error"

    def option(by: float, second_too: bool) -> str:
        moved = f"becomes {show(second * by)}" if second_too else f"stays {show(second)}"
        return f"`estimate` becomes {show(estimate * by)}, and `{asked}` {moved}."

    size, verbs = exact(round(max(factor, 1 / factor), 2)), {True: "multiplied", False: "divided"}
    first_rule = (
        f"Every value of `{changed}` is {verbs[factor > 1]} by {size}. It is the "
        f"{'outcome' if of_outcome else 'predictor'}, so the slope is {verbs[scale > 1]} by {size}."
    )
    second_rule = (
        "The standard error has the slope's units, and changes with it."
        if has_units
        else "In the t statistic the units cancel, so it does not change."
    )
    return choice(
        [
            sample.introduction(),
            f"The model is `{fit.formula}`.",
            fit.table("estimate", "std_error", "statistic"),
        ],
        f"We measure `{changed}` in {unit} instead. {link} "
        f"We fit the model again. What happens in the row for `{x}`?",
        option(scale, has_units),
        f"{first_rule} {second_rule}",
        {
            "converted the wrong way": (option(1 / scale, has_units), first_rule),
            "unsure which columns have units": (option(scale, not has_units), second_rule),
            "wrong way, and wrong columns": (
                option(1 / scale, not has_units),
                f"{first_rule} {second_rule}",
            ),
        },
    )


@template(10, "Standardised coefficients")
def standardise_or_undo_it(draw: Draw) -> Item:
    """Go from a raw coefficient to a standardised one, or back."""
    forwards = draw.case("raw to standardised", "standardised to raw").startswith("raw")
    sample = draw.sample(numbers=2)
    (x, z), y = sample.numbers, sample.outcome
    spreads = sample.data[[y, *draw.shuffled([x, z])]].std()
    raw = sample.preview(x, z).params[1]
    standardised = raw * spreads[x] / spreads[y]
    require(abs(standardised) > 0.1, "a slope that is not tiny")
    given = printed(raw if forwards else standardised)
    top, bottom = (x, y) if forwards else (y, x)
    times, over = printed(spreads[top]), printed(spreads[bottom])
    known, wanted = ("raw", "standardised") if forwards else ("standardised", "raw")
    rule = f"Multiply by the standard deviation of `{top}`, and divide by that of `{bottom}`"
    return number(
        [
            sample.introduction(),
            f"In `{formula(sample, x, z)}`, the {known} coefficient of `{x}` is {show(given)}.",
            Table({"variable": spreads.index, "standard deviation": spreads.to_numpy()}),
        ],
        f"What is the {wanted} coefficient of `{x}`?",
        given * times / over,
        f"{rule}: {show(given)} × {show(times)} / {show(over)} = {show(given * times / over)}.",
        {
            "standard deviations swapped": (given * over / times, f"{rule}."),
            "only one variable rescaled": (
                given * times,
                f"That leaves out the standard deviation of `{bottom}`. Both are needed.",
            ),
        },
    )


@template(10, "One predictor in terms of another")
def equivalent_change_in_a_predictor(draw: Draw) -> Item:
    """Find the change in one predictor that makes up for the gap between two groups."""
    cancels = draw.case("B has the offset", "A has the offset") == "B has the offset"
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160))
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    _, slope_t, gap_t = abs(sample.preview(x, group).tvalues)
    require(slope_t > 4 and gap_t > 1.5, "a slope far from zero, and a gap")
    fit = sample.fit(formula(sample, x, group))
    reference, other = sample.levels(group)
    slope, gap = fit[x].estimate, fit[f"{group}: {other}"].estimate
    require(abs(gap / slope) < 2 * sample.data[x].std(), "a change within the data")
    start, mover = (reference, other) if cancels else (other, reference)
    needed = -gap if cancels else gap
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"For {sample.study.row} A, `{group}` is `{start}`. For {sample.study.row} B, it is "
        f"`{mover}`. They have the same fitted `{y}`. What is B's `{x}` minus A's?",
        needed / slope,
        f"At the same `{x}`, B's fitted value would be {show(abs(gap))} "
        f"{'lower' if needed > 0 else 'higher'} than A's. Divide the change that B needs by the "
        f"slope: {show(needed)} / {operand(slope)} = {show(needed / slope)}.",
        {
            "ratio upside down": (slope / needed, f"Divide by the slope, to get units of `{x}`."),
            "gap widened instead of closed": (
                -needed / slope,
                "That would double the gap between them. Check the signs.",
            ),
        },
        unit=sample.unit(x),
    )


def histogram(column: str, values: np.ndarray) -> Picture:
    counts, edges = np.histogram(values, bins=12)

    def bars(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": column, "ylabel": "rows"})
        axes.hist(values, edges.tolist(), color=BLUE, edgecolor="white")
        axes.plot(values, np.full(len(values), -0.05 * counts.max()), "|", color=BLUE)
        axes.locator_params(axis="x", nbins=3)
        axes.xaxis.set_major_formatter(lambda value, _: exact(round(value, 6)))

    return Picture(
        f"A histogram of {column} for {len(values)} rows, from {show(edges[0])} to "
        f"{show(edges[-1])}. From the left, the bars hold {', '.join(map(str, counts))} rows.",
        bars,
    )


@template(10, "Four cautions")
def is_one_sd_an_ordinary_step(draw: Draw) -> Item:
    """Judge from a histogram whether one standard deviation is a sensible step."""
    case = draw.case("bell-shaped", "skewed", "dummy")
    is_dummy = case == "dummy"
    sample = draw.sample(int(not is_dummy), int(is_dummy), rows=(80, 160), studies=SHAPES)
    (x,) = sample.numbers + sample.groups
    values = (sample.data[x].cat.codes if is_dummy else sample.data[x]).astype(float)
    spread, middle = values.std(), values.quantile(0.75) - values.quantile(0.25)
    require(case != "skewed" or (spread > 1.8 * middle and values.skew() > 3), "a long tail")
    require(case != "bell-shaped" or (spread < middle and abs(values.skew()) < 0.3), "no tail")
    seen = {
        "bell-shaped": "The histogram has no long tail, and its values are spread over a range.",
        "skewed": "The histogram has a long tail, so a few cases decide the standard deviation.",
        "dummy": "The only values are 0 and 1, so no two cases differ by one standard deviation.",
    }[case]
    verdicts = {
        "bell-shaped": Verdict(
            "Yes. It is an ordinary difference between two of these cases.",
            "standardising without looking",
            seen,
        ),
        "skewed": Verdict(
            "No. A long tail inflates it, so use the quartiles instead.",
            "skew seen in the wrong shape",
            seen,
        ),
        "dummy": Verdict(
            "No. The variable has a natural step, from one group to the other.",
            "a number treated as a dummy variable",
            f"{seen} It is not a dummy variable, with only 0 and 1.",
        ),
    }
    coding = f"We code `{sample.levels(x)[1]}` as 1, and the other level as 0. " if is_dummy else ""
    return pick_verdict(
        [
            sample.introduction(),
            f"{coding}The histogram shows `{x}`, with a small mark under it for each row. "
            f"Its standard deviation is {show(spread)}.",
            histogram(x, values.to_numpy()),
        ],
        f"A report gives the change in fitted `{sample.outcome}` for one standard deviation of "
        f"`{x}`. Is that a sensible step?",
        case,
        f"{seen} {verdicts[case].text.partition(' ')[2]}",
        verdicts,
    )


@template(10, "Compare two homes")
def check_a_claim_about_the_larger_coefficient(draw: Draw) -> Item:
    """Compare two predictors by steps between their quartiles, and judge a claim from raw sizes."""
    case = draw.case("same unit and spread", "the ranking holds", "the ranking reverses")
    sound, holds = case == "same unit and spread", case != "the ranking reverses"
    sample = draw.sample(2, rows=(90, 200), studies=ONE_UNIT) if sound else draw.sample(2)
    slopes = dict(zip(sample.numbers, sample.preview(*sample.numbers).params[1:], strict=True))
    big, small = sorted(slopes, key=lambda each: -abs(slopes[each]))
    require((sample.unit(big) == sample.unit(small)) == sound, "units that suit the case")
    require(abs(slopes[big]) > 1.5 * abs(slopes[small]), "raw coefficients far apart")
    low, high = (sample.data[list(slopes)].quantile(q).map(printed) for q in (0.25, 0.75))
    steps = high - low
    sizes = {each: printed(slopes[each]) * steps[each] for each in slopes}
    require(not sound or steps.max() < 1.2 * steps.min(), "similar spreads")
    winner, loser = (big, small) if holds else (small, big)
    require(abs(sizes[winner]) > 1.4 * abs(sizes[loser]) > 0, "effect sizes far apart")
    sums = " and ".join(
        f"{show(slopes[each])} × ({exact(high[each])} − {exact(low[each])}) = "
        f"{show(sizes[each])} for `{each}`"
        for each in slopes
    )
    verdict = f"`{winner}` goes with the larger difference in `{sample.outcome}`"
    reason = (
        "the two predictors have the same unit and similar spreads"
        if sound
        else "raw coefficients in different units can't be compared"
    )
    ranking = "holds" if sound else "holds, but only by luck" if holds else "is reversed"
    table = {"estimate": slopes, "lower quartile": low, "upper quartile": high}
    return written(
        [
            sample.introduction(),
            f"The model is `{formula(sample, *slopes)}`. The table gives each predictor's "
            "estimate, and the quartiles of that predictor's own values.",
            Table(table).rename_axis("term").reset_index(),
        ],
        f"A reporter writes: “`{big}` matters more than `{small}` in this model, because its "
        "coefficient is further from zero.” Is that a fair argument for these two predictors? "
        "Use the quartiles to compare them.",
        f"{'Yes' if sound else 'No'}, because {reason}. A step from the lower to the upper "
        f"quartile changes the fitted value by {sums}. So, by these estimates, {verdict}. "
        f"The reporter's ranking {ranking}.",
        [
            f"{'accepts' if sound else 'rejects'} the argument, because {reason}",
            f"multiplies each slope by its interquartile range: {sums}",
            f"concludes that {verdict}",
        ],
    )
