"""Messy and missing data."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import pick_rule
from course_utils.display import Table
from course_utils.palette import BLUE, VERMILION

# Clear relationships that are close to straight.
LINES = (
    Study("api_schools", "schools in California", "school", "score", ("meals",)),
    Study("munich_rent", "apartments in Munich", "apartment", "rent", ("size",)),
    Study("saratoga", "houses in Saratoga County", "house", "price", ("livingArea",)),
    Study("penguins", "penguins", "penguin", "body_mass_g", ("flipper_length_mm",)),
)


def one_line(draw: Draw, rows: tuple[int, int]) -> tuple[Sample, np.ndarray, np.ndarray]:
    """A sample with one predictor, and the values of its predictor and its outcome."""
    sample = draw.sample(numbers=1, rows=rows, studies=LINES)
    x, y = sample.data[[*sample.numbers, sample.outcome]].to_numpy(float).T
    return sample, x, y


def imputed_copies(draw: Draw, x: np.ndarray, y: np.ndarray, seen: int, count: int) -> np.ndarray:
    """Copies of `x`, a row each, with random but believable values after the first `seen`."""
    copies = np.tile(x, (count, 1))
    for copy in copies:
        rows = draw.rng.integers(seen, size=seen)
        guess = np.polyval(np.polyfit(y[rows], x[rows], 1), y)
        copy[seen:] = guess[seen:] + draw.rng.choice((x - guess)[rows], len(y) - seen)
    return copies


def slope_and_error(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    fit = stats.linregress(x, y)
    return fit.slope, fit.stderr


def pooled_variance(errors: np.ndarray, between: float) -> float:
    """By Rubin's rules, from each copy's standard error and the variance of their slopes."""
    return float(np.mean(errors**2) + (1 + 1 / len(errors)) * between)


@template(19, "When dropping rows biases a slope")
def what_lost_rows_bias(draw: Draw) -> Item:
    """Say whether a way of losing rows biases the mean, the slope, both or neither."""
    case = draw.case("loss by chance", "loss by the predictor", "loss by the outcome")
    sample, x, y = one_line(draw, rows=(50, 80))
    require(abs(np.corrcoef(x, y)[0, 1]) > 0.6, "a clear line")
    (predictor,), high = sample.numbers, draw.pick([True, False])
    if case == "loss by chance":
        lost, rule = draw.rng.random(len(y)) < 1 / 3, "that a random number generator picks"
    else:
        name, values = (predictor, x) if case.endswith("predictor") else (sample.outcome, y)
        cut = float(f"{np.quantile(values, 0.67 if high else 0.33):.2g}")
        lost = values > cut if high else values < cut
        rule = f"whose `{name}` is {'above' if high else 'below'} {cut:,.0f}"
    require(0.2 < lost.mean() < 0.45, "about a third of the rows lost")
    draw.note(lost=lost)

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": predictor, "ylabel": sample.outcome})
        axes.plot(x[~lost], y[~lost], "o", color=BLUE, markersize=3.5, label="kept")
        axes.plot(x[lost], y[lost], "x", color=VERMILION, markersize=5, label="lost")
        figure.legend(loc="outside right upper")

    trend = "rises" if np.corrcoef(x, y)[0, 1] > 0 else "falls"
    alt = f"{sample.outcome} {trend} with {predictor}. Crosses mark the {lost.sum()} lost rows."
    return pick_rule(
        [
            sample.introduction(),
            f"Suppose that we lose every row {rule}. From the rest, we estimate the population's "
            f"mean `{sample.outcome}`, and the slope in `{sample.outcome} ~ {predictor}`. Assume "
            "that the true pattern is a straight line.",
            Picture(alt, plot),
        ],
        "Over many samples, which estimates would this rule bias?",
        case,
        f"This is {case}.",
        {
            "loss by chance": (
                "Neither the mean nor the slope.",
                "Loss by chance leaves typical rows, so it costs only precision.",
            ),
            "loss by the predictor": (
                "The mean, but not the slope.",
                "Loss by the predictor removes whole vertical slices. That moves the mean, but the "
                "other slices keep their averages.",
            ),
            "loss by the outcome": (
                "Both the mean and the slope.",
                "Loss by the outcome moves the mean, and changes the averages inside the slices.",
            ),
            "harm to the slope alone": (
                "The slope, but not the mean.",
                "Cutting off one end of a sloping cloud always moves the mean.",
            ),
        },
    )


@template(19, "When dropping rows biases a slope")
def kind_of_missing(draw: Draw) -> Item:
    """Name the kind of missing data, and say whether complete cases give a biased slope."""
    case = draw.case("MCAR", "harmless MAR", "harmful MAR", "harmless MNAR", "harmful MNAR")
    sample, _, _ = one_line(draw, rows=(100, 300))
    x, y = sample.numbers[0], sample.outcome
    driver, other = (y, x) if case.startswith("harmful") else (x, y)
    often, seldom = draw.pick([80, 85, 90]), draw.pick([5, 10])
    if case == "MCAR":
        gappy, which = draw.pick([x, y]), "a tossed coin shows heads"
        evidence = "Here a coin decides, and no value matters."
    else:
        gappy = driver if case.endswith("MNAR") else other
        which = f"its `{driver}` is {draw.pick(['above', 'below'])} average"
        evidence = (
            f"Here the gaps depend on `{driver}`, which is the "
            f"{'outcome' if driver == y else 'predictor'}, and which "
            f"{'is the missing value itself' if gappy == driver else 'we always see'}."
        )
    kinds = {
        "MAR": ("Missing at random", "a value that we can see"),
        "MNAR": ("Missing not at random", "the missing value itself"),
    }
    options = {
        f"{harm} {kind}": (
            f"{name} ({kind}), and the slope is {bias}.",
            f"That needs gaps that depend on {cause}, and on the {column}.",
        )
        for kind, (name, cause) in kinds.items()
        for harm, bias, column in [
            ("harmless", "not biased", "predictor alone"),
            ("harmful", "biased", "outcome"),
        ]
    }
    options["MCAR"] = (
        "Missing completely at random (MCAR), and the slope is not biased.",
        "That needs gaps that depend on none of the values.",
    )
    return pick_rule(
        [
            sample.introduction(),
            f"Suppose that a row's `{gappy}` goes missing with a chance of {often}% if {which}, "
            f"and {seldom}% otherwise. The other column has no gaps. We fit `{y} ~ {x}` to the "
            "complete cases. Assume that the true pattern is a straight line.",
        ],
        "Which name fits these gaps best, and what do they do to the slope?",
        case,
        evidence,
        options,
    )


@template(19, "Filling the gaps")
def pool_imputed_tables(draw: Draw) -> Item:
    """Combine the standard errors from several imputed tables by Rubin's rules."""
    spread = draw.case("variance", "standard deviation")
    sample, x, y = one_line(draw, rows=(80, 160))
    tables, seen = int(draw.rng.integers(3, 6)), len(y) // 2
    fits = [slope_and_error(copy, y) for copy in imputed_copies(draw, x, y, seen, tables)]
    slopes, errors = np.array([[printed(each) for each in fit] for fit in fits]).T
    given = printed(slopes.var(ddof=1) if spread == "variance" else slopes.std(ddof=1))
    within, between = np.mean(errors**2), given if spread == "variance" else given**2
    total = pooled_variance(errors, between)
    squared = "" if spread == "variance" else f"{show(given)}² = "
    return number(
        [
            sample.introduction(),
            f"We delete `{sample.numbers[0]}` in about half of the rows, and impute it {tables} "
            f"times. We fit `{sample.outcome} ~ {sample.numbers[0]}` to each filled table. The "
            f"slopes have a {spread} of {show(given)}.",
            Table({"slope": slopes, "std_error": errors}).with_notes(digits=3),
        ],
        "By Rubin's rules, the combined standard error from m tables is √(W + (1 + 1/m) × B). W is "
        "the variance within tables, and B is the variance between them. What is the combined "
        "standard error here?",
        total**0.5,
        f"W is the mean of the squared standard errors, {show(within)}. B is the variance of the "
        f"slopes, {squared}{show(between)}. With m = {tables} tables, "
        f"√({show(within)} + (1 + 1/{tables}) × {show(between)}) = {show(total**0.5)}.",
        {
            "imputed values taken as measured": (
                errors.mean(),
                "That is the uncertainty within one table. The tables also disagree.",
            ),
            "standard errors added": (
                errors.mean() + between**0.5,
                "The rule adds variances. Square each part first, and take the root at the end.",
            ),
            "square root forgotten": (total, "That is the variance. Take its square root."),
        },
    )


