"""Every random choice that a template makes."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from course_tools.bank.item import require
from course_tools.bank.sample import Sample
from course_tools.bank.studies import STUDIES, Study
from course_utils.data.catalogue import load

T = TypeVar("T")
FEWEST_IN_A_GROUP = 5


@cache
def _dataset(name: str) -> pd.DataFrame:
    data = load(name)
    data.attrs = {}  # pandas would copy the labels at every step
    return data


class Draw:
    """One try at a question. A seed's tries share their cases, and differ in all else."""

    def __init__(self, seed: int, attempt: int) -> None:
        self.rng = np.random.default_rng([1, attempt, seed])
        self.cases: list[str] = []
        self.facts: dict[str, Any] = {}
        self._for_cases = np.random.default_rng([0, 0, seed])

    def case(self, *cases: str) -> str:
        """The line of reasoning to ask for. Call it first, then `require` data that suit it."""
        self.cases.append(cases[int(self._for_cases.integers(len(cases)))])
        return self.cases[-1]

    def found(self, case: str) -> None:
        """In place of `case`, where the data fall each way often enough by themselves."""
        self.cases.append(case)

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        listed = list(items)
        return [listed[position] for position in self.rng.permutation(len(listed))]

    def note(self, **facts: Any) -> None:
        """Keep what was asked about, for a test that works out the answer by itself."""
        self.facts |= facts

    def sample(
        self,
        numbers: int = 0,
        groups: int = 0,
        *,
        levels: int = 2,
        rows: tuple[int, int] = (40, 120),
        studies: Sequence[Study] = STUDIES,
    ) -> Sample:
        """Complete rows from one of the `studies`, with so many predictors of each kind.

        Each category keeps `levels` of its levels, and any of them may be the reference level.
        """
        study = self.pick([s for s in studies if _offers(s, numbers, groups, levels)])
        predictors = tuple(self.shuffled(study.numbers)[:numbers])
        categories = tuple(self.shuffled(_with_levels(study, levels))[:groups])
        data = _dataset(study.dataset)[[study.outcome, *predictors, *categories]]
        for column in categories:
            kept = self.shuffled(data[column].cat.categories)[:levels]
            data = data.assign(**{column: data[column].cat.set_categories(kept)})
        data = data.dropna()
        size = int(self.rng.integers(rows[0], rows[1] + 1))
        require(len(data) > size, "the study has enough rows")
        data = data.sample(size, random_state=self.rng, ignore_index=True)
        smallest = [
            np.bincount(data[each].cat.codes, minlength=levels).min() for each in categories
        ]
        require(min(smallest, default=size) >= min(FEWEST_IN_A_GROUP, size // 4), "no tiny group")
        require(all(data[each].nunique() > 2 for each in predictors), "the predictors vary")
        self.facts["sample"] = Sample(study, data, predictors, categories)
        return self.facts["sample"]


@cache
def _with_levels(study: Study, levels: int) -> list[str]:
    data = _dataset(study.dataset)
    return [column for column in study.groups if len(data[column].cat.categories) >= levels]


def _offers(study: Study, numbers: int, groups: int, levels: int) -> bool:
    return len(study.numbers) >= numbers and len(_with_levels(study, levels)) >= groups
