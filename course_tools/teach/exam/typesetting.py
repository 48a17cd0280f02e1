"""Paragraphs, tables, figures and pages, with ReportLab."""

import io
import re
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
from course_utils.display import Column

PAPERS = {"letter": pagesizes.LETTER, "a4": pagesizes.A4}
WIDTH, HEIGHT = 6.8 * inch, 9.8 * inch  # of the text, which so has the same pages on either paper
RULE = colors.Color(0.55, 0.55, 0.55)
FIGURE_SCALE = 0.82  # brings a figure's lettering down to the size of the text
PADDING = 6  # on each side of a cell

BODY = ParagraphStyle("body", fontName=fonts.TEXT, fontSize=9.5, leading=13, spaceAfter=3.5)
SMALL = ParagraphStyle("small", BODY, fontSize=8.5, leading=11.5, spaceAfter=2)
HEADING = ParagraphStyle("heading", BODY, fontSize=10.5, leading=15)
TITLE = ParagraphStyle("title", BODY, fontName=fonts.BOLD, fontSize=16, leading=21, spaceAfter=6)
ITEM = ParagraphStyle(
    "item", BODY, leftIndent=30, bulletIndent=8, bulletFontName=fonts.TEXT, bulletFontSize=9.5
)

WORD = r"(?:`[^`]+`|\S)+"  # code counts as one, whatever spaces it has
FORMULA = re.compile(rf"{WORD}(?: [=≈<>≤≥+−±×÷/~] {WORD})*")

fonts.register()
rl_config.useA85 = False  # it would encode each figure in pure Python, for no gain


def marked_up(text: object) -> str:
    """A template's text in ReportLab's markup."""
    text = FORMULA.sub(_on_one_line, str(text))
    code = f'<font face="{fonts.CODE}" backColor="#ececec">'
    return inline_html(text).replace("<code>", code).replace("</code>", "</font>")


def _on_one_line(formula: re.Match[str]) -> str:
    """With spaces at which no line ends, unless it is too long for any line."""
    lines = formula[0].replace("`", "").splitlines() or [""]
    width = max(stringWidth(line, fonts.CODE, BODY.fontSize) for line in lines)
    return formula[0].replace(" ", "\xa0") if width < WIDTH - ITEM.leftIndent else formula[0]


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
    widths = _column_widths(grid)
    scale = min(1, WIDTH / sum(widths))
    left = ParagraphStyle("cell", SMALL, fontSize=scale * SMALL.fontSize)
    right = ParagraphStyle("number", left, alignment=TA_RIGHT)

    def cell(text: str, is_numeric: bool, is_heading: bool) -> Flowable:
        text = text.replace("-", "−") if is_numeric and not is_heading else text
        text = escape(text).replace("\n", "<br/>")
        return Paragraph(f"<b>{text}</b>" if is_heading else text, right if is_numeric else left)

    rows = [
        [cell(text, each.is_numeric, not at) for text, each in zip(row, grid.columns, strict=True)]
        for at, row in enumerate(grid.rows())
    ]
    everywhere = (0, 0), (-1, -1)
    style = [
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, colors.black),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, colors.black),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, colors.black),
        ("VALIGN", *everywhere, "TOP"),
        *((f"{side}PADDING", *everywhere, 1.5) for side in ("TOP", "BOTTOM")),
        *((f"{side}PADDING", *everywhere, scale * PADDING) for side in ("LEFT", "RIGHT")),
    ]
    return platypus.Table(rows, [scale * width for width in widths], style=[*style, *commands])


def _column_widths(grid: Grid) -> list[float]:
    """As wide as their text. On too narrow a page the widest wrap, but never inside a word."""

    def widest(column: Column, separator: str | None) -> float:
        texts = [(column.heading, fonts.BOLD), *((cell, fonts.TEXT) for cell in column.cells)]
        pieces = [
            stringWidth(piece.replace("-", "−"), font, SMALL.fontSize)
            for text, font in texts
            for piece in text.split(separator)
        ]
        return max(pieces, default=0) + 2 * PADDING + 1

    spans = [(widest(column, None), widest(column, "\n")) for column in grid.columns]
    for limit in range(int(WIDTH), 0, -1):
        widths = [max(word, min(line, limit)) for word, line in spans]
        if sum(widths) <= WIDTH:
            break
    return widths


def height_of(flow: list[Flowable]) -> float:
    return sum(float(each.wrap(WIDTH, HEIGHT)[1] + each.getSpaceAfter()) for each in flow)


def unbroken(flow: list[Flowable]) -> list[Flowable]:
    """On one page, and made smaller if it is taller than that."""
    height = height_of(flow)
    if height < HEIGHT:
        return [platypus.CondPageBreak(height), *flow]
    return [platypus.CondPageBreak(HEIGHT - 1), platypus.KeepInFrame(WIDTH, HEIGHT, flow)]


def pdf(flow: list[Flowable], title: str, footer: str, paper: str) -> bytes:
    """The same flow gives the same bytes."""
    width, height = PAPERS[paper]
    left, bottom = (width - WIDTH) / 2, height - HEIGHT - 0.55 * inch

    def foot(canvas: Canvas, document: Any) -> None:
        canvas.setFont(fonts.TEXT, 8)
        canvas.drawString(left, bottom - 17, footer)
        canvas.drawRightString(left + WIDTH, bottom - 17, f"Page {document.page}")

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
