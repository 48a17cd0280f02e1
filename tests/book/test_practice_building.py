"""Which questions a book gets, and when they are drawn again."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from course_tools.bank.item import written
from course_tools.bank.template import bank, template
from course_tools.book.contents import read_contents
from course_tools.book.practice import drawn, variants
from course_tools.book.print_edition import bind
from course_utils.errors import CourseError
from tests.book.reading import ONLY
from tests.book.small_bank import ReviewedCourse

TEMPLATE = """
from course_tools.bank.item import written
from course_tools.bank.template import template
{imports}

@template({lesson})
def ask_{lesson}(draw):
    return written([], f"{{WORD}} {{draw.rng.random()}}", "So.", ["says so"])
"""
DRAW = """
import json, pathlib, sys
from course_utils import paths
paths.cache = pathlib.Path("cache").joinpath
from course_tools.book.practice.drawn import draw_bank
asked = [[each["question"] for each in drawn.variants()["live"]] for drawn in draw_bank(list)]
print(json.dumps([asked, "statsmodels" in sys.modules]))
"""


def catalogue(page):
    return json.loads(page.select_one(".practice > script").get_text())


def test_a_dropped_lesson_or_section_takes_its_questions_with_it(tmp_path, capsys):
    course = ReviewedCourse(tmp_path)
    course.build("01-line")
    assert not course.store.exists()  # a preview of a lesson draws nothing
    course.build()
    assert '03-third.ipynb has no heading "A heading that was deleted"' in capsys.readouterr().out
    course.list("early", "03-third", "01-line", "late")
    course.build()
    assert [lesson["id"] for lesson in catalogue(course.page("late"))] == ["03-third", "01-line"]
    assert "No lesson before this page" in course.page("early").text
    traces = (b"Which way is", b"Explain ", b"WEBP")
    files = {name: data for name, data in course.published().items() if "vendor" not in name}
    assert [name for name in files if any(trace in files[name] for trace in traces)] == []


def test_the_print_edition_has_the_questions_and_solves_them_at_the_back(reviewed):
    whole = BeautifulSoup(bind(read_contents(reviewed.config), reviewed.out), "html.parser")
    page, back = whole.select_one("#late"), whole.select_one("#late--answers").parent
    assert not whole.select("noscript")
    assert len(page.select(".exercise .page-link")) == 4
    for words in ("It rises.", "says why", "Three times."):
        assert (words in page.text, words in back.text) == (False, True)
    assert back.select("a[href='#02-plane--flat-planes']")


def test_search_gives_no_question_away(reviewed):
    assert "Double" not in (reviewed.out / "_static/sections.js").read_text(encoding="utf-8")


def test_a_template_is_drawn_again_only_when_something_that_it_uses_changes(tmp_path):
    shutil.copytree(drawn.ROOT / "course_tools", tmp_path / "course_tools")
    folder = tmp_path / "course_tools/bank/templates"
    for lesson in folder.glob("lesson_*.py"):
        lesson.unlink()
    imports = ["WORD = 'Own'", "from .wording import WORD"]
    for lesson, line in enumerate(imports):
        text = TEMPLATE.format(lesson=lesson, imports=line)
        (folder / f"lesson_0{lesson}.py").write_text(text, encoding="utf-8")

    def draw(word):
        (folder / "wording.py").write_text(f"WORD = {word!r}", encoding="utf-8")
        command = [sys.executable, "-B", "-c", DRAW]
        done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True, text=True)
        *said, result = done.stdout.splitlines()
        return " ".join(said), *json.loads(result)

    said, first, _ = draw("Old")
    assert "from 2 of" in said
    assert [len({*each}) for each in first] == [drawn.VARIANTS] * 2
    assert draw("Old") == ("", first, False)
    said, last, _ = draw("New")
    assert "from 1 of" in said
    assert last == [first[0], [each.replace("Old", "New") for each in first[1]]]


@pytest.mark.parametrize(
    ("cases", "each"), [(["ab"], 4), (["abcd"], 2), (["ab", "xy"], 2), (["abcd", "xy"], 1)]
)
def test_the_variants_spread_evenly_over_the_lines_of_reasoning(cases, each):
    @template(1)
    def ask(draw):
        return written([], " ".join(draw.case(*options) for options in cases), "So.", [])

    for name in ("one", "another"):
        asked = Counter(ask.draw(seed).question for seed in variants.seeds(name, drawn.VARIANTS))
        assert {*asked.values()} == {each}


@pytest.mark.parametrize("given", ["0", "201", "many"])
def test_a_bad_number_of_variants_is_explained(monkeypatch, given):
    monkeypatch.setenv(drawn.SETTING, given)
    with pytest.raises(CourseError, match="must be a whole number"):
        drawn.draw_bank(list)


@pytest.mark.skipif(bool(ONLY), reason="this needs the whole book")
def test_the_last_review_has_every_template_and_each_links_to_its_section(book):
    lessons = catalogue(BeautifulSoup((book / "review-5.html").read_bytes(), "html.parser"))
    topics = [topic for lesson in lessons if lesson["soFar"] for topic in lesson["topics"]]
    assert {topic["name"] for topic in topics} == {each.name for each in bank()}
    for topic in topics:
        name, _, anchor = topic["href"].partition("#")
        text = (book / name).read_text(encoding="utf-8")
        assert not anchor or f' id="{anchor}"' in text, topic
