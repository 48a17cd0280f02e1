"""`jupyter-book build .`, with the course's own _config.yml."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from course_utils import paths
from tests.book.small_course import SmallCourse

FIGURE = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"


def jupyter_book(folder):
    program = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    command = [program, "build", "--warningiserror", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    course = SmallCourse(folder)
    shutil.copy(paths.ROOT / "_config.yml", folder)
    for name in ("homework/hw1", ".venv", "tests", "class [2027]"):
        (folder / name).mkdir(parents=True)
        (folder / name / "marks.md").write_text("# Confidential", encoding="utf-8")
    (folder / "syllabus.md").write_text("# Term\n\n[Go](notebooks/01-line.ipynb)", encoding="utf-8")
    course.write("06-two", "# 6. Two lines", "## Reading the four numbers\n\nOffsets.")
    (course.notebooks / "review.md").write_text("# Review\n\n<!-- practice -->", encoding="utf-8")
    course.list("01-line", "02-plane", "../syllabus", "06-two", "review")
    course.write("03-dropped", "# 3. Confidential")
    course.write(
        "02-plane",
        "# 2. The plane",
        "See [a dropped lesson](03-dropped.ipynb), and $x^2$.\n\n<!-- numbers\n2 = workings\n-->",
        new_code_cell("import course_utils as cu\ncu.explore.correlation()"),
        new_code_cell('# Self-check\ncu.ask("One and one?", answer=2, why="Count them.")'),
        new_code_cell(FIGURE, metadata={"alt": "A rising line."}),
        "## Exercises\n\n### Exercise 1. Multiply",
        "#### Solution",
        new_code_cell("print(6 * 7)"),
        "##### Why\n\nSix sevens.",
        "## Where next\n\nOnwards.",
        new_markdown_cell("To be filled in.", metadata={"generated": "data_credits"}),
    )
    result = jupyter_book(folder)
    assert result.returncode == 0, result.stdout + result.stderr
    return folder / "_build/html"


@pytest.fixture
def lesson(page, html):
    page.goto((html / "notebooks/02-plane.html").as_uri())
    yield page.locator("article")
    # Jupyter Book's own sphinx-thebe declares this constant twice, to no ill effect.
    page.faults[:] = [fault for fault in page.faults if "THEBE_JS_URL" not in fault]


def test_a_slider_moves_its_explorer(lesson):
    readout = lesson.locator(".cu-readout dl")
    said = readout.text_content()
    lesson.locator(".noUi-handle").first.press("ArrowLeft")
    expect(readout).not_to_have_text(said)


def test_a_self_check_keeps_its_answer_until_it_is_answered(lesson):
    lesson.get_by_label("Your answer").fill("2")
    expect(lesson).not_to_contain_text("Count them.")
    lesson.get_by_role("button", name="Check").click()
    expect(lesson.locator(".cu-reply")).to_have_text("Right. Count them.")


def test_a_solution_is_folded_until_it_is_opened(lesson):
    parts = [lesson.get_by_text(text, exact=True) for text in ("42", "Six sevens.")]
    expect(lesson.get_by_text("Onwards.")).to_be_visible()
    assert [part.is_visible() for part in parts] == [False, False]
    lesson.locator("summary", has_text="Solution").click()
    assert [part.is_visible() for part in parts] == [True, True]


def test_links_maths_and_figures_work(page, lesson, html):
    expect(lesson.locator("mjx-container")).to_be_visible()
    expect(lesson.get_by_alt_text("A rising line.")).to_be_visible()
    assert "See a dropped lesson, and" in lesson.inner_html()
    assert "workings" not in lesson.inner_html()
    page.goto((html / "notebooks/welcome.html").as_uri())
    page.get_by_role("link", name="the line", exact=True).click()
    expect(page.locator(":target")).to_contain_text("Uphill.")


def test_a_review_page_has_a_fixed_set_of_questions(page, lesson, html):
    page.goto((html / "notebooks/review.html").as_uri())
    assert lesson.locator(".exercise img").first.evaluate("(figure) => figure.naturalWidth")
    link = lesson.locator(".solution a").first
    expect(link).to_be_hidden()
    lesson.locator("summary").first.click()
    link.click()
    expect(page.locator(":target")).to_contain_text("Offsets.")


def test_only_the_listed_notebooks_are_published(html):
    files = [path for path in html.rglob("*") if path.is_file()]
    assert html / "notebooks/01-line.html" in files
    assert [path for path in files if b"confidential" in path.read_bytes().lower()] == []


def test_a_download_has_its_outputs_and_its_generated_text(html):
    download = nbformat.read(html / "_sources/notebooks/02-plane.ipynb", as_version=4)
    assert download.cells[2].outputs
    assert "*Licence:*" in download.cells[-1].source


def test_edits_in_jupyter_book_yml_stop_this_build_too(tmp_path):
    SmallCourse(tmp_path)
    shutil.copy(paths.ROOT / "_config.yml", tmp_path)
    (tmp_path / "jupyter_book.yml").write_text("title: Stats 201", encoding="utf-8")
    result = jupyter_book(tmp_path)
    assert result.returncode != 0
    assert "jupyter_book.yml is no longer read" in result.stderr


def test_a_markdown_syllabus_links_to_a_lesson(page, lesson, html):
    page.goto((html / "syllabus.html").as_uri())
    lesson.get_by_role("link", name="Go", exact=True).click()
    expect(lesson.locator("h1")).to_contain_text("The line")
