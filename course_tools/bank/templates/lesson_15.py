"""Which variables belong?"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from statsmodels.regression.linear_model import OLS

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.template import template
from course_tools.bank.verdicts import pick_rule
from course_tools.bank.wording import operand
from course_utils.display import Table, listing
from course_utils.palette import INK

# Rows, exposure, outcome, and a third variable that could be a cause or an effect of either.
# Each template takes its own three, so that one exam never gives a story two sets of arrows.
STORIES = (
    ("sales staff", "training", "sales", "confidence"),
    ("adults", "exercise", "sleep", "mood"),
    ("students", "reading", "grades", "curiosity"),
    ("shops", "advertising", "profit", "reputation"),
    ("musicians", "practice", "income", "ambition"),
    ("teams", "meetings", "output", "trust"),
    ("runners", "coaching", "speed", "motivation"),
    ("cafés", "discounts", "revenue", "popularity"),
    ("workers", "overtime", "pay", "responsibility"),
)
# The third variable's arrows, between x (the exposure), y (the outcome) and z (itself).
ARROWS = {
    "a confounder": ("zx", "zy"),
    "a mediator": ("xz", "zy"),
    "a collider": ("xz", "yz"),
    "an independent driver": ("zy",),
    "a cause of the exposure only": ("zx",),
}


def causal_story(
    draw: Draw, stories: Sequence[tuple[str, ...]], role: str, size: int
) -> tuple[str, str, str, str]:
    """A story whose third variable has this role: its text, and the names of x, y and z."""
    rows, *columns = draw.pick(stories)
    names = dict(zip("xyz", columns, strict=True))
    arrows = draw.shuffled(["xy", *ARROWS[role]])
    claims = "; ".join(f"`{names[arrow[0]]}` affects `{names[arrow[1]]}`" for arrow in arrows)
    text = (
        f"An invented study has {size:,} {rows}. Suppose that these are the only causal links: "
        f"{claims}. We want the total effect of `{names['x']}` on `{names['y']}`."
    )
    return text, names["x"], names["y"], names["z"]


@template(15, "The interviews")
def role_of_a_third_variable(draw: Draw) -> Item:
    """Name a variable's role from what causes what, and choose the model to match."""
    case = draw.case("a confounder", "a mediator", "a collider", "an independent driver")
    size = int(draw.rng.integers(200, 2000))
    story, x, y, z = causal_story(draw, STORIES[:3], case, size)
    values = {name: draw.rng.normal(size=size) for name in "xyz"}
    # Every arrow into a variable must be applied before any arrow out of it.
    for arrow in sorted(["xy", *ARROWS[case]], key=["zx", "xz", "xy", "zy", "yz"].index):
        values[arrow[1]] += draw.rng.uniform(0.5, 1.2) * values[arrow[0]]
    design = np.column_stack([np.ones(size), values["x"], values["z"]])
    fits = {f"{y} ~ {x}": design[:, :2], f"{y} ~ {x} + {z}": design}
    results = {model: OLS(values["y"], columns).fit() for model, columns in fits.items()}
    rows = [(model, fit.params[1], fit.bse[1], fit.rsquared) for model, fit in results.items()]
    return pick_rule(
        [story, Table(rows, columns=["model", f"slope of {x}", "std_error", "R²"])],
        f"What is `{z}`, and which model should we prefer?",
        case,
        f"Here `{z}` is {case}. The arrows decide that, and R² can't.",
        {
            "a confounder": (
                "A confounder, so prefer the model with it.",
                f"A confounder would affect both `{x}` and `{y}`, and open a back-door path.",
            ),
            "a mediator": (
                "A mediator, so prefer the model without it.",
                f"A mediator would carry part of the effect from `{x}` to `{y}`.",
            ),
            "a collider": (
                "A collider, so prefer the model without it.",
                f"A collider would be affected by both `{x}` and `{y}`.",
            ),
            "an independent driver": (
                "An independent driver, so prefer the model with it.",
                f"An independent driver would affect only `{y}`, and adding it would remove noise.",
            ),
        },
    )


