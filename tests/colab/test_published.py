"""What the site and a release give to a student in Colab."""

import nbformat
import pytest

from course_tools.book import conventions, execution
from course_tools.student import colab
from course_tools.student.site import KIT, WHEEL, Site, site_of
from course_utils import paths
from course_utils.errors import CourseError
from tests.book.small_course import SmallCourse
from tests.notebooks.making import code, run

ADDRESS = "https://ada.github.io/stats/"


@pytest.mark.parametrize(
    ("address", "repository", "expected"),
    [
        ("https://ada.github.io/stats", {}, "ada/stats/blob/gh-pages/"),
        ("https://ada.github.io", {}, "ada/ada.github.io/blob/gh-pages/"),
        ("https://ada.github.io/stats/2027/index.html", {}, "ada/stats/blob/gh-pages/2027/"),
        (
            ADDRESS,
            {"url": "https://github.com/ada/private", "branch": "main"},
            "ada/stats/blob/gh-pages/",
        ),
        (
            ADDRESS,
            {"url": "https://github.com/Ada/stats.git", "branch": "site"},
            "ada/stats/blob/site/",
        ),
        (
            "https://example.edu/stats",
            {"url": "https://github.com/ada/site"},
            "ada/site/blob/gh-pages/",
        ),
        ("https://example.edu/stats", None, ""),
    ],
)
def test_colab_is_sent_to_the_built_sites_repository(address, repository, expected):
    site = site_of({"html": {"baseurl": address}, "repository": repository})
    assert site.in_colab.removeprefix("https://colab.research.google.com/github/") == expected


def test_an_address_is_whole_and_stays_text():
    with pytest.raises(CourseError, match="whole address"):
        site_of({"html": {"baseurl": "ada.github.io/stats"}})
    site = site_of({"html": {"baseurl": "https://example.edu/a b;$(c)"}})
    assert site.address == "https://example.edu/a%20b%3B%24%28c%29/"


def test_solutions_and_answers_are_folded():
    lesson = execution.read(paths.NOTEBOOKS / "02-least-squares.ipynb")
    published = colab.lesson(lesson, Site(ADDRESS), {})
    nbformat.validate(published)
    headings = [published.cells[each[0]] for each in conventions.solutions(published.cells)]
    checks = list(filter(conventions.is_self_check, published.cells))
    assert headings and checks
    assert published.metadata.colab["collapsed_sections"] == [c.metadata.id for c in headings]
    assert all(c.metadata.cellView == "form" and c.source.startswith("# @title") for c in checks)
    assert "vnd.jupyter.widget" not in nbformat.writes(published)


def test_a_cell_that_fails_on_purpose_shows_its_error_and_stops_nothing(tmp_path):
    cells = {
        "start": "import course_utils as cu, statsmodels.formula.api as smf\n"
        "flats = cu.load('five_people').rename(columns={'income': 'rent', 'age': 'size'})"
    }
    errors = {}
    for name in ("00-getting-started.ipynb", "02-least-squares.ipynb"):
        lesson = execution.read(paths.NOTEBOOKS / name)
        (failing,) = (c for c in lesson.cells if conventions.has_tag(c, "raises-exception"))
        published = colab.lesson(lesson, Site(ADDRESS), {})
        cells[name] = next(cell.source for cell in published.cells if cell.id == failing.id)
        errors[name] = failing.outputs[0]
    shown = run(tmp_path, cells)
    for name, error in errors.items():
        (printed,) = shown[name]
        assert printed.output_type == "stream"
        assert printed.text.endswith(f"{error.ename}: {error.evalue}\n")


def test_the_site_links_to_colab_and_the_kit_and_has_the_wheel(tmp_path):
    course = SmallCourse(tmp_path)
    (tmp_path / "_config.yml").write_text(f"html:\n  baseurl: {ADDRESS}", encoding="utf-8")
    course.write("02-plane", "# 2. The plane", "[Back](01-line.ipynb#A-steep-slope)", code("1"))
    course.build()
    links = {a.text.strip(): a["href"] for a in course.page("02-plane").select(".running-head a")}
    assert links["Student’s kit"] == KIT
    assert {KIT, WHEEL} < course.published().keys()
    opened = links["Open in Colab"].partition("/github/ada/stats/blob/gh-pages/")[2]
    install, _, back, _ = execution.read(course.out / opened).cells
    assert install.source.endswith(ADDRESS + WHEEL)
    assert back.source == f"[Back]({ADDRESS}01-line.html#a-steep-slope)"
