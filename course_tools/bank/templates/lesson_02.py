"""The least-squares line."""

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import CLOUDS, in_units, one_line, scatter
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact, operand
from course_utils.display import Table
from course_utils.explore.wording import fixed, steady
from course_utils.palette import INK, VERMILION


@template(2, "A line is two numbers")
def residual_of_one_row(draw: Draw) -> Item:
    """Work out a residual from a line's equation."""
    side = draw.case("above", "below")
    line = one_line(draw)
    sample = line.sample
    x, y = draw.pick(sample.data[[line.x, line.y]].to_numpy(float).tolist())
    fitted = line.at(x)
    residual = y - fitted
    require((residual > 0) == (side == "above"), "a point on that side of the line")
    require(abs(residual) > 0.05 * fitted > 0, "a residual that survives rounding")
    draw.note(x=x, y=y)
    return number(
        line.scene(),
        f"For one {sample.study.row}, `{line.x}` is {exact(x)} and `{line.y}` is {exact(y)}. "
        f"What is the residual{in_units(sample)}",
        residual,
        f"The fitted value is {show(line.intercept)} + {operand(line.slope)} × {exact(x)} = "
        f"{exact(fitted)}. Observed minus fitted is {exact(y)} − {exact(fitted)}, or about "
        f"{show(residual)}. The point lies {side} the line.",
        {
            "fitted minus observed": (-residual, "A residual is observed *minus* fitted."),
            "fitted value for residual": (fitted, "That is the fitted value. Find the miss."),
            "intercept left out": (y - line.slope * x, "The fitted value includes the intercept."),
        },
        unit=sample.unit(line.y),
        tolerance=steady(max(0.01 * abs(residual), 0.005 * fitted), 2),
    )


@template(2, "Say it in words")
def coefficient_in_words(draw: Draw) -> Item:
    """Pick the sentence that says what a slope or an intercept means."""
    asked = draw.case("slope", "intercept")
    line = one_line(draw)
    x, y, row = f"`{line.x}`", f"`{line.y}`", line.sample.study.row
    value = line.slope if asked == "slope" else line.intercept
    require(abs(line.slope) != abs(line.intercept), "coefficients that differ")
    size, higher = show(abs(value)), "higher" if value > 0 else "lower"
    meanings = {
        "slope": f"The slope multiplies {x}. It compares rows that differ in {x} by 1.",
        "intercept": f"The intercept stands alone. It is the line's height where {x} is 0, even "
        f"if no real {row} is like that.",
    }
    draw.note(value=value)
    return pick_verdict(
        line.scene(),
        f"What does the number {show(value)} tell us?",
        asked,
        meanings[asked],
        {
            "slope": Verdict(
                f"Where {x} is higher by 1, {y} is {higher} by {size} on average.",
                "read as the slope",
                f"That describes a slope. {meanings['intercept']}",
            ),
            "intercept": Verdict(
                f"Where {x} is equal to 0, the predicted {y} is {show(value)}.",
                "read as the intercept",
                f"That describes an intercept. {meanings['slope']}",
            ),
            "backwards": Verdict(
                f"Where {y} is higher by 1, {x} is {higher} by {size} on average.",
                "outcome and predictor swapped",
                f"The line predicts {y} from {x}, and can't be read backwards.",
            ),
            "cause": Verdict(
                f"Adding 1 to {x} will make {y} {higher} by {size}.",
                "comparison read as a cause",
                "The line compares different rows. It does not say what a change would do to one.",
            ),
        },
    )


@template(2, "One point can pull the line")
def pull_of_an_outlier(draw: Draw) -> Item:
    """Say from a plot how an added point moves the line."""
    result = draw.case("steeper", "flatter", "up", "down")
    line = one_line(draw, strength=(0.6, 1), rows=(12, 18), studies=CLOUDS)
    xs, ys = (line.sample.data[column].to_numpy(float) for column in (line.x, line.y))
    slope, intercept = np.polyfit(xs, ys, 1)
    tilts = result in ("steeper", "flatter")
    x = draw.pick([xs.min(), xs.max()]) if tilts else xs.mean()
    above = (x > xs.mean()) == ((slope > 0) == (result == "steeper")) if tilts else result == "up"
    y = intercept + slope * x + (3 if above else -3) * ys.std()
    require(y > 0, "an added point with a possible value")
    ratio = np.polyfit([*xs, x], [*ys, y], 1)[0] / slope
    require(not tilts or (ratio > 0.15 and abs(ratio - 1) > 0.25), "a clear tilt, of one sign")
    require(abs(xs.mean() - (xs.min() + xs.max()) / 2) < 0.1 * np.ptp(xs), "a mean in the middle")

    def plot(figure: Figure) -> None:
        axes, ends = scatter(figure, line), np.array([xs.min(), xs.max()])
        axes.plot(ends, intercept + slope * ends, color=INK)
        axes.plot(x, y, "*", color=VERMILION, markersize=13)

    place = f"at the {'right' if x > xs.mean() else 'left'} end" if tilts else "in the middle"
    star = f"The star is {place}, far {'above' if above else 'below'} the line"
    why = f"{star}. It pulls {'that end' if tilts else 'the whole line'} towards itself."
    rule = f"{why} A point at one end tilts the line. A point at the mean of the predictor can't."
    draw.note(x=x, y=y)
    return pick_verdict(
        [
            line.sample.introduction(),
            "The line is fitted to the dots. The star is an invented point.",
            Picture(f"Dots around a {'rising' if slope > 0 else 'falling'} line. {star}.", plot),
        ],
        "We add the star to the data, and fit the line again. What happens to the line?",
        result,
        f"{why} The slope is {show(slope)} without the star, and {show(ratio * slope)} with it.",
        {
            "steeper": Verdict("It turns, and becomes clearly steeper.", "taken as steeper", rule),
            "flatter": Verdict("It turns, and becomes clearly flatter.", "taken as flatter", rule),
            "up": Verdict("It moves up, and hardly turns.", "pull taken as a shift up", rule),
            "down": Verdict("It moves down, and hardly turns.", "pull taken as a shift down", rule),
        },
    )


