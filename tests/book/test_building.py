"""Rebuilding, dropping a lesson, and what stops a build."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_tools import cli
from course_utils import paths
from course_utils.errors import CourseError
from tests.book.small_course import SmallCourse


@pytest.fixture
def course(tmp_path):
    return SmallCourse(tmp_path)


def test_the_command_says_where_the_book_is(course, monkeypatch, capsys):
    monkeypatch.setattr(paths, "BOOK_CONFIG", course.config)
    cli.main(["book", "--out", str(course.out)])
    assert str(course.out.resolve() / "index.html") in capsys.readouterr().out
    assert course.page("index").article.a["href"] == "01-line.html#a-steep-slope"


def test_a_rebuild_gives_the_same_site_as_a_first_build(course, tmp_path):
    course.build()
    course.write("02-plane", "# 2. A new title", "New words.")
    course.build()
    assert "A new title" in course.page("01-line").select_one("#contents").text
    course.write("01-line", "# 1. The line", "## A steep slope\n\nDownhill.")
    course.build()
    rebuilt = course.published()
    course.out = tmp_path / "afresh"
    course.build()
    assert rebuilt == course.published()


def test_a_dropped_lesson_leaves_no_trace_and_its_links_become_text(course):
    course.build()
    (course.out / "CNAME").write_text("mine", encoding="utf-8")
    course.list("02-plane")
    course.build()
    assert course.page("index").article.p.decode_contents() == "Start with the line."
    files = course.published()
    assert not [name for name, data in files.items() if b"01-line" in data + name.encode()]
    assert files["CNAME"] == b"mine"


def test_a_preview_ignores_missing_and_broken_notebooks(course):
    (course.notebooks / "01-line.ipynb").unlink()
    (course.notebooks / "02-plane.ipynb").write_text("{", encoding="utf-8")
    with pytest.raises(CourseError, match=r"no notebook at .*01-line"):
        course.build()
    course.build("welcome")
    assert sorted(path.name for path in course.out.glob("*.html")) == ["index.html", "search.html"]


def test_two_builds_of_one_folder_take_turns(course):
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        builds = [pool.submit(course.build) for _ in range(2)]
    assert [build.result().is_file() for build in builds] == [True, True]


def test_stale_outputs_are_replaced_and_the_source_is_left_alone(course):
    edited = new_code_cell("print(6 * 7)", execution_count=1)
    edited.outputs = [new_output("stream", text="forty-one")]
    course.write("02-plane", "# 2. The plane", edited)
    source = (course.notebooks / "02-plane.ipynb").read_bytes()
    course.build()
    assert course.page("02-plane").select_one(".output").text == "42"
    download = nbformat.read(course.out / "notebooks/02-plane.ipynb", as_version=4)
    assert download.cells[1].outputs[0].text == "42\n"
    assert (course.notebooks / "02-plane.ipynb").read_bytes() == source


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("[next](03-never.ipynb)", r"02-plane.ipynb: its link to 03-never.ipynb leads nowhere"),
        ("[back](01-line.ipynb#No-such)", r"link to 01-line.html#no-such leads nowhere"),
        ("[answers](../homework/hw1/hw1.ipynb)", r"hw1.ipynb leads nowhere"),
        ("#### Too deep", r"02-plane.ipynb, at '#### Too deep'.*Non-consecutive"),
        ("![a logo](https://example.invalid/logo.png)", r"outside the book"),
        ("![](data:image/png;base64,AAAA)", r"no alt text"),
        ("![a plot](lost.png)", r"cell 2 .*no picture at"),
        (new_markdown_cell("Secret", metadata={"nbgrader": {}}), r"is homework"),
    ],
)
def test_a_fault_fails_every_build_and_changes_nothing(course, cell, message):
    course.build()
    before = course.published()
    course.write("02-plane", "# 2. The plane", cell)
    for _ in range(2):
        with pytest.raises(CourseError, match=message):
            course.build()
    assert course.published() == before


def test_renaming_a_heading_breaks_the_link_from_an_unchanged_page(course):
    course.build()
    course.write("01-line", "# 1. The line", "## A gentle slope")
    with pytest.raises(CourseError, match=r"welcome\.ipynb: its link"):
        course.build()


@pytest.mark.parametrize("text", ["", "root: [", "title: x", "{root: a, parts: [3]}"])
def test_broken_settings_are_explained(course, text):
    course.config.write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=r"_toc\.yml"):
        course.build()


def test_edits_in_jupyter_book_yml_stop_the_build_until_they_are_moved(course):
    edited = course.config.with_name("jupyter_book.yml")
    toc = "  root: notebooks/welcome\n  parts:\n  - chapters:\n    - file: notebooks/02-plane\n"
    settings = "title: Stats 201\nhtml:\n  extra_footer: Spring term\n"
    edited.write_text(f"{settings}toc:\n{toc}", encoding="utf-8")
    with pytest.raises(CourseError, match=r"no longer read.*_toc\.yml.*_config\.yml"):
        course.build()
    course.config.write_text(toc, encoding="utf-8")
    course.config.with_name("_config.yml").write_text(settings, encoding="utf-8")
    edited.unlink()
    course.build()
    page = course.page("02-plane")
    assert page.title.text == "The plane · Stats 201"
    assert "Spring term" in page.footer.text
    assert "01-line.html" not in course.published()


def test_a_folder_of_other_work_is_refused(course):
    course.out.mkdir()
    (course.out / "index.html").write_text("my home page", encoding="utf-8")
    with pytest.raises(CourseError, match="not a book that this command built"):
        course.build()
    assert course.published() == {"index.html": b"my home page"}


def test_a_file_added_to_the_book_by_hand_is_never_overwritten(course):
    course.list("01-line")
    course.build()
    (course.out / "02-plane.html").write_text("mine", encoding="utf-8")
    course.list("01-line", "02-plane")
    with pytest.raises(CourseError, match=r"02-plane\.html"):
        course.build()
    assert course.published()["02-plane.html"] == b"mine"
