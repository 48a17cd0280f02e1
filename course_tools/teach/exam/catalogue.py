"""The templates that a class can use: its own, and the course's."""

import difflib
import sys
import traceback
from functools import cached_property
from pathlib import Path
from types import ModuleType

from course_tools.bank.template import Template, bank, templates_in
from course_utils.display import listing
from course_utils.errors import CourseError

OWN_FOLDER = "exam-templates"


class Catalogue:
    """Nothing is loaded until it is needed, so a stored exam depends on no template."""

    def __init__(self, root: Path) -> None:
        self.folder = root / OWN_FOLDER

    @cached_property
    def own(self) -> list[Template]:
        taken = dict.fromkeys((each.name for each in bank()), "the course")
        found = []
        for file in sorted(self.folder.glob("[!.]*.py")):
            for each in _load(file):
                if each.name in taken:
                    raise CourseError(
                        f"{file} has a template called {each.name}, and so has "
                        f"{taken[each.name]}. Rename the function."
                    )
                taken[each.name] = file.name
                found.append(each)
        return found

    @cached_property
    def templates(self) -> list[Template]:
        """By lesson. In each, the class's own come first, and then the most central."""
        return sorted([*self.own, *bank()], key=lambda each: each.lesson)

    def of_lesson(self, lesson: int) -> list[Template]:
        return [each for each in self.templates if each.lesson == lesson]

    def find(self, name: str) -> Template:
        by_name = {each.name: each for each in self.templates}
        if name not in by_name:
            near = listing(difflib.get_close_matches(name, by_name), last="or")
            advice = f"Did you mean {near}?" if near else "--list shows them all."
            raise CourseError(f"There is no template called {name!r}. {advice}")
        return by_name[name]


def fault(error: BaseException, file: str) -> str:
    """What went wrong in a file of templates, and on which of its lines."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    place = f"{file}, line {lines[-1]}" if lines else file
    kind = "" if isinstance(error, CourseError) else f"{type(error).__name__}: "
    return f"{place}: {kind}{error}"


def _load(file: Path) -> list[Template]:
    module = ModuleType(f"exam_templates_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:
        raise CourseError(f"Your templates can't be read. {fault(error, str(file))}") from error
    found = templates_in(module)
    if not found or not all(isinstance(each.lesson, int) for each in found):
        raise CourseError(
            f"In {file}, put a line with the lesson's number, such as `@template(3)`, above each "
            "template's function. If the file has no templates, move it out of that folder."
        )
    return found
