"""Leads each link in the glossary to the paragraph in which a lesson introduces the term."""

import re

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id

GLOSSARY = "glossary.ipynb"


def point_at_terms(glossary: BeautifulSoup) -> None:
    for term in glossary.select("section > p > strong:first-child"):
        for link in term.find_next_siblings("a"):
            if re.fullmatch(r"(lesson )?\d+|the appendix", link.get_text()):
                link["href"] = f"{link['href']}#{_anchor(term)}"


def anchor_terms(lesson: BeautifulSoup) -> None:
    """Give each of a lesson's new terms an anchor. Its entry in the list is the last resort."""
    if not (listed := lesson.select_one("section#new-terms")):
        return
    prose = [
        paragraph
        for paragraph in reversed(listed.find_all_previous("p"))
        if not paragraph.find_parent(class_=["callout-goals", "output"])
    ]
    stressed = [
        (words.get_text(), paragraph)
        for stress in ("strong", "em")
        for paragraph in prose
        for words in paragraph.find_all(stress)
    ]
    plain = [(paragraph.get_text(), paragraph) for paragraph in prose]
    for term in listed.select("li > p > strong:first-child"):
        names = _names(term.get_text())
        places = [paragraph for text, paragraph in stressed if names.fullmatch(text.strip(" .,"))]
        places += [paragraph for text, paragraph in stressed + plain if names.search(text)]
        anchor = lesson.new_tag("span", attrs={"id": _anchor(term), "class": "term-anchor"})
        (places[0] if places else term).insert(0, anchor)


def _anchor(term: Tag) -> str:
    return make_id(f"term {term.get_text()}")


def _names(term: str) -> re.Pattern[str]:
    """Matches the term, its plural, or another name that it gives in brackets.

    >>> [bool(_names("offset (shift)").search(text)) for text in ("Offsets", "a shift", "shifty")]
    [True, True, False]
    """
    names = (name.strip() for name in re.split(r"(?<!\\)[()]|, ", term))
    either = "|".join(re.escape(name.removesuffix("s")) for name in names if name)
    return re.compile(rf"(?<!\w)(?:{either})(?:e?s)?(?!\w)", re.IGNORECASE)
