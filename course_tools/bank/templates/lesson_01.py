"""Covariance and correlation."""

from itertools import combinations

import numpy as np

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.studies import STUDIES, Study
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import narrowed, one_line, scatter
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact
from course_utils.display import Table
from course_utils.explore.wording import fixed

# Small whole numbers, for arithmetic by hand.
EASY = [
    Study("mpg", "car models", "car", "hwy", ("cyl",)),
    Study("colleges", "US colleges in 1995", "college", "top10perc", ("perc_alumni",)),
    Study("cps85", "US workers in 1985", "worker", "exper", ("educ",)),
    Study("mario_kart", "auctions of a video game", "auction", "n_bids", ("duration",)),
]
TIGHT = narrowed(
    penguins="flipper_length_mm",
    sacramento="sqft",
    three_cars="Mileage",
    ma_schools="perc_disadvan",
    api_schools="meals",
)
LOOSE = narrowed(galton="father", cps85="educ", concrete="water", penguins="bill_depth_mm")
FAINT = narrowed(galton="mother", cps85="exper", mario_kart="n_bids", saratoga="age")


@template(1, "Get a feel for r")
def correlation_from_a_plot(draw: Draw) -> Item:
    """Match a scatter plot to its correlation."""
    rising = draw.case("rising", "falling") == "rising"
    tight = draw.case("tight", "loose") == "tight"
    strong, weak = (0.83, 0.92), (0.3, 0.45)
    line = one_line(draw, strong if tight else weak, (45, 70), TIGHT if tight else LOOSE)
    require((line.r > 0) == rising, "a trend in that direction")
    ranks = line.sample.data[[line.x, line.y]].corr("spearman").to_numpy()[0, 1]
    require(abs(ranks - line.r) < 0.08, "a correlation that no single point makes")
    r = round(line.r, 2)
    other = np.sign(r) * draw.rng.uniform(*(weak if tight else strong))
    trend, band = "rise" if rising else "fall", "narrow band" if tight else "wide cloud"
    sign = f"The points {trend} from left to right, so r is {'positive' if rising else 'negative'}."
    size = f"They form a {band}, so r is {'near' if tight else 'far from'} {exact(np.sign(r))}."
    alt = f"A scatter plot whose points {trend} from left to right in a {band}."
    return choice(
        [line.sample.introduction(), Picture(alt, lambda figure: scatter(figure, line))],
        "Which of these is the correlation between the two variables?",
        fixed(r, sign=True),
        f"{sign} {size}",
        {
            "direction misread": (fixed(-r, sign=True), sign),
            "strength misjudged": (
                fixed(other, sign=True),
                f"The size of r says how tightly the points follow a line. {size}",
            ),
            "direction and strength misread": (fixed(-other, sign=True), f"{sign} {size}"),
        },
    )


@template(1, "Take the units out")
def correlation_from_covariance(draw: Draw) -> Item:
    """Turn a covariance into a correlation, given standard deviations or variances."""
    given = draw.case("standard deviation", "variance")
    line = one_line(draw, strength=(0.3, 0.95), studies=STUDIES)
    covariances = line.sample.data[[line.x, line.y]].cov().to_numpy()
    require(covariances.max() < 1e6, "variances with few digits")
    covariance, variances = printed(covariances[0, 1]), covariances.diagonal()
    first, second = map(printed, variances if given == "variance" else np.sqrt(variances))
    if given == "variance":
        bottom, steps = np.sqrt(first * second), f"√{exact(first)} × √{exact(second)}"
        slip = {
            "variances for standard deviations": (
                covariance / (first * second),
                "Each is the square root of a variance.",
            )
        }
    else:
        bottom, steps = first * second, f"{exact(first)} × {exact(second)}"
        slip = {
            "needless square root": (
                covariance / np.sqrt(bottom),
                "The table gives those, so no square root is needed.",
            )
        }
    r, rule = (
        covariance / bottom,
        "Divide the covariance by the product of the standard deviations.",
    )
    slip["divided by the sum"] = (covariance / (first + second), "Multiply them, and don't add.")
    return number(
        [
            line.sample.introduction(),
            Table({"column": [line.x, line.y], given: [first, second]}),
            f"The covariance of the two columns is {show(covariance)}.",
        ],
        "What is their correlation?",
        r,
        f"{rule} So r = {show(covariance)} / ({steps}) = {show(r)}.",
        {name: (value, f"{rule} {why}") for name, (value, why) in slip.items()},
        tolerance=0.01,
    )


