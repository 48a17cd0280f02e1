"""What the Moodle and Canvas files share: a question's HTML, and a way to write XML."""

import hashlib
import html
import re
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from course_tools.teach.exam.markup import inline_html
from course_tools.teach.exam.plan import Plan
from course_tools.teach.exam.question import DIGITS_RULE, Grid, Image, Question
from course_utils.display import escape

PLAIN_ALT = (
    "The figure for this question. If you cannot see it, ask your instructor to describe it."
)


def node(tag: str, *content: Element | str, **attributes: str) -> Element:
    """ElementTree escapes the text, so there is no CDATA section for `]]>` to close."""
    element = Element(tag, attributes)
    element.text = "".join(each for each in content if isinstance(each, str))
    element.extend(each for each in content if not isinstance(each, str))
    return element


def xml_file(root: Element) -> bytes:
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)


def decimal(value: float | str | Decimal) -> str:
    """
    >>> decimal(1.5e-7), decimal(1200.0)
    ('0.00000015', '1200')
    """
    return f"{Decimal(str(value)).normalize():zf}"


def label(plan: Plan, number: int) -> str:
    """With leading zeros, since an LMS sorts by name."""
    return f"Question {number:0{len(str(len(plan.slots)))}}"


def image_name(image: Image) -> str:
    return f"figure-{hashlib.sha256(image.png).hexdigest()[:16]}.png"


def text_html(text: object) -> str:
    """Both LMSs run MathJax, which ignores a delimiter in a tag of its own."""
    return re.sub(r"[$\\]", lambda mark: escape(mark[0]), inline_html(text))


def paragraph(text: object) -> str:
    return f"<p>{text_html(text)}</p>"


def question_html(question: Question, plan: Plan, image_folder: str) -> str:
    parts = []
    for part in [*question.scene, question.question]:
        if isinstance(part, Grid):
            parts.append(_table(part))
        elif isinstance(part, Image):
            # Any student can read alt text, and a figure in words can make a question easier.
            alt = html.escape(part.alt if plan.settings.describe_figures else PLAIN_ALT)
            parts.append(
                f'<p><img src="{image_folder}/{image_name(part)}" alt="{alt}" '
                f'width="{round(part.inches[0] * 110)}" style="max-width:100%;height:auto"></p>'
            )
        else:
            parts.append(paragraph(part))
    if question.kind == "number":
        unit = f" (in {question.unit})" if question.unit else ""
        digits = DIGITS_RULE if question.tolerance else "Give it exactly."
        # Moodle can take the comma of 1,234 for a decimal point.
        advice = f"Type only the number{unit}, with no separator between thousands. {digits}"
        parts.append(f"<p><em>{text_html(advice)}</em></p>")
    return "\n".join(parts)


def solution_html(question: Question) -> str:
    if question.kind != "written":
        return paragraph(question.right.why)
    items = "".join(f"<li>{text_html(line)}</li>" for line in question.rubric)
    rubric = f"<p>One point for an answer that:</p><ul>{items}</ul>" if items else ""
    return paragraph(question.right.value) + rubric


def _table(grid: Grid) -> str:
    def row(cells: tuple[str, ...], tag: str, more: str = "") -> str:
        sides = ["right" if column.is_numeric else "left" for column in grid.columns]
        tagged = [
            f'<{tag}{more} style="text-align:{side};padding:2px 10px;border-bottom:1px solid #bbb">'
            f"{escape(text)}</{tag}>"
            for text, side in zip(cells, sides, strict=True)
        ]
        return f"<tr>{''.join(tagged)}</tr>"

    headings, *rows = grid.rows()
    head, body = row(headings, "th", ' scope="col"'), "".join(row(each, "td") for each in rows)
    notes = "".join(f"<p>{escape(note)}</p>" for note in grid.notes)
    return (
        '<div style="overflow-x:auto"><table style="border-collapse:collapse;margin-bottom:1em">'
        f"<thead>{head}</thead><tbody>{body}</tbody></table></div>{notes}"
    )
