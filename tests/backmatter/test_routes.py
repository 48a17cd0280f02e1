"""No route on the instructors' page uses an idea, or sets an assignment, before it is taught."""

import re
from functools import cache

import pytest

from course_tools.book import conventions, execution, generated
from course_tools.book.contents import read_contents
from course_tools.book.homework_needs import lessons_needed
from course_utils import paths

LESSONS = {lesson.file: lesson for lesson in generated.lessons()}
NUMBERED = {int(lesson.number): name for name, lesson in LESSONS.items() if lesson.number}
LINK = re.compile(r"\]\((\d\d-[\w-]+\.ipynb|algebra\.ipynb)[^)]*\)")
ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*\)|> \*\*Optional.*(?:\n>.*)*")
# The lessons use these in their everyday sense, before or without the technical one.
EVERYDAY = {
    *("bias", "coefficient", "deviation", "exposure", "formula", "influence", "power"),
    *("sensitivity", "simulation", "slope", "term", "threshold"),
    "multiple regression",  # the title of the book
}
HOMEWORK = {
    "Six weeks": {f"hw{number}" for number in range(1, 8)},
    "An applied semester": {f"hw{number}" for number in range(1, 9)},
    "A data-science semester": {f"hw{number}" for number in range(1, 10)} - {"hw5"},
}
each_route = pytest.mark.parametrize("route", HOMEWORK)


@cache
def text_of(path):
    """What a student reads, self-checks too, up to the pointers to other lessons."""
    cells = execution.read(path).cells
    said = [
        conventions.prose(cell) if cell.cell_type == "markdown" else cell.source
        for cell in cells
        if cell.cell_type == "markdown" or conventions.is_self_check(cell)
    ]
    return "\n\n".join(said).partition("## Where next")[0]


def weeks(route):
    """Each week's lessons and assignments."""
    section = text_of(paths.NOTEBOOKS / "for-instructors.ipynb").split(f"### {route}\n")[1]
    rows = re.findall(r"^\| \d+ \|(.*)\|(.*)\|$", section.partition("\n#")[0], re.M)
    return [(LINK.findall(taught), re.findall(r"hw\d+", work)) for taught, work in rows]


def untaught(path, taught):
    """The lessons and terms that a page leans on, outside its asides, and that are not `taught`."""
    text = ASIDE.sub("", LINK.sub("]", text_of(path)))
    # A term is in italics where it is explained.
    read = " ".join([text, *(text_of(paths.NOTEBOOKS / name) for name in taught)])
    known = {term.lower() for name in taught for term in LESSONS[name].terms}
    known |= {term.lower() for term in re.findall(r"(?<!\*)\*([\w -]+?)s?\*", read)}
    for number, name in NUMBERED.items():
        if name in taught:
            continue
        mention = re.compile(rf"(?i)\blessons? (?:\d+(?:, | and ))*{number}\b")
        if mention.search(text) and name < path.name and path.name in NUMBERED.values():
            yield f"lesson {number}"
        # A sentence that says where a term will be taught does not lean on it.
        rest = " ".join(each for each in re.split(r"(?<=[.?])\s", text) if not mention.search(each))
        for term in {term.lower() for term in LESSONS[name].terms} - known - EVERYDAY:
            stem = term.removesuffix("s") if " " in term else term  # "odds" is not "odd"
            longer = "|".join(re.escape(each) for each in known if stem in each) or "$^"
            if re.search(rf"(?<![\w-]){re.escape(stem)}s?\b", re.sub(longer, "", rest.lower())):
                yield term


def faults(plan):
    needs, taught = lessons_needed(read_contents(paths.BOOK_CONFIG)), []
    for lessons, assignments in plan:
        for name in lessons:
            taught.append(name)
            yield from (f"{name}: {idea}" for idea in untaught(paths.NOTEBOOKS / name, taught))
        for name in assignments:
            yield from (f"{name}: lesson {n}" for n in needs[name] if NUMBERED[n] not in taught)
            notebook = paths.HOMEWORK / name / f"{name}.ipynb"
            yield from (f"{name}: {idea}" for idea in untaught(notebook, taught))


@each_route
def test_nothing_is_used_before_it_is_taught(route):
    assert list(faults(weeks(route))) == []


@each_route
def test_it_sets_its_homework_and_repeats_no_lesson(route):
    lessons = [name for taught, _ in weeks(route) for name in taught]
    assert len(lessons) == len(set(lessons)) >= 17
    assert {name for _, work in weeks(route) for name in work} == HOMEWORK[route]


@pytest.mark.parametrize(
    ("last", "numbers"),
    [
        (17, range(8)),
        (18, range(4)),
        (19, range(9)),
        (20, range(9)),
        (21, [*range(9), 20]),
        (22, [*range(10), 12]),
        ("algebra.ipynb", range(10)),
    ],
)
def test_a_lesson_of_part_five_can_come_as_early_as_it_says(last, numbers):
    name = NUMBERED.get(last, last)
    taught = [*map(NUMBERED.get, numbers), name]
    assert list(untaught(paths.NOTEBOOKS / name, taught)) == []


def test_a_route_in_the_wrong_order_is_caught():
    plan = [([NUMBERED[number] for number in (*range(9), 21, 20)], ["hw5"])]
    expected = {"21-logistic-models.ipynb: lesson 20", "21-logistic-models.ipynb: odds ratio"}
    assert expected | {"hw5: lesson 11"} <= set(faults(plan))
