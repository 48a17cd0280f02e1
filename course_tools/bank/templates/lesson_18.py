"""Inference by simulation."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, choice, number, require, show, written
from course_tools.bank.sample import Sample
from course_tools.bank.template import template
from course_tools.bank.verdicts import pick_rule
from course_utils.display import Table, listing
from course_utils.palette import SKY

REPEATS = 2000
# Invented experiments: who takes part, what half of them get, the outcome, its unit and its spread.
TRIALS = (
    ("students", "a tutor", "exam score", "points", 15),
    ("patients", "a new diet", "blood pressure", "mmHg", 18),
    ("adults", "an evening walk", "sleeping time", "minutes", 60),
    ("plants", "a new fertiliser", "height", "cm", 24),
)


def by_group(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """The outcomes at the reference level, and at the other level."""
    y, other = sample.data[sample.outcome].to_numpy(float), sample.data[sample.groups[0]].cat.codes
    return y[other == 0], y[other == 1]


def difference_wanted(sample: Sample) -> str:
    (group,) = sample.groups
    reference, other = sample.levels(group)
    return (
        f"We want the mean `{sample.outcome}` where `{group}` is `{other}`, minus the mean where "
        f"it is `{reference}`."
    )


def resampled_differences(draw: Draw, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The second group's mean minus the first's, in resamples of whole rows."""
    rows = draw.rng.integers(len(first) + len(second), size=(REPEATS, len(first) + len(second)))
    y, in_second = np.append(first, second)[rows], rows >= len(first)
    require(in_second.any(axis=1).all() and not in_second.all(axis=1).any(), "both groups")
    return y.mean(axis=1, where=in_second) - y.mean(axis=1, where=~in_second)


