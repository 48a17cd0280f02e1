"""Draws each template's variants once, on every core, and keeps them until their sources change.

Only the workers import the bank, so a build that has nothing to draw never waits for statsmodels.
"""

import ast
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.util import resolve_name
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from course_tools.book.practice import PUBLIC_SEEDS
from course_tools.book.staleness import helpers_fingerprint
from course_utils import paths
from course_utils.errors import CourseError
from course_utils.files import replace_file

SETTING, VARIANTS = "COURSE_VARIANTS", 8
LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "seaborn", "statsmodels")
SECONDS_KEPT_UNUSED = 30 * 24 * 3600
ROOT = Path(__file__).parents[3]  # the folder that holds course_tools
RECORD = "variants.json"


@dataclass(frozen=True)
class Drawn:
    """A template, and the folder of its variants."""

    name: str
    lesson: int
    section: str
    folder: Path

    def variants(self) -> dict[str, Any]:
        """What `variants.draw` returned."""
        return dict(json.loads((self.folder / RECORD).read_bytes()))

    def figures(self) -> list[Path]:
        return sorted(self.folder.glob("*.webp"))


def draw_bank(choose: Callable[[list[Drawn]], list[Drawn]]) -> list[Drawn]:
    """The templates that `choose` takes from the bank's, with their variants ready to read."""
    count, store = _count(), paths.cache("practice")
    shared = [str(count), helpers_fingerprint(), *map(version, LIBRARIES)]
    shared += [_digest(*_texts(sources(f"{__package__}.variants")))]
    index = store / _digest(*shared, *_texts({*ROOT.glob("course_tools/bank/**/*.py")})) / "bank"
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_one_thread) as pool:
        if not index.is_file():
            replace_file(index, json.dumps(pool.submit(_list_bank).result()).encode())
        chosen = choose(
            [
                Drawn(name, lesson, section, store / _digest(name, code, *shared))
                for name, lesson, section, code in json.loads(index.read_bytes())
            ]
        )
        if missing := [each for each in chosen if not each.folder.is_dir()]:
            print(f"Drawing practice questions from {len(missing)} of the templates.", flush=True)
            list(pool.map(_draw, missing, [count] * len(missing)))
    _forget_unused(store, [index.parent, *(each.folder for each in chosen)])
    return chosen


def sources(module: str) -> set[Path]:
    """The files of a module of the bank or the book, and of those that it imports from there."""
    found: set[Path] = set()
    waiting = _files_of(module)
    while waiting:
        found |= waiting
        names = {name for file in waiting for name in _imports(file)}
        waiting = {file for name in names for file in _files_of(name)} - found
    return found


def _files_of(module: str) -> set[Path]:
    path = ROOT.joinpath(*module.split("."))
    files = (path.with_suffix(".py"), path / "__init__.py")
    return {file for file in files if module.startswith("course_tools.") and file.is_file()}


@cache
def _imports(file: Path) -> list[str]:
    """Every name that it imports which could be a module's."""
    package, names = ".".join(file.relative_to(ROOT).parent.parts), []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{each.name}" for each in node.names)]
    return names


def _texts(files: set[Path]) -> list[str]:
    return [file.name + file.read_text(encoding="utf-8") for file in sorted(files)]


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def _count() -> int:
    given = os.environ.get(SETTING) or str(VARIANTS)
    most = len(PUBLIC_SEEDS)
    if not (given.isdecimal() and 1 <= int(given) <= most):
        raise CourseError(f"{SETTING} must be a whole number from 1 to {most}, not {given!r}.")
    return int(given)


def _forget_unused(store: Path, used: list[Path]) -> None:
    for folder in used:
        os.utime(folder)
    for folder in store.iterdir():
        with suppress(OSError):  # another build may have just removed it
            if time.time() - folder.stat().st_mtime > SECONDS_KEPT_UNUSED:
                shutil.rmtree(folder)


def _one_thread() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def _list_bank() -> list[tuple[str, int, str, str]]:
    from course_tools.bank.template import bank

    return [
        (each.name, each.lesson, each.section, _digest(*_texts(sources(each.write.__module__))))
        for each in bank()
    ]


def _draw(wanted: Drawn, count: int) -> None:
    from course_tools.bank.template import bank
    from course_tools.book.practice import variants

    template = next(each for each in bank() if each.name == wanted.name)
    with tempfile.TemporaryDirectory(dir=wanted.folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        (draft / RECORD).write_text(json.dumps(variants.draw(template, count, draft)), "utf-8")
        try:
            draft.rename(wanted.folder)
        except OSError:
            if not wanted.folder.is_dir():  # otherwise another build got there first
                raise
