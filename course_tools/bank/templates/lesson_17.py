"""Logs and curves."""

import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.interpolate import make_lsq_spline

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.sample import Fit, Sample
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import operand
from course_utils.explore.wording import steady
from course_utils.palette import GREY, INK, SKY

# fmt: off
SMALL_NUMBERS = (  # so that no way of reading a slope gives itself away by an absurd size
    Study("mpg", "car models", "car", "hwy", ("displ",)),
    Study("cps85", "US workers in 1985", "worker", "wage", ("educ",)),
    Study("three_cars", "used cars", "car", "Price", ("Mileage",)),
    Study("concrete", "concrete mixes", "mix", "compressive_strength", ("age",)),
    Study("un_members", "countries", "country", "life_expectancy_2022", ("fertility_rate_2022",)),
)
MONEY = (
    Study("munich_rent", "apartments in Munich", "apartment", "rent",
          ("size",), ("central_heating", "upmarket_kitchen")),
    Study("saratoga", "houses in Saratoga County", "house", "price", ("bedrooms",), ("fuel",)),
    Study("sacramento", "homes sold near Sacramento", "home", "price", ("beds",), ("city",)),
    Study("ames", "houses sold in Ames, Iowa", "house", "Sale_Price",
          ("Bedroom_AbvGr",), ("Neighborhood",)),
    Study("cps85", "US workers in 1985", "worker", "wage", ("educ",), ("union", "sector")),
)
CURVED = (
    Study("cps85", "US workers in 1985", "worker", "wage", ("exper",)),
    Study("slid", "workers in Ontario in 1994", "worker", "wages", ("age", "education")),
    Study("mpg", "car models", "car", "hwy", ("displ",)),
    Study("three_cars", "used cars", "car", "Price", ("Mileage", "Age")),
    Study("utilities", "monthly bills of one home", "bill", "ccf", ("month", "temp")),
    Study("airquality", "days in New York in 1973", "day", "ozone", ("wind", "temp")),
    Study("diamonds", "diamonds", "diamond", "price", ("carat",)),
    Study("api_schools", "schools in California", "school", "score", ("english_learners",)),
)
# fmt: on
NATURAL = "Here `np.log` is the natural logarithm (ln on a calculator)."


@template(17, "A log on the right")
def read_a_slope_with_logs(draw: Draw) -> Item:
    """Put a slope into words when the outcome, the predictor or both are logged."""
    case = draw.case("log-level", "level-log", "log-log")
    sample = draw.sample(numbers=1, rows=(40, 85), studies=SMALL_NUMBERS)
    (x,), y = sample.numbers, sample.outcome
    require(sample.preview(x).pvalues[1] < 0.01, "a clear slope")
    left = f"np.log({y})" if case.startswith("log") else y
    right = f"np.log({x})" if case.endswith("log") else x
    fit = sample.fit(f"{left} ~ {right}")
    b, k = show(fit[right].estimate), draw.pick([2, 3])
    adds, multiplies = f"Adding 1 to `{x}`", f"Multiplying `{x}` by {k}"
    readings = {
        "level-level": (f"{adds} changes the fitted `{y}` by {b}.", "neither variable is"),
        "log-level": (f"{adds} multiplies the fitted `{y}` by exp({b}).", f"only `{y}` is"),
        "level-log": (
            f"{multiplies} changes the fitted `{y}` by {b} × ln({k}).",
            f"only `{x}` is",
        ),
        "log-log": (
            f"{multiplies} multiplies the fitted `{y}` by {k} to the power {b}.",
            "both variables are",
        ),
    }
    return pick_verdict(
        [sample.introduction(), f"The model is `{fit.formula}`. {NATURAL}", fit.table("estimate")],
        "Which statement about this model's fitted values is right?",
        case,
        f"Here {readings[case][1]} logged. Read a logged variable in ratios, and an ordinary "
        "variable in differences.",
        {
            name: Verdict(
                text, f"read as a {name} model", f"That is the reading when {which} logged."
            )
            for name, (text, which) in readings.items()
        },
    )


