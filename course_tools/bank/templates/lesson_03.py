"""Reading a regression table."""

import math

import numpy as np
from matplotlib.figure import Figure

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
from course_tools.bank.sample import Fit
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import CLOUDS, Line, one_line, scatter
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact, operand
from course_utils.display import Table
from course_utils.explore.wording import steady
from course_utils.palette import GREY, INK


def with_table(line: Line, *columns: str) -> tuple[Fit, list[Part]]:
    """The line's fit, and a scene that shows these columns of its table."""
    fit = line.sample.fit(f"{line.y} ~ {line.x}")
    return fit, [line.sample.introduction(), f"The model is `{fit.formula}`.", fit.table(*columns)]


@template(3, "The confidence interval")
def slopes_ruled_out(draw: Draw) -> Item:
    """Build an interval from a standard error, and say which slopes it rules out."""
    zero_out = draw.case("excludes zero", "covers zero") == "excludes zero"
    claim_out = draw.case("excludes the claim", "covers the claim") == "excludes the claim"
    line = one_line(draw, strength=(0.45, 0.8) if zero_out else (0.03, 0.2), rows=(35, 55))
    fit, scene = with_table(line, "estimate", "std_error")
    slope, error = fit[line.x][:2]
    distance = draw.rng.uniform(2.8, 4) if claim_out else draw.rng.uniform(1.1, 1.5)
    claim = steady(slope + draw.pick([-1, 1]) * distance * error, 2)
    require(abs(claim) > 0.3 * error, "a claim that is not zero")
    for value, is_out in [(0, zero_out), (claim, claim_out)]:
        away = abs(slope - value) / error
        require(away > 2.5 if is_out else away < 1.6, "values well clear of the interval's ends")
    why = (
        f"The interval is about {show(slope)} ± 2 × {show(error)}, or {show(slope - 2 * error)} to "
        f"{show(slope + 2 * error)}. It rules out the values outside it, and no others."
    )
    other = exact(claim)
    verdicts = {
        (True, True): Verdict(f"It rules out both 0 and {other}.", "interval too narrow", why),
        (True, False): Verdict(f"It rules out 0, but not {other}.", "only zero tested", why),
        (False, True): Verdict(
            f"It rules out {other}, but not 0.", "not significant read as zero", why
        ),
        (False, False): Verdict(f"It rules out neither 0 nor {other}.", "interval too wide", why),
    }
    draw.note(claim=claim)
    return pick_verdict(
        scene,
        f"One analyst claims that the true slope is 0, and another that it is {other}. "
        "What does the slope's 95% confidence interval say?",
        (zero_out, claim_out),
        why,
        verdicts,
    )


@template(3, "The t statistic and the p-value")
def missing_from_the_row(draw: Draw) -> Item:
    """Find the estimate, the standard error or t from the other two."""
    asked = draw.case("statistic", "std_error", "estimate")
    line = one_line(draw, strength=(0.1, 0.8))
    given = [column for column in ("estimate", "std_error", "statistic") if column != asked]
    fit, scene = with_table(line, *given)
    slope, error, t = fit[line.x][:3]
    rule = "t is the estimate divided by its standard error"
    if asked == "statistic":
        answer, steps = slope / error, f"{show(slope)} / {show(error)}"
        mistakes = {"ratio upside down": error / slope, "multiplied": slope * error}
    elif asked == "std_error":
        answer, steps = slope / t, f"{show(slope)} / {operand(t)}"
        mistakes = {"ratio upside down": t / slope, "multiplied": slope * t}
    else:
        answer, steps = t * error, f"{show(t)} × {show(error)}"
        mistakes = {"t divided by the standard error": t / error, "divided by t": error / t}
    meaning = f"{rule}: it counts how many standard errors the estimate is from zero."
    return number(
        scene,
        f"The column `{asked}` is missing from this table. What is its value for `{line.x}`?",
        answer,
        f"Since {rule}, the missing value is {steps} = {show(answer)}.",
        {name: (value, f"Remember that {meaning}") for name, value in mistakes.items()},
    )


