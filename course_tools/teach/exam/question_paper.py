"""The pages that a student gets."""

from html import escape
from typing import NamedTuple

from reportlab.platypus import Flowable, HRFlowable, PageBreak, Paragraph, Spacer, Table

from course_tools.teach.exam import typesetting
from course_tools.teach.exam.plan import Plan
from course_tools.teach.exam.question import DIGITS_RULE, Question
from course_tools.teach.exam.typesetting import (
    BODY,
    HEADING,
    HEIGHT,
    ITEM,
    RULE,
    TITLE,
    WIDTH,
    height_of,
    marked_up,
)
from course_utils.display import count

LINE = 23  # points between the lines to write on
WORKING = 60  # the least room for working, above an answer's box
MOST_EXTRA = 140  # of its page's spare room that one question takes
CALCULATOR = "You may use a pocket calculator."
INSTRUCTIONS = {
    "choice": "Where there are options, circle the letter of the best one.",
    "number": f"Where there is a box, work above it and write one number in it. {DIGITS_RULE}",
    "written": "Where there are lines, answer in a few sentences.",
}


class Block(NamedTuple):
    """A question as it is set, before its room to answer."""

    question: Question
    flow: list[Flowable]

    def with_room(self, extra: float = 0) -> list[Flowable]:
        return [*self.flow, *_room_to_answer(self.question, extra)]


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
        Paragraph(f"{CALCULATOR} {instructions}", BODY),
    ]
    blocks = []
    for number, slot in enumerate(plan.slots, 1):
        question = slot.printed[plan.versions.index(letter)]
        label = heading(f"Question {number}", count(slot.points, "point"))
        blocks.append(Block(question, [*label, *asked(question)]))
    flow += _in_pages(blocks, HEIGHT - height_of(flow))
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


def _in_pages(blocks: list[Block], room: float) -> list[Flowable]:
    """Whole questions on each page. The first has only so much `room`."""
    flow: list[Flowable] = []
    page: list[Block] = []
    for block in blocks:
        height = height_of(block.with_room())
        if height >= room:
            flow += [*_spread(page, room), PageBreak()]
            page, room = [], HEIGHT
        page.append(block)
        room -= height
    return [*flow, *_spread(page, room)]


def _spread(page: list[Block], spare: float) -> list[Flowable]:
    """Share out a page's spare room: first for working and writing, and then below options."""
    flow: dict[int, list[Flowable]] = {}
    choices = [at for at, block in enumerate(page) if block.question.kind == "choice"]
    others = [at for at in range(len(page)) if at not in choices]
    for group in filter(None, [others, choices]):
        extra = max(0, min(MOST_EXTRA, (spare - 1) // len(group)))
        spare -= extra * len(group)
        flow |= {at: typesetting.unbroken(page[at].with_room(extra)) for at in group}
    return [each for at in sorted(flow) for each in flow[at]]


def _name_line() -> Flowable:
    cells = [Paragraph("Name", BODY), "", Paragraph("Student ID", BODY), ""]
    lines = [("LINEBELOW", (column, 0), (column, 0), 0.6, "black") for column in (1, 3)]
    style = [*lines, ("LEFTPADDING", (0, 0), (0, 0), 0), ("BOTTOMPADDING", (0, 0), (-1, 0), 0)]
    return Table([cells], [38, WIDTH - 228, 70, 120], style=style)


def _room_to_answer(question: Question, extra: float) -> list[Flowable]:
    if question.kind == "written":
        lines = 2 * question.points + 1 + int(extra // LINE)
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
        answer = Table([cells], [WIDTH - 200, 110, 90], [28], style=box)
        return [Spacer(0, WORKING + extra), answer]
    return [Spacer(0, extra)]
