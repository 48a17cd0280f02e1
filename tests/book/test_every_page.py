"""Each page of the real book, in Chromium. A console error or outside request fails any test."""

import gzip
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from course_tools.book import conventions, execution
from course_utils import paths
from tests.book.reading import PAGES, read_all_of, serious_violations, sideways_scroll

FIRST_LESSON_BYTES, FURTHER_LESSON_BYTES = 2_500_000, 600_000
MATHS_FAULTS = "mjx-merror, mjx-mtext[style*='color: red']"


def visit(page, site, address):
    """Read a whole page, and return the names of the files that it took."""
    taken = set()

    def note(request):
        taken.add(request.url)

    page.on("request", note)
    try:
        read_all_of(page, site + address)
    finally:
        page.remove_listener("request", note)
    return {unquote(url.removeprefix(site)) for url in taken if url.startswith(site)}


def gzipped(book, names):
    return sum(len(gzip.compress((book / name).read_bytes(), 6)) for name in names)


@pytest.mark.slow
@pytest.mark.parametrize("address", PAGES.values())
def test_page_is_complete_light_accessible_and_fits_a_phone(shared_page, book, site, address):
    page = shared_page
    taken = visit(page, site, address)
    faults = serious_violations(page)
    faults += [f"bad maths: {m.text_content()}" for m in page.locator(MATHS_FAULTS).all()]
    if (weight := gzipped(book, taken)) > FIRST_LESSON_BYTES:
        faults.append(f"{weight:,} bytes as the first page visited")
    own = {name for name in taken if not name.startswith("_static/")}
    if (weight := gzipped(book, own)) > FURTHER_LESSON_BYTES:
        faults.append(f"{weight:,} bytes as a further page")

    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]")
    faults += serious_violations(page, ["color-contrast", "link-in-text-block"])

    page.set_viewport_size({"width": 375, "height": 667})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
    faults += serious_violations(page, ["scrollable-region-focusable"])
    if extra := sideways_scroll(page):
        faults.append(f"scrolls {extra} px sideways on a phone")
    assert not faults, "\n".join(faults)


def test_the_checks_notice_a_bad_page(phone):
    phone.set_content('<meta name="viewport" content="width=375"><p style="width: 900px">Wide')
    assert any(fault.startswith("document-title") for fault in serious_violations(phone))
    assert sideways_scroll(phone) > 0


def test_the_second_lesson_is_light_even_if_it_is_the_first_with_maths(page, book, site):
    lessons = [address for address in PAGES.values() if address[0].isdigit()]
    if len(lessons) < 2:
        pytest.skip("this needs two lessons")
    first = visit(page, site, lessons[0])
    assert gzipped(book, visit(page, site, lessons[1]) - first) <= FURTHER_LESSON_BYTES


@pytest.mark.parametrize("name", [n for n in PAGES if not (paths.NOTEBOOKS / f"{n}.md").exists()])
def test_page_shows_its_notebook_and_offers_it_for_download(book, name):
    cells = execution.read(paths.NOTEBOOKS / f"{name}.ipynb").cells
    html = BeautifulSoup((book / PAGES[name]).read_bytes(), "html.parser")

    download = execution.read(book / html.select_one("a[download]")["href"])
    assert [cell.source for cell in download.cells] == [cell.source for cell in cells]
    folds = html.select("details.solution:not([open])")
    assert len(folds) == sum(map(conventions.is_solution_heading, cells))
    assert len(html.select(".output-self-check")) == sum(map(conventions.is_self_check, cells))

    for verbatim in html.select("pre, code, .math, .output"):
        verbatim.extract()
    text = html.article.get_text()
    assert [raw for raw in ("**", "$$", "\\$", "](", "<!--", "```", "+++") if raw in text] == []
