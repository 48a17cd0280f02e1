"""A template, which makes a question from a seed, and the bank that holds them."""

import importlib
import pkgutil
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType

from statsmodels.tools.sm_exceptions import ModelWarning

from course_tools.bank import templates
from course_tools.bank.chance import Draw
from course_tools.bank.item import Item, Unsuitable
from course_utils.errors import CourseError

ATTEMPTS = 400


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
            answers = draw.shuffled(item.answers) if item.kind == "choice" else item.answers
            return replace(item, answers=(*answers,), case=", ".join(draw.cases), facts=draw.facts)
        raise CourseError(
            f"The template {self.name} found no suitable data in {ATTEMPTS} tries. "
            f"What it most often lacked: {unmet.most_common(1)[0][0]}."
        )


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
