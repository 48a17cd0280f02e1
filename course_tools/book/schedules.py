"""Makes a page's table of lessons, its schedules and its teaching plans follow the contents.

A table is known by the heading of a column: `Lesson` comes first in a list of the lessons, and
`Lessons` comes after `Week` in a schedule.
"""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import groupby, pairwise
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag

Lesson = Mapping[str, str]  # a chapter, with its notebook's file name
FREE_WEEK = "No new lesson"
PROJECT = "project"


def follow_contents(
    page: BeautifulSoup, chapters: Sequence[Lesson], needs: Mapping[str, list[int]]
) -> None:
    lessons = {chapter["notebook"]: chapter for chapter in chapters if chapter["number"]}
    schedules = []
    for table in page.select("table.docutils"):
        headings = [heading.get_text().strip() for heading in table.select("thead th")]
        if not (table.tbody and _lesson_links(table)):
            continue
        if headings[:1] == ["Lesson"] and table.select("td:first-child strong"):
            _list_lessons(page, table.tbody, lessons, len(headings))
        elif headings[:2] == ["Week", "Lessons"]:
            schedules.append([row.find_all("td") for row in table.tbody.find_all("tr")])
    # A lesson that one route leaves out on purpose is in another. Only one that is in none is new.
    new = lessons.keys() - {
        _file(link) for weeks in schedules for week in weeks for link in _lesson_links(week[1])
    }
    for weeks in schedules:
        _fill_weeks(page, [week[1] for week in weeks], lessons, new)
        _mark_homework(weeks, lessons, needs)
    listed = {file_number(chapter["notebook"]) for chapter in chapters}
    for heading in page.select("section > h3"):
        plan = re.match(r"Lesson (\d+)\. ", heading.get_text())
        if plan and heading.parent and int(plan[1]) not in listed:
            heading.parent.extract()


def file_number(name: str) -> int | None:
    """The number that a lesson's file name starts with, which outlasts a change to its title."""
    found = re.match(r"(\d+)-", name)
    return int(found[1]) if found else None


def _file(link: Tag) -> str:
    return PurePosixPath(unquote(str(link["href"]))).name


def _lesson_links(within: Tag) -> list[Tag]:
    return [
        link for link in within.select("a[href$='.ipynb']") if file_number(_file(link)) is not None
    ]


def _link(page: BeautifulSoup, lesson: Lesson, *, brief: bool = False) -> Tag:
    words = lesson["number"] if brief else f"{lesson['number']}. {lesson['title']}"
    return page.new_tag("a", href=quote(lesson["notebook"]), string=words.replace("'", "’"))


def _list_lessons(page: BeautifulSoup, body: Tag, lessons: dict[str, Lesson], width: int) -> None:
    """A row for each part and lesson. A lesson that had a row keeps what the row said of it."""

    def new_row(first: Tag) -> Tag:
        row, cells = page.new_tag("tr"), [page.new_tag("td") for _ in range(width)]
        cells[0].append(first)
        row.extend(cells)
        return row

    written = {
        _file(link): (row, link) for row in body.find_all("tr") for link in _lesson_links(row)[:1]
    }
    body.clear()
    for part, members in groupby(lessons.values(), key=lambda lesson: lesson["part"]):
        if part:
            body.append(new_row(page.new_tag("strong", string=part)))
        for lesson in members:
            link = _link(page, lesson)
            row, old = written.get(lesson["notebook"]) or (new_row(link), link)
            if not link.get_text().startswith(old.get_text()):  # a title may be cut short
                old.replace_with(link)
            body.append(row)


def _route(planned: list[str], listed: list[str], new: Set[str]) -> list[str]:
    """The planned lessons that are still listed, with each new one after the lesson before it.

    A plan in numerical order takes the order of the contents. Any other keeps its own.

    >>> _route(["1-a", "2-b", "3-c"], ["2-b", "mine", "1-a", "4-d"], {"mine"})
    ['2-b', 'mine', '1-a']
    >>> _route(["1-a", "3-c", "2-b"], ["1-a", "2-b", "3-c", "mine"], {"mine"})
    ['1-a', '3-c', 'mine', '2-b']
    """
    route = [name for name in planned if name in listed]
    if planned == sorted(planned):
        route.sort(key=listed.index)
    for before, name in pairwise(listed):
        if name in new and before in route:
            route.insert(route.index(before) + 1, name)
    return route


def _fill_weeks(
    page: BeautifulSoup, cells: list[Tag], lessons: dict[str, Lesson], new: Set[str]
) -> None:
    """Deal the lessons into the meetings that are left. A new one joins the one before it."""
    meetings = [
        (week, _file(link)) for week, cell in enumerate(cells) for link in _lesson_links(cell)
    ]
    open_weeks = (week for week, name in meetings if name in lessons)
    dealt: list[list[Lesson]] = [[] for _ in cells]
    week = 0
    for name in _route([name for _, name in meetings], list(lessons), new):
        week = week if name in new else next(open_weeks)
        dealt[week].append(lessons[name])
    for cell, taught in zip(cells, dealt, strict=True):
        if old := _lesson_links(cell):
            brief = old[0].get_text().isdigit()
            line = old[0].parent or cell
            remark = "".join(map(str, old[-1].next_siblings))
            line.clear()
            for lesson in taught:
                if line.contents:
                    line.append(", " if brief else page.new_tag("br"))
                line.append(_link(page, lesson, brief=brief))
            line.append(BeautifulSoup(("" if taught else FREE_WEEK) + remark, "html.parser"))


def _mark_homework(
    weeks: Sequence[Sequence[Tag]], lessons: dict[str, Lesson], needs: Mapping[str, list[int]]
) -> None:
    """Say so beside an assignment that needs a lesson which was dropped, or is still to come."""
    numbers = {file_number(name): lesson["number"] for name, lesson in lessons.items()}
    for position, week in enumerate(weeks):
        later = {
            file_number(_file(link))
            for cells in weeks[position + 1 :]
            for link in _lesson_links(cells[1])
        }
        # Work on the project starts early, so only its last step needs all of its lessons.
        to_come = " ".join(cell.get_text() for cells in weeks[position + 1 :] for cell in cells[2:])
        due = {
            name: needs[name] for name in needs if name != PROJECT or name not in to_come.lower()
        }
        for text in [text for cell in week[2:] for text in cell.find_all(string=True)]:
            words = re.split(r"([\w-]+)", str(text))
            for index, word in enumerate(words):
                lacks = [
                    f"lesson {numbers[n]}, still to come" if n in later else f"lesson {n}, left out"
                    for n in due.get(word, ())
                    if n in later or n not in numbers
                ]
                words[index] += f" (needs {'; '.join(lacks)})" if lacks else ""
            text.replace_with("".join(words))
