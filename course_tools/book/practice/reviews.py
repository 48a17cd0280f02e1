"""Which questions each review page has, going by the contents, and the HTML that asks them."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import quote

from docutils.nodes import make_id
from nbformat import NotebookNode

from course_tools.book import conventions, figure_compression
from course_tools.book.build_cache import mirror
from course_tools.book.contents import Chapter
from course_tools.book.myst_page import raw_html
from course_tools.book.output_html import json_tag
from course_tools.book.practice import FOLDER, SCRIPT, STYLES
from course_tools.book.practice.drawn import Drawn, draw_bank
from course_tools.book.schedules import file_number
from course_utils.explore.assets import compact, source

MARK = re.compile(r"^<!-- *practice *--> *$", re.MULTILINE)
PRINTED = 8  # questions, where no script runs
HERE = Path(__file__).parent
PIECES = ("record.js", "card.js", "progress.js", "session.js")
NO_QUESTIONS = "<p>No lesson before this page has practice questions.</p>"


@dataclass(frozen=True)
class Topic:
    """A template, and the lesson in this book that teaches it."""

    template: Drawn
    lesson: Chapter

    def address(self, file: str) -> str:
        return f"{quote(file)}#{make_id(self.template.section)}".removesuffix("#")

    @property
    def place(self) -> str:
        lesson = self.lesson
        name = f"lesson {lesson.number}" if lesson.number else lesson.title
        return f"{name}, “{re.sub(r'[`*$]', '', self.template.section) or lesson.title}”"


class Reviews:
    """A book's review pages. With `live`, they ask every question, and otherwise a fixed few."""

    def __init__(
        self, chapters: Sequence[Chapter], notebooks: Sequence[NotebookNode], *, live: bool
    ) -> None:
        self._chapters, self._live = list(chapters), live
        self._notebooks = dict(zip(chapters, notebooks, strict=True))
        self._pages = [each for each in chapters if _is_review(self._notebooks[each])]
        self._topics: list[Topic] = []
        self._lessons = {
            chapter: number
            for chapter in (self._before(self._pages[-1]) if self._pages else ())
            if (number := file_number(chapter.notebook.name)) is not None
        }
        self._drawn = draw_bank(self._choose) if self._lessons else []

    def fill_in(self, chapter: Chapter, text: str) -> str:
        """A page's Markdown, with its questions in place of its mark."""
        if chapter not in self._pages:
            return text
        return MARK.sub(lambda _: raw_html(self._html(chapter)), text, count=1)

    def figures(self) -> dict[str, Path]:
        """Each figure's address from a review page, and its file."""
        files = (file for each in self._drawn for file in each.figures())
        return {f"{figure_compression.FOLDER}/{file.name}": file for file in files}

    def write_scripts(self, site: Path) -> None:
        files = {f"{each.name}.js": _script(each) for each in self._drawn}
        mirror(files | (_front_end() if self._drawn else {}), site / FOLDER)

    def _before(self, page: Chapter) -> list[Chapter]:
        return self._chapters[: self._chapters.index(page)]

    def _choose(self, bank: list[Drawn]) -> list[Drawn]:
        for lesson, number in self._lessons.items():
            its = [each for each in bank if each.lesson == number]
            cells = self._notebooks[lesson].cells
            headings = {"", *(text for cell in cells for _, text in conventions.headings(cell))}
            self._topics += [Topic(each, lesson) for each in its if each.section in headings]
            for lost in sorted({each.section for each in its} - headings):
                print(
                    f'{lesson.notebook.name} has no heading "{lost}", so the review pages leave '
                    "out the questions on it."
                )
        printed = (topic for page in self._pages for topic in self._printed(page))
        return list(
            dict.fromkeys(topic.template for topic in (self._topics if self._live else printed))
        )

    def _printed(self, page: Chapter) -> list[Topic]:
        """The lessons take turns, starting with those since the last review."""
        chance, before = Random(page.notebook.stem), self._before(page)
        start = max((before.index(each) for each in self._pages if each in before), default=0)
        lessons = before[start:] + chance.sample(before[:start], start)
        piles = [[topic for topic in self._topics if topic.lesson == each] for each in lessons]
        turns = zip_longest(*(chance.sample(pile, len(pile)) for pile in piles))
        topics = [topic for topic in chain.from_iterable(turns) if topic][:PRINTED]
        return chance.sample(topics, len(topics))

    def _html(self, page: Chapter) -> str:
        if not (topics := self._printed(page)):
            return NO_QUESTIONS
        still = "".join(
            _exercise(topic, number, page) for number, topic in enumerate(topics, start=1)
        )
        if not self._live:
            return self._with_figures(still)
        catalogue = json_tag("application/json", self._catalogue(page))
        return f'<div class="practice">{catalogue}<noscript>{still}</noscript></div>'

    def _with_figures(self, html: str) -> str:
        for address, file in self.figures().items():
            if address in html:
                encoded = b64encode(file.read_bytes()).decode()
                html = html.replace(address, f"data:image/webp;base64,{encoded}")
        return html

    def _catalogue(self, page: Chapter) -> list[dict[str, Any]]:
        """Later lessons too, since a question that was missed comes back on any page."""
        return [
            {
                "id": lesson.notebook.stem,
                "title": f"{lesson.number}. {lesson.title}".removeprefix(". "),
                "soFar": lesson in self._before(page),
                "topics": [
                    {
                        "name": topic.template.name,
                        "place": topic.place,
                        "href": topic.address(f"{lesson.page}.html"),
                    }
                    for topic in self._topics
                    if topic.lesson == lesson
                ],
            }
            for lesson in dict.fromkeys(topic.lesson for topic in self._topics)
        ]


def _is_review(notebook: NotebookNode) -> bool:
    return any(cell.cell_type == "markdown" and MARK.search(cell.source) for cell in notebook.cells)


def _exercise(topic: Topic, number: int, page: Chapter) -> str:
    """Marked up as a lesson's exercise is, so that the PDF takes its solution to the back."""
    asked = topic.template.variants()["printed"]
    options = "".join(f"<li>{choice['text']}</li>" for choice in asked.get("choices", ()))
    points = "".join(f"<li>{point}</li>" for point in asked.get("rubric", ()))
    rubric = points and f"<p>Give yourself a point if your answer:</p><ul>{points}</ul>"
    link = f'<a href="{topic.address(topic.lesson.notebook.name)}">{escape(topic.place)}</a>'
    return (
        f'<div class="exercise" id="{make_id(page.notebook.stem)}-question-{number}">'
        f"<h3>Question {number}</h3>{asked['scene']}<p>{asked['question']}</p>"
        f"{options and f'<ul>{options}</ul>'}"
        f'<details class="solution"><summary>Solution</summary><p>{asked["solution"]}</p>'
        f"{rubric}<p>See {link}.</p></details></div>"
    )


def _script(template: Drawn) -> str:
    """A script and not JSON, since a page opened from disk may not fetch a file."""
    return f"document.currentScript.variants = {compact(template.variants()['live'])};\n"


def _front_end() -> dict[str, str]:
    """The self-check's script is a module, which a page opened from disk may not load."""
    self_check = source("front/dom.js", "front/question.js").partition("export default")[0]
    own = "\n".join((HERE / name).read_text(encoding="utf-8") for name in PIECES)
    styles = (HERE / "practice.css").read_text(encoding="utf-8")
    return {
        SCRIPT: f"{{\n{self_check}\n{own}}}\n",
        STYLES: f"{source('front/theme.css', 'front/question.css')}\n{styles}",
    }
