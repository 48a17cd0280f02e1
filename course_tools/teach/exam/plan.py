"""An exam: every question of every version, as it was drawn."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from course_tools.teach.exam.question import MINUTES, Question, restore
from course_tools.teach.exam.settings import Settings
from course_utils.display import count


@dataclass(frozen=True)
class Slot:
    """One numbered question: a template, and what was drawn from it."""

    template: str
    lesson: int
    section: str
    summary: str
    redraws: int = 0
    printed: tuple[Question, ...] = ()  # one for each version
    online: tuple[Question, ...] = ()  # the LMS's variants

    @property
    def kind(self) -> str:
        return self.printed[0].kind

    @property
    def points(self) -> int:
        return self.printed[0].points


@dataclass(frozen=True)
class Plan:
    name: str
    settings: Settings
    slots: tuple[Slot, ...]
    passed_over: tuple[str, ...] = ()  # templates that the instructor took out, oldest first
    edition: int = 1

    @property
    def versions(self) -> str:
        """A letter for each."""
        return ascii_uppercase[: self.settings.versions]

    @property
    def points(self) -> int:
        return sum(slot.points for slot in self.slots)

    @property
    def minutes(self) -> float:
        return sum(MINUTES[slot.kind] for slot in self.slots)

    @property
    def size(self) -> str:
        return f"{count(len(self.slots), 'question')}, {count(self.points, 'point')}"

    def keeps(self, earlier: "Plan") -> bool:
        """Whether this plan's key still marks everything that the earlier one set."""
        return len(self.slots) == len(earlier.slots) and all(
            new.printed[: len(old.printed)] == old.printed
            and new.online[: len(old.online)] == old.online
            for new, old in zip(self.slots, earlier.slots, strict=True)
        )


def restore_plan(record: dict[str, Any]) -> Plan:
    """The reverse of `dataclasses.asdict`, after a trip through JSON."""
    slots = tuple(
        Slot(**slot | {use: tuple(map(restore, slot[use])) for use in ("printed", "online")})
        for slot in record["slots"]
    )
    settings, passed_over = Settings(**record["settings"]), tuple(record["passed_over"])
    return Plan(record["name"], settings, slots, passed_over, record["edition"])
