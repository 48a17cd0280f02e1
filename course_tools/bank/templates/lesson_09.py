"""Collinearity."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.side_by_side import formula
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact
from course_utils.display import Table
from course_utils.explore.wording import steady
from course_utils.palette import BLUE

# fmt: off
COLLEGES = ("colleges", "US colleges in 1995", "college", "grad_rate")
PLAYERS = ("mlb1", "baseball players in 1993", "player", "salary")
HOUSES = ("saratoga", "houses in Saratoga County", "house", "price")
CLOSE_PAIRS = (
    Study(*COLLEGES, ("top10perc", "top25perc")),
    Study(*COLLEGES, ("phd", "terminal")),
    Study(*PLAYERS, ("hrunsyr", "rbisyr")),
    Study("munich_rent", "apartments in Munich", "apartment", "rent", ("size", "rooms")),
    Study("three_cars", "used cars", "car", "Price", ("Mileage", "Age")),
    Study("un_members", "countries", "country", "obesity_rate_2016",
          ("fertility_rate_2022", "hdi_2022")),
)
LOOSE_PAIRS = (
    Study(*HOUSES, ("livingArea", "fireplaces")),
    Study("api_schools", "schools in California", "school", "score", ("meals", "enrolled")),
    Study("api_schools", "schools in California", "school", "score", ("meals", "english_learners")),
)
# Two predictors that overlap, and one that does not.
TRIOS = (
    Study(*COLLEGES, ("top10perc", "top25perc", "perc_alumni")),
    Study(*PLAYERS, ("runsyr", "atbatsyr", "years")),
    Study("hitters", "baseball players in 1987", "player", "Salary", ("Hits", "AtBat", "Years")),
    Study("penguins", "penguins", "penguin", "bill_length_mm",
          ("flipper_length_mm", "body_mass_g", "bill_depth_mm")),
)
# fmt: on


def slope_rows(sample: Sample, models: Sequence[Sequence[str]]) -> Table:
    """A row for every slope of these models, each of which is given as its terms."""
    rows = []
    for terms in models:
        fit = sample.preview(*terms)
        numbers = zip(terms, fit.params[1:], fit.bse[1:], fit.pvalues[1:], strict=True)
        rows += [(formula(sample, *terms), *row) for row in numbers]
    return Table(rows, columns=["model", "term", "estimate", "std_error", "p_value"])


def vifs(sample: Sample) -> np.ndarray:
    """In the order of `sample.numbers`."""
    return np.diag(np.linalg.inv(sample.data[list(sample.numbers)].corr()))


@template(9, "The total is clear, the split is not")
def read_p_values_of_overlapping_predictors(draw: Draw) -> Item:
    """Say what two correlated predictors' p-values show, alone and together."""
    case = draw.case("either will do", "only the first", "only the second", "both")
    sample = draw.sample(numbers=2, rows=(35, 85), studies=CLOSE_PAIRS + LOOSE_PAIRS[2:])
    (x, z), y = sample.numbers, sample.outcome
    adds = [case in ("only the first", "both"), case in ("only the second", "both")]
    p_values = sample.preview(x, z).pvalues[1:]
    clear = [p < 0.03 if it_adds else p > 0.1 for p, it_adds in zip(p_values, adds, strict=True)]
    require(all(clear), "p-values that suit the case")
    require(max(sample.preview(each).pvalues[1] for each in (x, z)) < 0.02, "each matters alone")
    found = " ".join(
        f"Given `{given}`, `{term}` adds {'a' if it_adds else 'no'} clear gain."
        for term, given, it_adds in [(x, z, adds[0]), (z, x, adds[1])]
    )
    look = f"Read the two rows of the model with both predictors. {found}"
    verdicts = {
        "either will do": Verdict(
            "Either one, but not both.",
            "correlated predictors taken to be interchangeable",
            look,
        ),
        "both": Verdict(
            "Neither of the two.",
            "p-values read from the models with one predictor",
            look,
        ),
        "neither": Verdict(
            "Both at the same time.",
            "both predictors dropped at once",
            f"Each is clearly related to `{y}` alone. A p-value assumes that the other one stays.",
        ),
    }
    for name, dropped in [("only the first", z), ("only the second", x)]:
        text = f"Only `{dropped}`."
        verdicts[name] = Verdict(text, f"{name} predictor taken to be needed", look)
    return pick_verdict(
        [
            sample.introduction(),
            f"The predictors have a correlation of {show(sample.data[x].corr(sample.data[z]))}.",
            slope_rows(sample, [[x], [z], [x, z]]),
        ],
        f"We start from the model with both, and want only to predict `{y}`. At the 5% level, "
        "which predictor could we drop with no clear loss of fit?",
        case,
        f"Each row asks what one predictor adds when the other is already there. {found} "
        f"Alone, each is clearly related to `{y}`.",
        verdicts,
    )


