"""The text that the search page looks through, one entry for each section."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag

HEADINGS = ("h1", "h2", "h3")
BLOCKS = ("p", "li", "td", "th", "pre", "div")
# Results must not give away an answer.
UNSEARCHED = {"solution", "fold", "output-widget", "practice"}
# Someone who searches a textbook wants the explanation first, even before an exercise's heading.
WEIGHTS = {"teaching": 1, "exercise": 0.25, "reference": 0.2}


def entries(page: BeautifulSoup, name: str, *, is_lesson: bool) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    for section in page.find_all("section"):
        if heading := section.find(HEADINGS, recursive=False):
            anchor = "" if heading.name == "h1" else f"#{section['id']}"
            kind = "exercise" if "exercise" in section.get_attribute_list("class") else "teaching"
            found.append(
                {
                    "id": f"{name}.html{anchor}",
                    "heading": re.sub(r"^(\w+ \d+) (?=[A-Z])", r"\1. ", heading.get_text()),
                    "text": " ".join("".join(_own_text(section)).split()),
                    "weight": WEIGHTS[kind if is_lesson else "reference"],
                }
            )
    return [entry | {"page": found[0]["heading"]} for entry in found]


def _own_text(element: Tag) -> Iterator[str]:
    for child in element.children:
        if type(child) is NavigableString:  # its subclasses are comments, scripts and styles
            yield child
        elif isinstance(child, Tag) and child.name not in HEADINGS:
            subsection = child.name == "section" and child.find(HEADINGS, recursive=False)
            classes = set(" ".join(child.get_attribute_list("class")).split())
            if "math" in classes:
                yield _formula(child.get_text()) if child.name == "span" else " "
            elif not subsection and not classes & UNSEARCHED:
                yield from _own_text(child)
                yield " " * (child.name in BLOCKS)


def _formula(tex: str) -> str:
    r"""Enough of a short formula to read in an excerpt.

    >>> _formula(r"\(R^2 + \beta_{1}\)")
    'R² + beta1'
    """
    return re.sub(r"\\[(),]|\\(?:text|mathrm)|[\\{}_]", "", tex).replace("^2", "²")


def script(sections: Iterable[dict[str, Any]]) -> str:
    """A script and not JSON, since a page opened from disk may not fetch a file."""
    return f"const SECTIONS = {json.dumps(list(sections), ensure_ascii=False)};\n"