@template(2, "The answer, without the sliders")
def line_from_summaries(draw: Draw) -> Item:
    """Find a slope or an intercept from means, standard deviations and r."""
    asked = draw.case("slope", "intercept")
    line = one_line(draw)
    summary = line.sample.data[[line.x, line.y]].agg(["mean", "std"]).map(printed)
    (mean_x, mean_y), (sd_x, sd_y) = summary.to_numpy().tolist()
    r = round(line.r, 2)
    slope = r * sd_y / sd_x
    working = f"The slope is r × (sd of the outcome) / (sd of the predictor) = {fixed(r)} × "
    working += f"{exact(sd_y)} / {exact(sd_x)} = {show(slope)}."
    if asked == "slope":
        answer, tolerance = slope, None
        mistakes = {
            "correlation for slope": (r, "That is r, which has no units. Put them back in."),
            "ratio upside down": (r * sd_x / sd_y, "The outcome's standard deviation goes on top."),
            "correlation left out": (sd_y / sd_x, "That would be the slope if r were 1."),
        }
    else:
        answer = mean_y - slope * mean_x
        tolerance = steady(0.01 * max(abs(answer), abs(slope * mean_x)), 2)
        require(abs(answer) > 20 * tolerance, "an intercept that survives rounding")
        working += " The line passes through the two means, so the intercept is "
        working += f"{exact(mean_y)} − {operand(slope)} × {exact(mean_x)}, or about {show(answer)}."
        mistakes = {
            "mean for intercept": (mean_y, "That is the height at the predictor's mean, not at 0."),
            "added on the way back": (mean_y + slope * mean_x, "To go back to 0, *subtract*."),
        }
    table = Table({"column": [line.x, line.y], "mean": [mean_x, mean_y], "sd": [sd_x, sd_y]})
    return number(
        [line.sample.introduction(), table, f"The correlation is r = {fixed(r)}."],
        f"What is the {asked} of the least-squares line for `{line.y} ~ {line.x}`?",
        answer,
        working,
        mistakes,
        tolerance=tolerance,
    )


@template(2, "Which line is best?")
def best_of_three_lines(draw: Draw) -> Item:
    """Rank guessed lines by least squares, from their residuals."""
    rule = draw.case("smallest total distance from the points", "smallest worst miss")
    studies = [each for each in CLOUDS if each.dataset in ("mpg", "concrete", "un_members")]
    sample = draw.sample(numbers=1, rows=(4, 4), studies=studies)
    xs, ys = (sample.data[each].to_numpy(float) for each in (*sample.numbers, sample.outcome))
    slopes = np.polyfit(xs, ys, 1)[0] + draw.rng.normal(0, 0.5, 80) * ys.std() / xs.std()
    intercepts = ys.mean() - slopes * xs.mean() + draw.rng.normal(0, 0.5, 80) * ys.std()
    misses = np.rint(ys - intercepts[:, None] - slopes[:, None] * xs).astype(int)
    squares, totals = (misses**2).sum(axis=1), abs(misses.sum(axis=1))
    sizes = abs(misses).max(axis=1) if "worst" in rule else abs(misses).sum(axis=1)
    worse = squares > 1.1 * squares[:, None] + 2  # a row for each line, marking those that it beats
    rivals = [worse & (score < score[:, None]) for score in (totals, sizes)]
    bests = np.flatnonzero(rivals[0].any(axis=1) & rivals[1].any(axis=1)).tolist()
    require(bests, "lines that the wrong rules prefer")
    best = draw.pick(bests)
    cancels, other = (draw.pick(np.flatnonzero(each[best]).tolist()) for each in rivals)
    require(totals[cancels] < totals[other] and sizes[other] < sizes[cancels], "a winner each")
    order = draw.shuffled([best, cancels, other])
    names = {each: f"Line {letter}" for each, letter in zip(order, "PQR", strict=True)}
    sums = {each: " + ".join(f"{abs(miss)}²" for miss in misses[each]) for each in order}
    scores = {each: f"{names[each]} scores {sums[each]} = {squares[each]:,}." for each in order}
    draw.note(lines={names[each]: (intercepts[each], slopes[each]) for each in order})
    return choice(
        [
            sample.introduction(),
            "Three people each guess a line. Here are their residuals, as whole numbers.",
            Table({"row": [1, 2, 3, 4]} | {names[each]: misses[each] for each in order}),
        ],
        "Which of the three lines is best by the rule of least squares?",
        names[best],
        f"The smallest sum of squared residuals wins. {' '.join(scores.values())}",
        {
            "residuals added with their signs": (
                names[cancels],
                f"Its residuals add up nearest to 0, but misses can cancel. {scores[cancels]}",
            ),
            rule: (names[other], f"It has the {rule}, but we add *squares*. {scores[other]}"),
        },
    )


