"""What every template must do.

Its solver, the function of the same name in `solvers/`, is given the item and its facts. It works
out the answer by another route, and asserts that the item's statements are true. It returns the
number, or words that only the right option or the model answer holds, or a test of an option.
"""

import importlib
import re
from collections import Counter

import pandas as pd
from scipy import stats

from course_tools.bank.item import Picture
from course_utils.questions.homework_check import CheckFailed, verify
from tests.bank.reference import mentions

NOISE = re.compile(r"\b(nan|inf|None)\b|\d\.\d{9}|\de[-+]\d|np\.float|[{}]|  | [.,?]( |$)|\.\.")
GUESSES = {
    "the first": lambda options: options[:1],
    "the last": lambda options: options[-1:],
    "the longest": lambda options: [o for o in options if len(o) == max(map(len, options))],
    "the shortest": lambda options: [o for o in options if len(o) == min(map(len, options))],
}


def words(item):
    scene = [part.alt if isinstance(part, Picture) else part for part in item.scene]
    said = [text for answer in item.answers for text in (answer.value, answer.why)]
    return [t for t in [*scene, item.question, *said, *item.rubric] if isinstance(t, str) and t]


def check_one(template, item):
    solvers = importlib.import_module(f"tests.bank.solvers.lesson_{template.lesson:02}")
    solved = getattr(solvers, template.name)(item, **item.facts)
    assert not [text for text in words(item) if NOISE.search(text)]
    assert all(len(part) <= 12 for part in item.scene if isinstance(part, pd.DataFrame))
    if item.kind == "written":
        assert solved in item.right.value
        assert 2 <= len(item.rubric) <= 4
        return
    assert item.content()["question"]
    assert item.right.why
    assert all(mistake.why for mistake in item.mistakes)
    if item.kind == "choice":
        fits = solved if callable(solved) else lambda option: solved in option
        assert [each.value for each in item.answers if fits(each.value)] == [item.right.value]
        assert 3 <= len(item.answers) <= 5
        return
    assert abs(solved - item.right.value) <= item.tolerance / 2 + 1e-9
    assert mentions(item.right.why, item.right.value), "the working never reaches the answer"
    assert item.mistakes
    assert [is_marked_right(item, each.value) for each in item.answers].count(True) == 1
    assert is_marked_right(item, item.right.value)


def is_marked_right(item, value):
    """As homework would mark it, once it is rounded as the exam allows."""
    typed = float(f"{value:.3g}") if item.tolerance else value
    try:
        verify(typed, "number", equals=item.right.value, within=item.tolerance + 1e-9)
    except CheckFailed:
        return False
    return True


def guessed(item, guess):
    """The chance of a right answer for someone who follows this rule."""
    picked = GUESSES[guess]([answer.value for answer in item.answers])
    return (item.right.value in picked) / len(picked)


def check_many(items):
    """Seeds change the reasoning, and neither position nor length gives the answer away."""
    shown = {(*words(item), *map(str, item.scene)) for item in items}
    assert len(shown) >= 0.95 * len(items)
    assert max(Counter(item.case for item in items).values()) <= 0.65 * len(items)
    assert len({item.kind for item in items}) == 1
    assert max(Counter(item.right.value for item in items).values()) <= 0.65 * len(items)
    if items[0].kind == "choice":
        places = {item.answers.index(item.right) for item in items}
        assert places >= {*range(min(len(item.answers) for item in items))}
        chance = sum(1 / len(item.answers) for item in items) / len(items)
        most = stats.binom.ppf(0.9999, len(items), chance + 0.05)
        for guess in GUESSES:
            assert sum(guessed(item, guess) for item in items) <= most, guess
