"""Joins the built pages into one document for printing, with its answers at the back."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, SoupStrainer, Tag
from jinja2 import Environment, FileSystemLoader

from course_tools.book import self_checks, vendor
from course_tools.book.contents import Chapter, Contents
from course_tools.book.theme_extension import THEME


@dataclass(frozen=True)
class Bound:
    chapter: Chapter
    html: str
    sections: list[tuple[str, str]]  # each one's id and heading
    answers: list[str]  # to its self-checks
    solutions: list[str]


def bind(contents: Contents, site: Path) -> str:
    """The HTML of the whole book in `site`, for a file in that folder."""
    pages = {chapter.page for chapter in contents.chapters}
    templates = Environment(loader=FileSystemLoader(THEME))
    return templates.get_template("print.html").render(
        settings=contents.settings,
        logo=contents.logo()[0],
        author=contents.author(),
        parts=[_bound(chapter, site, pages) for chapter in contents.chapters],
        scripts=[vendor.maths_tags(vendor.FOLDER), vendor.widget_tags(vendor.FOLDER)],
    )


def _bound(chapter: Chapter, site: Path, pages: set[str]) -> Bound:
    text = (site / f"{chapter.page}.html").read_text(encoding="utf-8")
    page = BeautifulSoup(text, "html.parser", parse_only=SoupStrainer("article"))
    _make_anchors_unique(page, chapter.page, pages)
    for still in page.select(".practice > noscript"):
        still.unwrap()
    for fold in page.find_all("details"):
        fold["open"] = ""
    for picture in page.select("img[loading]"):
        del picture["loading"]
    for label in page.select(":is(h1, h3) > .eyebrow"):  # on one line, as its bookmark reads
        label.attrs, label.string = {"class": "number"}, f"{label.get_text()}."
    answers = _take_answers(page, chapter.page)
    solutions = _take_solutions(page, chapter.page)
    sections = [
        (str(heading.parent["id"]), heading.get_text())
        for heading in page.select("section > h2")
        if heading.parent
    ]
    return Bound(chapter, _with_own_widgets(page, chapter.page), sections, answers, solutions)


def _make_anchors_unique(page: BeautifulSoup, name: str, pages: set[str]) -> None:
    for element in page.select("section[id], details[id], a[id], span[id]"):
        element["id"] = f"{name}--{element['id']}"
    for link in page.select("a[href]"):
        address = urlsplit(str(link["href"]))
        target = unquote(address.path).removesuffix(".html")
        if address.scheme:
            continue
        if target in pages:
            link["href"] = f"#{target}--{address.fragment}".removesuffix("--")
        else:
            link.unwrap()


def _with_own_widgets(page: BeautifulSoup, name: str) -> str:
    """The page's HTML. The same cell gives its widgets the same ids in any notebook."""
    html = str(page)
    for model_id in self_checks.widget_models(page):
        html = html.replace(model_id, f"{quote(name)}-{model_id}")
    return html


def _take_answers(page: BeautifulSoup, name: str) -> list[str]:
    """Set each self-check as plain text, and return the answers."""
    models = self_checks.widget_models(page)
    answers: list[str] = []
    for check in page.select(".output-self-check"):
        if not (content := self_checks.content(check, models)):
            continue
        answers.append(self_checks.answer(content))
        choices = content.get("choices") or []
        items = "".join(f"<li>{choice['text']}</li>" for choice in choices)
        printed = (
            f'<div class="callout self-check"><p class="callout-label">Check yourself '
            f"{len(answers)} {_page_link(f'{name}--answers', 'Answer')}</p>"
            f"<p>{content['question']}</p>{f'<ol>{items}</ol>' if items else ''}</div>"
        )
        check.replace_with(_parsed(printed))
    return answers


def _take_solutions(page: BeautifulSoup, name: str) -> list[str]:
    """Leave a page reference in each solution's place, and return the solutions."""
    solutions: list[str] = []
    for solution in page.select("details.solution"):
        anchor = f"{name}--worked-{len(solutions) + 1}"
        exercise = solution.find_previous(["h1", "h2", "h3"])
        assert exercise and exercise.parent and solution.summary
        solution.replace_with(_parsed(f'<p class="see">{_page_link(anchor, "Solution")}</p>'))
        solution.summary.decompose()
        heading = f'<h3><a href="#{exercise.parent["id"]}">{exercise.decode_contents()}</a></h3>'
        solutions.append(f'<section id="{anchor}">{heading}{solution.decode_contents()}</section>')
    return solutions


def _page_link(anchor: str, words: str) -> str:
    return f'<a class="page-link" href="#{anchor}">{words} on page <i class="folio">0</i></a>'


def _parsed(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser")
