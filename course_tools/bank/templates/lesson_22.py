"""Prediction."""

from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import (
    Item,
    Picture,
    Unsuitable,
    choice,
    number,
    printed,
    require,
    show,
    written,
)
from course_tools.bank.sample import Sample
from course_tools.bank.studies import STUDIES, Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_utils.display import Table, listing
from course_utils.palette import BLUE, INK, VERMILION

# fmt: off
MEATS = [
    Study("meats", "pieces of meat", "piece", outcome, tuple(f"x_{n:03}" for n in range(1, 101)))
    for outcome in ("fat", "water", "protein")
]
HITTERS = Study("hitters", "baseball players", "player", "Salary",
                ("AtBat", "Hits", "HmRun", "Runs", "RBI", "Walks", "Years", "CAtBat", "CHits",
                 "CHmRun", "CRuns", "CRBI", "CWalks", "PutOuts", "Assists", "Errors"))
# Who predicts, what, for whom and when; a predictor that is known by then, and one that is not.
FORECASTS = (
    ("A garage", "how long a repair will take", "customer", "when a car arrives",
     "the hours that a mechanic guesses on arrival", "the hours billed for the repair"),
    ("A shop", "whether an order will be returned", "customer", "when the order is placed",
     "the discount given on the order", "the refund paid for the order"),
    ("A college", "the final grade in a course", "student", "on the course's first day",
     "the classes missed in high school", "the classes missed during the course"),
    ("A clinic", "how many days a recovery will take", "patient", "on the day of an injury",
     "the first doctor's rating of the injury", "the number of visits during the recovery"),
)
# fmt: on
ALPHAS = 10.0 ** np.arange(-7, 3)
FOLDS = 5


def ridge_errors(
    x: np.ndarray, y: np.ndarray, fitted: np.ndarray, scored: np.ndarray
) -> np.ndarray:
    """For each alpha, the RMSE on the `scored` rows of a ridge fit to the `fitted` rows."""
    z, mean = (x - x[fitted].mean(axis=0)) / x[fitted].std(axis=0), y[fitted].mean()
    u, sizes, vt = np.linalg.svd(z[fitted], full_matrices=False)
    slopes = (sizes / (sizes**2 + ALPHAS[:, None]) * (u.T @ (y[fitted] - mean))) @ vt
    return np.asarray(np.sqrt(((mean + slopes @ z[scored].T - y[scored]) ** 2).mean(axis=1)))


