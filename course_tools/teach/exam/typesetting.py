"""Paragraphs, tables, figures and pages, with ReportLab."""

import io
from collections.abc import Sequence
from html import escape
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib import colors, pagesizes
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import inch
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, Spacer

from course_tools.teach.exam import fonts
from course_tools.teach.exam.markup import inline_html
from course_tools.teach.exam.question import Grid, Image

PAPERS = {"letter": pagesizes.LETTER, "a4": pagesizes.A4}
WIDTH, HEIGHT = 6.8 * inch, 9.5 * inch  # of the text, which so has the same pages on either paper
RULE = colors.Color(0.55, 0.55, 0.55)
FIGURE_SCALE = 0.82  # brings a figure's lettering down to the size of the text
PADDING = 6  # on each side of a cell

BODY = ParagraphStyle("body", fontName=fonts.TEXT, fontSize=9.5, leading=13.5, spaceAfter=4)
SMALL = ParagraphStyle("small", BODY, fontSize=8.5, leading=11.5, spaceAfter=2)
HEADING = ParagraphStyle("heading", BODY, fontSize=10.5, leading=15)
TITLE = ParagraphStyle("title", BODY, fontName=fonts.BOLD, fontSize=16, leading=21, spaceAfter=6)
ITEM = ParagraphStyle(
    "item", BODY, leftIndent=30, bulletIndent=8, bulletFontName=fonts.TEXT, bulletFontSize=9.5
)
_NUMBER = ParagraphStyle("number", SMALL, alignment=TA_RIGHT)

fonts.register()
rl_config.useA85 = False  # it would encode each figure in pure Python, for no gain


def marked_up(text: object) -> str:
    """A template's text in ReportLab's markup."""
    code = f'<font face="{fonts.CODE}" backColor="#ececec">'
    return inline_html(text).replace("<code>", code).replace("</code>", "</font>")


def scene(parts: Sequence[str | Grid | Image]) -> list[Flowable]:
    flow: list[Flowable] = []
    for part in parts:
        if isinstance(part, Grid):
            notes = [Paragraph(escape(note), SMALL) for note in part.notes]
            flow += [Spacer(0, 2), table(part), Spacer(0, 3), *notes, Spacer(0, 4)]
        elif isinstance(part, Image):
            scale = min(FIGURE_SCALE * inch, WIDTH / part.inches[0])
            size = [scale * side for side in part.inches]
            flow += [platypus.Image(io.BytesIO(part.png), *size), Spacer(0, 4)]
        else:
            flow.append(Paragraph(marked_up(part), BODY))
    return flow


def table(grid: Grid, *commands: tuple[Any, ...]) -> Flowable:
    """Its cells are plain text. `commands` add to its ReportLab style."""

    def cell(text: str, is_numeric: bool, is_heading: bool) -> Flowable:
        text = text.replace("-", "−") if is_numeric and not is_heading else text
        text = escape(text).replace("\n", "<br/>")
        return Paragraph(f"<b>{text}</b>" if is_heading else text, _NUMBER if is_numeric else SMALL)

    rows = [
        [cell(text, each.is_numeric, not at) for text, each in zip(row, grid.columns, strict=True)]
        for at, row in enumerate(grid.rows())
    ]
    style = [
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, colors.black),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, colors.black),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, colors.black),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("TOPPADDING", (0, 0), (-1, -1), 1.5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1.5),
    ]
    return platypus.Table(rows, _column_widths(grid), style=[*style, *commands], hAlign="CENTER")


def _column_widths(grid: Grid) -> list[float]:
    """As wide as their text. If the page is too narrow for that, the widest ones wrap."""
    widths = [
        2 * PADDING
        + max(
            stringWidth(
                line.replace("-", "−"), fonts.BOLD if not at else fonts.TEXT, SMALL.fontSize
            )
            for at, text in enumerate([column.heading, *column.cells])
            for line in text.split("\n")
        )
        + 1
        for column in grid.columns
    ]
    limit = max(widths)
    while sum(min(width, limit) for width in widths) > WIDTH:
        limit -= 1
    return [min(width, limit) for width in widths]


def unbroken(flow: list[Flowable]) -> list[Flowable]:
    """On one page, and made smaller if it is taller than that."""
    height = sum(each.wrap(WIDTH, HEIGHT)[1] + each.getSpaceAfter() for each in flow)
    if height < HEIGHT:
        return [platypus.CondPageBreak(height), *flow]
    return [platypus.CondPageBreak(HEIGHT - 1), platypus.KeepInFrame(WIDTH, HEIGHT, flow)]


def pdf(flow: list[Flowable], title: str, footer: str, paper: str) -> bytes:
    """The same flow gives the same bytes."""
    width, height = PAPERS[paper]
    left, bottom = (width - WIDTH) / 2, height - HEIGHT - 0.65 * inch

    def foot(canvas: Canvas, document: Any) -> None:
        canvas.setFont(fonts.TEXT, 8)
        canvas.drawString(left, bottom - 20, footer)
        canvas.drawRightString(left + WIDTH, bottom - 20, f"Page {document.page}")

    frame = platypus.Frame(left, bottom, WIDTH, HEIGHT, 0, 0, 0, 0)
    file = io.BytesIO()
    platypus.BaseDocTemplate(
        file,
        pagesize=(width, height),
        pageTemplates=[platypus.PageTemplate(frames=[frame], onPage=foot)],
        title=title,
        author="",
        subject="",
        creator="",
        invariant=True,
        initialFontName=fonts.TEXT,
    ).build(flow)
    return file.getvalue()
