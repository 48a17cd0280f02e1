"""Quick templates with no data: four for each of lessons 1 to 4, and one for lesson 5."""

from course_tools.bank.item import Picture, choice, number, written
from course_tools.bank.template import Template
from course_utils.display import Table

AWKWARD = r"R² × √η − café: $5 to $$9, \(x\) <b>& ]]>"
DESCRIPTION = "The line rises."


def total(draw):
    """Add two numbers."""
    a, b = (int(each) / 100 for each in draw.rng.integers(10_000, 90_000, 2))
    table = Table({"term": ["a", "b <i>$"], "estimate": [a, b]})
    mistakes = {"subtracted": (a - b, "That is their difference.")}
    return number([AWKWARD, table], "What is the total?", a + b, "Add them up.", mistakes, unit="€")


def largest(draw):
    """Pick the largest number."""
    low, middle, high = sorted(draw.rng.choice(10**6, 3, replace=False))
    mistakes = {
        "took the least": (f"{low} < rest", "Too low."),
        "took the median": (f"{middle} < rest", "Not enough."),
    }
    return choice([], "Which is largest?", f"{high} < rest", "Compare their digits.", mistakes)


def explain(draw):
    """Its points differ from seed to seed."""
    rubric = ["names the slope", "gives its unit", "doubts the cause"][: draw.pick([2, 3])]
    return written([f"The slope is {draw.rng.integers(10**6)}."], "Explain.", "It rises.", rubric)


def plotted(draw):
    heights = draw.rng.random(3)
    picture = Picture(DESCRIPTION, lambda figure: figure.subplots().plot(heights))
    return choice([picture], "Which way?", "Up", "Look.", {"upside down": ("Down", "No.")})


def named(write, lesson, suffix=""):
    def copy(draw):
        return write(draw)

    copy.__name__, copy.__doc__ = f"{write.__name__}{suffix}_{lesson}", write.__doc__
    return Template(copy, lesson, "A section")


def small_bank():
    kinds = [(largest, ""), (total, ""), (largest, "_again"), (explain, "")]
    templates = [named(write, lesson, end) for lesson in range(1, 5) for write, end in kinds]
    return [*templates, named(plotted, 5)]
