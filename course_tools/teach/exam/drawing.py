"""From a class's secret to its questions."""

import hmac
import itertools
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from course_tools.bank.item import Item
from course_tools.bank.template import Template
from course_tools.teach.exam.catalogue import Catalogue, fault
from course_tools.teach.exam.plan import Slot
from course_tools.teach.exam.question import Question, freeze, subjects
from course_utils.errors import CourseError

T = TypeVar("T")
SEEDS_TO_MATCH = 40
SEEDS_THAT_MAY_FAIL = 2
SEEDS_FOR_A_NEW_SUBJECT = 8  # some templates suit too few data sets to insist
NEARBY_LESSONS = 2


class Drawer:
    """A question depends on the secret, the exam's name, its template and the subjects taken."""

    def __init__(self, catalogue: Catalogue, secret: bytes, name: str) -> None:
        self.catalogue, self._secret, self._name = catalogue, secret, name.casefold()
        self._items: dict[int, Item] = {}

    def seed(self, *purpose: str | int) -> int:
        """128 bits: too many to search, though the templates and the data are public."""
        message = json.dumps([self._name, *purpose]).encode()
        return int.from_bytes(hmac.digest(self._secret, message, "sha256")[:16])

    def kind(self, template: Template) -> str:
        return self._first(template, (0, "printed", 0), lambda item: item.kind)

    def fill(self, slot: Slot, versions: int, variants: int, others: Sequence[Slot] = ()) -> Slot:
        """Keep what was drawn already, and draw what is still wanted, to go with the `others`."""
        drawn = {"printed": list(slot.printed[:versions]), "online": list(slot.online[:variants])}
        for use, wanted in [("printed", versions), ("online", variants)]:
            for position in range(len(drawn[use]), wanted):
                like = next(iter(drawn["printed"]), None)
                taken = _subjects_beside(slot, others, use, position)
                drawn[use].append(self._question(slot, use, position, like, taken))
        return replace(slot, printed=tuple(drawn["printed"]), online=tuple(drawn["online"]))

    def _question(
        self, slot: Slot, use: str, position: int, like: Question | None, taken: set[str]
    ) -> Question:
        tries = itertools.count(1)

        def matched(item: Item) -> Question | None:
            is_match = like is None or (item.kind, item.points) == (like.kind, like.points)
            is_new = next(tries) >= SEEDS_FOR_A_NEW_SUBJECT or taken.isdisjoint(subjects(item))
            return freeze(item) if is_match and is_new else None

        template = self.catalogue.find(slot.template)
        return self._first(template, (slot.redraws, use, position), matched)

    def _first(
        self, template: Template, purpose: tuple[str | int, ...], take: Callable[[Item], T | None]
    ) -> T:
        """What `take` makes of the first item that it accepts."""
        # An instructor must hear of every fault in their own template. They can't mend the
        # course's, so a rare seed on which one of those fails must not cost them the exam.
        failures_left = 0 if template in self.catalogue.own else SEEDS_THAT_MAY_FAIL
        for attempt in range(SEEDS_TO_MATCH):
            seed = self.seed(template.name, *purpose, attempt)
            try:
                if seed not in self._items:
                    self._items[seed] = template.draw(seed)
                if (taken := take(self._items[seed])) is not None:
                    return taken
            except Exception as error:
                if not failures_left:
                    place = fault(error, template.write.__code__.co_filename)
                    raise CourseError(f"The template {template.name} failed. {place}") from error
                failures_left -= 1
        raise CourseError(
            f"The template {template.name} no longer gives the same kind of question, for the same "
            "points, as it did for version A. Use --redraw or --swap on its question."
        )


def _subjects_beside(slot: Slot, others: Sequence[Slot], use: str, position: int) -> set[str]:
    """One question's table can answer another's, if both show the same relationship.

    A student in an LMS may get any of the variants. There are too many to keep all of them
    apart, so only one lesson's are.
    """
    if use == "online":
        beside = [each for other in others if other.lesson == slot.lesson for each in other.online]
    else:
        near = [other for other in others if abs(other.lesson - slot.lesson) <= NEARBY_LESSONS]
        beside = [other.printed[position] for other in near if position < len(other.printed)]
    return {subject for question in beside for subject in question.subjects}


def empty_slot(template: Template, redraws: int = 0) -> Slot:
    return Slot(template.name, template.lesson, template.section, template.summary, redraws)
