"""Choosing a model."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, printed, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.side_by_side import formula
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_utils.display import Table, format_p
from course_utils.palette import BLUE, VERMILION

FOLDS = 5
# fmt: off
FORECASTS = (
    Study("concrete", "concrete mixes", "mix", "compressive_strength",
          ("cement", "water", "age", "blast_furnace_slag")),
    Study("airquality", "days in New York in 1973", "day", "ozone", ("solar", "wind", "temp")),
    Study("fastfood", "fast-food menu items", "item", "calories",
          ("total_fat", "total_carb", "protein", "sugar", "fiber")),
    Study("saratoga", "houses in Saratoga County", "house", "price",
          ("livingArea", "age", "bedrooms", "landValue")),
)
# fmt: on


def cross_validated_rmse(fit: Any) -> float:
    """For a statsmodels fit, with its rows given to the folds in turn."""
    design, outcome = fit.model.exog, fit.model.endog
    fold = np.arange(len(outcome)) % FOLDS
    errors = []
    for turn in range(FOLDS):
        slopes = np.linalg.lstsq(design[fold != turn], outcome[fold != turn])[0]
        errors.append(outcome[fold == turn] - design[fold == turn] @ slopes)
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def every_interaction(columns: Sequence[str]) -> list[str]:
    """The terms of `a * b * c`."""
    sizes = range(1, len(columns) + 1)
    return [":".join(term) for size in sizes for term in combinations(columns, size)]


def nested_pair(draw: Draw) -> tuple[Sample, str, str, str]:
    """A sample, a simple formula, a full one, and a sentence that counts the extra coefficients."""
    case = draw.case("two numbers", "a category", "an interaction")
    if case == "two numbers":
        sample = draw.sample(numbers=3, rows=(20, 45))
        x, z, w = sample.numbers
        return (
            sample,
            formula(sample, x),
            formula(sample, x, z, w),
            f"`{z}` and `{w}` add 2 slopes.",
        )
    levels = draw.pick([3, 3, 4])
    sample = draw.sample(numbers=1, groups=1, levels=levels, rows=(35, 60))
    (x,), (group,) = sample.numbers, sample.groups
    require(sample.data.groupby(group, observed=True)[x].nunique().min() > 2, "varied groups")
    if case == "a category":
        count = f"The {levels} levels of `{group}` need {levels - 1} dummy variables."
        return sample, formula(sample, x), formula(sample, x, group), count
    count = f"The {levels} levels of `{group}` need {levels - 1} offsets in slope."
    return sample, formula(sample, x, group), formula(sample, f"{x} * {group}"), count


@template(12, "Choosing for prediction")
def choose_by_cross_validation(draw: Draw) -> Item:
    """Choose among three models from their errors on their own rows and on held-out rows."""
    case = draw.case("1", "2", "3")
    sample = draw.sample(numbers=3, rows=(60, 105) if case == "3" else (25, 60), studies=FORECASTS)
    x, z, w = sample.numbers
    models = {
        formula(sample, x): [x],
        formula(sample, x, z): [x, z],
        formula(sample, f"{x} * {z} * {w}"): every_interaction([x, z, w]),
    }
    fits = [sample.preview(*terms) for terms in models.values()]
    require(fits[2].df_model == 7, "every coefficient can be estimated")
    own, held_out = [np.sqrt(f.ssr / f.nobs) for f in fits], list(map(cross_validated_rmse, fits))
    best = int(case) - 1
    require(all(each > 1.2 * held_out[best] for each in held_out[:best]), "simpler ones do worse")
    require(all(each > 1.01 * held_out[best] for each in held_out[best + 1 :]), "no better one")
    require(max(held_out) < 3 * own[0], "errors that fit on one plot")

    def dots(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"ylabel": "RMSE", "xlim": (0.7, 3.8)})
        series = [
            ("own rows", own, "o", BLUE, -9),
            ("cross-validated", held_out, "x", VERMILION, 2),
        ]
        for label, errors, marker, colour, lift in series:
            axes.plot([1, 2, 3], errors, marker, color=colour, label=label)
            for spot in enumerate(errors, 1):
                axes.annotate(show(spot[1]), spot, (7, lift), textcoords="offset points", size=9)
        axes.set_xticks([1, 2, 3], ["model 1", "model 2", "model 3"])
        axes.margins(y=0.15)
        figure.legend(loc="outside upper center", ncols=2)

    scores = [
        f"Model {place} has an RMSE of {show(a)} on its own rows, and {show(b)} cross-validated."
        for place, (a, b) in enumerate(zip(own, held_out, strict=True), 1)
    ]
    mistakes = ["simplest model always chosen", "middle model always chosen", "judged on own rows"]
    verdicts = {
        str(place): Verdict(f"Model {place}", mistake, f"{score} Compare cross-validated errors.")
        for place, (mistake, score) in enumerate(zip(mistakes, scores, strict=True), 1)
    }
    named = " ".join(f"Model {place} is `{each}`." for place, each in enumerate(models, 1))
    return pick_verdict(
        [sample.introduction(), named, Picture(" ".join(scores), dots)],
        f"On this evidence, which model would you use to predict `{sample.outcome}` for new cases?",
        case,
        f"Model {case} has the lowest cross-validated error, {show(held_out[best])}, and "
        f"{'no simpler model comes close' if best else 'is also the simplest'}. "
        "The error on a model's own rows can only fall as terms are added.",
        verdicts,
    )


@template(12, "The nested F test")
def nested_f_from_residuals(draw: Draw) -> Item:
    """Work out the nested F statistic from two sums of squared residuals."""
    sample, *formulas, count = nested_pair(draw)
    require(sample.data[sample.outcome].std() < 1000, "sums that fit on a calculator")
    simple, full = (sample.fit(each).results for each in formulas)
    before, after = printed(simple.ssr), printed(full.ssr)
    require(before > 1.1 * after, "a gain that survives rounding")
    extra, df = int(simple.df_resid - full.df_resid), int(full.df_resid)
    require(full.df_model + 1 == len(full.params), "every coefficient can be estimated")
    gain = (before - after) / extra
    return number(
        [
            sample.introduction(),
            "SSR is the sum of squared residuals.",
            Table({"model": formulas, "SSR": [simple.ssr, full.ssr]}),
        ],
        "What is the F statistic for the nested test that compares these models?",
        gain / (after / df),
        f"{count} The full model has {len(full.params)} coefficients, which leaves "
        f"{len(sample.data)} − {len(full.params)} = {df} degrees of freedom. So F = "
        f"(({show(before)} − {show(after)}) / {extra}) / ({show(after)} / {df}) = "
        f"{show(gain / (after / df))}.",
        {
            "extra coefficients counted as one": (
                gain * extra / (after / df),
                f"Divide the gain by the number of extra coefficients. {count}",
            ),
            "simple model's residuals underneath": (
                gain / (before / df),
                "The bottom of the fraction comes from the *full* model.",
            ),
            "degrees of freedom left out": (gain / after, f"Divide the full model's SSR by {df}."),
        },
    )


@template(12, "R² never falls")
def what_a_new_term_can_do_to_a_score(draw: Draw) -> Item:
    """Say whether a score must rise, must fall or may do either, when a predictor is added."""
    case = draw.case("cannot fall", "cannot rise", "either way")
    sample = draw.sample(numbers=2)
    x, z = sample.numbers
    fit = sample.preview(x)
    require(fit.rsquared_adj > 0.02, "a predictor of some use")
    no_loss = "Least squares could give the new term a coefficient of zero, and keep the old fit."
    penalty = "It has a penalty for each coefficient, which a new term may or may not make up for."
    unseen = "A new term may help on held-out rows, or may only fit chance patterns in the others."
    scores = {
        "cannot fall": [("R²", fit.rsquared, no_loss)],
        "cannot rise": [
            ("an RMSE on its own rows", np.sqrt(fit.ssr / fit.nobs), no_loss),
            ("a sum of squared residuals", fit.ssr, no_loss),
        ],
        "either way": [
            ("adjusted R²", fit.rsquared_adj, penalty),
            ("a cross-validated RMSE", cross_validated_rmse(fit), unseen),
        ],
    }
    score, value, why = draw.pick(scores[case])
    stated = f"{score} = {show(value)}" if "R²" in score else f"{score} of {show(value)}"
    added = draw.pick([f"`{z}`", "a column of random numbers, from rolling a die,"])
    verdicts = {
        "cannot fall": Verdict("It may rise, but it cannot fall.", "treated like R²", why),
        "cannot rise": Verdict("It may fall, but it cannot rise.", "treated like residuals", why),
        "either way": Verdict("It may rise, or it may fall.", "treated like held-out error", why),
    }
    return pick_verdict(
        [sample.introduction(), f"The model `{formula(sample, x)}` has {stated}."],
        f"We add {added} as a predictor, and fit to the same rows. Before we look, what can we "
        "say for certain about that score?",
        case,
        f"{why} So {verdicts[case].text.lower()}",
        verdicts,
    )


@template(12, "Adjusted R²")
def adjusted_r_squared_by_hand(draw: Draw) -> Item:
    """Count a model's coefficients, and work out its adjusted R²."""
    sample, _, full, count = nested_pair(draw)
    fit = sample.fit(full).results
    rows, k, plain = len(sample.data), len(fit.params) - 1, printed(fit.rsquared)
    require(fit.df_model == k and 0.2 < plain < 0.8, "a moderate fit")

    def adjusted(slopes: int) -> float:
        return 1 - (1 - plain) * (rows - 1) / (rows - slopes - 1)

    mistakes = {
        "last step left out": (1 - adjusted(k), "That is the *unexplained* share. Take it from 1."),
        "intercept counted in k": (adjusted(k + 1), f"k leaves out the intercept, so it is {k}."),
    }
    if sample.groups:
        terms = 3 if "*" in full else 2
        mistakes["terms counted, not coefficients"] = (adjusted(terms), f"{count} So k is {k}.")
    return number(
        [
            sample.introduction(),
            f"The model `{full}` has R² = {show(plain)}.",
            "Adjusted R² is 1 − (1 − R²) × (n − 1) / (n − k − 1), for a model with n rows and k "
            "coefficients besides the intercept.",
        ],
        "What is this model's adjusted R²? Give three decimal places.",
        adjusted(k),
        f"{count} In all, there are k = {k} coefficients besides the intercept. "
        f"So it is 1 − (1 − {show(plain)}) × {rows - 1} / {rows - k - 1} = {show(adjusted(k))}.",
        mistakes,
        tolerance=0.002,
    )


