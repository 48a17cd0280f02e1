"""A small course with two review pages, and a bank whose answers a test can work out."""

import json
import re

import pandas as pd
import pytest

from course_tools.bank.item import Picture, choice, number, written
from course_tools.bank.template import template
from course_tools.book.practice import drawn, reviews, variants
from tests.book.small_course import SmallCourse

VARIANTS = 3


def some_number(draw):
    return int(draw.rng.integers(100, 900))


@template(1, "A steep slope")
def doubling(draw):
    x = some_number(draw)
    table = pd.DataFrame({f"a_long_heading_{n}": ["<b>$5 or $6</b>"] for n in range(6)})
    mistakes = {"halved": (x / 2, "That is half.")}
    return number(["A `<table>`.", table], f"Double {x}.", 2 * x, "Add it to itself.", mistakes)


@template(2, "Flat `planes`")
def direction(draw):
    x = some_number(draw)
    picture = Picture('A "line".', lambda figure: figure.text(0.5, 0.5, x), inches=(6, 1))
    return choice([picture], f"Which way is {x}?", "Up", "It rises.", {"sign": ("Down", "Look.")})


@template(2)
def explanation(draw):
    return written([], f"Explain {some_number(draw)}.", "It is so.", ["says what", "says why"])


@template(3)
def tripling(draw):
    x = some_number(draw)
    return number([], f"Triple {x}.", 3 * x, "Three times.", {}, unit="euros")


@template(3, "A heading that was deleted")
def untaught(draw):
    raise AssertionError("nothing teaches it, so it is never drawn")


def answer_to(question):
    """The right answer to `doubling` or `tripling`."""
    verb, x = re.search(r"(Double|Triple) (\d+)", question).groups()
    return str(int(x) * (2 if verb == "Double" else 3))


class ReviewedCourse(SmallCourse):
    def __init__(self, folder):
        super().__init__(folder)
        self.store = folder / "drawn"
        self.write("02-plane", "# 2. The plane", "## Flat `planes`\n\nLevel.")
        self.write("03-third", "# 3. Third")
        for name in ("early", "late"):
            text = f"# Review: {name}\n\n## Practice\n\n<!-- practice -->\n"
            (self.notebooks / f"{name}.md").write_text(text, encoding="utf-8")
        self.list("01-line", "early", "02-plane", "03-third", "late")

    def build(self, *only):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(reviews, "draw_bank", self._draw_bank)
            return super().build(*only)

    def _draw_bank(self, choose):
        bank = {
            drawn.Drawn(each.name, each.lesson, each.section, self.store / each.name): each
            for each in (doubling, direction, explanation, tripling, untaught)
        }
        chosen = choose(list(bank))
        for each in chosen:
            each.folder.mkdir(parents=True, exist_ok=True)
            record = json.dumps(variants.draw(bank[each], VARIANTS, each.folder))
            (each.folder / drawn.RECORD).write_text(record, encoding="utf-8")
        return chosen
