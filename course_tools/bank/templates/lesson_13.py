"""Checking a model."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, printed, require, show, written
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_rule, pick_verdict
from course_tools.bank.wording import exact, operand
from course_utils.display import Table, listing
from course_utils.palette import BLUE, GREY, INK

# The outcome follows each predictor closely, and the predictor covers a wide, positive range.
SIZES = (
    Study("munich_rent", "apartments in Munich", "apartment", "rent", ("size",)),
    Study("saratoga", "houses in Saratoga County", "house", "price", ("livingArea",)),
    Study("sacramento", "homes sold near Sacramento", "home", "price", ("sqft",)),
    Study("mpg", "car models", "car", "hwy", ("displ",)),
    Study("three_cars", "used cars", "car", "Price", ("Mileage",)),
)


@template(13, "Four assumptions")
def read_a_residual_plot(draw: Draw) -> Item:
    """Say which assumption a residual plot puts in doubt, and what that harms."""
    case = draw.case("a curve", "a fan", "a flat band")
    x = np.linspace(-1, 1, 60) + draw.rng.uniform(-0.01, 0.01, 60)
    sign, errors = draw.pick([-1, 1]), draw.rng.normal(size=60)
    shapes = {"a curve": errors + 6 * sign * x**2, "a fan": errors * (1.1 + sign * x)}
    y = 100 + 40 * x + draw.rng.uniform(2, 5) * shapes.get(case, errors)
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    thirds = (y - fitted).reshape(3, 20)
    means, spreads = thirds.mean(axis=1), thirds.std(axis=1, ddof=1)
    bend, ratio = np.ptp(means) / spreads.mean(), spreads.max() / spreads.min()
    require(bend > 1.5 if case == "a curve" else bend < 0.4, "a clear shape")
    least, most = {"a curve": (1, 1.7), "a fan": (3, 10), "a flat band": (1, 1.35)}[case]
    require(least < ratio < most, "a clear spread")
    draw.note(x=x, y=y)

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": "Fitted value", "ylabel": "Residual"})
        axes.axhline(0, color=INK, linestyle="--", linewidth=1)
        axes.plot(fitted, y - fitted, "o", color=BLUE, markersize=3.5)

    alt = (
        "In the left, middle and right thirds of the plot, the residuals average "
        f"{listing(map(show, means))}, with standard deviations of {listing(map(show, spreads))}."
    )
    return pick_rule(
        ["A line is fitted to 60 simulated rows. This is its residual plot.", Picture(alt, plot)],
        "What does the plot give you most reason to distrust?",
        case,
        f"These residuals make {case}.",
        {
            "a curve": (
                "The fitted values, because the formula has the wrong shape.",
                "A wrong shape makes the middle of the band rise or dip, and spoils the line.",
            ),
            "a fan": (
                "The usual standard errors, because the spread is not constant.",
                "Unequal spread makes the band widen at one end, and spoils the standard errors.",
            ),
            "a flat band": (
                "Nothing, because the pattern is no more than chance would make.",
                "A healthy plot stays centred on zero, with about the same spread all along.",
            ),
            "a biased slope": (
                "The slope, because unequal spread pushes it in one direction.",
                "Unequal spread puts large errors on both sides, so the slope has no bias.",
            ),
        },
    )


@template(13, "Fixing the shape")
def step_in_a_logged_predictor(draw: Draw) -> Item:
    """Turn the coefficient of a logged predictor into a difference in the outcome."""
    larger = draw.case("multiplied", "divided") == "multiplied"
    sample = draw.sample(numbers=1, rows=(50, 85), studies=SIZES)
    (x,), times = sample.numbers, draw.pick([1.5, 2, 4])
    low = float(f"{sample.data[x].quantile(draw.rng.uniform(0.05, 0.4)):.2g}")
    require(sample.data[x].min() <= low <= sample.data[x].max() / times, "no extrapolation")
    start, end = (low, low * times) if larger else (low * times, low)
    fit = sample.fit(f"{sample.outcome} ~ np.log({x})")
    slope, sign = fit[f"np.log({x})"].estimate, 1 if larger else -1
    step, unit = sign * printed(np.log(times)), sample.unit(sample.outcome)
    draw.note(start=start, end=end)
    return number(
        [
            sample.introduction(),
            f"The model is `{fit.formula}`, where `np.log` is the natural logarithm, ln. "
            "You may use ln 1.5 = 0.405, ln 2 = 0.693 and ln 4 = 1.39.",
            fit.table("estimate"),
        ],
        f"By how many {unit} does the fitted `{sample.outcome}` change when `{x}` goes from "
        f"{exact(start)} to {exact(end)}? Give a fall as a negative number.",
        slope * step,
        f"`{x}` is {'multiplied' if larger else 'divided'} by {times}, so its logarithm changes by "
        f"{show(step)}. Then {show(slope)} × {operand(step)} = {show(slope * step)}.",
        {
            "coefficient read as a change per unit": (
                slope * (end - start),
                f"The coefficient multiplies the logarithm of `{x}`, and not `{x}` itself.",
            ),
            "ratio used without its logarithm": (
                slope * end / start,
                "Multiply the coefficient by the *logarithm* of the ratio.",
            ),
            "direction reversed": (-slope * step, "That is the change in the other direction."),
        },
        unit=unit,
    )


@template(13, "Two odd bills")
def leverage_or_influence(draw: Draw) -> Item:
    """Tell leverage, influence and a large residual apart on a scatter plot."""
    case = draw.case("leverage", "influence", "a large residual")
    sample = draw.sample(numbers=1, rows=(18, 25), studies=SIZES)
    x, y = sample.data[sample.numbers[0]], sample.data[sample.outcome]
    line = sample.preview(*sample.numbers)
    require(line.rsquared > 0.6, "a clear line")
    # Each point's distance from the mean of x, and from the line, in standard deviations.
    places = {"leverage": (4.2, 0), "influence": (3, 3.5), "a large residual": (0, 5.5)}
    letters, points = dict(zip(places, draw.shuffled("PQR"), strict=True)), {}
    for role, (across, off) in places.items():
        at = x.mean() + across * x.std()
        height = np.polyval(line.params[::-1], at) + draw.pick([-off, off]) * line.scale**0.5
        points[letters[role]] = (at, height)
    require(min(height for _, height in points.values()) > 0, "possible values")
    draw.note(points=points)

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x.name, "ylabel": y.name})
        axes.plot(x, y, "o", color=GREY, markersize=3.5)
        axes.axline((x.mean(), y.mean()), slope=line.params[1], color=BLUE)
        for letter, point in points.items():
            axes.plot(*point, "s", color=INK, markersize=5)
            axes.annotate(
                letter, point, (0, 8), textcoords="offset points", ha="center", weight="bold"
            )
        axes.margins(0.12)

    alt = f"The rows have {x.name} from {show(x.min())} to {show(x.max())}, mean {show(x.mean())}."
    for letter, (at, height) in sorted(points.items()):
        on_line = show(line.params[0] + line.params[1] * at)
        alt += f" {letter} is at {show(at)}, with height {show(height)}; the line is at {on_line}."
    asked = {
        "leverage": "have the most leverage",
        "influence": "change the slope most",
        "a large residual": "have the largest residual, ignoring its sign",
    }
    reasons = {
        "leverage": "is furthest from the predictor's mean, so it has the most leverage. But it "
        "agrees with the line, so it changes nothing.",
        "influence": "has both leverage and a large distance from the line, so it tilts the line "
        "most. It is not the most extreme in either.",
        "a large residual": "is furthest from the line. But it is at the predictor's mean, so it "
        "has little leverage, and shifts the line without tilting it.",
    }
    verdicts = {
        role: Verdict(f"Point {it}", f"{case} confused with {role}", f"{it} {reasons[role]}")
        for role, it in letters.items()
    }
    return pick_verdict(
        [
            sample.introduction(),
            "The line is fitted to those rows (dots). The three squares are invented.",
            Picture(alt, plot),
        ],
        f"We add just one of the squares, and fit the line again. Which would {asked[case]}?",
        case,
        verdicts[case].why,
        verdicts,
    )


@template(13, "Robust standard errors")
def what_robust_errors_repair(draw: Draw) -> Item:
    """Explain what robust standard errors change, and what they leave alone."""
    replies = {
        "Now the prediction intervals will be right too.": (
            "robust errors do not repair prediction intervals, which still assume one spread"
        ),
        "Now it no longer matters whether the true pattern is curved.": (
            "robust errors do not repair a wrong shape, which needs a new formula"
        ),
        "Now it no longer matters whether the rows are independent.": (
            "robust errors still assume independent rows, and related rows need clustered errors"
        ),
        "Now the interval for the slope allows for unequal spread.": (
            "robust errors use each row's own residual, so they need no constant spread"
        ),
    }
    claims = dict(zip(["prediction", "shape", "independence", "spread"], replies, strict=True))
    case = draw.case(*claims)
    sample = draw.sample(numbers=1, rows=(150, 300), studies=SIZES[:3])
    usual = sample.preview(*sample.numbers)
    robust = usual.get_robustcov_results("HC3")
    upper = usual.fittedvalues > np.median(usual.fittedvalues)
    narrow, wide = usual.resid[~upper].std(ddof=1), usual.resid[upper].std(ddof=1)
    require(wide > 1.6 * narrow and robust.bse[1] > 1.2 * usual.bse[1], "a fan that matters")
    rows = [("usual", usual.params[1], usual.bse[1]), ("robust", robust.params[1], robust.bse[1])]
    judged = f"the colleague is {'right' if case == 'spread' else 'wrong'}: {replies[claims[case]]}"
    return written(
        [
            sample.introduction(),
            f"In `{sample.outcome} ~ {sample.numbers[0]}`, the residuals have a standard deviation "
            f"of {show(narrow)} in the left half of the residual plot, and {show(wide)} in the "
            "right half. Here is the slope, with two kinds of standard error.",
            Table(rows, columns=["kind", "estimate", "std_error"]),
            f"A colleague sees the robust row, and says: “{claims[case]}”",
        ],
        "Which standard error would you report, and why? Why are the two estimates equal? "
        "Is your colleague right?",
        f"I would report the robust one, {show(robust.bse[1])}, because the spread is far from "
        "constant. The estimates are equal because both come from the same least-squares line. "
        f"And {judged}.",
        [
            "chooses the robust standard error, because the spread is unequal",
            "says that robust errors leave the fitted line as it was",
            f"says that {judged}",
        ],
    )


@template(13, "Rows that are not independent")
def when_clustering_helps(draw: Draw) -> Item:
    """Judge from a study's design whether to cluster its standard errors."""
    case = draw.case("many clusters", "few clusters", "independent rows")
    rows, group, outcome, predictor = draw.pick(
        [
            ("students", "school", "reading score", "budget"),
            ("patients", "hospital", "waiting time", "number of nurses"),
            ("workers", "factory", "wage", "size"),
            ("trees", "forest", "growth", "rainfall"),
        ]
    )
    groups = "factories" if group == "factory" else f"{group}s"
    sizes = {"many clusters": ((60, 200), (8, 30)), "few clusters": ((4, 7), (60, 300))}
    count, each = (int(draw.rng.integers(*ends)) for ends in sizes.get(case, ((150, 900), (1, 2))))
    return pick_rule(
        [
            f"An invented study has a row for each of {count * each:,} {rows}: {each} from each of "
            f"{count} {groups}, chosen at random. It regresses {outcome} on the {group}'s "
            f"{predictor}. In general, {rows} from one {group} are alike in many ways that the "
            "model leaves out. The residual plot is a flat, even band."
        ],
        "What should you think of the slope's usual standard error?",
        case,
        f"This study has {count} {groups}, with {each} in each.",
        {
            "many clusters": (
                f"It is probably too small, and clustering by {group} is a reliable repair.",
                "Clustering works when related rows come in a few dozen clusters or more.",
            ),
            "few clusters": (
                f"It is probably too small, and clustering by {group} is not a reliable repair.",
                "With only a few clusters, even clustered errors can be far too small.",
            ),
            "independent rows": (
                f"It is probably about right, so clustering by {group} is not needed.",
                f"Rows are independent if no two share a {group}. A residual plot can't show that.",
            ),
            "extra information": (
                f"It is probably too large, and clustering by {group} should reduce it.",
                "Related rows tell us *less* than separate rows do, and not more.",
            ),
        },
    )