@template(12, "The nested F test")
def do_two_models_suit_a_nested_test(draw: Draw) -> Item:
    """Check that two models are nested, with the same outcome and the same rows."""
    case = draw.case("suitable", "not nested", "different outcomes", "different rows")
    sample = draw.sample(numbers=3)
    (x, z, w), y = sample.numbers, sample.outcome
    require(sample.data[y].min() > 0, "an outcome that has a logarithm")
    blank, lost = w if case == "different rows" else x, int(draw.rng.integers(5, 16))
    own = draw.pick([[x], [x, z]]) if case != "not nested" else [x, z]
    bigger = draw.pick([f"{x} * {w}", f"{w} * {x}"])
    if case != "not nested" and z in own:
        bigger = draw.pick([f"{bigger} + {z}", f"{w} + {z} + {x}"])
    outcome, other = draw.shuffled([y, f"np.log({y})"])
    simple = f"{outcome} ~ {' + '.join(own)}"
    full = f"{other if case == 'different outcomes' else outcome} ~ {bigger}"
    checks = {
        "not nested": (
            "Every term of the first model is also in the second.",
            "The first model has a term that the second lacks, so it is not a special case of it.",
        ),
        "different outcomes": (
            "The two outcomes are the same.",
            "One outcome is a logarithm, so the two sums of squares are in different units.",
        ),
        "different rows": (
            f"Both models use `{blank}`, so both drop the same rows.",
            f"Only the second model uses `{blank}`, so only it drops those {lost} rows.",
        ),
    }
    found = {name: fails if name == case else passes for name, (passes, fails) in checks.items()}
    texts = {
        "not nested": "No, because the first has a term that the second lacks.",
        "different outcomes": "No, because their outcomes are on different scales.",
        "different rows": "No, because they are fitted to different sets of rows.",
    }
    verdicts = {
        name: Verdict(texts[name], f"wrongly seen as {name}", found[name]) for name in texts
    }
    verdicts["suitable"] = Verdict(
        "Yes, because they meet every condition for the test.",
        "any bigger model taken to be comparable",
        found.get(case, ""),
    )
    return pick_verdict(
        [
            sample.introduction(),
            f"Suppose that `{blank}` is missing in {lost} rows, and nothing else is missing. "
            f"You fit `{simple}` and `{full}` to these data, just as written.",
        ],
        "Look only at their terms, outcomes and rows. Can a nested F test compare these two fits?",
        case,
        " ".join(found.values()),
        verdicts,
    )