@template(19, "Weights")
def ratio_of_two_weights(draw: Draw) -> Item:
    """Work out sampling weights or precision weights, whichever the study needs."""
    sampled = draw.case("sampling weights", "precision weights") == "sampling weights"
    people, outcome, predictor = draw.pick(
        [("adults", "income", "age"), ("homes", "rent", "size"), ("farms", "profit", "area")]
    )
    first, second = draw.shuffled(["North", "South", "East", "West"])[:2]
    sizes, taken = 1000 * draw.rng.integers(20, 90, 2), 10 * draw.rng.integers(3, 30, 2)
    by_chance, by_size = (sizes[0] / taken[0]) / (sizes[1] / taken[1]), taken[0] / taken[1]
    if sampled:
        design = f"Each row of the data is one of the sampled {people}. You want a line that "
        design += f"describes all the {people} in the country."
        answer = by_chance
        working = "A sampling weight is the number that a row stands for. The ratio is "
        working += f"({sizes[0]:,} ÷ {taken[0]}) ÷ ({sizes[1]:,} ÷ {taken[1]}) = {show(answer)}."
        mistakes = {
            "chance used as the weight": (1 / answer, "The weight is 1 *divided by* the chance."),
            "precision weights used": (by_size, "Those weights suit rows that are means."),
        }
    else:
        design = (
            f"Each row of the data holds the means of one district's sampled {people}. Assume that "
            f"one line holds everywhere, and that {people} vary around it independently and "
            "equally. You want the most precise slope."
        )
        answer = by_size
        working = "The variance of a mean of n values is proportional to 1/n, so its precision "
        working += f"weight is n. The ratio is {taken[0]} ÷ {taken[1]} = {show(answer)}."
        mistakes = {
            "variance used as the weight": (1 / answer, "A more precise row gets *more* weight."),
            "sampling weights used": (by_chance, "Those weights say how many a row stands for."),
        }
    mistakes["population used as the weight"] = (
        sizes[0] / sizes[1],
        "The weight must allow for how many were sampled.",
    )
    return number(
        [
            f"An invented survey takes a random sample of {people} in each district of a country, "
            f"to regress {outcome} on {predictor}. Here are two of the districts.",
            Table({"district": [first, second], f"all {people}": sizes, "sampled": taken}),
            design,
        ],
        f"If a row from {second} has a weight of 1, what weight should a row from {first} have?",
        answer,
        working,
        mistakes,
    )