@template(13, "Normality")
def does_normality_matter(draw: Draw) -> Item:
    """Read a Q-Q plot, and say whether it matters for the interval that is wanted."""
    case = draw.case("normal errors", "harmless skew", "harmful skew")
    rows, normal = int(draw.rng.integers(400, 700)), case == "normal errors"
    errors = draw.rng.normal(size=rows) if normal else draw.rng.exponential(size=rows)
    x = draw.rng.normal(size=rows)
    y = x + draw.pick([-1, 1]) * errors
    ordered = np.sort(stats.zscore(y - np.polyval(np.polyfit(x, y, 1), x)))
    expected = stats.norm.ppf(np.arange(1, rows + 1) / (rows + 1))
    gap = abs(ordered - expected).max()
    require(gap < 0.3 if normal else gap > 2, "a clear Q-Q plot")
    for_one = draw.pick([True, False]) if normal else case == "harmful skew"
    wanted = "prediction interval for one new case" if for_one else "interval for the slope"
    draw.note(x=x, y=y)

    def plot(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlabel="Normal quantile", ylabel="Standardised residual")
        axes.plot(expected, ordered, "o", color=BLUE, markersize=2.5)
        axes.axline((0, 0), slope=1, color=INK, linestyle="--", linewidth=1)

    alt = (
        f"The standardised residuals run from {show(ordered[0])} to {show(ordered[-1])}. "
        f"The normal quantiles run from {show(expected[0])} to {show(expected[-1])}."
    )
    return pick_rule(
        [
            f"A line is fitted to {rows} simulated, independent rows. The true pattern is "
            "straight, with a constant spread. This is the Q-Q plot of the residuals.",
            Picture(alt, plot),
        ],
        f"You want a 95% {wanted}. What does the plot tell you?",
        case,
        f"Here the points {'follow' if normal else 'curve away from'} the line, and you want the "
        f"{wanted}.",
        {
            "normal errors": (
                "The errors look normal, and you can trust this interval.",
                "Normal errors give points along the line, and then both intervals are sound.",
            ),
            "harmless skew": (
                "The errors are not normal, but you can trust this interval.",
                "A slope averages over hundreds of rows, so errors that are not normal do it "
                "little harm.",
            ),
            "harmful skew": (
                "The errors are not normal, so you should doubt this interval.",
                "An interval for a single case needs normal errors, however many rows there are. "
                "With skewed errors, its misses fall mostly on one side.",
            ),
            "a rule about the outcome": (
                "The errors look normal, but the outcome must be normal too.",
                "The assumption is about the errors, and not about the outcome.",
            ),
        },
    )


