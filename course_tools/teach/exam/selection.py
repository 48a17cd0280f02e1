"""Which templates an exam gets."""

import math
from collections import Counter
from collections.abc import Sequence

from course_tools.bank.template import Template
from course_tools.teach.exam.drawing import Drawer
from course_tools.teach.exam.plan import Plan, Slot
from course_tools.teach.exam.question import MINUTES
from course_tools.teach.exam.settings import Settings, write_lessons
from course_utils.display import count
from course_utils.errors import CourseError

SHARES = {"choice": 0.55, "number": 0.33, "written": 0.12}
DRIFT = 2.5  # the places that a template can slip in its lesson's order, so that classes differ


def choose(drawer: Drawer, lessons: Sequence[int], settings: Settings) -> list[Template]:
    """The lessons take turns. Each gives its most central template of the scarcest kind."""
    turns = sorted(lessons, key=lambda lesson: drawer.seed("turn", lesson))
    waiting = {lesson: _ranked(drawer, lesson) for lesson in turns}
    chosen: list[Template] = []
    while turns and len(chosen) != settings.questions:
        lesson = turns.pop(0)
        wanted = _wanted_kinds([drawer.kind(each) for each in chosen], settings)
        if found := _first_of(drawer, waiting[lesson], wanted):
            waiting[lesson].remove(found)
            chosen.append(found)
            turns.append(lesson)
    if len(chosen) < (settings.questions or 1):
        raise CourseError(
            f"With --lessons {write_lessons(lessons)}, {count(len(chosen), 'template')} would suit "
            "this exam, which is too few. Choose more lessons or another length. "
            "--list shows the templates."
        )
    return sorted(chosen, key=drawer.catalogue.templates.index)


def substitute(drawer: Drawer, plan: Plan, slot: Slot) -> Template:
    """Another template of the same lesson, and of the same kind if there is one."""
    used = {each.template for each in plan.slots} | set(plan.passed_over)
    free = [each for each in _ranked(drawer, slot.lesson) if each.name not in used]
    if found := _first_of(drawer, free, [slot.kind, *_allowed_kinds(plan.settings)]):
        return found
    number = plan.slots.index(slot) + 1
    raise CourseError(
        f"Lesson {slot.lesson} has no other template left for question {number}. Name one from "
        f"--list, as in --swap {number}=TEMPLATE, or get new data with --redraw {number}."
    )


def _ranked(drawer: Drawer, lesson: int) -> list[Template]:
    templates = drawer.catalogue.of_lesson(lesson)

    def rank(template: Template) -> tuple[bool, float]:
        slip = DRIFT * (drawer.seed("rank", template.name) % 1000) / 1000
        return template not in drawer.catalogue.own, templates.index(template) + slip

    return sorted(templates, key=rank)


def _allowed_kinds(settings: Settings) -> list[str]:
    return [kind for kind in SHARES if settings.written or kind != "written"]


def _wanted_kinds(so_far: list[str], settings: Settings) -> list[str]:
    """Those that there is time for, with the one that is furthest below its share first."""
    time_left = (settings.minutes or math.inf) - sum(MINUTES[kind] for kind in so_far)
    counts = Counter(so_far)
    kinds = [kind for kind in _allowed_kinds(settings) if MINUTES[kind] <= time_left]
    return sorted(kinds, key=lambda kind: counts[kind] - SHARES[kind] * (len(so_far) + 1))


def _first_of(drawer: Drawer, templates: list[Template], kinds: list[str]) -> Template | None:
    """The class's own templates come before the course's, whatever their kind."""
    own = [each for each in templates if each in drawer.catalogue.own]
    matches = (
        each
        for group in (own, templates)
        for kind in kinds
        for each in group
        if drawer.kind(each) == kind
    )
    return next(matches, None)
