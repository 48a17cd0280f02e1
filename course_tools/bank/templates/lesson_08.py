"""Confounding and Simpson's paradox."""

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.side_by_side import coefficients, formula, in_order, with_and_without
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.wording import OPPOSITE, operand, sign_of
from course_utils.display import Table
from course_utils.palette import BLUE, GREEN, VERMILION

# fmt: off
# The first predictor is a plausible cause of the second.
CHAINS = (
    Study("three_cars", "used cars", "car", "Price", ("Age", "Mileage")),
    Study("munich_rent", "apartments in Munich", "apartment", "rent", ("size", "rooms")),
    Study("saratoga", "houses in Saratoga County", "house", "price", ("livingArea", "bathrooms")),
    Study("colleges", "US colleges in 1995", "college", "grad_rate", ("expend", "s_f_ratio")),
    Study("airquality", "days in New York in 1973", "day", "ozone", ("solar", "temp")),
)
# The first predictor's slope tends to change sign when the second is held fixed.
REVERSALS = {
    "overall slope positive": (
        Study("munich_rent", "apartments in Munich", "apartment", "rent", ("rooms", "size")),
        Study("house_prices", "homes sold near Seattle", "home", "price",
              ("bedrooms", "sqft_living")),
    ),
    "overall slope negative": (
        Study("sat", "US states in 1995", "state", "sat", ("expend", "frac")),
        Study("sat", "US states in 1995", "state", "math", ("salary", "frac")),
    ),
}
# fmt: on
SIMULATIONS = (
    ("school", "homework", "score"),
    ("farm", "watering", "harvest"),
    ("shop", "display_space", "sales"),
    ("factory", "machine_speed", "output"),
)


def two_links(draw: Draw) -> tuple[Sample, float, float, float]:
    """A sample in which x borrows from z: it, the two partial slopes, and the slope in `z ~ x`."""
    link_sign, z_sign = draw.case(*OPPOSITE), draw.case(*OPPOSITE)
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    overlap = sample.data[x].corr(sample.data[z])
    require(sign_of(overlap) == link_sign and abs(overlap) > 0.15, "correlated predictors")
    _, partial, per_z = sample.preview(x, z).params
    link = overlap * sample.data[z].std() / sample.data[x].std()
    require(sign_of(per_z) == z_sign, "the sign of the second slope")
    require(abs(per_z * link) > 0.12 * abs(partial), "a borrowed part that matters")
    return sample, partial, per_z, link


@template(8, "A second case, with a different ending")
def confounder_or_mediator_in_a_diagram(draw: Draw) -> Item:
    """Name the third variable's role in a diagram, and choose the slope for the whole effect."""
    role = draw.case("confounder", "mediator")
    sample = in_order(draw, CHAINS, rows=(50, 85))
    (cause, effect), y = sample.numbers, sample.outcome
    x, z = (cause, effect) if role == "mediator" else (effect, cause)
    overall, partial = sample.preview(x).params[1], sample.preview(x, z).params[1]
    require(abs(overall - partial) > 0.15 * abs(overall), "slopes that differ")
    arrows = [(x, y), (z, y), (cause, effect)]

    def diagram(figure: Figure) -> None:
        from course_utils.plots.dag import plot_dag

        places = {x: (0, 0), z: (1, 1), y: (2, 0)}
        plot_dag(*(f"{a} -> {b}" for a, b in arrows), positions=places, ax=figure.subplots())

    slopes = {"confounder": show(partial), "mediator": show(overall)}
    rules = {
        "confounder": "Holding a confounder fixed closes the back route, so use model 2.",
        "mediator": "Holding a mediator fixed hides part of the effect, so use model 1.",
    }
    (other,) = set(rules) - {role}
    route = f"The arrow runs from `{cause}` to `{effect}`, so `{z}` is a {role}."
    alt = "A causal diagram. " + " ".join(f"An arrow runs from {a} to {b}." for a, b in arrows)
    draw.note(x=x, z=z)
    return choice(
        [
            *with_and_without(sample, x, z),
            "Suppose that this diagram is right, and that no confounder is missing from it.",
            Picture(alt, diagram, inches=(4.8, 1.8)),
        ],
        f"You want the effect of `{x}` on `{y}`, by all routes. What is `{z}`, and which slope "
        "should you use?",
        f"It is a {role}, so use {slopes[role]}.",
        f"{route} {rules[role]}",
        {
            "right role, wrong model": (f"It is a {role}, so use {slopes[other]}.", rules[role]),
            "arrow read backwards": (f"It is a {other}, so use {slopes[other]}.", route),
            "the two names swapped": (f"It is a {other}, so use {slopes[role]}.", route),
        },
    )