@template(9, "The variance inflation factor")
def inflation_from_a_side_regression(draw: Draw) -> Item:
    """Find a VIF, or what it does to a standard error, from the right R²."""
    case = draw.case("VIF", "factor", "standard error")
    sample = draw.sample(numbers=3, studies=TRIOS)
    x, *others = sample.numbers
    fit, side_r_squared = sample.preview(x, *others), 1 - 1 / vifs(sample)[0]
    side, main, error = printed(side_r_squared), printed(fit.rsquared), printed(fit.bse[1])
    require(0.3 < side < 0.95, "some overlap")
    question = {
        "VIF": f"What is the VIF of `{x}`?",
        "factor": f"By what factor does collinearity multiply the standard error of `{x}`?",
        "standard error": f"The standard error of `{x}` in the first model is {show(error)}. "
        "What would it be with no overlap between this predictor and the others, if all else "
        "stayed the same?",
    }[case]

    def convert(vif: float) -> float:
        return {"VIF": vif, "factor": vif**0.5, "standard error": error / vif**0.5}[case]

    vif = 1 / (1 - side)
    working = [f"Use the side regression's R²: VIF = 1 / (1 − {show(side)}) = {show(vif)}."]
    if case != "VIF":
        working.append(f"The standard error is multiplied by √{show(vif)} = {show(vif**0.5)}.")
    if case == "standard error":
        working.append(f"Undo that: {show(error)} / {show(vif**0.5)} = {show(convert(vif))}.")
    models = [formula(sample, x, *others), f"{x} ~ {' + '.join(others)}"]
    return number(
        [sample.introduction(), Table({"model": models, "R²": [fit.rsquared, side_r_squared]})],
        question,
        convert(vif),
        " ".join(working),
        {
            "R² of the main model used": (
                convert(1 / (1 - main)),
                f"A VIF comes from the side regression, whose outcome is `{x}`.",
            ),
            "R² squared again": (convert(1 / (1 - side**2)), "R² is already a square."),
            "VIF confused with its square root": (
                convert(vif**0.5 if case == "VIF" else vif**2),
                "The VIF multiplies the variance. Its square root multiplies the standard error.",
            ),
        },
    )


@template(9, "Two things that look like collinearity")
def collinearity_or_something_else(draw: Draw) -> Item:
    """Tell collinearity from borrowing and from less noise, when a predictor is added."""
    case = draw.case("collinearity", "borrowing", "less noise")
    sample = draw.sample(numbers=2, rows=(50, 85), studies=CLOSE_PAIRS[:3] + LOOSE_PAIRS)
    x, z = sample.numbers
    alone, both = sample.preview(x), sample.preview(x, z)
    kept, widened = both.params[1] / alone.params[1], both.bse[1] / alone.bse[1]
    suits = {
        "collinearity": 0.8 < kept < 1.3 and widened > 1.7,
        "borrowing": abs(kept) < 0.4 and widened < 1 and alone.pvalues[1] < 0.05,
        "less noise": 0.7 < kept < 1.4 and widened < 0.7,
    }
    require(suits[case], case)
    estimate = f"The estimate went from {show(alone.params[1])} to {show(both.params[1])}."
    error = f"The standard error went from {show(alone.bse[1])} to {show(both.bse[1])}."
    moved = "That is a large change." if case == "borrowing" else "That is a modest change."
    verdicts = {
        "collinearity": Verdict(
            f"Collinearity: overlap with `{z}` made the slope far less certain.",
            "any change blamed on collinearity",
            f"{error} That is a fall, and collinearity would raise it.",
        ),
        "borrowing": Verdict(
            f"Borrowing: most of the first slope had really come from `{z}`.",
            "a change in precision taken for borrowing",
            f"{estimate} {moved}",
        ),
        "less noise": Verdict(
            f"Less noise: `{z}` left the slope similar, but more certain.",
            "a new predictor assumed only to remove noise",
            f"{estimate} {moved}" if case == "borrowing" else f"{error} That is a rise.",
        ),
    }
    return pick_verdict(
        [sample.introduction(), slope_rows(sample, [[x], [x, z]])],
        f"What best describes the change in the row for `{x}` when `{z}` is added?",
        case,
        f"{estimate} {moved} {error} Overlap raises a standard error, less noise lowers it, and "
        "borrowing shows in the estimate.",
        verdicts,
    )