@template(18, "Shuffling: what could chance do alone?")
def p_value_from_shuffles(draw: Draw) -> Item:
    """Read a permutation test's p-value from a chart of shuffles."""
    sign = 1 if draw.case("positive", "negative") == "positive" else -1
    each, yes = draw.pick([10, 20, 25]), int(draw.rng.integers(7, 13))
    people, treatment, act = draw.pick(
        [
            ("patients", "a reminder", "came to their appointment"),
            ("shoppers", "a discount", "bought something"),
        ]
    )
    dealt = draw.rng.hypergeometric(yes, 2 * each - yes, each, size=1000)
    treated = (yes + 1) // 2 + int(draw.rng.integers(1, 3))
    treated = treated if sign > 0 else yes - treated
    gaps, counts = np.unique((2 * dealt - yes) * 100 // each, return_counts=True)
    observed = (2 * treated - yes) * 100 // each
    extreme = abs(gaps) >= abs(observed)
    require(observed in gaps, "a bar at the real result")
    p = counts[extreme].sum() / 1000

    def plot(figure: Figure) -> None:
        axes = figure.subplots()
        axes.bar_label(axes.bar([show(gap) for gap in gaps], counts, color=SKY))
        axes.set(xlabel="Difference (percentage points)", ylabel="Shuffles")
        axes.margins(y=0.15)

    bars = (f"{count} at {show(gap)}" for gap, count in zip(gaps, counts, strict=True))
    return number(
        [
            f"In an invented experiment, {each} of {2 * each} {people} were chosen at random to "
            f"get {treatment}. In that group, {treated} {act}. In the other group, "
            f"{yes - treated} did. That is a difference of {show(observed)} percentage points. We "
            "shuffle the group labels 1,000 times, and find the difference each time.",
            Picture(f"The counts of shuffles are {listing(bars, len(gaps))}.", plot),
        ],
        "A difference in either direction would matter. What p-value do these shuffles give?",
        p,
        f"Count the shuffles at least {abs(observed)} from zero, on both sides: "
        f"({' + '.join(map(str, counts[extreme]))}) ÷ 1,000 = {p:.3f}.",
        {
            "one side only": (
                counts[sign * gaps >= abs(observed)].sum() / 1000,
                "That is one side. A difference as large in the other direction counts too.",
            ),
            "ties left out": (
                counts[abs(gaps) > abs(observed)].sum() / 1000,
                "Shuffles that are *exactly* as extreme as the real result count too.",
            ),
            "the middle counted": (1 - p, "That is the share of shuffles that are *less* extreme."),
        },
    )


@template(18, "Resampling: how far off could we be?")
def pick_the_percentile_interval(draw: Draw) -> Item:
    """Tell resamples from shuffles, and read a percentile interval from the right one."""
    level = int(draw.case("90", "95"))
    sample = draw.sample(groups=1, rows=(80, 140))
    (group,), (first, second) = sample.groups, by_group(sample)
    require(min(len(first), len(second)) >= 25, "groups large enough to resample")
    require(abs(stats.ttest_ind(first, second).statistic) > 1, "centres that differ")
    deals = draw.rng.permuted(np.tile(np.append(first, second), (REPEATS, 1)), axis=1)
    shuffled = deals[:, len(first) :].mean(axis=1) - deals[:, : len(first)].mean(axis=1)
    cuts = [2.5, 5, 50, 95, 97.5]
    kept = np.percentile(resampled_differences(draw, first, second), cuts)
    broken = np.percentile(shuffled, cuts)
    methods = [
        (f"draws {len(sample.data)} whole rows with replacement", kept),
        (f"puts the `{group}` column in a random order", broken),
    ]
    (a, a_cuts), (b, b_cuts) = draw.shuffled(methods)
    tail, wrong_tail = (0, 1) if level == 95 else (1, 0)

    def interval(values: np.ndarray, cut: int) -> str:
        return f"From {show(values[cut])} to {show(values[-1 - cut])}"

    columns = {"share of results below": [f"{cut:g}%" for cut in cuts], "A": a_cuts, "B": b_cuts}
    cut_off = f"A {level}% interval cuts off {cuts[tail]:g}% at each end."
    shuffle = "Those are shuffles. They break the link, so they are centred near zero."
    return choice(
        [
            sample.introduction(),
            f"{difference_wanted(sample)} Simulation A {a}. Simulation B {b}. Each is repeated "
            f"{REPEATS:,} times, and finds that difference each time.",
            Table(columns).with_notes(digits=3),
        ],
        f"Which is the {level}% percentile interval for the difference?",
        interval(kept, tail),
        f"Resampling rows keeps the link between the columns, so use the resamples. {cut_off}",
        {
            "the wrong tails": (interval(kept, wrong_tail), cut_off),
            "shuffles taken for resamples": (interval(broken, tail), shuffle),
            "shuffles, and the wrong tails": (interval(broken, wrong_tail), f"{shuffle} {cut_off}"),
        },
    )


@template(18, "Inventing data: how often is a test wrong?")
def rates_from_invented_trials(draw: Draw) -> Item:
    """Read power and the two error rates from simulated trials."""
    rates_of = ("Type I errors", "Type II errors", "right verdicts on a useless treatment")
    case = draw.case("the power", *(f"the rate of {each}" for each in rates_of))
    people, treatment, outcome, unit, sd = draw.pick(TRIALS)
    each, effect, level = 10 * int(draw.rng.integers(3, 13)), sd // 3, draw.pick([1, 5, 10])
    counts = []
    for truth in (0, effect):
        usual, treated = draw.rng.normal(0, sd, (2, 1000, each))
        p = stats.ttest_ind(treated + truth, usual, axis=1).pvalue
        counts.append(int((p < level / 100).sum()))
    false, found = counts
    rates = {
        "the rate of Type I errors": (false, "significant when there is no effect"),
        "the rate of right verdicts on a useless treatment": (
            1000 - false,
            "not significant when there is no effect",
        ),
        "the power": (found, "significant when the effect is real"),
        "the rate of Type II errors": (1000 - found, "not significant when the effect is real"),
    }
    require(np.diff(sorted(count for count, _ in rates.values())).min() > 20, "distinct rates")
    rows = draw.shuffled([(0, false, 1000 - false), (effect, found, 1000 - found)])
    return pick_rule(
        [
            f"We plan a trial of whether {treatment} changes the {outcome} of {people}, with "
            f"{each} in each group and a test at the {level}% level. We simulate it 1,000 times "
            "for each of two true effects, and count the results.",
            Table(rows, columns=[f"true effect ({unit})", "significant", "not significant"]),
        ],
        f"From these simulations, what is {case}?",
        case,
        f"For {case}, we need {rates[case][0]} out of 1,000.",
        {
            name: (f"{count / 10:.1f}%", f"That is {name}: the share of trials that are {meaning}.")
            for name, (count, meaning) in rates.items()
        },
    )


@template(18, "How many mothers does the trial need?")
def rows_for_another_effect(draw: Draw) -> Item:
    """Scale a study's size to detect a smaller or a larger effect."""
    smaller = draw.case("a smaller effect", "a larger effect") == "a smaller effect"
    people, treatment, outcome, unit, typical = draw.pick(TRIALS)
    sd, power = round(typical * draw.rng.uniform(0.7, 1.3)), draw.pick([80, 90])
    small = round(sd * draw.rng.uniform(0.06, 0.14), 1)
    large = small * draw.pick([2, 3])
    planned, wanted = (large, small) if smaller else (small, large)
    distance = stats.norm.ppf(0.975) + stats.norm.ppf(power / 100)
    each, ratio = round(2 * (distance * sd / planned) ** 2) + 1, planned / wanted
    answer = each * ratio**2
    require(min(each, answer) > 150, "trials large enough for the square law to fit a t-test")
    return number(
        [
            f"An invented trial will test whether {treatment} changes the {outcome} of {people}. "
            f"The outcome's standard deviation is {sd} {unit}. At the 5% level, the trial needs "
            f"about {each:,} {people} in each group to have {power}% power for an effect of "
            f"{planned:g} {unit}."
        ],
        f"About how many {people} does it need in each group, to have the same power for an effect "
        f"of {wanted:g} {unit}?",
        answer,
        "The standard error must change in proportion to the effect, and it goes with the square "
        f"root of the number of rows. So we need {each:,} × ({planned:g} ÷ {wanted:g})², or about "
        f"{round(answer):,}.",
        {
            "square forgotten": (
                each * ratio,
                "Half the effect needs *four* times the rows. Square the ratio of the effects.",
            ),
            "direction reversed": (each / ratio**2, "A smaller effect needs more rows, not fewer."),
        },
        unit=people,
        tolerance=round(0.03 * answer),
    )


@template(18, "When the methods disagree")
def table_against_bootstrap(draw: Draw) -> Item:
    """Explain why the table and the bootstrap agree or disagree, and what to report."""
    agree = draw.case("they agree", "they disagree") == "they agree"
    sample = draw.sample(groups=1, rows=(130, 200))
    (group,) = sample.groups
    note = difference_wanted(sample)
    if not agree:
        wider = sample.data.groupby(group, observed=True)[sample.outcome].std().idxmax()
        extra = sample.data.index[sample.data[group] == wider][int(draw.rng.integers(12, 16)) :]
        sample = replace(sample, data=sample.data.drop(extra))
        note = f"We kept only a few rows where `{group}` is `{wider}`. {note}"
    groups = by_group(sample)
    sizes, spreads = [len(each) for each in groups], [each.std(ddof=1) for each in groups]
    if agree:
        require(min(sizes) >= 45 and max(spreads) < 1.15 * min(spreads), "large, similar groups")
    else:
        require(max(sizes) > 4 * min(sizes) >= 48, "a small group and a large one")
        require(spreads[np.argmin(sizes)] > 1.4 * spreads[np.argmax(sizes)], "unequal spread")
    table = sample.preview(group).conf_int()[1]
    resampled = np.percentile(resampled_differences(draw, *groups), [2.5, 97.5])
    ratio = np.ptp(resampled) / np.ptp(table)
    require(abs(ratio - 1) < 0.06 if agree else ratio > 1.2, "intervals that fit the case")
    draw.note(sample=sample)
    points = (
        [
            "the two intervals are nearly the same",
            "both groups are fairly large, with similar spreads, as the table assumes",
            "either interval can be reported",
        ]
        if agree
        else [
            "the bootstrap's interval is wider than the table's",
            "the table assumes equal spreads, but the small group has the larger one",
            "the table is too confident, and a bootstrap from so few rows may be too narrow too",
        ]
    )
    return written(
        [
            sample.introduction(),
            note,
            Table({group: sample.levels(group), "rows": sizes, "standard deviation": spreads}),
            f"For the difference, the regression table's 95% interval is {show(table[0])} to "
            f"{show(table[1])}. The bootstrap's is {show(resampled[0])} to {show(resampled[1])}.",
        ],
        "Compare the two intervals. Use the groups' sizes and spreads to explain what you see. "
        "How far would you trust each interval?",
        "Here {}. That is because {}. So {}.".format(*points),
        [f"says that {point}" for point in points],
    )