@template(22, "Ridge regression")
def which_way_to_move_the_penalty(draw: Draw) -> Item:
    """From training and cross-validated errors, tell too much bias from too much variance."""
    weak = draw.case("too weak", "too strong") == "too weak"
    sample = draw.sample(numbers=40, rows=(55, 75), studies=MEATS)
    rows = sample.data.drop_duplicates()
    x, y = rows[list(sample.numbers)].to_numpy(), rows[sample.outcome].to_numpy()
    fold = np.arange(len(y)) % FOLDS
    training = ridge_errors(x, y, fold >= 0, fold >= 0)
    checked = np.mean([ridge_errors(x, y, fold != k, fold == k) for k in range(FOLDS)], axis=0)
    best = int(checked.argmin())
    now = draw.pick(range(2) if weak else range(6, 9))
    require(1 < best < 6 and checked[now] > checked[best] + 0.12 * checked.max(), "a clear gain")
    way = np.sign(best - now)
    require(all(np.diff(checked[np.arange(now, best + way, way)]) < 0), "a steady fall")

    def errors(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xscale": "log", "xlabel": "Penalty (alpha)"})
        axes.plot(ALPHAS, checked, "o-", color=BLUE, label="Cross-validated")
        axes.plot(ALPHAS, training, "x--", color=VERMILION, label="Training")
        axes.axvline(ALPHAS[now], color=INK, linestyle=":", label="Alpha in use")
        axes.set(ylabel="RMSE", ylim=(0, None))
        figure.legend(loc="outside upper center", ncols=3)

    def advice(up: bool, variance: bool) -> str:
        return (
            f"{'Raise' if up else 'Lower'} it, to reduce the {'variance' if variance else 'bias'}."
        )

    alt = (
        f"Errors at ten increasing values of alpha. Number {now + 1} is in use. Cross-validated: "
        f"{listing(map(show, checked), 10)}. Training: {listing(map(show, training), 10)}."
    )
    side = f"The cross-validated error is lowest at a {'larger' if weak else 'smaller'} alpha."
    trade = "A stronger penalty gives less variance and more bias. A weaker one does the opposite."
    draw.note(now=now)
    return choice(
        [
            f"A ridge regression predicts the percentage of {sample.outcome} in {len(y)} pieces of "
            "meat, from the light absorbed at 40 wavelengths. The predictors are standardised.",
            Picture(alt, errors),
        ],
        "To predict new pieces better, what should you do to alpha, and why?",
        advice(weak, weak),
        f"{side} {trade} The training error can't choose, because it always favours no penalty.",
        {
            "bias and variance swapped": (advice(weak, not weak), trade),
            "penalty's effect reversed": (advice(not weak, weak), f"{side} {trade}"),
            "wrong side of the trade-off": (advice(not weak, not weak), side),
        },
    )


@template(22, "Leakage")
def find_the_leak(draw: Draw) -> Item:
    """Find which kind of leakage, if any, is in the description of a project."""
    case = draw.case("cases", "selection", "timing", "nothing")
    who, what, person, when, in_time, too_late = draw.pick(FORECASTS)
    people, columns = 10 * draw.rng.integers(20, 90), 10 * draw.rng.integers(8, 40)
    unit = "rows" if case == "cases" else f"{person}s"
    split = f"The {unit} are divided at random between a training set and a test set."
    source = "both sets" if case == "selection" else "the training set"
    verdicts = {
        "cases": f"Test rows have near copies in the training set, from the same {person}.",
        "selection": "The test rows had a part in choosing which predictors the model uses.",
        "timing": "One of the predictors would not be known when the prediction is needed.",
        "nothing": "There is no sign of a leak in the split, the selection or the predictors.",
    }
    facts = {
        "cases": f"Dividing the rows puts one {person}'s rows on both sides."
        if case == "cases"
        else f"The {person}s were divided, so all of one {person}'s rows are on the same side.",
        "selection": f"The columns were chosen with {source}.",
        "timing": f"Nobody knows {too_late} {when}."
        if case == "timing"
        else f"Every predictor is known {when}, including {in_time}.",
    }
    names = {
        "cases": "shared cases suspected wrongly",
        "selection": "selection suspected wrongly",
        "timing": "late predictor suspected wrongly",
        "nothing": "leak overlooked",
    }
    working = facts.get(case, " ".join(facts.values()))
    return pick_verdict(
        [
            f"This project is made up. {who} wants to predict {what}, for new {person}s. The "
            f"prediction is needed {when}. There are old records of {people} {person}s, with "
            f"several very similar rows for each. {split}",
            f"There are {columns} columns that are known {when}. The 10 that are most correlated "
            f"with the outcome in {source} are kept. One more predictor is added: "
            f"{too_late if case == 'timing' else in_time}. The model is fitted to the training "
            "set, and scored on the test set.",
        ],
        "Which statement about leakage is right?",
        case,
        working if case == "nothing" else f"{working} So the test score is likely to be too good.",
        {k: Verdict(text, names[k], facts.get(k, working)) for k, text in verdicts.items()},
    )


@template(22, "AIC and BIC")
def compare_by_aic_or_bic(draw: Draw) -> Item:
    """Say which model AIC or BIC prefers, or that it can't compare them."""
    case = draw.case("A", "B", "tie", "not comparable")
    score = draw.pick(["AIC", "BIC"])
    sample = draw.sample(numbers=3)
    y, lists = sample.outcome, [used for k in (1, 2, 3) for used in combinations(sample.numbers, k)]
    flaw = draw.pick(["outcome", "rows"]) if case == "not comparable" else ""
    samples, outcomes = [sample, sample], [y, y]
    if flaw == "rows":
        samples[1] = replace(sample, data=sample.data.iloc[draw.rng.integers(5, 15) :])
    if flaw == "outcome":
        outcomes[1] = f"np.log({y})"
        samples[1] = replace(sample, data=sample.data.assign(**{y: np.log(sample.data[y])}))

    @cache
    def value(model: int, used: tuple[str, ...]) -> float:
        return round(float(getattr(samples[model].preview(*used), score.lower())), 1)

    for terms in draw.shuffled(permutations(lists, 2)):
        values = [value(model, used) for model, used in enumerate(terms)]
        gap = values[1] - values[0]
        if {"A": gap > 4, "B": gap < -4, "tie": abs(gap) < 1.2}.get(case, abs(gap) > 4):
            break
    else:
        raise Unsuitable(f"two models for the case: {case}")
    formulas = [f"{left} ~ {' + '.join(used)}" for left, used in zip(outcomes, terms, strict=True)]
    verdicts = {
        "A": f"{score} clearly prefers model A to model B.",
        "B": f"{score} clearly prefers model B to model A.",
        "tie": f"{score} finds the two models about equally good.",
        "not comparable": f"{score} can't be used to compare these models.",
    }
    working = (
        f"{score} compares only models of the same rows and the same outcome. These two do not "
        f"have the same {flaw}."
        if flaw
        else "The rows and the outcome are the same, and the models need not be nested. Lower is "
        f"better, and a difference of less than about 2 is a tie. Here it is {abs(gap):.1f}."
    )
    names = {"tie": "taken for a tie", "not comparable": "fair comparison refused"}
    table = {"model": ["A", "B"], "formula": formulas, "rows": [len(s.data) for s in samples]}
    return pick_verdict(
        [
            sample.introduction(),
            "Two models are fitted by least squares. The table says how many rows each one used.",
            Table(table | {score: values}),
        ],
        "What can you conclude?",
        case,
        working,
        {
            name: Verdict(text, names.get(name, f"model {name} preferred wrongly"), working)
            for name, text in verdicts.items()
        },
    )


@template(22, "The lasso")
def size_of_a_penalty(draw: Draw) -> Item:
    """Work out the penalty that ridge regression or the lasso gives to a set of coefficients."""
    method = draw.case("ridge regression", "the lasso")
    studies = [s for s in STUDIES if s.dataset in ("concrete", "colleges", "mario_kart")]
    sample = draw.sample(numbers=3, studies=studies)
    start, *raw = sample.preview(*sample.numbers).params
    predictors = sample.data[list(sample.numbers)]
    intercept = printed(start + predictors.mean() @ raw)
    slopes = np.array([printed(each) for each in predictors.std(ddof=0) * raw])
    require(min(slopes) < -0.5, "a negative slope")
    alpha = draw.pick([0.1, 0.2, 0.5, 2, 5, 10])
    power, verb = (1, "absolute values") if method == "the lasso" else (2, "squares")
    penalty = alpha * sum(abs(slopes) ** power)
    parts = " + ".join(show(abs(each)) + ("²" if power == 2 else "") for each in slopes)
    draw.note(alpha=alpha)
    return number(
        [
            sample.introduction(),
            "The predictors are standardised. Here is one possible set of coefficients.",
            Table({"term": ["intercept", *sample.numbers], "coefficient": [intercept, *slopes]}),
        ],
        f"With alpha = {alpha}, what penalty does {method} give to these coefficients?",
        penalty,
        f"The penalty is alpha times the sum of the slopes' {verb}: {alpha} × ({parts}) = "
        f"{show(penalty)}.",
        {
            "ridge and lasso swapped": (
                alpha * sum(abs(slopes) ** (3 - power)),
                "Ridge regression uses squares, and the lasso uses absolute values.",
            ),
            "intercept penalised": (
                penalty + alpha * abs(intercept) ** power,
                "The intercept has no penalty.",
            ),
            "signs kept": (
                alpha * sum(np.sign(slopes) * abs(slopes) ** power),
                "A negative slope costs as much as a positive slope of the same size.",
            ),
        },
    )


def forward(sample: Sample, steps: int) -> list[str]:
    """The first predictors that forward selection adds. Each must lower AIC."""
    y, columns = sample.data[sample.outcome].to_numpy(), dict(sample.data.items())
    chosen: list[str] = []

    def aic(names: list[str]) -> float:
        design = np.column_stack([np.ones(len(y)), *(columns[name] for name in names)])
        residuals = y - design @ np.linalg.lstsq(design, y)[0]
        return float(len(y) * np.log(residuals @ residuals) + 2 * len(names))

    for _ in range(steps):
        best = min(([*chosen, name] for name in sample.numbers if name not in chosen), key=aic)
        require(aic(best) < aic(chosen), "a search that goes on")
        chosen = best
    return chosen


@template(22, "What a search does to p-values")
def p_values_after_a_search(draw: Draw) -> Item:
    """Say whether a search for predictors has made a table's p-values too small."""
    fresh = draw.case("same rows", "fresh rows") == "fresh rows"
    sample = draw.sample(numbers=draw.pick(range(12, 17)), rows=(100, 200), studies=[HITTERS])
    half = len(sample.data) // 2
    first, second = (replace(sample, data=d) for d in (sample.data[:half], sample.data[half:]))
    chosen = forward(first, steps=3)
    fit = (second if fresh else first).fit(f"Salary ~ {' + '.join(chosen)}")
    where = f"the other {len(second.data)}" if fresh else f"those same {half}"
    verdict, reason, remedy = (
        (
            "the search has not made these p-values too small",
            "the rows behind the table had no part in the search",
            "the search and the test each get only half of the rows, so both are less precise",
        )
        if fresh
        else (
            "these p-values tend to be too small",
            "the search kept the predictors that looked best in these very rows, partly by chance",
            "the chosen model should be fitted to the players who had no part in the search",
        )
    )
    return written(
        [
            f"The data are the salaries of {len(sample.data)} baseball players (thousands of "
            f"dollars), with {len(sample.numbers)} measures of their play. (You do not need to "
            f"know what each means.) Three steps of forward selection by AIC are run on {half} of "
            f"the players, picked at random. The chosen model is then fitted to {where} players.",
            fit.table("estimate", "std_error", "p_value"),
        ],
        "Does the search make these p-values misleading? Explain. If it does, say how to do "
        "better with these data. If it does not, say what this method costs.",
        f"{reason.capitalize()}, so {verdict}. {remedy.capitalize()}.",
        [f"concludes that {verdict}", f"explains that {reason}", f"says that {remedy}"],
    )
