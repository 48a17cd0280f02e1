"""Every template on a few seeds. `on_200_seeds.py` has the rest."""

from functools import cache

import pytest

from course_tools.bank.item import Picture
from course_tools.bank.template import bank
from course_tools.book import conventions, execution
from course_utils.paths import ROOT
from tests.bank import rules

each_template = pytest.mark.parametrize(
    "template", bank(), ids=lambda each: f"{each.lesson:02}-{each.name}"
)


@cache
def sections(lesson):
    (path,) = ROOT.glob(f"notebooks/{lesson:02}-*.ipynb")
    cells = execution.read(path).cells
    return {text for cell in cells for level, text in conventions.headings(cell) if level > 1}


@each_template
def test_it_is_right_and_repeatable(template):
    items = [template.draw(seed) for seed in (2**127, 2**127 + 1, 2**127)]
    for item in items[:2]:
        rules.check_one(template, item)
    assert rules.words(items[0]) == rules.words(items[2])
    for part in items[0].scene:
        if isinstance(part, Picture):
            assert part.png(dpi=40).startswith(b"\x89PNG")


@each_template
def test_it_says_what_it_asks_and_where_that_is_taught(template):
    assert template.summary
    assert template.section in sections(template.lesson)
    assert [each.name for each in bank()].count(template.name) == 1
