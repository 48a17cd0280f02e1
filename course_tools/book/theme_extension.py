"""The Sphinx extension that gives the book its theme and finishes each page.

Sphinx loads it in a process of its own, so it imports nothing that needs nbformat, which is slow.
"""

import gc
import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from ipython_pygments_lexers import IPython3Lexer
from sphinx.application import Sphinx

from course_tools.book import (
    glossary_links,
    links,
    page_styling,
    practice,
    schedules,
    search_index,
    self_checks,
    slides,
    vendor,
)

THEME = Path(__file__).with_name("theme")
# What a page loads if it has an element of each class.
SCRIPTS = {
    "math": vendor.maths_tags(vendor.FOLDER),
    "output-widget": vendor.widget_tags(vendor.FOLDER),
    "practice": practice.TAGS,
}


def setup(app: Sphinx) -> dict[str, Any]:
    gc.disable()  # the process is brief, and sweeping its pages' elements slows it
    app.add_html_theme("course", str(THEME))
    # Left to find this lexer itself, Pygments would search every installed package for each cell.
    app.add_lexer("ipython3", IPython3Lexer)
    app.connect("html-page-context", _finish_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _finish_page(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: object) -> None:
    if doctree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    chapter = next(chapter for chapter in context["chapters"] if chapter["page"] == name)
    if not (chapter["number"] or context["is_preview"]):
        schedules.follow_contents(page, context["chapters"], context["homework_needs"])
    page_styling.dress(page)
    targets = links.resolve(page, context["links"], name)
    deck = slides.cut(page)
    glossary_links.anchor_terms(page)
    if chapter["notebook"] == glossary_links.GLOSSARY:
        glossary_links.point_at_terms(page)
    context["deck"] = name + slides.SUFFIX if deck else ""
    # Sphinx skips unchanged pages, so each leaves on disk what the whole site needs from it.
    record = {
        "deck": context["deck"],
        "links": targets,
        "anchors": [element["id"] for element in page.find_all(id=True)],
        "faults": list(links.faults(page)),
        "search": search_index.entries(page, name, is_lesson=chapter["is_lesson"]),
    }
    Path(app.outdir, f"{name}.json").write_text(json.dumps(record), encoding="utf-8")
    context["body"] = str(page)
    context["outline"] = [
        (section["id"], heading.get_text())
        for section in page.find_all("section")
        if (heading := section.find("h2", recursive=False))
    ]
    context["scripts"] = [tags for needs, tags in SCRIPTS.items() if page.find(class_=needs)]
    if deck:
        state = page.select_one(self_checks.WIDGET_STATE) or ""
        html = app.builder.templates.render(
            "slides.html", context | {"slides": deck, "widget_state": str(state)}
        )
        Path(app.outdir, context["deck"]).write_text(html, encoding="utf-8")
