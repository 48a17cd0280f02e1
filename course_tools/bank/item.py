"""A drawn question, and the three kinds that a template can return."""

import io
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from course_utils.display import format_number
from course_utils.explore.wording import steady
from course_utils.questions.content import question_content

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEEWAY = 0.01  # as a share of the answer: room for rounding on the way to it


class Unsuitable(Exception):
    """These data make a poor question, so the template is drawn again."""


def require(condition: object, what: str) -> None:
    """Draw again unless `condition` holds. `what` is reported if it never does."""
    if not condition:
        raise Unsuitable(what)


def show(value: float) -> str:
    """A number for a sentence, with the digits that a table would give it.

    >>> show(-1234.56), show(2.5), show(12)
    ('−1,235', '2.50', '12')
    """
    digits = f"{value:,}" if isinstance(value, Integral) else format_number(steady(value))
    return digits.replace("-", "−")


def printed(value: float) -> float:
    """A number as a table prints it, which is all that a student has to work with.

    >>> printed(0.012345), printed(12345.6)
    (0.0123, 12346.0)
    """
    return float(format_number(steady(value)).replace(",", ""))


@dataclass(frozen=True)
class Picture:
    """A figure, drawn only when it is needed. `alt` describes it without giving the answer."""

    alt: str
    draw: Callable[["Figure"], object]
    inches: tuple[float, float] = (4.8, 2.8)

    def png(self, dpi: int = 150) -> bytes:
        from matplotlib import style
        from matplotlib.figure import Figure

        from course_utils.plots.canvas import STYLE

        file = io.BytesIO()
        with style.context(["default", STYLE]):
            figure = Figure(figsize=self.inches)
            self.draw(figure)
            figure.savefig(file, dpi=dpi, metadata={"Software": None})
        return file.getvalue()


Part: TypeAlias = str | pd.DataFrame | Picture


class Answer(NamedTuple):
    """A number or an option, with what is said of it. The right one has no misconception."""

    value: float | str
    why: str
    misconception: str = ""


@dataclass(frozen=True)
class Item:
    """Its text is a self-check's: only `code`, *emphasis* and **bold** mean anything."""

    kind: Literal["number", "choice", "written"]
    scene: tuple[Part, ...]  # paragraphs, tables and pictures
    question: str
    answers: tuple[Answer, ...]  # a choice's are in the order to show them
    tolerance: float = 0
    unit: str = ""
    rubric: tuple[str, ...] = ()  # a point each
    case: str = ""  # which line of reasoning the seed chose
    facts: Mapping[str, Any] = field(default_factory=dict)  # what was drawn, for the tests

    @property
    def right(self) -> Answer:
        """The answer and its worked solution. For a written question, a model answer."""
        return next(answer for answer in self.answers if not answer.misconception)

    @property
    def mistakes(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.misconception]

    @property
    def points(self) -> int:
        return len(self.rubric) or 1

    def content(self) -> dict[str, Any]:
        """The question as a self-check holds it. A written one has no such form."""
        right = self.right
        if self.kind == "choice":
            options = {str(answer.value): answer.why for answer in self.answers}
            return question_content(self.question, options, answer=right.value)
        return question_content(
            self.question,
            answer=right.value,
            tolerance=self.tolerance,
            unit=self.unit,
            why=right.why,
            wrong={float(mistake.value): mistake.why for mistake in self.mistakes},
        )


def number(
    scene: Sequence[Part],
    question: str,
    answer: float,
    working: str,
    mistakes: Mapping[str, tuple[float, str]],
    *,
    unit: str = "",
    tolerance: float | None = None,
) -> Item:
    """A number to type. `mistakes` maps a misconception's name to its result and why it is wrong.

    The tolerance is 1% of the answer unless given. A count needs `tolerance=0`.
    """
    answers = [Answer(steady(answer), working)]
    answers += [Answer(steady(value), why, name) for name, (value, why) in mistakes.items()]
    values = [float(each.value) for each in answers]
    require(all(map(math.isfinite, values)), "every answer is finite")
    if tolerance is None:
        require(answer, "the answer is not zero, or has a tolerance")
        tolerance = steady(LEEWAY * abs(answer), 2)
    for first, second in combinations(values, 2):
        # Two digits are enough in practice, so they must be enough to tell any two apart.
        apart = abs(first - second) > 3 * tolerance
        apart &= not tolerance or steady(first, 2) != steady(second, 2)
        require(apart, f"the answers differ, unlike {show(first)} and {show(second)}")
    return Item("number", tuple(scene), question, tuple(answers), tolerance, unit)


def choice(
    scene: Sequence[Part],
    question: str,
    answer: str,
    working: str,
    mistakes: Mapping[str, tuple[str, str]],
) -> Item:
    """One option to pick. `mistakes` is as for `number`. The options are shuffled later."""
    answers = [Answer(answer, working)]
    answers += [Answer(text, why, name) for name, (text, why) in mistakes.items()]
    require(len({each.value for each in answers}) == len(answers) > 1, "the options differ")
    return Item("choice", tuple(scene), question, tuple(answers))


def written(scene: Sequence[Part], question: str, answer: str, rubric: Sequence[str]) -> Item:
    """A few sentences to write. `answer` is a model answer, and each rubric item is a point."""
    return Item("written", tuple(scene), question, (Answer(answer, ""),), rubric=tuple(rubric))