@template(12, "The nested F test")
def reply_to_a_higher_r_squared(draw: Draw) -> Item:
    """Choose between parallel slopes and an interaction, and judge a remark about R²."""
    case = draw.case("clear gain", "adjusted R² falls", "adjusted R² rises by chance")
    sound = draw.case("sound", "unsound") == "sound"
    sample = draw.sample(numbers=1, groups=1, rows=(50, 120))
    (x,), (group,) = sample.numbers, sample.groups
    fits = [sample.preview(x, group), sample.preview(x, group, f"{x}:{group}")]
    f_value, p_value, _ = fits[1].compare_f_test(fits[0])
    rise = printed(fits[1].rsquared_adj) - printed(fits[0].rsquared_adj)
    suits = {
        "clear gain": p_value < 0.02,
        "adjusted R² falls": rise < 0,
        "adjusted R² rises by chance": rise > 0 and p_value > 0.12,
    }
    require(suits[case] and printed(fits[1].rsquared) > printed(fits[0].rsquared), case)
    if case == "clear gain":
        test, verdict = "more than chance would usually give", "keep the interaction"
    else:
        test = "no more than chance often gives"
        verdict = "prefer the simpler, parallel model, without claiming that the slopes are equal"
    adjusted = "rises, which alone is weak evidence" if rise > 0 else "falls, a reason for doubt"
    remark = (
        "and we would expect that even if the true slopes were equal"
        if sound
        else "and that alone is evidence that the true slopes differ"
    )
    reason = "R² never falls when a term is added, even a useless one"
    p_text = f"p = {format_p(p_value)}".replace("= <", "< ")
    table = {
        "model": [formula(sample, x, group), formula(sample, f"{x} * {group}")],
        "R²": [each.rsquared for each in fits],
        "adjusted R²": [each.rsquared_adj for each in fits],
    }
    return written(
        [
            sample.introduction(),
            Table(table),
            f"The nested F test gives F = {show(f_value)} and {p_text}.",
        ],
        f"A colleague says: “The second model has the higher R², {remark}.” Is the colleague "
        "right? Which model would you choose? Give a reason for each answer.",
        f"{'Yes' if sound else 'No'}, because {reason}. "
        f"Adjusted R² {adjusted}. By the F test ({p_text}), the gain is {test}. "
        f"So I would {verdict}.",
        [
            f"{'accepts' if sound else 'rejects'} the remark, because {reason}",
            f"uses the F test to say that the gain is {test}",
            f"decides to {verdict}",
        ],
    )