@template(1, "Get a feel for r")
def correlation_after_rewriting(draw: Draw) -> Item:
    """Say what shifting, rescaling or reversing a column does to the covariance and to r."""
    case = draw.case("shifted", "rescaled", "reversed")
    line = one_line(draw, studies=STUDIES)
    column, k = draw.pick([line.x, line.y]), draw.pick([10, 100])
    new, why = {
        "shifted": (
            draw.pick([f"{column} + {k}", f"{column} - {k}"]),
            "The mean moves with the values, so no deviation changes. Both numbers stay the same.",
        ),
        "rescaled": (
            f"{k} * {column}",
            f"Every deviation is {k} times as large, and so is the covariance. So is the standard "
            "deviation that we divide by, which leaves r the same.",
        ),
        "reversed": (
            f"{k} - {column}",
            "Every row above the mean is now as far below it. So both numbers change sign.",
        ),
    }[case]
    covariance, r = (
        printed(line.sample.data[line.x].cov(line.sample.data[line.y])),
        round(line.r, 2),
    )
    require(1 < abs(covariance) < 10_000, "a covariance with few digits")

    def option(times: int, sign: int) -> str:
        return f"The covariance is {show(times * covariance)}, and r is {fixed(sign * r)}."

    draw.note(column=column, new=new)
    return pick_verdict(
        [
            line.sample.introduction(),
            f"The covariance of the two columns is {show(covariance)}, and r is {fixed(r)}.",
        ],
        f"We replace `{column}` by `{new}` in every row. What are the covariance and r now?",
        case,
        why,
        {
            "shifted": Verdict(option(1, 1), "treated as shifted", why),
            "rescaled": Verdict(option(k, 1), "treated as rescaled", why),
            "reversed": Verdict(option(-1, -1), "treated as reversed", why),
            "half reversed": Verdict(option(-1, 1), "r thought never to change", why),
        },
    )


@template(1, "Five people")
def covariance_by_hand(draw: Draw) -> Item:
    """Work out the covariance of five rows."""
    positive = draw.case("positive", "negative") == "positive"
    sample = draw.sample(numbers=1, rows=(5, 5), studies=EASY)
    data = sample.data[[*sample.numbers, sample.outcome]]
    deviations = (data - data.mean()).to_numpy(float)
    products = deviations.prod(axis=1)
    total = products.sum()
    require(total > 1 if positive else total < -1, "a covariance of that sign")
    steps = " + ".join(f"({exact(x)} × {exact(y)})" for x, y in deviations)
    means = " and ".join(f"{exact(mean)} for `{column}`" for column, mean in data.mean().items())
    return number(
        [sample.introduction(), Table(data), f"The means are {means}."],
        "What is the sample covariance of the two columns?",
        total / 4,
        f"Multiply each row's two deviations, and add: {steps} = {exact(total)}. "
        f"Then divide by n − 1: {exact(total)} / 4 = {exact(total / 4)}.",
        {
            "divided by n": (total / 5, "Divide by n − 1, as for a variance."),
            "sum not divided": (total, "That is the sum of the products. Divide it by n − 1."),
            "signs dropped": (abs(products).sum() / 4, "Keep the sign of every deviation."),
        },
    )


