"""A template's questions, as the HTML and plain data that a review page shows."""

from html import escape
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd
from bs4 import BeautifulSoup

from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Part, Picture
from course_tools.bank.template import Template
from course_tools.book import figure_compression, page_styling
from course_tools.book.figure_compression import Figure
from course_tools.book.practice import PUBLIC_SEEDS
from course_utils.display import whole_layout
from course_utils.questions.content import as_html

PIXELS_AN_INCH = 110


def draw(template: Template, count: int, folder: Path) -> dict[str, Any]:
    """Its `live` variants, and the first one `printed`. Their figures are saved in `folder`."""
    items = [template.draw(seed) for seed in seeds(template.name, count)]
    scenes = ["".join(_part(part, folder) for part in item.scene) for item in items]
    live: list[dict[str, Any]] = []
    for item, scene in zip(items, scenes, strict=True):
        page = BeautifulSoup(scene, "html.parser")
        page_styling.dress(page)
        if (variant := _asked(item) | {"scene": str(page)}) not in live:
            live.append(variant)
    return {"live": live, "printed": _asked(items[0]) | {"scene": scenes[0]}}


def seeds(name: str, count: int) -> list[int]:
    """A template's own few, which spread evenly over its first `draw.case`, and then its second.

    Left to chance, six variants of eight could have the same answer.
    """
    chance, parts = Random(name), [str(part) for part in range(count)]
    tries = {seed: Draw(seed, 0) for seed in chance.sample(PUBLIC_SEEDS, len(PUBLIC_SEEDS))}
    cases = {seed: (int(d.case(*parts)), int(d.case("0", "1"))) for seed, d in tries.items()}
    chosen: list[int] = []
    for part in chance.sample(range(count), count):
        misfit = {seed: (abs(a - part), b != part % 2) for seed, (a, b) in cases.items()}
        chosen.append(min(misfit, key=misfit.__getitem__))
        del cases[chosen[-1]]
    return chosen


def _asked(item: Item) -> dict[str, Any]:
    answer = as_html(str(item.right.value))
    if item.kind == "written":
        rubric = list(map(as_html, item.rubric))
        return {"question": as_html(item.question), "solution": answer, "rubric": rubric}
    content = item.content()
    if item.kind == "number":
        space = "" if item.unit.startswith("%") else " "
        answer = f"{content['shown']}{space}{content['unitName']}".strip()
    stop = "" if answer.endswith((".", "?", "!")) else "."
    return content | {"solution": f"<strong>{answer}{stop}</strong> {as_html(item.right.why)}"}


def _part(part: Part, folder: Path) -> str:
    if isinstance(part, Picture):
        return f'<div class="output-figure">{_picture(part, folder)}</div>'
    if isinstance(part, pd.DataFrame):
        return f'<div class="output-html">{_table(part)}</div>'
    return f"<p>{as_html(part)}</p>"


def _picture(picture: Picture, folder: Path) -> str:
    figure = Figure(picture.png())
    figure.save(folder)
    across, down = figure.size
    width = round(picture.inches[0] * PIXELS_AN_INCH)
    return (
        f'<img src="{figure_compression.FOLDER}/{figure.name}" alt="{escape(picture.alt)}" '
        f'width="{width}" height="{round(width * down / across)}">'
    )


def _table(table: pd.DataFrame) -> str:
    columns, notes, _ = whole_layout(table)
    tagged = []
    for heading, cells, is_numeric in columns:
        side = f'style="text-align:{"right" if is_numeric else "left"}"'
        top = f'<th scope="col" {side}>{escape(heading)}</th>' if heading else "<td></td>"
        tagged.append([top, *(f"<td {side}>{escape(cell)}</td>" for cell in cells)])
    head, *rows = (f"<tr>{''.join(row)}</tr>" for row in zip(*tagged, strict=True))
    below = "".join(f"<p><small>{escape(note)}</small></p>" for note in notes)
    return f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>{below}"