@template(19, "Filling the gaps")
def judge_one_filled_table(draw: Draw) -> Item:
    """Judge a way of filling gaps by what it does to the slope's standard error."""
    case = draw.case("the mean", "predictions", "multiple imputation")
    sample, x, y = one_line(draw, rows=(150, 300))
    (predictor,), seen = sample.numbers, int(len(y) * draw.rng.uniform(0.5, 0.7))
    full, complete = slope_and_error(x, y), slope_and_error(x[:seen], y[:seen])
    if case == "multiple imputation":
        copies = imputed_copies(draw, x, y, seen, 20)
        slopes, errors = np.transpose([slope_and_error(copy, y) for copy in copies])
        filled = slopes.mean(), pooled_variance(errors, slopes.var(ddof=1)) ** 0.5
        require(abs(filled[0] - full[0]) < full[1], "a slope that is close to the full data's")
        draw.note(copies=copies)
    else:
        line = np.polyfit(y[:seen], x[:seen], 0 if case == "the mean" else 1)
        filled = slope_and_error(np.append(x[:seen], np.polyval(line, y[seen:])), y)
    clear = {
        "the mean": filled[1] > 1.1 * complete[1],
        "predictions": filled[1] < 0.93 * full[1],
        "multiple imputation": 1.05 * full[1] < filled[1] < 0.97 * complete[1],
    }
    require(clear[case], "a clear change in the standard error")
    draw.note(seen=seen)
    rows = [("before deleting", *full), ("complete cases", *complete), ("gaps filled", *filled)]
    cure = "multiple imputation is better: draw believable values many times, and combine the fits"
    method, verdict, sign, reason, last = {
        "the mean": (
            "with the mean of the values that remain",
            "poor",
            "the result is no better than with the complete cases",
            "points at the predictor's mean can't turn the line, and only add scatter",
            cure,
        ),
        "predictions": (
            f"with its prediction from a regression on `{sample.outcome}`",
            "poor",
            "the standard error is smaller than before deleting",
            "the model treats predictions, which have no scatter, as if they were measured",
            cure,
        ),
        "multiple imputation": (
            f"with its prediction from a regression on `{sample.outcome}`, plus random error. She "
            "does this 20 times, and combines the fits by Rubin's rules",
            "good",
            "the slope is close to the one before deleting, with a larger standard error",
            "the filled tables disagree, and Rubin's rules add that doubt to the standard error",
            "the method assumes that the values are missing at random",
        ),
    }[case]
    return written(
        [
            sample.introduction(),
            f"We delete `{predictor}` in {len(y) - seen} rows, chosen by chance. A colleague fills "
            f"each gap {method}. Here is the slope in `{sample.outcome} ~ {predictor}`.",
            Table(rows, columns=["data", "slope", "std_error"]),
        ],
        "Is her method a good one? Say what the table shows, and explain why that happens. If it "
        "is good, say what it assumes. If it is not, describe a better way to fill the gaps.",
        f"Her method is {verdict}: {sign}. That is because {reason}. {last.capitalize()}.",
        [
            f"judges the method {verdict}, with evidence from the table, such as that {sign}",
            f"explains that {reason}",
            f"says that {last}",
        ],
    )