@template(1, "Many pairs at once")
def strongest_pair_in_a_matrix(draw: Draw) -> Item:
    """Find the strongest or the weakest relationship in a correlation matrix."""
    case = draw.case("strongest is negative", "strongest is positive", "weakest")
    sample = draw.sample(numbers=3)
    matrix = sample.data[draw.shuffled(sample.data.columns)].corr().round(2)
    r = {f"`{a}` and `{b}`": matrix[a][b] for a, b in combinations(matrix.columns, 2)}
    asked = "weakest" if case == "weakest" else "strongest"
    best, *others = sorted(r, key=lambda pair: abs(r[pair]), reverse=asked == "strongest")
    require(abs(abs(r[best]) - abs(r[others[0]])) > 0.04, "a clear winner")
    lowest, highest = min(r, key=r.__getitem__), max(r, key=r.__getitem__)
    require(r[lowest] < -0.2, "a negative correlation in the matrix")
    require(asked == "weakest" or (r[best] < 0) == case.endswith("negative"), case)
    trap = highest if best == lowest else lowest
    others.remove(trap)
    rule = "Strength is distance from zero, and the sign gives only the direction."
    wrong = {"sign read as strength": trap}
    wrong["wrong cell read"], wrong["a pair overlooked"], *_ = draw.shuffled(others)
    return choice(
        [
            sample.introduction(),
            "Here is their correlation matrix.",
            Table(matrix.reset_index(names="column")),
        ],
        f"Which pair of variables has the {asked} straight-line relationship?",
        best,
        f"{rule} Off the diagonal, {fixed(r[best])} is the "
        f"{'nearest to' if asked == 'weakest' else 'furthest from'} zero.",
        {name: (pair, f"Their r is {fixed(r[pair])}. {rule}") for name, pair in wrong.items()},
    )


@template(1, "What r can't tell you")
def claim_from_a_correlation(draw: Draw) -> Item:
    """Judge a claim about cause, steepness, shape, prediction or units that rests on r alone."""
    case = draw.case("cause", "steepness", "shape", "prediction", "units")
    line = (
        one_line(draw, (0.01, 0.09), studies=FAINT)
        if case == "shape"
        else one_line(draw, (0.5, 0.95))
    )
    x, y, r = f"`{line.x}`", f"`{line.y}`", round(line.r, 2)
    require(abs(line.slope / r - 1) > 0.2, "a slope that is not close to r")
    higher = "higher" if r > 0 else "lower"
    shown = f"rows with higher {x} tend to have {higher} {y}"
    claim, shown, reason = {
        "cause": (
            f"So raising {x} would make {y} {higher}.",
            shown,
            "r can't say why two variables go together: something else might lead to both",
        ),
        "steepness": (
            f"So where {x} is higher by 1, {y} is {higher} by {fixed(abs(r))} on average.",
            shown,
            "r has no units, and says how tightly the points follow a line, not how steep it is",
        ),
        "shape": (
            f"So there is no relationship of any kind between {x} and {y}.",
            "there is almost no straight-line relationship in these rows",
            "r measures only straight lines, so a plot might still show a curve or another pattern",
        ),
        "prediction": (
            f"So in these rows, knowing {x} would help us to guess {y}.",
            shown,
            "r is far from zero, and a pattern helps a guess whatever its cause is",
        ),
        "units": (
            f"So the correlation would also be {fixed(r)} if we multiplied every {x} by 10.",
            shown,
            "r has no units, so a change of scale leaves it the same",
        ),
    }[case]
    sound = case in ("prediction", "units")
    return written(
        [line.sample.introduction(), f"The correlation of the two columns is r = {fixed(r)}."],
        f"A reader who has seen only r says: “{claim}” Is the reader right? Explain, and say what "
        "this r shows about the two columns.",
        f"{'Yes' if sound else 'No'}, because {reason}. This r shows that {shown}.",
        [f"{'accepts' if sound else 'rejects'} the claim, because {reason}", f"says that {shown}"],
    )