@template(3, "The t statistic and the p-value")
def column_that_answers(draw: Draw) -> Item:
    """Match a question to the standard error, t or p, or see that none answers it."""
    wanted = draw.case("std_error", "statistic", "p_value", "nothing")
    line = one_line(draw, strength=(0.05, 0.4), rows=(25, 60))
    fit, scene = with_table(line, "estimate", "std_error", "statistic", "p_value")
    slope = fit[line.x]
    require(slope.p_value > 0.002, "a p-value that is printed in full")
    questions = {
        "std_error": [
            "How much would the slope typically vary from one sample of this size to another?",
            "How far is a slope from a sample like this one, typically, from the true slope?",
        ],
        "statistic": [
            "How far is this slope from zero, as a multiple of its usual chance variation?",
            "How many standard errors is this slope from the value in the null hypothesis?",
        ],
        "p_value": [
            "If the true slope were zero, what share of samples would give a result this extreme?",
            "What is the chance of a result at least this extreme, if the null hypothesis is true?",
        ],
        "nothing": [
            "Given this sample, what is the chance that the true slope is zero?",
            "What is the chance that the null hypothesis is true, with a result this extreme?",
        ],
    }
    meanings = {
        "std_error": "The standard error is the slope's standard deviation from sample to sample.",
        "statistic": "The t statistic counts how many standard errors the slope is from zero.",
        "p_value": "The p-value is the chance of a t at least this extreme, "
        "if the true slope is zero.",
        "nothing": "The p-value *supposes* that the true slope is zero, so it can't say how likely "
        "that is. Nor can any other column.",
    }
    texts = {
        "std_error": f"The standard error, {show(slope.std_error)}",
        "statistic": f"The t statistic, {show(slope.statistic)}",
        "p_value": f"The p-value, {slope.p_value:.3f}",
        "nothing": "No number in the table",
    }
    names = ["standard error misread", "t misread", "p-value misread", "answer overlooked"]
    verdicts = {
        each: Verdict(texts[each], name, f"{meanings[each]} {meanings[wanted]}")
        for each, name in zip(texts, names, strict=True)
    }
    verdicts["nothing"] = verdicts["nothing"]._replace(why=f"One does. {meanings[wanted]}")
    return pick_verdict(
        scene,
        f"A reader asks: “{draw.pick(questions[wanted])}” Which number answers that question?",
        wanted,
        meanings[wanted],
        verdicts,
    )


@template(3, "The average student, or this student?")
def band_for_the_job(draw: Draw) -> Item:
    """Choose between the confidence band and the prediction band on a plot."""
    for_one = draw.case("one case", "the average") == "one case"
    line = one_line(draw, strength=(0.5, 0.9), rows=(35, 60), studies=CLOUDS)
    sample, row = line.sample, line.sample.study.row
    grid = np.linspace(sample.data[line.x].min(), sample.data[line.x].max(), 30)
    prediction = sample.preview(line.x).get_prediction(np.column_stack([np.ones(30), grid]))
    narrow, wide = prediction.conf_int(), prediction.conf_int(obs=True)
    require(wide.min() > 0, "bands that hold possible values")

    def plot(figure: Figure) -> None:
        axes = scatter(figure, line)
        axes.fill_between(grid, *narrow.T, color=GREY, alpha=0.4, linewidth=0)
        axes.plot(grid, prediction.predicted_mean, color=INK, linewidth=1)
        axes.plot(grid, wide, "--", color=INK, linewidth=1)

    at = f"`{line.x}` = {exact(printed(sample.data[line.x].median()))}"
    target = f"the `{line.y}` of one more {row}" if for_one else f"the mean `{line.y}` of all cases"
    bands = ["The inner band", "The outer band"]
    fates = ["become much narrower", "stay about as wide"]
    band, fate = bands[for_one], fates[for_one]
    other_band, other_fate = bands[not for_one], fates[not for_one]
    which = "The inner band is for the average, and the outer one is for one new case."
    more = "More rows show us where the line is, but bring no case closer to it."
    alt = "Dots around a line, with a narrow inner band and a wide outer band."
    return choice(
        [sample.introduction(), "The plot shows a line and its two 95% bands.", Picture(alt, plot)],
        f"You want an interval for {target} with {at}. Which band gives it, and what would that "
        "band do if we had a thousand times as many rows?",
        f"{band}, which would {fate}.",
        f"{which} {more}",
        {
            "the two intervals confused": (f"{other_band}, which would {other_fate}.", which),
            "effect of more rows mistaken": (f"{band}, which would {other_fate}.", more),
            "wrong band and wrong effect": (
                f"{other_band}, which would {fate}.",
                f"{which} {more}",
            ),
        },
    )


