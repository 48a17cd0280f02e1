"""An instructor's logo, name and syllabus, and the tables that follow their contents."""

import re
import shutil

import pytest
import yaml
from bs4 import BeautifulSoup
from PIL import Image

from course_tools.book import execution, schedules
from course_tools.book.contents import read_contents
from course_tools.book.homework_needs import lessons_needed
from course_utils import paths
from course_utils.errors import CourseError
from tests.book.small_course import SmallCourse

SYLLABUS = """# Stats 201

It costs $5, or $10 late. Read [the slope](notebooks/01-line.ipynb#A-steep-slope).

| Week | Lessons | Work |
|--|--|--|
| 1 | [1. The line](notebooks/01-line.ipynb) | hw1 |
| 2 | [2. The plane](notebooks/02-plane.ipynb) | |
| 3 | [3. Third](notebooks/03-third.ipynb), and revision | hw2 |
"""


@pytest.fixture
def course(tmp_path):
    return SmallCourse(tmp_path)


def rows(table):
    return [
        [" ".join(td.text.split()) for td in tr.select("td")] for tr in table.select("tbody tr")
    ]


def test_a_logo_a_name_and_a_markdown_syllabus(page, course, tmp_path, capsys):
    Image.new("RGB", (120, 60), "navy").save(tmp_path / "our crest.PNG")
    settings = "title: Stats\nauthor: Dr <Li> & Co\nlogo: our crest.PNG"
    (tmp_path / "_config.yml").write_text(settings, encoding="utf-8")
    (tmp_path / "syllabus.md").write_text(SYLLABUS, encoding="utf-8")
    course.write("03-third", "# 3. Third")
    course.write("extra", "# 4. Mine", "See [the syllabus](../syllabus.md).")
    for name, needs in [("hw1", "Keep lesson 1 open."), ("hw2", "Keep lessons 2 and 3 open.")]:
        course.write(name, needs)
        (tmp_path / "homework" / name).mkdir(parents=True)
        shutil.move(course.notebooks / f"{name}.ipynb", tmp_path / "homework" / name)
    course.list("../syllabus", "03-third", "extra", "01-line")

    page.goto(course.build().as_uri())
    assert "hw2 needs lesson 2, which is not in _toc.yml" in capsys.readouterr().out
    brand = page.locator("#contents .brand")
    assert "Dr <Li> & Co" in brand.inner_text()
    assert brand.locator("img").evaluate("(logo) => [logo.naturalWidth, logo.width]") == [120, 80]
    page.locator("#contents").get_by_role("link", name="Stats 201").click()
    assert "$5, or $10" in page.locator("article").inner_text()
    assert page.get_by_text("Download the notebook").count() == 0
    page.get_by_role("link", name="the slope").click()
    assert page.url.endswith("01-line.html#a-steep-slope")
    assert course.page("extra").article.a["href"] == "syllabus.html"
    assert rows(course.page("syllabus").table) == [
        ["1", "3. Third4. Mine", "hw1 (needs lesson 1, still to come)"],
        ["2", "No new lesson", ""],
        ["3", "1. The line, and revision", "hw2 (needs lesson 2, left out)"],
    ]


@pytest.mark.parametrize("logo", ["lost.png", "_toc.yml"])
def test_a_logo_that_is_no_picture_is_explained(course, tmp_path, logo):
    (tmp_path / "_config.yml").write_text(f"logo: {logo}", encoding="utf-8")
    with pytest.raises(CourseError, match=f"`logo` in _config.yml names .*{logo}"):
        course.build()


def test_the_real_tables_follow_a_dropped_an_added_and_a_moved_lesson(course, tmp_path):
    """Only the real pages' text is used, and of a lesson only its headings."""
    real = read_contents(paths.BOOK_CONFIG)
    for chapter in real.chapters:
        cells = execution.read(chapter.notebook).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        if chapter.page not in ("index", "for-instructors"):
            text = "\n\n".join(
                line for line in text.splitlines() if line.startswith(("# ", "## ", "### "))
            )
        course.write(chapter.notebook.stem, text)
    course.write("23-mine", "# 23. My own")
    shutil.copytree(paths.HOMEWORK, tmp_path / "homework")
    toc = yaml.safe_load(paths.BOOK_CONFIG.read_bytes())
    many, judgement = (part["chapters"] for part in toc["parts"][3:5])
    many.remove({"file": "notebooks/09-collinearity"})
    judgement[:2] = judgement[1::-1]
    judgement.append({"file": "notebooks/23-mine"})
    course.config.write_text(yaml.safe_dump(toc), encoding="utf-8")
    course.build()

    listed = rows(course.page("index").select_one("#the-lessons table"))
    numbers = [int(number) for name, _ in listed if (number := name.split(".")[0]).isdigit()]
    assert numbers == [*range(9), 10, 11, 13, 12, 14, 15, 16, 23, *range(17, 23)]
    assert ["11. Analysis of variance", "Who gets the credit?"] in listed
    plans = course.page("for-instructors")
    short, long = (
        rows(plans.select_one(f"#{name} table")) for name in ("six-weeks", "an-applied-semester")
    )
    assert long[7][2] == "hw5 (needs lesson 9, left out)"
    # A route with an order of its own keeps it.
    taught = [int(number) for week in long for number in re.findall(r"(\d+)\. ", week[1])]
    assert taught == [*range(9), 17, 10, 11, 12, 13, 18, 14, 15, 19, 20, 21, 16, 23]
    assert [week[1] for week in short[3:5]] == ["10, 11", "13, 12, 14"]
    assert short[5][1].startswith("15, 16, 23, and")
    assert "Lesson 9. " not in plans.article.text
    assert "Lesson 10. " in plans.article.text


def test_every_assignment_says_which_lessons_it_needs():
    needs = lessons_needed(read_contents(paths.BOOK_CONFIG))
    assert {*needs} == {path.parent.name for path in paths.HOMEWORK.glob("*/*.ipynb")}
    assert needs["hw5"] == [9, 10, 11]


def test_only_the_last_step_of_the_project_needs_its_lessons():
    weeks = [("01-a", "find project data"), ("02-b", "the project report"), ("03-c", "")]
    body = "".join(
        f'<tr><td>1</td><td><a href="{name}.ipynb">1</a></td><td>{work}</td></tr>'
        for name, work in weeks
    )
    head = "<thead><tr><th>Week</th><th>Lessons</th><th>Work</th></tr></thead>"
    table = f'<table class="docutils">{head}<tbody>{body}</tbody></table>'
    page = BeautifulSoup(table, "html.parser")
    chapters = [{"notebook": f"{name}.ipynb", "number": name[1]} for name, _ in weeks]
    schedules.follow_contents(page, chapters, {"project": [3]})
    first, last, _ = (work for *_, work in rows(page.table))
    assert first == "find project data"
    assert "needs lesson 3, still to come" in last


def test_a_notebook_to_download_has_no_link_to_a_dropped_lesson(tmp_path):
    course = SmallCourse(tmp_path)
    kept = "[home](welcome.ipynb), `[code](02-plane.ipynb)`"
    course.write("01-line", "# 1. The line", f"## A steep slope\n\n[On](02-plane.ipynb#A), {kept}")
    course.list("01-line")
    course.build()
    notebook = execution.read(course.out / "notebooks/01-line.ipynb")
    assert notebook.cells[1].source.endswith(f"\nOn, {kept}")