@template(13, "Rows that are not independent")
def standard_error_of_copied_rows(draw: Draw) -> Item:
    """Work out what copies of the same rows do to the usual standard error."""
    removed = draw.case("copies added", "copies removed") == "copies removed"
    sample, times = draw.sample(numbers=1, rows=(120, 220)), draw.pick([2, 3, 4, 5, 9])
    copied = replace(sample, data=sample.data.loc[sample.data.index.repeat(times)])
    (x,) = sample.numbers
    fit = (copied if removed else sample).fit(f"{sample.outcome} ~ {x}")
    error, factor = fit[x].std_error, times ** (0.5 if removed else -0.5)
    accident = (
        f"by accident, every row appears {times} times in the file, which makes "
        f"{len(copied.data):,} rows"
    )
    return number(
        [
            sample.introduction(),
            f"Suppose that, {accident}. This table comes from that file."
            if removed
            else f"This table comes from those rows. Suppose that later, {accident}.",
            fit.table("estimate", "std_error"),
        ],
        f"We fit the model again {'without' if removed else 'with'} the extra copies. "
        f"About what will the usual standard error of `{x}` be?",
        error * factor,
        f"The formula takes copies for new rows, so they divide the standard error by √{times}. "
        f"We get {show(error)} {'×' if removed else '÷'} √{times} = {show(error * factor)}. "
        "Only the larger standard error is honest, since copies add no information.",
        {
            "copies thought harmless": (
                error,
                "The usual formula can't tell copies from new rows.",
            ),
            "square root forgotten": (
                error * factor**2,
                "A standard error changes with the *square root* of the number of rows.",
            ),
            "direction reversed": (error / factor, "More rows give a smaller standard error."),
        },
        tolerance=printed(0.03 * error * factor),
    )
