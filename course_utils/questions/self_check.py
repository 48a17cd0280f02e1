"""Self-check questions that answer back, in JupyterLab and in the book."""

from collections.abc import Mapping, Sequence
from typing import Any

import anywidget
import traitlets

from course_utils.digest import digest
from course_utils.explore.assets import compact, source
from course_utils.questions.content import question_content


class Question(anywidget.AnyWidget):
    """What `ask` returns. Its text and HTML forms hold the question, and never the answer."""

    _esm = source("front/dom.js", "front/question.js")
    _css = source("front/theme.css", "front/question.css")
    content = traitlets.Unicode().tag(sync=True)

    def __init__(self, question: str, content: dict[str, Any]) -> None:
        self.question, self.marking = question, content
        super().__init__(content=compact(content))

    def __repr__(self) -> str:
        return f"<Self-check: {self.question} (digest {digest(self.content)})>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        items = "".join(f"<li>{choice['text']}</li>" for choice in self.marking.get("choices", ()))
        still = (
            '<div class="cu-fallback tex2jax_ignore mathjax_ignore">'
            f"<p><strong>Check yourself.</strong> {self.marking['question']}</p>"
            f"{items and f'<ul>{items}</ul>'}</div>"
        )
        return data | {"text/plain": repr(self), "text/html": still}, metadata


def ask(
    question: str,
    choices: Mapping[str, str] | None = None,
    *,
    answer: str | float,
    tolerance: float | None = None,
    unit: str | Sequence[str] | None = None,
    why: str = "",
    wrong: Mapping[float, str] | None = None,
) -> Question:
    """A question that gives a reason for the right answer, and for each known wrong one.

    For multiple choice, give each choice with its reason, in the order to show them:

        ask("Can r be 2?", {"Yes": "It stops at 1.", "No": "It runs from -1 to 1."}, answer="No")

    For a number, give `why` it is right, and the `wrong` numbers that you expect. Anything
    within `tolerance` is right: by default, half of one per cent of the answer. So is the
    answer rounded to two or more significant digits, unless `tolerance` is 0. Name the `unit`,
    such as "euros", "%", or "" for a pure number, and no other unit is accepted.

        ask("What is the slope?", answer=0.313, tolerance=0.005, why="It multiplies `mother`.",
            wrong={46.7: "That is the intercept."})

    The text may hold `code`, *emphasis* and **bold**.
    """
    content = question_content(
        question, choices, answer=answer, tolerance=tolerance, unit=unit, why=why, wrong=wrong
    )
    return Question(question, content)
