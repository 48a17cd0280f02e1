"""The appendix has no number, but gets what a lesson gets."""

import json

import pytest
from bs4 import BeautifulSoup

from course_tools.book import generated, print_edition
from course_tools.book.contents import read_contents
from course_utils import paths
from tests.book.lecturing import layout_faults, open_deck
from tests.book.reading import PAGES
from tests.book.small_course import SmallCourse

APPENDIX = paths.NOTEBOOKS / "algebra.ipynb"
in_the_book = pytest.mark.skipif("algebra" not in PAGES, reason="this needs the appendix")


def test_its_terms_join_the_glossary(tmp_path, monkeypatch):
    course = SmallCourse(tmp_path)
    monkeypatch.setattr(paths, "BOOK_CONFIG", course.config)
    monkeypatch.setattr(paths, "NOTEBOOKS", course.notebooks)
    course.write("01-line", "# 1. The line", "## New terms\n\n- **slope**: tilt.")
    course.write("algebra", "# Appendix", "## New terms\n\n- **rank**: a count.\n- **slope**: b.")
    course.list("01-line", "algebra")
    assert [line for line in generated.glossary().splitlines() if line.startswith("**")] == [
        "**rank**: a count. ([the appendix](algebra.ipynb))",
        "**slope**: tilt. ([lesson 1](01-line.ipynb) and [the appendix](algebra.ipynb))",
    ]


@in_the_book
def test_the_glossary_leads_to_where_a_term_is_introduced(book):
    glossary, appendix = (
        BeautifulSoup((book / PAGES[name]).read_bytes(), "html.parser")
        for name in ("glossary", "algebra")
    )
    assert glossary.find("a", href="algebra.html#term-hat-matrix")
    assert "is called the hat matrix" in appendix.find(id="term-hat-matrix").parent.get_text()


@in_the_book
def test_its_slides_fit(page, book):
    open_deck(page, (book / "algebra.slides.html").as_uri())
    assert page.locator(".slide").count() >= 15
    assert layout_faults(page) == []


def test_search_and_the_printed_contents_treat_it_as_a_lesson(tmp_path):
    course = SmallCourse(tmp_path)
    course.write("algebra", "# Appendix", "## Projections\n\nShadows.")
    course.write("sources", "# Sources", "## Books\n\nFive.")
    course.list("01-line", "algebra", "sources")
    course.build()
    [script] = [text for text in course.published().values() if text.startswith(b"const SECTIONS")]
    sections = json.loads(script.partition(b"=")[2].rstrip(b";\n"))
    weights = {section["heading"]: section["weight"] for section in sections}
    assert weights["Projections"] == weights["A steep slope"] > weights["Books"]
    bound = print_edition.bind(read_contents(course.config), course.out)
    entries = BeautifulSoup(bound, "html.parser").select(".section-entry span")
    assert [entry.get_text() for entry in entries] == ["A steep slope", "Projections"]
