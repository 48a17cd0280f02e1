"""A choice whose options stay the same, while the seed decides which one is right."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from course_tools.bank.item import Item, Part, choice

Case = TypeVar("Case")


class Verdict(NamedTuple):
    """An option, with what is said of it on the seeds where it is wrong."""

    text: str
    misconception: str
    why: str


def pick_verdict(
    scene: Sequence[Part], question: str, case: Case, working: str, verdicts: Mapping[Case, Verdict]
) -> Item:
    """A choice among `verdicts`, of which the one for `case` is right."""
    wrong = [verdict for name, verdict in verdicts.items() if name != case]
    mistakes = {each.misconception: (each.text, each.why) for each in wrong}
    return choice(scene, question, verdicts[case].text, working, mistakes)


def pick_rule(
    scene: Sequence[Part],
    question: str,
    case: str,
    evidence: str,
    options: Mapping[str, tuple[str, str]],
) -> Item:
    """A choice in which `options` maps each case to its verdict, and to when that is right.

    `evidence` says what holds this time. It ends every option's reason.
    """
    mistakes = {
        f"{case} taken for {other}": (text, f"{when} {evidence}")
        for other, (text, when) in options.items()
        if other != case
    }
    text, when = options[case]
    return choice(scene, question, text, f"{when} {evidence}", mistakes)