@template(8, "Why the two slopes differ")
def add_up_the_borrowed_part(draw: Draw) -> Item:
    """Find an overall slope from the partial slope and the two links."""
    sample, *slopes = two_links(draw)
    x, z = sample.numbers
    partial, per_z, link = map(printed, slopes)
    borrowed = per_z * link
    require(abs(partial + borrowed) > 0.2 * abs(partial), "parts that do not cancel")
    both = formula(sample, x, z)
    return number(
        [
            sample.introduction(),
            "Two models were fitted to these rows.",
            Table({"model": [both, both, f"{z} ~ {x}"], "term": [x, z, x], "slope": slopes}),
        ],
        f"What is the slope of `{x}` in `{formula(sample, x)}`?",
        partial + borrowed,
        f"The overall slope is the partial slope plus the part borrowed from `{z}`: "
        f"{show(partial)} + {operand(per_z)} × {operand(link)} = {show(partial + borrowed)}.",
        {
            "nothing borrowed": (partial, f"That compares cases with the same `{z}`."),
            "borrowed part alone": (borrowed, f"`{x}` keeps its own partial slope as well."),
            "borrowed part subtracted": (
                partial - borrowed,
                "Multiply the two links, keeping their signs, and *add* the result.",
            ),
        },
    )


@template(8, "Compare similar states")
def is_it_simpsons_paradox(draw: Draw) -> Item:
    """Judge the overall slope from a plot of three groups, and say whether it is a paradox."""
    within, overall = draw.case(*OPPOSITE), draw.case(*OPPOSITE)
    group, x, y = draw.pick(SIMULATIONS)
    tilt, climb = (1 if each == "positive" else -1 for each in (within, overall))
    centres = np.array([[10], [16], [22]]) + draw.rng.uniform(-1, 1, (3, 1))
    steps = np.linspace(-3.5, 3.5, 9) + draw.rng.uniform(-0.4, 0.4, (3, 9))
    heights = draw.rng.uniform(50, 80) + 3.5 * climb * (centres - 16)
    xs, ys = centres + steps, heights + 1.6 * tilt * steps + draw.rng.normal(0, 1.8, steps.shape)
    lines = [np.polyval(np.polyfit(a, b, 1), a) for a, b in zip(xs, ys, strict=True)]
    require(all(tilt * (line[-1] - line[0]) > 5 for line in lines), "clearly tilted lines")

    def groups(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": y})
        for row, (colour, marker) in enumerate([(BLUE, "o"), (VERMILION, "x"), (GREEN, "^")]):
            axes.plot(xs[row], ys[row], marker, color=colour, markersize=4, label="ABC"[row])
            axes.plot(xs[row], lines[row], color=colour, linewidth=1.2)
        figure.legend(title=group, loc="outside right upper")

    runs = [
        f"Line {name} runs from ({a[0]:.0f}, {b[0]:.0f}) to ({a[-1]:.0f}, {b[-1]:.0f})."
        for name, a, b in zip("ABC", xs, lines, strict=True)
    ]
    verdict, wrong = ("is", "is not") if within != overall else ("is not", "is")
    trend = f"The groups further to the right sit much {'higher' if climb > 0 else 'lower'}."
    rule = "Simpson's paradox means opposite signs overall and within the groups."
    draw.note(xs=xs, ys=ys)
    return choice(
        [
            f"These data are simulated. Each line is fitted to the nine points from one {group}.",
            Picture(f"{y} against {x}, with points close to three lines. {' '.join(runs)}", groups),
        ],
        f"You fit `{y} ~ {x}` to all the points together. What is the sign of its slope, and is "
        "this Simpson's paradox?",
        f"The slope is {overall}, and this {verdict} the paradox.",
        f"{trend} So the overall slope is {overall}. Within each {group} it is {within}. {rule}",
        {
            "paradox wrongly defined": (
                f"The slope is {overall}, and this {wrong} the paradox.",
                f"{rule} Here it is {within} within each {group}.",
            ),
            "differences between groups misjudged": (
                f"The slope is {OPPOSITE[overall]}, and this {wrong} the paradox.",
                f"The overall line also compares one {group} with another. {trend}",
            ),
            "overall slope and paradox both misjudged": (
                f"The slope is {OPPOSITE[overall]}, and this {verdict} the paradox.",
                f"{trend} The overall line follows them.",
            ),
        },
    )


@template(8, "Which model answers which question?")
def better_guess_after_a_reversal(draw: Draw) -> Item:
    """Choose between an overall and a partial slope of opposite signs, from what is known."""
    alike = draw.case("only x is known", "alike in z") == "alike in z"
    case = draw.case(*REVERSALS)
    rows = (250, 500) if case.endswith("positive") else (38, 47)
    sample = in_order(draw, REVERSALS[case], rows)
    (x, z), y, row = sample.numbers, sample.outcome, sample.study.row
    t_values = {1: sample.preview(x).tvalues[1], 2: sample.preview(x, z).tvalues[1]}
    require(min(t_values.values()) < -2 and max(t_values.values()) > 2, "a clear reversal")
    model, other = (2, 1) if alike else (1, 2)
    known = f"They have the same `{z}`." if alike else "You know nothing else about them."
    more, less = draw.pick([("A", "B"), ("B", "A")])
    guess, wrong = (more, less) if t_values[model] > 0 else (less, more)
    compares = {1: f"lets `{z}` vary along with `{x}`", 2: f"compares {row}s with the same `{z}`"}
    reading = f"In model {model}, the slope of `{x}` is {sign_of(t_values[model])}."
    unasked = f"Model {other} {compares[other]}, which is not the comparison that you face."
    return choice(
        with_and_without(sample, x, z),
        f"Of two such {row}s, {more} has a higher value of `{x}` than {less}. {known} "
        f"Which would you expect to have the higher `{y}`, and which model tells you so?",
        f"{guess}, according to model {model}.",
        f"Model {model} {compares[model]}, as the question does. {reading}",
        {
            "model for another question": (f"{wrong}, according to model {other}.", unasked),
            "sign misread": (f"{wrong}, according to model {model}.", reading),
            "wrong model, with its sign misread": (
                f"{guess}, according to model {other}.",
                unasked,
            ),
        },
    )


@template(8, "Why the two slopes differ")
def direction_of_omitted_variable_bias(draw: Draw) -> Item:
    """Predict which way a slope moves when a left-out variable is added."""
    sample, partial, per_z, link = two_links(draw)
    (x, z), y = sample.numbers, sample.outcome
    part, overall = sign_of(per_z * link), show(partial + per_z * link)
    side, wrong = ("Below", "Above") if part == "positive" else ("Above", "Below")
    links = f"The links are {sign_of(link)} and {sign_of(per_z)}, so their product is {part}."
    rule = "The partial slope is the overall slope *minus* the borrowed part."

    def option(where: str, borrowed: str) -> str:
        return f"{where} {overall}, because the overall slope has borrowed a {borrowed} part."

    return choice(
        [
            sample.introduction(),
            f"In `{formula(sample, x)}`, the slope is {overall}. Cases with a higher `{x}` tend to "
            f"have a {'higher' if link > 0 else 'lower'} `{z}`. With `{x}` held fixed, a higher "
            f"`{z}` goes with a {'higher' if per_z > 0 else 'lower'} `{y}`.",
        ],
        f"On a number line, where is the slope of `{x}` in `{formula(sample, x, z)}`?",
        option(side, part),
        f"{links} {rule} In these data it is {show(partial)}.",
        {
            "borrowed part added again": (option(wrong, part), rule),
            "signs of the links not multiplied": (option(wrong, OPPOSITE[part]), links),
            "right side for the wrong reason": (option(side, OPPOSITE[part]), links),
        },
    )


@template(8, "Why the two slopes differ")
def explain_why_two_slopes_differ(draw: Draw) -> Item:
    """Explain the gap between two slopes by its two links, and say what would close it."""
    closes = draw.case("more rows", "no correlation") == "no correlation"
    sample, partial, per_z, link = two_links(draw)
    (x, z), y = sample.numbers, sample.outcome
    require(abs(sample.preview(x, z).tvalues[2]) > 2.5, "a clear second link")
    overlap = sample.data[x].corr(sample.data[z])
    require(abs(overlap) * len(sample.data) ** 0.5 > 2.5, "a clear first link")
    first = f"`{z}` tends to {'rise' if link > 0 else 'fall'} as `{x}` rises"
    second = f"`{z}` has a {sign_of(per_z)} partial slope"
    pushed = f"pushed {'up' if per_z * link > 0 else 'down'}"
    if closes:
        other_rows = f"in which `{x}` and `{z}` were not correlated"
        fate = "the gap would close, because nothing is borrowed when either link is zero"
    else:
        other_rows = "of the same kind, with ten times as many rows"
        fate = "the gap would stay, because more rows remove neither link"
    return written(
        [
            sample.introduction(),
            f"These are the coefficients of two models of `{y}`. The correlation between `{x}` "
            f"and `{z}` is {show(overlap)}.",
            coefficients(sample, [x], [x, z]),
        ],
        f"Explain why the slope of `{x}` differs between the models, and why it differs in this "
        f"direction. Would you expect the gap to close in a sample {other_rows}? Say why.",
        f"There are two links: {first}, and {second}. With `{z}` left out, `{x}` borrows a "
        f"{sign_of(per_z * link)} part from it. So its slope is {pushed}, from {show(partial)} in "
        f"model 2 to {show(partial + per_z * link)} in model 1. In the other sample, {fate}.",
        [
            f"gives both links: {first}, and {second}",
            f"concludes that the slope in model 1 is {pushed} by the part that it borrows",
            f"says that {fate}",
        ],
    )
