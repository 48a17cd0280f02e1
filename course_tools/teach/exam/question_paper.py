"""The pages that a student gets."""

from html import escape

from reportlab.platypus import Flowable, HRFlowable, Paragraph, Spacer, Table

from course_tools.teach.exam import typesetting
from course_tools.teach.exam.plan import Plan
from course_tools.teach.exam.question import DIGITS_RULE, Question
from course_tools.teach.exam.typesetting import BODY, HEADING, ITEM, RULE, TITLE, WIDTH, marked_up
from course_utils.display import count

LINE = 23  # points between the lines to write on
INSTRUCTIONS = {
    "choice": "Where there are options, circle the letter of the best one.",
    "number": f"Where there is a box, write one number in it. {DIGITS_RULE}",
}


def version_pdf(plan: Plan, letter: str) -> bytes:
    title = plan.settings.title
    kinds = {slot.kind for slot in plan.slots}
    instructions = " ".join(text for kind, text in INSTRUCTIONS.items() if kind in kinds)
    flow = [
        Paragraph(escape(title), TITLE),
        Paragraph(f"<b>Version {letter}</b> · {plan.size}", HEADING),
        Spacer(0, 12),
        _name_line(),
        Spacer(0, 8),
        Paragraph(instructions, BODY),
    ]
    for number, slot in enumerate(plan.slots, 1):
        question = slot.printed[plan.versions.index(letter)]
        block = [*heading(f"Question {number}", count(slot.points, "point")), *asked(question)]
        flow += typesetting.unbroken([*block, *_room_to_answer(question)])
    footer = f"{title} · version {letter} · edition {plan.edition}"
    return typesetting.pdf(flow, f"{title}, version {letter}", footer, plan.settings.paper)


def heading(name: str, about: str) -> list[Flowable]:
    rule = HRFlowable("100%", 0.5, color=RULE, spaceBefore=0, spaceAfter=5)
    text = f'<b>{escape(name)}</b>\xa0\xa0 <font size="8.5">{escape(about)}</font>'
    return [Spacer(0, 7), rule, Paragraph(text, HEADING)]


def asked(question: Question) -> list[Flowable]:
    flow = [*typesetting.scene(question.scene), Paragraph(marked_up(question.question), BODY)]
    if question.kind == "choice":
        flow += [
            Paragraph(marked_up(option.value), ITEM, bulletText=question.shown(option))
            for option in question.answers
        ]
    return flow


def _name_line() -> Flowable:
    cells = [Paragraph("Name", BODY), "", Paragraph("Student ID", BODY), ""]
    lines = [("LINEBELOW", (column, 0), (column, 0), 0.6, "black") for column in (1, 3)]
    style = [*lines, ("LEFTPADDING", (0, 0), (0, 0), 0), ("BOTTOMPADDING", (0, 0), (-1, 0), 0)]
    return Table([cells], [38, WIDTH - 228, 70, 120], style=style)


def _room_to_answer(question: Question) -> list[Flowable]:
    if question.kind == "written":
        lines = 2 * question.points + 1
        style = [("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE)]
        return [Table([[""]] * lines, [WIDTH], [LINE] * lines, style=style), Spacer(0, 12)]
    if question.kind == "number":
        label = "Answer" if question.tolerance else "Exact answer"
        cells = [label, "", Paragraph(marked_up(question.unit), BODY)]
        box = [
            ("BOX", (1, 0), (1, 0), 0.8, "black"),
            ("FONT", (0, 0), (0, 0), BODY.fontName, BODY.fontSize),
            ("ALIGN", (0, 0), (0, 0), "RIGHT"),
            ("VALIGN", (0, 0), (-1, 0), "MIDDLE"),
        ]
        return [Spacer(0, 30), Table([cells], [WIDTH - 200, 110, 90], [28], style=box)]
    return []
