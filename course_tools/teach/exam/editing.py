"""Changing single questions. Numbers are those of the plan as it stood before the command."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from course_tools.teach.exam.drawing import Drawer, empty_slot
from course_tools.teach.exam.plan import Plan, Slot
from course_tools.teach.exam.selection import substitute
from course_utils.errors import CourseError


@dataclass(frozen=True)
class Edits:
    swap: Sequence[str] = ()  # "7" or "7=template"
    redraw: Sequence[int] = ()
    drop: Sequence[int] = ()
    add: Sequence[str] = ()


def edit(plan: Plan, edits: Edits, drawer: Drawer) -> Plan:
    """A slot that is new comes back empty, to be filled."""
    swaps = [_read_swap(text) for text in edits.swap]
    _check_numbers([*(number for number, _ in swaps), *edits.redraw, *edits.drop], plan)
    for number, name in sorted(swaps, key=lambda swap: not swap[1]):  # named ones get first pick
        plan = _swap(plan, number, name, drawer)
    for number in edits.redraw:
        old = plan.slots[number - 1]
        plan = _put(plan, number, empty_slot(drawer.catalogue.find(old.template), old.redraws + 1))
    dropped = [plan.slots[number - 1].template for number in edits.drop]
    slots = [slot for slot in plan.slots if slot.template not in dropped]
    for name in edits.add:
        if name not in [slot.template for slot in slots]:
            slots.append(empty_slot(drawer.catalogue.find(name)))
    if not slots:
        raise CourseError("That would leave the exam with no questions.")
    return replace(plan, slots=tuple(slots), passed_over=(*plan.passed_over, *dropped))


def _read_swap(text: str) -> tuple[int, str]:
    number, _, name = text.partition("=")
    if not number.isdecimal():
        raise CourseError(
            f"Give a question's number, as in --swap 7 or --swap 7=TEMPLATE, not {text!r}."
        )
    return int(number), name


def _check_numbers(numbers: list[int], plan: Plan) -> None:
    for number in numbers:
        if not 1 <= number <= len(plan.slots):
            raise CourseError(f"There is no question {number}: the last is {len(plan.slots)}.")
        if numbers.count(number) > 1:
            raise CourseError(f"Question {number} is named twice. Make one change to it at a time.")


def _swap(plan: Plan, number: int, name: str, drawer: Drawer) -> Plan:
    old, names = plan.slots[number - 1], [slot.template for slot in plan.slots]
    if name == old.template:
        return plan
    if name in names:
        raise CourseError(f"{name} is question {names.index(name) + 1} already.")
    template = drawer.catalogue.find(name) if name else substitute(drawer, plan, old)
    plan = replace(plan, passed_over=(*plan.passed_over, old.template))
    return _put(plan, number, empty_slot(template))


def _put(plan: Plan, number: int, slot: Slot) -> Plan:
    return replace(plan, slots=(*plan.slots[: number - 1], slot, *plan.slots[number:]))