@template(15, "What can safely be left out")
def controls_from_a_diagram(draw: Draw) -> Item:
    """Choose the controls that give the total effect, from a causal diagram."""
    case = draw.case("two confounders", "a confounder and a driver", "an unmeasured confounder")
    hidden = case == "an unmeasured confounder"
    first, second, mediator, collider = draw.shuffled("ABCDEFGH")[:4]
    arrows = ["XY", f"X{mediator}", f"{mediator}Y", f"X{collider}", f"Y{collider}"]
    arrows += [f"{first}X", f"{first}Y"]
    if hidden:
        arrows += draw.pick(
            [["UX", f"U{second}", f"{second}Y"], ["UY", f"U{second}", f"{second}X"]]
        )
    else:
        arrows += [f"{second}Y", *([f"{second}X"] if case == "two confounders" else [])]
    heights = draw.shuffled([-2, -1, 1, 2])
    places = {"X": (0.0, 0.0), "Y": (4.0, 0.0)}
    places |= {
        name: (2, at) for name, at in zip((first, second, mediator, collider), heights, strict=True)
    }
    if hidden:
        require(abs(heights[1]) == 2, "room for the unmeasured variable")
        places["U"] = (0 if "UX" in arrows else 4, heights[1])

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlim": (-0.4, 4.4), "ylim": (-2.4, 2.4)})
        axes.set_axis_off()
        for name, place in places.items():
            ring = {"boxstyle": "circle", "fc": "white", "ls": "--" if name == "U" else "-"}
            axes.text(*place, name, ha="center", va="center", bbox=ring)
        look = {"arrowstyle": "-|>", "color": INK, "shrinkA": 12, "shrinkB": 18}
        for arrow in arrows:
            axes.annotate("", places[arrow[1]], places[arrow[0]], arrowprops=look)

    faults = {
        mediator: ("a mediator", f"{mediator} is a mediator: it carries part of the effect."),
        collider: ("a collider", f"{collider} is a collider: adjusting for it opens its path."),
    }
    wrong = {}
    for pair in draw.shuffled(list(combinations((first, second, mediator, collider), 2))[1:])[:3]:
        roles, reasons = zip(*(faults[name] for name in pair if name in faults), strict=True)
        option = listing(sorted(pair))
        wrong[f"{listing(roles)} adjusted for ({option})"] = (option, " ".join(reasons))
    job = {
        "two confounders": "is another",
        "a confounder and a driver": "is an independent driver, which narrows the interval",
        "an unmeasured confounder": "lies on the back-door path through U, which it blocks",
    }[case]
    runs = listing((f"{arrow[0]} to {arrow[1]}" for arrow in sorted(arrows)), len(arrows))
    return choice(
        [
            "Suppose that this causal diagram is right." + (" U is unmeasured." if hidden else ""),
            Picture(f"Arrows run from {runs}.", plot, (4.2, 3.2)),
        ],
        "You want the total effect of X on Y. Which pair should you adjust for?",
        listing(sorted([first, second])),
        f"{first} is a confounder, and {second} {job}. X affects the other two, so leave them out.",
        wrong,
    )


@template(15, "The interviews")
def effect_along_the_arrows(draw: Draw) -> Item:
    """Work out a total or a direct effect from the strength of each arrow."""
    total = draw.case("mediator left out", "mediator put in") == "mediator left out"
    rows, x, y, z = draw.pick(STORIES[6:])
    direct, into, out, on_x, on_y = draw.rng.integers(2, 21, 5) / 10
    direct, out = direct * draw.pick([-1, 1]), out * draw.pick([-1, 1])
    arrows = [(x, y, direct), (x, z, into), (z, y, out), ("age", x, on_x), ("age", y, on_y)]
    both, route = direct + into * out, f"{show(into)} × {operand(out)}"
    require(abs(both) > 0.1, "a total effect that is not zero")
    if total:
        answer = both
        working = f"With `age` in and `{z}` out, the slope is the total effect. Multiply along the "
        working += f"route through `{z}`, and add: {show(direct)} + {route} = {show(both)}."
        mistakes = {
            "direct effect taken for the total": (
                direct,
                f"`{z}` is not held fixed, so the route through it counts too.",
            ),
            "arrows added along a path": (direct + into + out, "Along one route, multiply."),
        }
    else:
        answer = direct
        working = f"Holding `{z}` fixed blocks its route, which leaves the direct effect: "
        working += f"{show(direct)}."
        mistakes = {
            "total effect taken for the direct": (
                both,
                f"That is the total effect, but this model blocks the route through `{z}`.",
            )
        }
    mistakes["back-door path counted"] = (
        answer + on_x * on_y,
        "The path through `age` is not part of the effect, and the model blocks it.",
    )
    return number(
        [
            f"We simulate a very large number of {rows}, with invented effects. Each row of the "
            "table is a causal arrow. Adding 1 to the cause directly changes the other variable by "
            "the amount shown. Every variable also has its own random noise.",
            Table(draw.shuffled(arrows), columns=["cause", "variable changed", "amount"]),
        ],
        f"We fit `{y} ~ {x} + age{'' if total else f' + {z}'}`. What slope should we expect for "
        f"`{x}`?",
        answer,
        working,
        mistakes,
    )