@template(2, "Where the line runs out")
def spot_the_extrapolation(draw: Draw) -> Item:
    """Say which of two predictions are extrapolations."""
    too_small = draw.case("below the range", "low in the range") == "below the range"
    too_large = draw.case("above the range", "high in the range") == "above the range"
    line = one_line(draw, studies=CLOUDS)
    summary = line.sample.data[[line.y, line.x]].agg(["min", "mean", "max"]).map(printed)
    low, _, high = summary[line.x]
    shares = [-0.25 if too_small else 0.1, 1.3 if too_large else 0.9]
    small, large = (steady(low + share * (high - low), 2) for share in shares)
    require(small > 0 and (large <= 100 or line.sample.unit(line.x) != "%"), "possible values")
    for value, share in zip((small, large), shares, strict=True):
        require(abs((value - low) / (high - low) - share) < 0.05, "round values clear of the ends")
    why = (
        "To extrapolate is to use a line outside the range of its predictor. The data cover "
        f"`{line.x}` from {exact(low)} to {exact(high)}, so {exact(small)} is "
        f"{'outside' if too_small else 'inside'} and {exact(large)} is "
        f"{'outside' if too_large else 'inside'}."
    )
    verdicts = {
        (True, False): Verdict(f"Only the one at {exact(small)}", "only the low end doubted", why),
        (False, True): Verdict(f"Only the one at {exact(large)}", "only the high end doubted", why),
        (False, False): Verdict("Neither of them", "range ignored", why),
        (True, True): Verdict("Both of them", "unusual taken for outside", why),
    }
    draw.note(values=(small, large))
    return pick_verdict(
        [*line.scene(), Table(summary.T.reset_index(names="column"))],
        f"The line is used to predict `{line.y}` where `{line.x}` is {exact(small)}, and where it "
        f"is {exact(large)}. Which of these predictions are extrapolations?",
        (too_small, too_large),
        why,
        verdicts,
    )


@template(2, "One point can pull the line")
def effect_of_trimming(draw: Draw) -> Item:
    """Explain what dropping the highest outcomes, or predictors, does to a slope."""
    on_outcome = draw.case("on the outcome", "on the predictor") == "on the outcome"
    line = one_line(draw, strength=(0.5, 0.85), rows=(120, 220), studies=CLOUDS)
    data, cut = line.sample.data, line.y if on_outcome else line.x
    ceiling = steady(data[cut].quantile(0.8), 2)
    kept = data[data[cut] <= ceiling]
    require(0.7 < len(kept) / len(data) < 0.9, "a cut of about a fifth")
    slope = np.polyfit(kept[line.x], kept[line.y], 1)[0]
    low, high = (0.2, 0.8) if on_outcome else (0.92, 1.08)
    require(low < slope / line.slope < high, "the usual result")
    if on_outcome:
        result = "the line will probably become flatter"
        reason = "where the line is high, only the rows with unusually low outcomes are kept"
    else:
        result = "the slope will probably change little"
        reason = "at each value that is left, the rows above and below the line are all kept"
    kind = f"the cut is on the {'outcome' if on_outcome else 'predictor'}"
    draw.note(cut=cut, ceiling=ceiling)
    return written(
        [*line.scene(), "Suppose that the true relationship is a straight line."],
        f"An analyst drops the {len(data) - len(kept)} rows in which `{cut}` is above "
        f"{exact(ceiling)}, and fits the line again. What do you expect to happen to the slope? "
        "Explain why.",
        f"Because {kind}, {result}: {reason}. (In these data the new slope is {show(slope)}.)",
        [f"notices that {kind}", f"says that {result}", f"explains that {reason}"],
    )
