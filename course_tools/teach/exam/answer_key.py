"""The pages that only an instructor sees: the key, and previews."""

from collections.abc import Sequence
from html import escape

from reportlab.lib.colors import Color
from reportlab.platypus import Flowable, PageBreak, Paragraph, Spacer

from course_tools.teach.exam import typesetting
from course_tools.teach.exam.plan import Plan, Slot
from course_tools.teach.exam.question import Grid, Question
from course_tools.teach.exam.question_paper import asked, heading
from course_tools.teach.exam.typesetting import BODY, ITEM, SMALL, TITLE, marked_up
from course_utils.display import Column, count

STRIPE = Color(0.92, 0.92, 0.92)


def key_pdf(plan: Plan) -> bytes:
    title = f"{plan.settings.title}: key"
    advice = (
        f"{plan.size}. This key marks papers that say <b>edition {plan.edition}</b> at the foot. "
        "A number is right anywhere in its range, ends included."
    )
    front = [Paragraph(escape(title), TITLE), Paragraph(advice, BODY), Spacer(0, 6), _grid(plan)]
    flow = typesetting.unbroken(front)
    for position, letter in enumerate(plan.versions):
        flow += [PageBreak(), Paragraph(f"Version {letter}: solutions", TITLE)]
        for number, slot in enumerate(plan.slots, 1):
            question = slot.printed[position]
            block = [
                *heading(f"{letter}{number}", _source(slot)),
                Paragraph(f"<i>{marked_up(question.question)}</i>", BODY),
            ]
            flow += typesetting.unbroken([*block, *_solution(question)])
    footer = f"{title} · edition {plan.edition} · not for students"
    return typesetting.pdf(flow, title, footer, plan.settings.paper)


def preview_pdf(title: str, shown: Sequence[tuple[str, Slot, Question]], paper: str) -> bytes:
    """Whole questions, each under its label and above its solution."""
    title = f"{title}: preview"
    flow: list[Flowable] = [Paragraph(escape(title), TITLE)]
    for label, slot, question in shown:
        block = [*heading(label, _source(slot)), *asked(question), Spacer(0, 4)]
        flow += typesetting.unbroken([*block, *_solution(question)])
    return typesetting.pdf(flow, title, f"{title} · not for students", paper)


def _source(slot: Slot) -> str:
    lesson = f"lesson {slot.lesson}" + (f", “{slot.section}”" if slot.section else "")
    return f"{count(slot.points, 'point')} · {lesson} · {slot.template}"


def _grid(plan: Plan) -> Flowable:
    def brief(question: Question) -> str:
        if question.kind == "written":
            return "see rubric"
        answer = question.shown(question.right)
        if question.kind == "choice":
            return answer
        gap = "\n" if len(plan.versions) > 2 else "  "
        return f"{answer}{gap}[{question.accepted()}]"

    columns = [
        Column("No.", [str(number + 1) for number in range(len(plan.slots))], True),
        Column("Points", [str(slot.points) for slot in plan.slots], True),
    ]
    for position, letter in enumerate(plan.versions):
        answers = [brief(slot.printed[position]) for slot in plan.slots]
        columns.append(Column(f"Version {letter}", answers, False))
    stripes = ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, STRIPE])
    return typesetting.table(Grid(tuple(columns), ()), stripes)


def _solution(question: Question) -> list[Flowable]:
    right = question.right
    if question.kind == "written":
        flow = [Paragraph(f"<b>Model answer.</b> {marked_up(right.value)}", BODY)]
        flow += [Paragraph("One point for an answer that:", BODY)] if question.rubric else []
        flow += [Paragraph(marked_up(line), ITEM, bulletText="☐") for line in question.rubric]
    else:
        if question.kind == "choice":
            detail = marked_up(right.value)
        else:
            detail = f"{marked_up(question.unit)} [{question.accepted()}]"
        flow = [
            Paragraph(f"<b>Answer: {question.shown(right)}</b> {detail}", BODY),
            Paragraph(marked_up(right.why), BODY),
        ]
    for wrong in question.answers:
        if wrong.misconception:
            named = f"{question.shown(wrong)}: {escape(wrong.misconception)}."
            why = "" if wrong.why in right.why else wrong.why  # the working is just above
            flow.append(Paragraph(f"✗ <b>{named}</b> {marked_up(why)}", SMALL))
    described = [f"The figure, in words: {escape(image.alt)}" for image in question.images]
    return [*flow, *(Paragraph(text, SMALL) for text in described)]