@template(17, "A log on the left")
def percentage_between_groups(draw: Draw) -> Item:
    """Turn a dummy's coefficient in a model of a log into a percentage."""
    case = draw.case("from the reference level", "to the reference level")
    sample = draw.sample(numbers=1, groups=1, rows=(60, 160), studies=MONEY)
    (x,), (group,), y = sample.numbers, sample.groups, sample.outcome
    require(abs(sample.preview(x, group).params[2]) > 0.2 * sample.data[y].mean(), "a wide gap")
    fit = sample.fit(f"np.log({y}) ~ {x} + {group}")
    reference, other = sample.levels(group)
    b = fit[f"{group}: {other}"].estimate
    start, end, step = (reference, other, b) if case.startswith("from") else (other, reference, -b)
    ratio = math.exp(step)
    percent = 100 * (ratio - 1)
    draw.note(start=start, end=end)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`. {NATURAL}", fit.table("estimate")],
        f"Keep `{x}` fixed. By what percentage is the fitted `{y}` higher where `{group}` is "
        f"`{end}` than where it is `{start}`? Give a negative number if it is lower.",
        percent,
        f"From `{start}` to `{end}`, the fitted log changes by {show(step)}. The ratio is "
        f"exp({show(step)}) = {ratio:.3f}. Subtract 1 and multiply by 100: {show(percent)}%.",
        {
            "coefficient read as a percentage": (
                100 * step,
                "That shortcut is good only for a coefficient between about −0.1 and 0.1.",
            ),
            "ratio given for the change": (
                100 * ratio,
                "That is one fitted value as a percentage of the other. Subtract 100.",
            ),
            "started from the wrong group": (
                100 * (1 / ratio - 1),
                f"That is the change from `{end}` to `{start}`.",
            ),
        },
        unit="%",
        tolerance=max(0.6, round(abs(percent) / 100, 1)),
    )


def curved_sample(draw: Draw) -> tuple[Sample, pd.Series, float, float]:
    """Rows that bend: the sample, its predictor, and the quadratic's two coefficients."""
    sample = draw.sample(numbers=1, rows=(60, 110), studies=CURVED)
    (x,) = sample.numbers
    preview = sample.preview(x, f"{x}:{x}")
    require(preview.pvalues[2] < 0.1, "some sign of a bend")
    return sample, sample.data[x], preview.params[1], preview.params[2]


def quadratic(sample: Sample) -> tuple[Fit, float, float]:
    """The fit, and the printed coefficients of the predictor and its square."""
    (x,) = sample.numbers
    fit = sample.fit(f"{sample.outcome} ~ {x} + I({x}**2)")
    return fit, fit[x].estimate, fit[f"I({x}**2)"].estimate


@template(17, "A curve that turns")
def shape_of_a_quadratic(draw: Draw) -> Item:
    """Use a quadratic's turning point to say what the curve does within the data."""
    shapes = {
        "rises all the way, with no turn": (True, True),
        "falls all the way, with no turn": (False, False),
        "rises at first, and then falls": (True, False),
        "falls at first, and then rises": (False, True),
    }
    case = draw.case(*shapes)
    sample, values, b1, b2 = curved_sample(draw)
    (x,), low, high = sample.numbers, values.min(), values.max()
    require(tuple(b1 + 2 * b2 * end > 0 for end in (low, high)) == shapes[case], case)
    margin = min(abs(end + b1 / (2 * b2)) for end in (low, high))
    require(margin > 0.1 * (high - low), "a turning point well away from both ends")
    fit, b1, b2 = quadratic(sample)
    turn = -b1 / (2 * b2)
    slopes = " and ".join(f"{show(b1 + 2 * b2 * end)} at {end:g}" for end in (low, high))
    place = f"{show(turn)}, which is {'inside' if low < turn < high else 'outside'} the data"
    reasons = {
        True: f"The turning point is at {place}. The slope is {slopes}.",
        False: f"Check the slope at both ends. It is {slopes}.",
    }
    return pick_verdict(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"In these data, `{x}` runs from {low:g} to {high:g}. What does the fitted curve do as "
        f"`{x}` increases over that range?",
        case,
        f"The turning point is at −{operand(b1)} / (2 × {operand(b2)}) = {place}. The slope, "
        f"{show(b1)} + 2 × {operand(b2)} × `{x}`, is {slopes}.",
        {
            shape: Verdict(
                f"It {shape}.",
                f"read as a curve that {shape}",
                reasons[rises[0] == shapes[case][0]],
            )
            for shape, rises in shapes.items()
        },
    )


@template(17, "A curve that turns")
def slope_of_a_quadratic(draw: Draw) -> Item:
    """Find a quadratic's slope at one value of the predictor."""
    case = draw.case("before the turning point", "past the turning point")
    sample, values, b1, b2 = curved_sample(draw)
    (x,), at = sample.numbers, steady(draw.pick(list(values)), 2)
    share = (b1 + 2 * b2 * at) / b1
    require(share > 0.2 if case.startswith("before") else share < -0.2, case)
    fit, b1, b2 = quadratic(sample)
    slope = b1 + 2 * b2 * at
    draw.note(at=at)
    return number(
        [sample.introduction(), f"The model is `{fit.formula}`.", fit.table("estimate")],
        f"What is the slope of the fitted curve where `{x}` is {at:g}?",
        slope,
        f"The slope changes along the curve. Here it is {show(b1)} + 2 × {operand(b2)} × {at:g} "
        f"= {show(slope)}.",
        {
            "square ignored": (b1, f"That is the slope only where `{x}` is 0."),
            "square's coefficient not doubled": (
                b1 + b2 * at,
                f"The square's coefficient is multiplied by 2, as well as by `{x}`.",
            ),
            "height given for the slope": (
                fit["intercept"].estimate + b1 * at + b2 * at**2,
                "That is the height of the curve, not its steepness.",
            ),
        },
        tolerance=steady(0.02 * abs(slope), 2),  # a subtraction enlarges any rounding
    )


@template(17, "Back to dollars")
def typical_value_or_mean(draw: Draw) -> Item:
    """Decide whether a prediction of a log needs the smearing factor."""
    case = draw.case("typical value", "mean", "total")
    sample = draw.sample(numbers=1, rows=(60, 160), studies=MONEY)
    (x,), y = sample.numbers, sample.outcome
    at, many = draw.pick(list(sample.data[x])), draw.pick([10, 20, 50])
    results = sample.fit(f"np.log({y}) ~ {x}").results
    log = f"{results.params['Intercept'] + results.params[x] * at:.3f}"
    factor = show(np.exp(results.resid).mean())
    times = f"{many} × " if case == "total" else ""
    plain = f"{times}exp({log})"
    wanted = {
        "typical value": f"the typical `{y}` (the geometric mean) of such cases",
        "mean": f"the ordinary mean `{y}` of such cases",
        "total": f"the total `{y}` of {many} such cases",
    }[case]
    rule = (
        "`np.exp` of a fitted log gives a typical value, which is lower than the mean. For a mean "
        "or a total, multiply it by the smearing factor."
    )
    options = {
        "smearing factor left out": plain,
        "typical value corrected needlessly": f"{plain} × {factor}",
        "correction in the wrong direction": f"{plain} / {factor}",
        "factor applied to the log": f"{times}exp({log} × {factor})",
    }
    answer = options.pop(list(options)[0 if case == "typical value" else 1])
    draw.note(at=at)
    return choice(
        [
            sample.introduction(),
            f"The model is `np.log({y}) ~ {x}`. Where `{x}` is {at:g}, its fitted value is "
            f"{log}. The mean of `np.exp` of its residuals is {factor}.",
        ],
        f"Which calculation best estimates {wanted}?",
        answer,
        f"{rule} The factor is the mean of `np.exp` of the residuals, {factor}.",
        {name: (text, rule) for name, text in options.items()},
    )


def spline_through(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The fitted values of `y ~ bs(x, df=5)`, for an `x` in increasing order."""
    knots = np.r_[[x[0]] * 4, np.quantile(x, [1 / 3, 2 / 3]), [x[-1]] * 4]
    return np.asarray(make_lsq_spline(x, y, knots)(x))


@template(17, "Splines")
def check_a_turn_with_a_spline(draw: Draw) -> Item:
    """Judge from a spline whether a quadratic's turning point should be reported."""
    turns = draw.case("really turns", "levels off") == "really turns"
    peak = draw.case("peak", "valley") == "peak"
    sign, verb, first = (1, "falls", "rises") if peak else (-1, "rises", "falls")
    share = np.sort(draw.rng.uniform(size=int(draw.rng.integers(60, 91))))
    truth = np.sin(share * draw.rng.uniform(2.4, 2.9)) if turns else 1 - np.exp(-9 * share)
    x = share * draw.pick([30, 40, 50, 60, 80])
    y = 50 + sign * 30 * (truth - 0.5) + draw.rng.normal(0, 2.5, len(x))
    b2, b1, b0 = np.polyfit(x, y, 2)
    parabola, spline, turn = b0 + b1 * x + b2 * x**2, spline_through(x, y), -b1 / (2 * b2)
    after = x > turn
    require(after.sum() >= 15 and np.ptp(parabola[after]) > 5, "a quadratic that visibly turns")
    moves = np.ptp(spline[after]) / np.ptp(parabola[after])
    require(moves > 0.8 if turns else moves < 0.25, "a spline that clearly agrees or disagrees")

    def curves(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": "x", "ylabel": "y"})
        axes.plot(x, y, "o", color=GREY, alpha=0.5, markersize=3)
        # Thin and dark over wide and pale, so that both show in grey where they agree.
        axes.plot(x, spline, "-", color=SKY, linewidth=4, label="Spline")
        axes.plot(x, parabola, "--", color=INK, linewidth=1.2, label="Quadratic")
        figure.legend(loc="outside right upper")

    places = [0, int(after.argmax()), -1]
    alt = "Two curves through a scatter plot. " + " ".join(
        f"At x = {x[i]:.0f}, the quadratic is at {parabola[i]:.0f} and the spline at "
        f"{spline[i]:.0f}."
        for i in places
    )
    seen = f"also {verb}" if turns else "is nearly level"
    verdict = "the claim is supported" if turns else "the claim is not supported"
    draw.note(x=x, y=y)
    return written(
        [
            f"These {len(x)} points are simulated. The plot shows the fits of `y ~ x + I(x**2)` "
            f"and `y ~ bs(x, df=5)`. The quadratic's turning point is at {turn:.0f}.",
            Picture(alt, curves),
        ],
        f"An analyst looks only at the quadratic, and claims that `y` {first} until `x` is about "
        f"{turn:.0f} and then {verb}. Why is the quadratic alone weak evidence for that? Does the "
        "spline support the claim?",
        "A quadratic is symmetric, so a steep start can force it to turn even if the data do not. "
        f"Each part of a spline follows the data near it. Beyond {turn:.0f} the spline {seen}, so "
        f"{verdict}.",
        [
            "explains that a quadratic's fixed, symmetric shape can force a turn",
            f"notes that beyond the turning point the spline {seen}",
            f"concludes that {verdict}",
        ],
    )
