"""What questions share when they compare several models of one sample."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from course_tools.bank.chance import Draw
from course_tools.bank.item import Part
from course_tools.bank.sample import Sample
from course_tools.bank.studies import Study
from course_utils.display import Table


def in_order(draw: Draw, studies: Sequence[Study], rows: tuple[int, int]) -> Sample:
    """A sample with all of a study's numbers, in the order in which the study lists them."""
    study = draw.pick(studies)
    sample = draw.sample(len(study.numbers), rows=rows, studies=[study])
    sample = replace(sample, numbers=study.numbers)
    draw.note(sample=sample)
    return sample


def formula(sample: Sample, *terms: str) -> str:
    return f"{sample.outcome} ~ {' + '.join(terms)}"


def coefficients(sample: Sample, *models: Sequence[str]) -> Table:
    """A column of coefficients for each model, which is given as its terms."""
    columns = {
        f"model {place}": pd.Series(sample.preview(*terms).params, ["intercept", *terms])
        for place, terms in enumerate(models, 1)
    }
    table = pd.concat(columns, axis="columns").rename_axis("term").reset_index()
    return Table(table)


def with_and_without(sample: Sample, x: str, z: str) -> list[Part]:
    """The scene for a question about the overall slope of `x` and its partial slope."""
    return [
        sample.introduction(),
        f"Model 1 is `{formula(sample, x)}`, and model 2 is `{formula(sample, x, z)}`. "
        "These are their coefficients.",
        coefficients(sample, [x], [x, z]),
    ]
