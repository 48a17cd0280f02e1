"""A drawn question as plain data, which no later change to its template can alter."""

import base64
import re
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

import pandas as pd

from course_tools.bank.item import Answer, Item, Part, Picture, show
from course_tools.bank.sample import Sample
from course_tools.bank.template import natural_order
from course_tools.teach.exam import fonts
from course_utils.display import Column, whole_layout
from course_utils.errors import CourseError

DPI = 150
MINUTES = {"choice": 2, "number": 2.5, "written": 5}
LETTERS = "abcdefghij"
DIGITS_RULE = "Keep at least three significant digits, as in 0.0123 or 45.6."


@dataclass(frozen=True)
class Grid:
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    def rows(self) -> list[tuple[str, ...]]:
        """The headings, and then the cells."""
        return list(zip(*([each.heading, *each.cells] for each in self.columns), strict=True))


@dataclass(frozen=True)
class Image:
    alt: str
    inches: tuple[float, float]
    encoded: str  # a PNG file, in base 64

    @property
    def png(self) -> bytes:
        return base64.b64decode(self.encoded)


@dataclass(frozen=True)
class Question:
    """The fields are an `Item`'s, and its `subjects`."""

    kind: str
    scene: tuple[str | Grid | Image, ...]
    question: str
    answers: tuple[Answer, ...]
    tolerance: float
    unit: str
    rubric: tuple[str, ...]
    points: int
    subjects: tuple[str, ...] = ()

    @property
    def right(self) -> Answer:
        return next(answer for answer in self.answers if not answer.misconception)

    @property
    def images(self) -> list[Image]:
        return [part for part in self.scene if isinstance(part, Image)]

    @property
    def is_ordered(self) -> bool:
        """Whether it has options that an LMS should not shuffle."""
        return self.kind == "choice" and natural_order(self.answers) == list(self.answers)

    def limits(self) -> tuple[Decimal, Decimal]:
        """The least and the greatest number that is right."""
        answer, tolerance = Decimal(str(self.right.value)), Decimal(str(self.tolerance))
        return answer - tolerance, answer + tolerance

    def accepted(self) -> str:
        """The limits for a marker, with few digits, and rounded inwards."""
        if not self.tolerance:
            return "exactly"
        step = Decimal(10) ** min(0, Decimal(str(self.tolerance)).adjusted() - 1)
        low, high = self.limits()
        low, high = low.quantize(step, ROUND_CEILING), high.quantize(step, ROUND_FLOOR)
        return f"{low:z,f} to {high:z,f}".replace("-", "−")

    def shown(self, answer: Answer) -> str:
        """An option's letter, or a number as the key prints it."""
        if self.kind == "choice":
            return f"({LETTERS[self.answers.index(answer)]})"
        value = float(answer.value)
        return show(value) if self.tolerance else f"{value:z,.10g}".replace("-", "−")


def freeze(item: Item) -> Question:
    """Round its tables and draw its figures."""
    answers = tuple(
        each._replace(value=float(each.value)) if item.kind == "number" else each
        for each in item.answers
    )
    question = Question(
        item.kind,
        tuple(map(_frozen_part, item.scene)),
        item.question,
        answers,
        float(item.tolerance),
        item.unit,
        item.rubric,
        item.points,
        subjects(item),
    )
    _check_words(question)
    _check_marking(question)
    return question


def subjects(item: Item) -> tuple[str, ...]:
    """The relationships in real data that it shows, such as "evals: score ~ age"."""
    sample = item.facts.get("sample")
    if not isinstance(sample, Sample):
        return ()
    predictors = (*sample.numbers, *sample.groups)
    return tuple(f"{sample.study.dataset}: {sample.outcome} ~ {each}" for each in predictors)


def restore(record: dict[str, Any]) -> Question:
    """The reverse of `dataclasses.asdict`, after a trip through JSON."""
    parts: dict[str, Any] = {
        "scene": tuple(map(_restored_part, record["scene"])),
        "answers": tuple(Answer(*each) for each in record["answers"]),
        "rubric": tuple(record["rubric"]),
        "subjects": tuple(record.get("subjects", ())),
    }
    return Question(**record | parts)


def _frozen_part(part: Part) -> str | Grid | Image:
    if isinstance(part, Picture):
        return Image(part.alt, part.inches, base64.b64encode(part.png(DPI)).decode())
    if isinstance(part, pd.DataFrame):
        layout = whole_layout(part)
        return Grid(tuple(layout.columns), tuple(layout.notes))
    if isinstance(part, str):
        return part
    raise CourseError(f"A scene holds text, DataFrames and Pictures, not {type(part).__name__}.")


def _restored_part(part: Any) -> str | Grid | Image:
    if isinstance(part, str):
        return part
    if "columns" in part:
        return Grid(tuple(Column(*each) for each in part["columns"]), tuple(part["notes"]))
    return Image(part["alt"], tuple(part["inches"]), part["encoded"])


def _check_words(question: Question) -> None:
    words: list[object] = [question.question, question.unit, *question.rubric]
    for answer in question.answers:
        words += answer[1:] if question.kind == "number" else answer
    for part in question.scene:
        if isinstance(part, Grid):
            words += [*part.notes, *(cell for row in part.rows() for cell in row)]
        else:
            words.append(part.alt if isinstance(part, Image) else part)
    for text in words:
        if not isinstance(text, str):
            raise CourseError(f"{text!r} must be text. `show` turns a number into text.")
        fonts.check_printable(text)
        fonts.check_printable(" ".join(re.findall("`([^`]+)`", text)), fonts.CODE)


def _check_marking(question: Question) -> None:
    if sum(not each.misconception for each in question.answers) != 1:
        raise CourseError("Each wrong answer needs the name of its misconception.")
    if len(question.answers) > len(LETTERS):
        raise CourseError(f"A question can have at most {len(LETTERS)} answers.")
    for texts, what in [(question.scene, "scene"), (question.rubric, "rubric")]:
        if len(texts) > 3 and all(isinstance(text, str) and len(text) == 1 for text in texts):
            raise CourseError(f'The {what} must be a list, such as ["Some words."].')
    if question.kind == "number" and question.tolerance:
        low, high = question.limits()
        if not low <= Decimal(f"{question.right.value:.3g}") <= high:
            raise CourseError(
                f"Students keep three significant digits, and a tolerance of {question.tolerance} "
                "would mark that wrong. Widen it, or give `tolerance=0` for an exact answer."
            )
