"""Runs Jupyter Book's Sphinx build over the staged pages, with only the extensions they need."""

import copy
import io
import re
import shutil
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.config import get_final_config
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_utils.book.contents import Contents
from course_utils.book.outputs import uncoloured
from course_utils.errors import CourseError

SPHINX_SETTINGS = {
    "extensions": [
        "jupyter_book",
        "myst_parser",
        "sphinx_external_toc",
        f"{__package__}.extension",
    ],
    "html_theme": "course",
    "html_theme_options": {},
    "html_copy_source": False,
    "html_use_index": False,
    "html_permalinks": False,
    "highlight_language": "none",
    "suppress_warnings": ["misc.highlighting_failure"],  # a lesson may show a typing mistake
    "language": "en_GB",
    "numfig": False,
    "use_jupyterbook_latex": False,
    "use_multitoc_numbering": False,
    "smartquotes_action": "qe",  # quotes and ellipses, but `--out` keeps its hyphens
    "myst_enable_extensions": ["dollarmath", "amsmath", "linkify"],
    "myst_disable_syntax": ["myst_line_comment", "myst_role", "myst_target"],  # as in JupyterLab
    "myst_dmath_double_inline": True,
    "myst_linkify_fuzzy_links": False,  # `model.fit` is not a web address
    "myst_dmath_allow_digits": False,  # nor is "$5 and $10" a formula
    "myst_all_links_external": True,  # links.py resolves them
}


def build_pages(contents: Contents, source: Path, html: Path) -> None:
    """Write the HTML of each page in `source` that has changed. Any warning is an error."""
    home, *others = [chapter.page for chapter in contents.chapters]
    toc: dict[str, Any] = {"format": "jb-book", "root": home}
    if others:
        toc["chapters"] = [{"file": page} for page in others]
    (source / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")

    # Sphinx does not repeat a warning about a page it has read, so only a clean run is built on.
    clean, doctrees = html / "clean", html / "doctrees"
    if html.exists() and not clean.exists():
        shutil.rmtree(html)
    clean.unlink(missing_ok=True)
    warnings = io.StringIO()
    with patch_docutils(), docutils_namespace():
        app = Sphinx(source, None, html, doctrees, "html", _settings(contents), None, warnings)
        app.build()
    if warnings.getvalue():
        raise CourseError(f"The book has warnings:\n{_in_notebooks(warnings.getvalue(), contents)}")
    clean.touch()


def _settings(contents: Contents) -> dict[str, Any]:
    # Sphinx writes every page again when this changes, which keeps the sidebars in step.
    context = {
        "chapters": [
            vars(chapter) | {"notebook": chapter.notebook.name} for chapter in contents.chapters
        ],
        "links": contents.links(),
        "footer": contents.settings.get("html", {}).get("extra_footer", ""),
    }
    own = contents.settings.get("sphinx", {}).get("config", {})
    settings, _ = get_final_config(
        user_yaml=contents.settings | {"sphinx": {"config": copy.deepcopy(SPHINX_SETTINGS) | own}},
        cli_config={"html_context": context, "latex_individualpages": False},
    )
    # Jupyter Book has defaults for running notebooks and for comments, and neither is loaded.
    unused = ("nb_", "comments_")
    return {name: value for name, value in settings.items() if not name.startswith(unused)}


def _in_notebooks(warnings: str, contents: Contents) -> str:
    """Replace each place in a staged page with its notebook and the words on that line."""
    notebooks = {chapter.page: chapter.notebook.name for chapter in contents.chapters}

    def locate(place: re.Match[str]) -> str:
        staged = Path(place[1])
        line = staged.read_text(encoding="utf-8").split("\n")[int(place[2]) - 1]
        return f"{notebooks[staged.stem]}, at {line[:60]!r}:"

    plain = uncoloured(warnings).strip()
    return re.sub(r"^(.+?\.md):(\d+):", locate, plain, flags=re.MULTILINE)
