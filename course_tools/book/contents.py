"""The book's settings and table of contents, read from _config.yml and _toc.yml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from course_tools.book import conventions, execution
from course_utils.errors import CourseError

HOME = "index"
SEARCH = "search"
SOURCES = (".ipynb", ".md")
PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
OWN_LOGO = Path(__file__).with_name("theme") / "static/logo.svg"


@dataclass(frozen=True)
class Chapter:
    notebook: Path  # or a Markdown file
    page: str  # its file in the site, without ".html"
    part: str
    number: str  # empty outside the numbered lessons
    title: str
    is_lesson: bool  # numbered, or the appendix


@dataclass(frozen=True)
class Contents:
    settings: dict[str, Any]  # Jupyter Book's own
    chapters: list[Chapter]  # the home page first
    left_out: list[str]  # file names of notebooks that may be linked to, but have no page
    folder: Path  # that holds _toc.yml
    is_preview: bool

    def author(self) -> str:
        given = self.settings.get("author") or ""
        return ", ".join(map(str, given)) if isinstance(given, list) else str(given)

    def logo(self) -> tuple[str, Path]:
        """The logo's address in the site, and its file."""
        file = self.folder / str(self.settings.get("logo") or OWN_LOGO)
        if not file.is_file() or file.suffix.lower() not in PICTURES:
            raise CourseError(
                f"`logo` in _config.yml names {file}, and there is no such picture. Give the path "
                f"from _config.yml to a file that ends in one of {', '.join(PICTURES)}."
            )
        return f"_static/logo{file.suffix.lower()}", file

    def links(self) -> dict[str, str | None]:
        """The page for each notebook's file name, or None if it was left out."""
        pages = {chapter.notebook.name: chapter.page for chapter in self.chapters}
        return dict.fromkeys(self.left_out) | pages


def read_contents(toc_file: Path, only: Sequence[str] = ()) -> Contents:
    """What `toc_file` lists or, for a preview, `only` the notebooks with these names or paths."""
    if (unread := toc_file.with_name("jupyter_book.yml")).exists():
        raise CourseError(
            f"{unread} is no longer read. To keep your edits, replace the text of _toc.yml with "
            "the lines under its `toc:`, and copy your `title`, `author` and `html` over those in "
            "_config.yml, leaving the rest of that file. Then delete jupyter_book.yml."
        )
    settings, toc = _mapping(toc_file.with_name("_config.yml")), _mapping(toc_file)
    try:
        entries = [(toc["root"], "")] + [
            (chapter["file"], part.get("caption", ""))
            for part in toc["parts"]
            for chapter in part.get("chapters") or []
        ]
        listed = {_notebook(toc_file.parent, name): part for name, part in entries}
    except (AttributeError, KeyError, TypeError):
        raise CourseError(
            f"{toc_file} needs a `root:` and `parts:`. Each part has `chapters:`, "
            "and each chapter is a line such as `- file: notebooks/01-correlation`."
        ) from None
    folders = list(dict.fromkeys(notebook.parent for notebook in listed))
    chosen = [_find(name, folders) for name in only] or list(listed)
    chapters = [
        _chapter(notebook, notebook.stem if position else HOME, listed.get(notebook, ""))
        for position, notebook in enumerate(dict.fromkeys(chosen))
    ]
    pages = [SEARCH] + [chapter.page for chapter in chapters]
    if taken := [page for page in pages if pages.count(page) > 1]:
        raise CourseError(f"Two pages would be called {taken[0]}.html. Rename one file.")
    beside = (file for folder in folders for file in folder.glob("*") if file.suffix in SOURCES)
    known = [*listed, *beside]
    left_out = {notebook.name for notebook in known} - {notebook.name for notebook in chosen}
    return Contents(settings, chapters, sorted(left_out), toc_file.parent, bool(only))


def _mapping(file: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(file.read_bytes())
    except yaml.YAMLError as error:
        raise CourseError(f"{file} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise CourseError(f"{file} must be made of lines such as `name: value`.")
    return content


def _notebook(folder: Path, name: str) -> Path:
    """The file that `name` means, with or without its ending."""
    endings = [""] if name.endswith(SOURCES) else SOURCES
    return _first_found([folder / f"{name}{ending}" for ending in endings])


def _first_found(files: list[Path]) -> Path:
    return next(filter(Path.is_file, files), files[0]).resolve()


def _find(name: str, folders: list[Path]) -> Path:
    as_typed = _notebook(Path(), name)
    if as_typed.is_file() or Path(name).name != name:
        return as_typed
    return _first_found([_notebook(folder, name) for folder in folders])


def _chapter(notebook: Path, page: str, part: str) -> Chapter:
    if not notebook.is_file():
        raise CourseError(
            f"There is no notebook at {notebook}. Check its name, here or in _toc.yml."
        )
    stored = execution.read(notebook)
    if conventions.is_homework(stored):
        raise CourseError(f"{notebook} is homework, which never goes in the book.")
    heading = re.match(r"\s*# +(?:(\d+)\. +)?(.+)", stored.cells[0].source if stored.cells else "")
    if not heading:
        raise CourseError(f"{notebook} must start with its title, such as `# 2. A good line`.")
    number, title = heading[1] or "", re.sub(r"[`*\\]", "", heading[2])
    is_lesson = bool(number) or conventions.is_lesson(notebook)
    return Chapter(notebook, page, part, number, title, is_lesson)