@template(9, "The total is clear, the split is not")
def find_the_empty_corner(draw: Draw) -> Item:
    """Find the new case that is an extrapolation, although each of its values is in range."""
    sample = draw.sample(numbers=2, rows=(40, 60), studies=CLOSE_PAIRS)
    x, z = sample.numbers
    points = sample.data[[x, z]].to_numpy(float)
    overlap = np.corrcoef(points.T)[0, 1]
    require(abs(overlap) > 0.8, "a narrow band")

    def new_case(share: float, in_band: bool = True) -> tuple[float, float]:
        """About so far along the band, or in the corner that is opposite that place."""
        shares = np.array([share, share if in_band == (overlap > 0) else 1 - share])
        shares += draw.rng.uniform(-0.08, 0.08, 2)
        across, up = np.quantile(points, shares, axis=0, method="nearest").diagonal()
        return steady(across, 3), steady(up, 3)

    end = draw.pick([0.12, 0.88])
    usual, odd = [new_case(share) for share in (0.12, 0.5, 0.88)], new_case(end, in_band=False)
    gaps = [np.hypot(*((points - new) / points.std(axis=0)).T).min() for new in [*usual, odd]]
    require(max(gaps[:3]) < 0.4 and gaps[3] > 1.1, "one case far from every row")
    direction = "rising" if overlap > 0 else "falling"
    draw.found(f"{'high' if end > 0.5 else 'low'} first predictor, {direction} band")

    def band(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": x, "ylabel": z})
        axes.plot(*points.T, "o", color=BLUE, alpha=0.6, markersize=4)

    def option(new: tuple[float, float]) -> str:
        return f"`{x}` = {exact(new[0])} and `{z}` = {exact(new[1])}"

    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    alt = (
        f"A narrow {direction} band of points. Across, {x} runs from "
        f"{show(left)} to {show(right)}. Upwards, {z} runs from {show(bottom)} to {show(top)}."
    )
    names = ["the band's left end", "the band's middle", "the band's right end"]
    return choice(
        [
            sample.introduction(),
            f"The model is `{formula(sample, x, z)}`. The plot shows its two predictors.",
            Picture(alt, band),
        ],
        f"We predict `{sample.outcome}` for four more cases. Which prediction is the least safe?",
        option(odd),
        "Each value is within the range of the data, but the combination lies in an empty corner. "
        "A prediction there depends on the split between the two slopes, which is uncertain.",
        {
            f"{name} taken for the danger": (
                option(new),
                "That case lies in the band, among similar rows. Collinearity does no harm there.",
            )
            for name, new in zip(names, usual, strict=True)
        },
    )


@template(9, "What can be done?")
def rows_to_make_up_for_collinearity(draw: Draw) -> Item:
    """Work out how many rows a target standard error needs, or what more rows would give."""
    asks_rows = draw.case("rows needed", "standard error to expect") == "rows needed"
    sample = draw.sample(numbers=2, rows=(40, 85), studies=CLOSE_PAIRS)
    (x, z), rows = sample.numbers, len(sample.data)
    table = slope_rows(sample, [[x], [x, z]])
    before, after = map(printed, table.std_error[:2])
    require(after > 1.4 * before, "an inflated standard error")
    law = "A standard error shrinks with the square root of the number of rows"
    if asks_rows:
        ratio = after / before
        asked = (
            f"About how many rows in all would bring the standard error of `{x}` down to "
            f"{show(before)}, its value without `{z}`?"
        )
        answer, no_root, upside_down = rows * ratio**2, rows * ratio, rows * ratio**0.5
        sum_ = f"{rows} × ({show(after)} / {show(before)})²"
    else:
        more = rows * draw.pick([2, 3, 5, 6, 8, 10])
        asked = f"About what standard error would you expect for `{x}` with {more} rows in all?"
        ratio = rows / more
        answer, no_root, upside_down = after * ratio**0.5, after * ratio, after * ratio**2
        sum_ = f"{show(after)} × √({rows} / {more})"
    return number(
        [sample.introduction(), table],
        f"You keep both predictors, and plan to collect more rows of the same kind. {asked}",
        answer,
        f"{law}: {sum_} = {show(answer)}.",
        {
            "square root left out": (no_root, f"{law}, not in proportion to it."),
            "square and square root swapped": (
                upside_down,
                "It takes four times the rows to halve a standard error.",
            ),
        },
        unit="rows" if asks_rows else "",
        tolerance=steady(0.03 * answer, 2),
    )


@template(9, "What can be done?")
def reply_to_dropping_a_high_vif(draw: Draw) -> Item:
    """Decide whether high VIFs matter for a stated purpose, and whether to drop a predictor."""
    plausible = {
        "prediction": TRIOS[:3],
        "only the controls overlap": TRIOS[:3],
        "a confounder overlaps": TRIOS[1:3],
        "one thing measured twice": TRIOS[:1],
    }
    case, says_drop = draw.case(*plausible), draw.case("drop", "keep") == "drop"
    studies = plausible[case]
    sample = draw.sample(numbers=3, rows=(60, 160), studies=studies)
    (x, z, w), y = sample.study.numbers, sample.outcome
    vif = dict(zip(sample.numbers, vifs(sample), strict=True))
    require(min(vif[x], vif[z]) > 5 and vif[w] < 1.5, "two high VIFs and a low one")
    inflated = f"the overlap does harm, as the standard error of `{x}` is inflated "
    inflated += f"(about {show(vif[x] ** 0.5)} times)"
    purpose, harm, advice = {
        "prediction": (
            f"You want only to predict `{y}` for cases like these.",
            "the overlap does not harm predictions for cases like those in the data",
            "prediction does not need the separate slopes, so nothing needs to be done",
        ),
        "only the controls overlap": (
            f"You want the slope of `{w}`. The other two predictors are there as controls.",
            f"the standard error of `{w}` is hardly inflated, as its VIF is only {show(vif[w])}",
            "the controls need not be told apart, so nothing needs to be done",
        ),
        "a confounder overlaps": (
            f"You want the effect of `{x}`. Suppose that `{z}` is a confounder.",
            inflated,
            f"dropping a confounder such as `{z}` brings omitted-variable bias",
        ),
        "one thing measured twice": (
            "You want one precise slope for how well the new students did at school. "
            f"Suppose that `{x}` and `{z}` both measure just that.",
            inflated,
            "one measure is enough when two measure the same thing",
        ),
    }[case]
    sound = says_drop == (case == "one thing measured twice")
    overlap = f"`{x}` and `{z}` overlap, so their separate slopes are less certain"
    return written(
        [
            sample.introduction(),
            f"The model is `{formula(sample, *sample.numbers)}`. {purpose}",
            Table({"term": list(vif), "vif": list(vif.values())}),
        ],
        f"A colleague says: “For your purpose, these VIFs are {'a good' if says_drop else 'no'} "
        f"reason to drop `{z}`.” What do the VIFs show? Does that harm your purpose? Is the "
        "colleague right, and why?",
        f"The VIFs show that {overlap}. Here, {harm}. The colleague is "
        f"{'right' if sound else 'wrong'}: {advice}.",
        [
            f"says that {overlap}",
            f"says, with or without a number, that {harm}",
            f"{'accepts' if sound else 'rejects'} the claim, because {advice}",
        ],
    )