@template(3, "The standard error")
def standard_error_and_rows(draw: Draw) -> Item:
    """Scale a standard error to another sample size, or find the size for a target."""
    case = draw.case("more rows", "fewer rows", "rows needed")
    times = draw.pick([2, 3] if case == "fewer rows" else [2, 3, 4, 5])
    rows = draw.pick([180, 216, 288, 324] if case == "fewer rows" else [80, 100, 120, 150])
    line = one_line(draw, rows=(rows, rows))
    fit, scene = with_table(line, "estimate", "std_error")
    error = fit[line.x].std_error
    root = "In the formula for a standard error, the number of rows is under a square root."
    steadier = "More rows make a slope steadier, so they give a smaller standard error."
    if case == "rows needed":
        target = printed(error / times)
        ratio = error / target
        answer, plain, backwards, unit = rows * ratio**2, rows * ratio, rows / ratio**2, "rows"
        question = (
            f"About how many rows in all would give the slope a standard error of {show(target)}?"
        )
        steps = f"{rows} × ({show(error)} / {show(target)})²"
    else:
        target = rows * times**2 if case == "more rows" else rows // times**2
        ratio = math.sqrt(rows / target)
        answer, plain, backwards, unit = error * ratio, error * ratio**2, error / ratio, ""
        question = f"About what standard error would you expect for the slope with {target:,} rows?"
        steps = f"{show(error)} × √({rows} / {target:,})"
    draw.note(target=target)
    return number(
        [*scene, "Suppose that another study draws its rows in the same way."],
        question,
        answer,
        f"{root} So we expect about {steps} = {show(answer)}.",
        {"square root forgotten": (plain, root), "wrong direction": (backwards, steadier)},
        unit=unit,
        tolerance=steady(0.05 * answer, 2),  # enough for n or n − 1 under the root
    )


@template(3, "How good is the fit?")
def r_squared_from_variances(draw: Draw) -> Item:
    """Find R² from two of the variances of the outcome, fitted values and residuals."""
    hidden = draw.case("residuals", "fitted values", "outcome")
    line = one_line(draw, strength=(0.4, 0.9))
    variance = line.sample.data[line.y].var()
    require(variance < 100_000, "variances with few digits")
    total, fitted, left = (printed(variance * part) for part in (1, line.r**2, 1 - line.r**2))
    given = {"outcome": total, "fitted values": fitted, "residuals": left}
    del given[hidden]
    if hidden == "fitted values":
        fitted, steps = total - left, f"({exact(total)} − {exact(left)}) / {exact(total)}"
    elif hidden == "outcome":
        total, steps = fitted + left, f"{exact(fitted)} / ({exact(fitted)} + {exact(left)})"
    else:
        steps = f"{exact(fitted)} / {exact(total)}"
    share = fitted / total
    return number(
        [
            line.sample.introduction(),
            f"The model is `{line.y} ~ {line.x}`.",
            Table({"values": list(given), "variance": list(given.values())}),
        ],
        "What is R²? Give a number from 0 to 1.",
        share,
        "The variances of the fitted values and the residuals add up to the outcome's. "
        f"R² is the fitted values' share: {steps} = {show(share)}.",
        {
            "share left over": (1 - share, "That is the share that the model leaves unexplained."),
            "r for R²": (math.sqrt(share), "That is the size of r. R² needs no square root."),
            "fitted over residual": (share / (1 - share), "Divide by the *outcome's* variance."),
        },
        tolerance=0.01,
    )


@template(3, "How good is the fit?")
def clear_slope_or_good_fit(draw: Draw) -> Item:
    """Say separately whether a slope is clear, and whether the line predicts well."""
    case = draw.case("unclear and weak", "clear but weak", "clear and strong")
    clear, strong = case.startswith("clear"), case.endswith("strong")
    strength = (0.82, 1) if strong else (0.2, 0.35) if clear else (0.05, 0.25)
    line = one_line(draw, strength, rows=(200, 400) if case == "clear but weak" else (25, 40))
    fit, scene = with_table(line, "estimate", "p_value", "lower_ci", "upper_ci")
    slope, miss, spread = fit[line.x], math.sqrt(fit.results.scale), line.sample.data[line.y].std()
    interval = f"the slope's interval, {show(slope.lower_ci)} to {show(slope.upper_ci)}"
    evidence = (
        "excludes zero, so there is clear evidence of a slope"
        if clear
        else "covers zero, so the evidence is not clear, although the true slope need not be zero"
    )
    misses = f"a typical miss is {show(miss)} with the line, and {show(spread)} without it"
    verdict = f"the line predicts {'much' if strong else 'little or no'} better than the mean does"
    return written(
        [
            *scene,
            f"R² is {show(line.r**2)}, and the residual standard error is {show(miss)}. "
            f"The standard deviation of `{line.y}` is {show(spread)}.",
        ],
        f"Is there clear evidence that the true slope is not zero? And how much does the line help "
        f"to predict `{line.y}` for one {line.sample.study.row}? Support each answer with numbers.",
        f"First, {interval}, {evidence}. Second, {misses}. So {verdict}.",
        [
            f"says that {interval}, {evidence} (or argues from the p-value)",
            f"judges the fit by R², or by noting that {misses}",
            f"concludes that {verdict}",
        ],
    )
