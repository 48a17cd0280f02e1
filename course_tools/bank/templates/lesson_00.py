"""Getting started."""

import numpy as np
from matplotlib.figure import Figure

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Picture, number, require, show, written
from course_tools.bank.studies import Study
from course_tools.bank.template import template
from course_tools.bank.templates.simple_models import CLOUDS
from course_tools.bank.verdicts import Verdict, pick_verdict
from course_tools.bank.wording import exact
from course_utils.data.catalogue import load
from course_utils.display import Table, listing
from course_utils.explore.wording import steady

SHAPES = {
    "right": [
        Study("saratoga", "houses in Saratoga County", "house", "age"),
        Study("cps85", "US workers in 1985", "worker", "wage"),
        Study("api_schools", "schools in California", "school", "enrolled"),
    ],
    "left": [
        Study("evals", "university courses", "course", "score"),
        Study("gapminder", "countries in 2007", "country", "lifeExp"),
    ],
    "neither": [
        Study("galton", "adults measured in the 1880s", "adult", "height"),
        Study("gpa2", "students at a US university", "student", "sat"),
    ],
}
# Tables in which many rows share one owner: its column, and what the owners are called.
NESTED = {
    Study("evals", "university courses", "course", "score"): ("prof_ID", "instructors"),
    Study("galton", "adults", "adult", "height"): ("family", "families"),
    Study("mpg", "car models", "car model", "hwy"): ("manufacturer", "manufacturers"),
}


@template(0, "A first look, in three steps")
def mean_and_median_from_a_histogram(draw: Draw) -> Item:
    """Tell from a histogram how the mean compares with the median."""
    tail = draw.case(*SHAPES)
    sample = draw.sample(rows=(90, 135), studies=SHAPES[tail])
    column = sample.outcome
    values = sample.data[column]
    gap, skew = (values.mean() - values.median()) / values.std(), values.skew()
    if tail == "neither":
        require(abs(gap) < 0.025 and abs(skew) < 0.1, "a symmetrical shape")
    else:
        side = 1 if tail == "right" else -1
        require(side * gap > 0.2 and side * skew > 0.7, "a long tail")
    counts, edges = np.histogram(values, bins=9)
    require(tail != "neither" or abs(counts - counts[::-1]).sum() < 0.3 * len(values), "even bars")

    def plot(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"xlabel": column, "ylabel": "Rows"})
        axes.bar(edges[:-1], counts, np.diff(edges), align="edge", edgecolor="white")

    shape = "is nearly symmetrical" if tail == "neither" else f"has a long tail on the {tail}"
    why = f"A long tail tends to pull the mean towards it. This histogram {shape}."
    alt = f"A histogram whose bars, from left to right, have heights {listing(counts, limit=9)}."
    return pick_verdict(
        [sample.introduction(), Picture(alt, plot)],
        f"How does the mean of `{column}` compare with its median?",
        tail,
        f"{why} The mean is {show(values.mean())}, and the median is {show(values.median())}.",
        {
            "right": Verdict("The mean is clearly above the median.", "right tail imagined", why),
            "left": Verdict("The mean is clearly below the median.", "left tail imagined", why),
            "neither": Verdict("The mean is very close to the median.", "tail overlooked", why),
        },
    )


@template(0, "Four things to do with a table")
def rows_that_meet_conditions(draw: Draw) -> Item:
    """Work out the sum or the mean of two conditions joined by `&` or `|`."""
    join, method = draw.case("&", "|"), draw.case("sum", "mean")
    sample = draw.sample(numbers=1, rows=(8, 8), studies=CLOUDS)
    data = sample.data[[*sample.numbers, sample.outcome]]
    tests, passed = [], []
    for column, values in data.items():
        limit, sign = steady(values.median(), 2), draw.pick("<>")
        require((values != limit).all(), "no value at the limit")
        tests.append(f"(data['{column}'] {sign} {limit:g})")
        passed.append(values < limit if sign == "<" else values > limit)
    both, either = passed[0] & passed[1], passed[0] | passed[1]
    kept, other = (both, either) if join == "&" else (either, both)
    require(both.sum() > 1 and not either.all(), "some rows of each kind")
    count, share, meaning = int(kept.sum()), kept.mean(), "both" if join == "&" else "one or both"
    rule = f"`{join}` gives `True` where {meaning} of the conditions hold"
    ones = "`True` counts as 1, so `.sum()` counts those rows and `.mean()` gives their share."
    rows = listing(kept.index[kept])
    code = f"({f' {join} '.join(tests)}).{method}()"
    answer, swapped = (count, share) if method == "sum" else (share, count)
    draw.note(code=code)
    return number(
        [
            sample.introduction(),
            "They are in a DataFrame called `data`.",
            Table(data.reset_index(names="index")),
        ],
        f"What number does `{code}` give?",
        answer,
        f"{rule}: in rows {rows}. {ones} The result is {exact(answer)}.",
        {
            "and confused with or": (other.agg(method), f"{rule}."),
            "count confused with share": (swapped, ones),
        },
        tolerance=0 if method == "sum" else 0.01,
    )


@template(0, "A first look, in three steps")
def what_one_row_stands_for(draw: Draw) -> Item:
    """Name the observational unit, and check a report's count against it."""
    correct = draw.case("counts the owners", "counts the rows") == "counts the owners"
    study = draw.pick(list(NESTED))
    column, owners = NESTED[study]
    data = load(study.dataset)[[column, study.outcome]]
    chosen = draw.shuffled(data[column].unique())[: draw.pick(range(8, 14))]
    data = data[data[column].isin(chosen)].reset_index(drop=True)
    require(1 < data[column].head(7).nunique() < 5, "repeats among the first rows")
    claimed = len(chosen) if correct else len(data)
    unit = f"one row stands for one {study.row}, and the same `{column}` can fill several rows"
    verdict = f"the report is {'right' if correct else 'wrong'}: the {len(data)} rows come from "
    verdict += f"{len(chosen)} {owners}"
    draw.note(data=data, column=column)
    return written(
        [
            f"A table called `data` holds the `{study.outcome}` of some {study.rows}. The column "
            f"`{column}` identifies their {owners}. Here are its first rows.",
            Table(data.head(7)),
            f"`data.shape` is `{data.shape}`, and `data['{column}'].nunique()` is {len(chosen)}.",
        ],
        f"A report says: “We have data on {claimed} {owners}.” What is the observational unit of "
        "this table? Is the report right? Explain.",
        f"Here {unit}. So {verdict}.",
        [f"says that {unit}", f"says that {verdict}"],
    )
