"""Significance and its abuses."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, require, show, written
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.verdicts import pick_rule
from course_utils.display import Table
from course_utils.palette import INK

# fmt: off
HOMES = (
    Study("munich_rent", "apartments in Munich", "apartment", "rent",
          ("size",), ("location", "central_heating", "tiled_bathroom", "bathroom_extras")),
    Study("saratoga", "houses in Saratoga County", "house", "price",
          ("livingArea",), ("fuel", "heating", "centralAir")),
)
# fmt: on
LIMITS = {"rent": (15, 20, 30, 50, 75, 100), "price": (5000, 10000, 20000, 30000, 40000)}


@template(14, "One word, four situations")
def significant_or_important(draw: Draw) -> Item:
    """Tell statistical from practical significance, and a small gap from an unknown one."""
    case = draw.case("a large gap", "a small gap", "a small or zero gap", "an unknown gap")
    significant = case in ("a large gap", "a small gap")
    rows = (700, 1200) if significant else (200, 600)
    sample = draw.sample(numbers=1, groups=1, rows=rows, studies=HOMES)
    (x,), (group,) = sample.numbers, sample.groups
    low, high = sample.preview(group, x).conf_int()[1]
    near, far = sorted([abs(low), abs(high)])
    require((low * high > 0) == significant, case)
    require(near > 0.1 * far, "an end that is clear of zero")
    least, most = {"a large gap": (0, near / 1.3), "an unknown gap": (0, far / 1.6)}.get(
        case, (1.15 * far, 4 * far)
    )
    limits = [each for each in LIMITS[sample.outcome] if least < each < most]
    require(limits, "a limit that is clear of the interval's ends")
    limit, (reference, other) = draw.pick(limits), sample.levels(group)
    interval = f"interval runs from {show(low)} to {show(high)}"

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"yticks": []})
        axes.axvspan(-limit, limit, color="0.85")
        axes.axvline(0, color=INK, linestyle="--", linewidth=1)
        axes.errorbar((low + high) / 2, 0, xerr=(high - low) / 2, fmt="o", color=INK, capsize=4)
        axes.set_xlabel(f"Difference in {sample.outcome} ({sample.unit(sample.outcome)})")
        axes.locator_params(axis="x", nbins=5)

    return pick_rule(
        [
            sample.introduction(),
            f"The plot shows the 95% interval for `{group}: {other}` (against `{reference}`) in "
            f"`{sample.outcome} ~ {group} + {x}`. Suppose that a client would ignore a difference "
            f"of less than {limit:,} {sample.unit(sample.outcome)} either way: the grey zone.",
            Picture(f"The {interval}.", plot, (4.8, 1.4)),
        ],
        "Which summary of the difference is fair, at the 5% level?",
        case,
        f"This {interval}, and the zone from {show(-limit)} to {show(limit)}.",
        {
            "a large gap": (
                "It is significant, and it is large enough to matter.",
                "That needs an interval that lies wholly outside the zone.",
            ),
            "a small gap": (
                "It is significant, but it is too small to matter.",
                "That needs an interval that leaves out zero, and stays inside the zone.",
            ),
            "a small or zero gap": (
                "It is not significant, and it is too small to matter.",
                "That needs an interval that includes zero, and stays inside the zone.",
            ),
            "an unknown gap": (
                "It is not significant, but it could be large enough to matter.",
                "That needs an interval that includes zero, and reaches outside the zone.",
            ),
        },
    )


@template(14, "How to discover a red door")
def chance_of_a_false_discovery(draw: Draw) -> Item:
    """Find the chance that several tests on noise give a false positive, or give none."""
    case = draw.case("at least one", "none")
    sample, level = draw.sample(), draw.pick([1, 5, 5, 10])
    tests = int(draw.rng.integers(4, 31))
    require(25 <= tests * level < 100, "adding the chances is tempting, and clearly wrong")
    safe = 1 - level / 100
    none = 100 * safe**tests
    working = f"Each test avoids a false positive with chance {safe:g}, so all of them do with "
    working += f"chance {safe:g} to the power of {tests}, or {show(none)}%."
    if case == "none":
        answer, single, added, opposite = none, 100 - level, 100 - tests * level, "at least one"
    else:
        answer, single, added, opposite = 100 - none, level, tests * level, "none"
        working += f" That leaves {show(answer)}% for at least one."
    return number(
        [
            sample.introduction(),
            f"Suppose that we add {tests} columns made by tossing coins. We regress "
            f"`{sample.outcome}` on each in turn, and test its slope at the {level}% level. "
            "Treat the tests as independent.",
        ],
        f"What is the chance, in per cent, that {case} of the slopes is significant?",
        answer,
        working,
        {
            "one test's chance": (single, "That is the chance for a single test."),
            "chances added": (
                added,
                "Adding the chances counts a study with two false positives twice.",
            ),
            "the opposite event": (100 - answer, f"That is the chance that {opposite} is."),
        },
        unit="%",
        tolerance=0.6,
    )


@template(14, "Two ways to be wrong")
def name_the_error(draw: Draw) -> Item:
    """Say which error a test has made, if any, when the truth is known."""
    case = draw.case("a false positive", "a false negative", "a true positive", "a true negative")
    real = case in ("a false negative", "a true positive")
    significant, level = case.endswith("positive"), draw.pick([1, 5, 10])
    sample = draw.sample(studies=HOMES)
    y, unit = sample.data[sample.outcome].to_numpy(float), sample.unit(sample.outcome)
    effect = int(float(f"{0.4 * y.std():.1g}")) if real else 0
    half = len(y) // 2
    deals = draw.rng.permuted(np.tile(y, (200, 1)), axis=1)
    p = stats.ttest_ind(deals[:, :half] + effect, deals[:, half:], axis=1).pvalue
    ratio = p / (level / 100)
    suitable = np.flatnonzero((p > 0.001) & (ratio < 0.7 if significant else ratio > 1.5))
    require(len(suitable), case)
    marked, rest = deals[suitable[0], :half] + effect, deals[suitable[0], half:]
    p_value, gap = p[suitable[0]], marked.mean() - rest.mean()
    draw.note(marked=marked, rest=rest)
    change = f"add {effect:,} {unit} to" if real else "make no change to"
    return pick_rule(
        [
            sample.introduction(),
            f"In one run of a simulation, we choose {half} of them at random, and {change} their "
            f"`{sample.outcome}`. A student compares the chosen rows with the rest. She finds a "
            f"difference of {show(gap)} {unit}, with p = {p_value:.3f}.",
        ],
        f"She tests at the {level}% level. What has her test done?",
        case,
        f"Here being chosen has {'a real' if real else 'no'} effect, and {p_value:.3f} is "
        f"{'below' if significant else 'above'} {level / 100:g}.",
        {
            "a false positive": (
                "It has made an error, of the kind called Type I.",
                "A Type I error is a significant result when there is no effect.",
            ),
            "a false negative": (
                "It has made an error, of the kind called Type II.",
                "A Type II error is a result that is not significant, when there is an effect.",
            ),
            "a true positive": (
                "It has made no error: it found a real effect.",
                "That needs both a real effect and a significant result.",
            ),
            "a true negative": (
                "It has made no error: there was nothing to find.",
                "That needs no effect, and a result that is not significant.",
            ),
        },
    )


@template(14, "How to protect your own work")
def survivors_of_bonferroni(draw: Draw) -> Item:
    """Count the results that pass the Bonferroni correction."""
    whole = draw.case("every test shown", "only the best shown") == "every test shown"
    shown = int(draw.rng.integers(5, 9))
    tests = shown if whole else draw.pick([16, 20, 25, 30])
    p = np.sort(np.exp(draw.rng.uniform(np.log(0.001), np.log(0.2), shown))).round(3)
    for threshold in (0.05, 0.05 / shown, 0.05 / tests):
        require((abs(p - threshold) > 0.0004).all(), "no p-value that rounds across a threshold")
    passed = int((p < 0.05 / tests).sum())
    mistakes = {"no correction": (int((p < 0.05).sum()), "That many are below 0.05 itself.")}
    if not whole:
        mistakes["only the reported tests counted"] = (
            int((p < 0.05 / shown).sum()),
            f"Divide by all {tests} tests that were run, and not by the {shown} that are shown.",
        )
    return number(
        [
            f"An invented study tests whether each of {tests} foods is associated with blood "
            f"pressure. Here are {'all the' if whole else f'the {shown} smallest'} p-values.",
            Table({"food": list("ABCDEFGH"[:shown]), "p_value": draw.shuffled(p)}),
        ],
        "Use the Bonferroni correction to keep the chance of any false positive at 5% or less. "
        "How many of the results are then significant?",
        passed,
        f"The threshold is 0.05 ÷ {tests} = {show(0.05 / tests)}. The number of p-values below it "
        f"is {passed}.",
        mistakes,
        tolerance=0,
    )


@template(14, "How to protect your own work")
def find_the_hidden_tries(draw: Draw) -> Item:
    """Explain how a significant result was selected, and what would protect against that."""
    case = draw.case("multiple testing", "p-hacking", "publication bias")
    habit = draw.pick(["drinking tea", "cycling to work", "owning a dog", "singing in a choir"])
    outcome = draw.pick(["better sleep", "better memory", "lower blood pressure", "less stress"])
    tries, p = int(draw.rng.integers(15, 41)), draw.rng.integers(11, 48) / 1000
    story, harm, cure = {
        "multiple testing": (
            f"The team tested {tries} different habits, once each, and this had the smallest "
            "p-value.",
            f"with {tries} tests, at least one false positive is likely even if no habit matters",
            f"the Bonferroni correction (a threshold of 0.05 ÷ {tries} = {show(0.05 / tries)})",
        ),
        "p-hacking": (
            "The team's first model was not significant. They tried other controls and other age "
            f"groups, stopped at model number {tries}, and reported only that one.",
            "the p-value chose the analysis, so the risk of a false positive is well above 5%",
            "writing the analysis down before seeing the data, and reporting every try",
        ),
        "publication bias": (
            f"In fact {tries} teams each ran one small, planned study of this question. Only "
            "the few significant results were printed, and this is one of them.",
            "only a lucky, large estimate gets printed, so it probably exaggerates any real link",
            "publishing every study, whatever its p-value",
        ),
    }[case]
    return written(
        [f"An invented paper reports that {habit} goes with {outcome} (p = {p:.3f}). {story}"],
        "Name the problem, explain how it misleads a reader, and give one protection against it.",
        f"This is {case}: {harm}. One protection is {cure}. Another is a test on new data.",
        [
            f"names or describes {case}",
            f"explains that {harm}",
            f"gives a protection, such as {cure}, or a test on new data",
        ],
    )
