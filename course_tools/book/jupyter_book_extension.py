"""The Sphinx extension that lets `jupyter-book build .` build the course, in its own theme."""

import glob
import os
import posixpath
import shutil
import sys
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config

from course_tools.book import conventions, glossary_links, links, page_styling, staleness, vendor
from course_tools.book.build_cache import mirror
from course_tools.book.contents import Chapter, read_contents
from course_tools.book.myst_page import with_pictures
from course_tools.book.output_html import alt_text
from course_tools.book.outputs import WIDGET_VIEW
from course_tools.book.practice.reviews import Reviews
from course_tools.book.sphinx_build import TEXT_SETTINGS
from course_utils.errors import CourseError

VENDOR = vendor.FOLDER.removeprefix("_static/")
STYLES = Path(__file__).with_suffix(".css")
SETTINGS = TEXT_SETTINGS | {
    "html_show_search_summary": False,  # an excerpt could quote a solution
    "mathjax_path": f"{VENDOR}/{vendor.MATHJAX}",
    "nb_ipywidgets_js": {},  # these would come from other hosts
    "nb_render_markdown_format": "myst",
}


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("course_pages", {}, "env")  # each notebook's page, if it has one
    app.add_css_file(STYLES.name, priority=900)
    app.connect("config-inited", _prepare)
    app.connect("source-read", _read_prepared)
    app.connect("html-page-context", _finish_page)
    app.connect("build-finished", _add_files)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _prepare(app: Sphinx, config: Config) -> None:
    """Choose the only files that Sphinx may read, and keep each as it is shown and downloaded."""
    try:
        contents = read_contents(Path(app.srcdir, config.external_toc_path))
        vendor.fetch(*vendor.PACKAGES)
        files = [chapter.notebook for chapter in contents.chapters]
        notebooks = staleness.up_to_date(files)
        fresh = dict(zip(files, notebooks, strict=True))
        downloads = {file.name: nbformat.writes(notebook) for file, notebook in fresh.items()}
        reviews = Reviews(contents.chapters, notebooks, live=False)
        for chapter, notebook in zip(contents.chapters, notebooks, strict=True):
            _adapt(notebook, chapter, reviews)
    except CourseError as error:
        sys.exit(str(error))  # Jupyter Book would bury an exception under its own traceback
    mirror(downloads, Path(app.doctreedir, "downloads"))
    shown = {
        file.stem: notebook.cells[0].source if file.suffix == ".md" else nbformat.writes(notebook)
        for file, notebook in fresh.items()
    }
    mirror(shown, Path(app.doctreedir, "shown"))

    listed = {file.name: Path(os.path.relpath(file, app.srcdir)).as_posix() for file in files}
    config.include_patterns = [glob.escape(path) for path in listed.values()]
    config.course_pages = dict.fromkeys(contents.left_out) | {
        name: posixpath.splitext(path)[0] for name, path in listed.items()
    }
    config.html_context = {"default_mode": "auto"} | config.html_context  # or the theme objects
    for name, value in SETTINGS.items():
        config[name] = value


def _adapt(notebook: NotebookNode, chapter: Chapter, reviews: Reviews) -> None:
    """Put the course's cell conventions in Jupyter Book's terms."""
    notebook.cells = [cell for cell in notebook.cells if not conventions.is_attempt(cell)]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = reviews.fill_in(chapter, with_pictures(cell, chapter.notebook.parent))
        elif conventions.is_self_check(cell) or conventions.has_tag(cell, "remove-input"):
            cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), "remove-input"})
        elif conventions.is_folded(cell):
            cell.metadata.tags = sorted({*cell.metadata.tags, "hide-input"})
        for output in cell.get("outputs", ()):
            for mime in output.get("data", ()):
                if mime.startswith("image/"):
                    cell.metadata.mystnb = {"image": {"alt": alt_text(mime, output, cell)}}


def _read_prepared(app: Sphinx, name: str, source: list[str]) -> None:
    prepared = Path(app.doctreedir, "shown", posixpath.basename(name))
    app.env.note_dependency(str(prepared))
    source[0] = prepared.read_text(encoding="utf-8")


def _finish_page(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: object) -> None:
    if doctree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    page_styling.fold_solutions(page)
    if app.config.course_pages.get(glossary_links.GLOSSARY) == name:
        glossary_links.point_at_terms(page)
    glossary_links.anchor_terms(page)
    nearby = {
        notebook: target and posixpath.relpath(target, posixpath.dirname(name) or ".")
        for notebook, target in app.config.course_pages.items()
    }
    links.resolve(page, nearby, posixpath.basename(name))
    context["body"] = str(page)
    app.add_js_file(f"{VENDOR}/{vendor.MATHS_SETTINGS}", priority=900)  # after Sphinx's own
    if page.find("script", type=WIDGET_VIEW):
        for script in vendor.WIDGET_SCRIPTS:
            app.add_js_file(f"{VENDOR}/{script}", priority=900, loading_method="defer")


def _add_files(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        vendor.install(Path(app.outdir, vendor.FOLDER))
        shutil.copy(STYLES, Path(app.outdir, "_static"))
        for download in Path(app.outdir, "_sources").rglob("*.ipynb"):
            if app.config.course_pages.get(download.name):
                shutil.copyfile(Path(app.doctreedir, "downloads", download.name), download)