@template(15, "Ask what came first")
def judge_a_proposed_control(draw: Draw) -> Item:
    """Judge a change to an experiment's analysis by asking what came first."""
    case = draw.case("measured before", "measured after", "rows chosen after")
    people, treatment, outcome, measure = draw.pick(
        [
            ("new staff", "a training course", "sales", "confidence"),
            ("students", "a tutor", "exam scores", "interest in the subject"),
            ("patients", "an exercise class", "blood pressure", "weight"),
            ("job seekers", "a career coach", "income", "motivation"),
        ]
    )
    months = int(draw.rng.integers(3, 10))
    when = f"{months} months {'before' if case == 'measured before' else 'after'} the coin toss"
    plan = f"adjust for {measure}, measured {when}"
    if case == "rows chosen after":
        plan = f"keep only the people whose {measure} was above average {when}"
    advice, timing, result = {
        "measured before": (
            "accept the plan",
            "the treatment can't have changed what was measured before it",
            "adjusting adds no bias, and narrows the interval by removing noise",
        ),
        "measured after": (
            "reject the plan",
            f"the treatment could have affected {measure}, so it is a post-treatment variable",
            "adjusting could hide part of the effect (a mediator) or add a false link (a collider)",
        ),
        "rows chosen after": (
            "reject the plan",
            f"the treatment could have affected {measure}, which decides who is kept",
            "the two groups that remain may no longer be alike, which is selection bias",
        ),
    }[case]
    return written(
        [
            f"In an invented experiment, a coin decides which of {draw.rng.integers(200, 900)} "
            f"{people} get {treatment}. We want the total effect of this treatment on {outcome} a "
            f"year later. A colleague notes that {measure} predicts {outcome} well. He plans to "
            f"{plan}."
        ],
        "Would you accept his plan? Give your reason, and say what it could do to the estimate.",
        f"I would {advice}, because {timing}. As a result, {result}.",
        [f"says to {advice}, because {timing}", f"explains that {result}"],
    )


@template(15, "The collider at the hospital door")
def gap_made_by_selection(draw: Draw) -> Item:
    """Work out the association that selecting rows by a collider creates."""
    chosen = draw.case("those chosen", "those not chosen") == "those chosen"
    people, first, second, fate = draw.pick(
        [
            ("applicants", "good at maths", "good at writing", "admitted"),
            ("actors", "good at singing", "good at dancing", "hired"),
            ("players", "fast", "strong", "picked"),
        ]
    )
    share_first, share_second = draw.rng.integers(2, 6, 2)
    counts = np.outer([share_first, 10 - share_first], [share_second, 10 - share_second]) * 100
    steps = [draw.pick(each) for each in ([70, 80, 90], [40, 50, 60], [40, 50, 60], [5, 10, 20])]
    chances, has = np.reshape(steps, (2, 2)), draw.pick([0, 1])
    kept, others = (counts * each // 100 for each in (chances, 100 - chances))
    if not chosen:
        kept, others = others, kept
    part, whole = kept[has, 0], kept[has].sum()
    table = {first: ["yes", "yes", "no", "no"], second: ["yes", "no"] * 2}
    return number(
        [
            f"Among these invented {people}, being {first} is unrelated to being {second}. Each "
            f"raises the chance of being {fate}.",
            Table(table | {people: counts.ravel(), f"% {fate}": chances.ravel()}),
        ],
        f"Take only those who are {'' if chosen else 'not '}{fate}, and who are "
        f"{'not ' if has else ''}{first}. What percentage of them are {second}?",
        100 * part / whole,
        f"The two rows give {show(part)} and {show(kept[has, 1])} such {people}, and "
        f"{show(part)} ÷ {show(whole)} is {show(100 * part / whole)}%. Before selection it was "
        f"{10 * share_second}%. Being {fate} is a collider, and we have held it fixed.",
        {
            "selection ignored": (10 * share_second, "That is the percentage before selection."),
            "the other side of the selection": (
                100 * others[has, 0] / others[has].sum(),
                f"That is among those who are {'not ' if chosen else ''}{fate}.",
            ),
            "divided by everyone": (
                100 * part / counts[has].sum(),
                "Apply the selection to the bottom of the fraction too.",
            ),
        },
        unit="%",
    )


@template(15, "What can safely be left out")
def what_a_control_does(draw: Draw) -> Item:
    """Say what adding a control does to an estimate's bias and precision."""
    case = draw.case("less bias", "more bias", "more precision", "less precision")
    role = {
        "less bias": "a confounder",
        "more bias": draw.pick(["a mediator", "a collider"]),
        "more precision": "an independent driver",
        "less precision": "a cause of the exposure only",
    }[case]
    story, x, y, z = causal_story(draw, STORIES[3:6], role, int(draw.rng.integers(200, 2000)))
    return pick_rule(
        [story],
        f"We add `{z}` to the model `{y} ~ {x}`. What does that do to our estimate?",
        case,
        f"Here `{z}` is {role}.",
        {
            "less bias": (
                "It was biased before, and now it is right on average.",
                "Adding a confounder removes bias, because it blocks a back-door path.",
            ),
            "more bias": (
                "It was right on average before, and now it is biased.",
                "Adding a mediator hides part of the effect, and a collider opens a false path.",
            ),
            "more precision": (
                "It stays right on average, and becomes more precise.",
                "Adding a cause of the outcome alone removes noise.",
            ),
            "less precision": (
                "It stays right on average, and becomes less precise.",
                "A cause of the exposure alone overlaps with it, and explains nothing new.",
            ),
        },
    )
