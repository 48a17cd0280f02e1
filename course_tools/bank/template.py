"""A template, which makes a question from a seed, and the bank that holds them."""

import importlib
import pkgutil
import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType

from statsmodels.tools.sm_exceptions import ModelWarning

from course_tools.bank import templates
from course_tools.bank.chance import Draw
from course_tools.bank.item import Answer, Item, Unsuitable
from course_utils.errors import CourseError

ATTEMPTS = 400
LABEL = re.compile(r"(?<!\w)([-−+]?\d+(?:,\d{3})*(?:\.\d+)?|[A-Z]\b)")


@dataclass(frozen=True)
class Template:
    write: Callable[[Draw], Item]
    lesson: int
    section: str  # the heading in that lesson under which it is taught

    @property
    def name(self) -> str:
        return self.write.__name__

    @property
    def summary(self) -> str:
        """What it asks of a student: the first line of its docstring."""
        return (self.write.__doc__ or "").strip().partition("\n")[0]

    def draw(self, seed: int) -> Item:
        """The same seed always gives the same question."""
        unmet: Counter[str] = Counter()
        for attempt in range(ATTEMPTS):
            draw = Draw(seed, attempt)
            try:
                # statsmodels only warns of a fit that is singular or has not converged.
                with warnings.catch_warnings(action="error", category=ModelWarning):
                    item = self.write(draw)
            except (Unsuitable, ModelWarning) as reason:
                unmet[str(reason)] += 1
                continue
            if not isinstance(item, Item):
                raise CourseError("It must return number(...), choice(...) or written(...).")
            answers: Sequence[Answer] = item.answers
            if item.kind == "choice":
                answers = natural_order(answers) or draw.shuffled(answers)
            return replace(item, answers=(*answers,), case=", ".join(draw.cases), facts=draw.facts)
        raise CourseError(
            f"The template {self.name} found no suitable data in {ATTEMPTS} tries. "
            f"What it most often lacked: {unmet.most_common(1)[0][0]}."
        )


def natural_order(options: Sequence[Answer]) -> list[Answer] | None:
    """The options sorted, if they differ only in one number or letter: Model 1, Model 2."""
    pieces = [LABEL.split(str(option.value)) for option in options]  # words and labels take turns
    if len({(*each[::2],) for each in pieces}) > 1:
        return None
    differing = [labels for labels in zip(*pieces, strict=True) if len(set(labels)) > 1]
    if len(differing) != 1:
        return None
    ranks = [
        ord(label) if label.isalpha() else float(label.replace("−", "-").replace(",", ""))
        for label in differing[0]
    ]
    return sorted(options, key=lambda option: ranks[options.index(option)])


def template(lesson: int, section: str = "") -> Callable[[Callable[[Draw], Item]], Template]:
    """Make a function a template. Its name is the template's, so no two may share one."""
    return lambda write: Template(write, lesson, section)


def templates_in(module: ModuleType) -> list[Template]:
    """Those that a module defines, in the order written."""
    return [
        value
        for value in vars(module).values()
        if isinstance(value, Template) and value.write.__module__ == module.__name__
    ]


@cache
def bank() -> tuple[Template, ...]:
    """Every template of the course, in the order of the lessons."""
    names = [each.name for each in pkgutil.iter_modules(templates.__path__)]
    modules = [importlib.import_module(f"{templates.__name__}.{name}") for name in names]
    return tuple(found for module in modules for found in templates_in(module))
