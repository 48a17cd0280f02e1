"""Samples with a yes/no outcome, for the lessons on logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from course_tools.bank.chance import Draw
from course_tools.bank.item import require
from course_tools.bank.sample import Fit, Sample
from course_tools.bank.studies import Study

FEWEST = 8


class Event(NamedTuple):
    """The value of a study's outcome that counts as 1, and the name of that 0/1 column."""

    study: Study
    value: str | int
    name: str
    happened: str  # as in "the family switched wells"


# fmt: off
EVENTS = (
    Event(Study("whickham", "women surveyed in England in the 1970s", "woman", "outcome",
                ("age",), ("smoker",)), "Dead", "died", "died within 20 years"),
    Event(Study("wells", "families in Bangladesh with an unsafe well", "family", "switch",
                ("arsenic", "distance", "education"), ("association",)),
          "yes", "switched", "switched wells"),
    Event(Study("titanic", "passengers on the Titanic", "passenger", "survived",
                ("age",), ("sex", "passengerClass")), "yes", "survived", "survived"),
    Event(Study("mroz", "married US women in 1975", "woman", "inlf",
                ("educ", "exper", "age", "nwifeinc")), 1, "worked", "worked for pay"),
    Event(Study("atlantic_wages", "working men in the US", "man", "health_ins",
                ("wage", "age"), ("jobclass",)), "Yes", "insured", "had health insurance"),
    Event(Study("saratoga", "houses in Saratoga County", "house", "centralAir",
                ("bathrooms", "rooms", "age"), ("fuel",)),
          "Yes", "cooled", "had central air conditioning"),
    Event(Study("colleges", "US colleges in 1995", "college", "private",
                ("s_f_ratio", "perc_alumni", "top10perc")), "Yes", "private", "was private"),
)
RARE_EVENTS = (
    Event(Study("resume", "invented job applications sent to real employers", "application",
                "received_callback", (), ("job_city",)), 1, "called", "got a call"),
    Event(Study("munich_rent", "apartments in Munich", "apartment", "upmarket_kitchen",
                (), ("location", "bathroom_extras")), "yes", "kitchen", "had a luxury kitchen"),
    Event(Study("saratoga", "houses in Saratoga County", "house", "newConstruction",
                (), ("centralAir",)), "Yes", "new", "was newly built"),
)
# fmt: on


def predicted_by(**columns: str) -> list[Event]:
    """The events of these data sets, each with one numerical predictor, as in `titanic="age"`."""
    return [
        event._replace(study=event.study._replace(numbers=(columns[event.study.dataset],)))
        for event in EVENTS
        if event.study.dataset in columns
    ]


@dataclass(frozen=True)
class BinarySample(Sample):
    """Its outcome is 1 where the event `happened`, and 0 elsewhere."""

    happened: str

    def _meaning(self, column: str) -> str:
        if column == self.outcome:
            return f"1 if the {self.study.row} {self.happened} (0 if not)"
        return super()._meaning(column)


def binary_sample(
    draw: Draw,
    numbers: int = 0,
    groups: int = 0,
    *,
    rows: tuple[int, int] = (150, 400),
    events: Sequence[Event] = EVENTS,
) -> BinarySample:
    """As `draw.sample`, with enough 0s and 1s for a logistic model."""
    by_study = {event.study: event for event in events}
    drawn = draw.sample(numbers, groups, rows=rows, studies=list(by_study))
    event, data = by_study[drawn.study], drawn.data.copy()
    data[event.name] = (data.pop(drawn.outcome) == event.value).astype(int)
    ones = data[event.name]
    for part in [
        ones,
        *(ones[data[g] == level] for g in drawn.groups for level in drawn.levels(g)),
    ]:
        require(FEWEST <= part.sum() <= len(part) - FEWEST, "0s and 1s in every group")
    study = drawn.study._replace(outcome=event.name)
    sample = BinarySample(study, data, drawn.numbers, drawn.groups, event.happened)
    draw.note(sample=sample)
    return sample


def logistic(sample: Sample) -> tuple[Fit, list[str]]:
    """The fit to all of the sample's predictors, and the paragraphs that introduce it."""
    fit = sample.fit(f"{sample.outcome} ~ {' + '.join(sample.numbers + sample.groups)}", "logit")
    return fit, [sample.introduction(), f"The logistic model is `{fit.formula}`."]


def odds(probability: float) -> float:
    return probability / (1 - probability)
