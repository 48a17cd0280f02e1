"""What a question is, wherever it is asked: its words, its answer, and the reason for each miss.

`explore/front/question.js` shows it, and judges what a reader types.
"""

import math
import re
from collections.abc import Mapping, Sequence
from html import escape
from numbers import Real
from typing import Any

from course_utils.errors import CourseError
from course_utils.explore.wording import decimals_for, fixed, steady

_MARKUP = re.compile(
    r"`(?P<code>[^`]+)`"
    r"|\*\*(?P<strong>\S(?:.*?\S)??)\*\*"
    r"|(?<![\w*])\*(?P<em>[^\s*](?:[^*`]*[^\s*])?)\*(?![\w*])"
)
_ASKS_FOR_PERCENT = re.compile(r"\b(in|what|which|a|many) (%|per ?cent(age)?\b)|\(%\)", re.I)


def as_html(text: str) -> str:
    """Text as HTML, in which only `code`, *emphasis* and **bold** mean anything.

    >>> as_html("Is `y ~ a * b` *really* <b>, or 2 * 3 * 4?")
    'Is <code>y ~ a * b</code> <em>really</em> &lt;b&gt;, or 2 * 3 * 4?'
    """

    def tagged(match: re.Match[str]) -> str:
        tag = str(match.lastgroup)
        inner = match[tag] if tag == "code" else _MARKUP.sub(tagged, match[tag])
        return f"<{tag}>{inner}</{tag}>"

    return _MARKUP.sub(tagged, escape(str(text), quote=False))


def question_content(
    question: str,
    choices: Mapping[str, str] | None = None,
    *,
    answer: str | float,
    tolerance: float | None = None,
    unit: str | Sequence[str] | None = None,
    why: str = "",
    wrong: Mapping[float, str] | None = None,
) -> dict[str, Any]:
    """A question as plain data, with its text as HTML. `ask` describes the arguments."""
    if choices is None:
        marking = _by_number(answer, tolerance, why, wrong or {}) | _unit(str(question), unit)
    elif tolerance is not None or unit is not None or why or wrong:
        raise CourseError(
            "`tolerance`, `unit`, `why` and `wrong` are for a numerical answer. "
            'With choices, put each reason beside its choice: {"choice": "reason"}.'
        )
    else:
        marking = _by_choice(choices, answer)
    return {"question": as_html(question), **marking}


def _by_choice(choices: Mapping[str, str], answer: object) -> dict[str, Any]:
    if not isinstance(choices, Mapping) or len(choices) < 2 or not all(choices.values()):
        raise CourseError('Give two or more choices, each with its reason: {"choice": "reason"}.')
    if answer not in choices:
        listed = ", ".join(map(repr, choices))
        raise CourseError(f"The answer, {answer!r}, must be one of the choices: {listed}.")
    return {
        "choices": [
            {"text": as_html(choice), "reason": as_html(reason), "right": bool(choice == answer)}
            for choice, reason in choices.items()
        ]
    }


def _by_number(
    answer: Any, tolerance: float | None, why: str, wrong: Mapping[float, str]
) -> dict[str, Any]:
    for value in (answer, *wrong):
        if not isinstance(value, Real) or not math.isfinite(value):
            raise CourseError(f"{value!r} is not a number. For answers in words, give choices.")
    if tolerance is None:
        tolerance = abs(answer) / 200
    if not 0 <= tolerance < math.inf:
        raise CourseError(f"The tolerance must be zero or more, not {tolerance}.")
    for value in wrong:
        if abs(value - answer) <= tolerance:
            raise CourseError(
                f"The wrong answer {value:g} is within {tolerance:g} of the right one, "
                "so it would be marked right. Use a smaller tolerance."
            )
    decimals = max(decimals_for(tolerance), 0) if tolerance else 9
    shown = fixed(answer, decimals)

    def kept(value: float) -> float:
        return round(steady(value, 12), decimals + 3) + 0.0

    return {
        "answer": kept(answer),
        "shown": shown.rstrip("0").rstrip(".") if decimals else shown,
        "tolerance": steady(tolerance, 6),
        "why": as_html(why),
        "wrong": [[kept(value), as_html(reason)] for value, reason in wrong.items()],
    }


def _unit(question: str, unit: str | Sequence[str] | None) -> dict[str, Any]:
    if unit is None:
        if not _ASKS_FOR_PERCENT.search(question):
            return {"units": None, "unitName": ""}
        unit = "%"
    spellings = [unit] if isinstance(unit, str) else unit
    if not isinstance(spellings, Sequence) or not all(isinstance(s, str) for s in spellings):
        raise CourseError(f'Give the unit as text, such as unit="euros", not {unit!r}.')
    units = [spelling for spelling in spellings if spelling]
    return {"units": units, "unitName": as_html(units[0]) if units else ""}
