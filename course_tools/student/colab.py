"""Copies of lessons and assignments that also work in Colab, where the helper is not installed."""

import re
import textwrap
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from docutils.nodes import make_id
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course_tools.book import conventions, outputs
from course_tools.student.site import WHEEL, Site, read_site
from course_utils import paths

INSTALL = """\
# @title Install the course's helper, if it is missing
import importlib.util

if importlib.util.find_spec("course_utils") is None:
    %pip install --quiet {address}"""
CAUGHT = """\
# This fails on purpose. `try` and `except` show the error, and let Run all go on.
import traceback

try:
{code}
except Exception:
    traceback.print_exc(limit=1, chain=False)"""
# A code span or fence is matched first, so that a link's syntax inside one is left alone.
LINK = re.compile(r"(`+).*?\1|\]\((?:\./)?([^)\s#]+)(?:#([^)\s]*))?\)", re.DOTALL)


def lesson(source: NotebookNode, site: Site, pages: Mapping[str, str | None]) -> NotebookNode:
    """The lesson as a site with an address publishes it. `pages` is `Contents.links()`."""
    notebook = deepcopy(source)
    _drop_stored_widgets(notebook)
    _add_install_cell(notebook, site)
    for number, cell in enumerate(notebook.cells):
        cell.metadata.id = cell.get("id", f"cell-{number}")  # where Colab looks for it
        if cell.cell_type == "markdown":
            cell.source = _linked_to_site(cell.source, site, pages)
        elif conventions.has_tag(cell, "raises-exception"):
            _catch_error(cell)
        elif conventions.is_self_check(cell) or conventions.is_folded(cell):
            _fold(cell)
    headings = filter(conventions.is_solution_heading, notebook.cells)
    notebook.metadata.colab = {"collapsed_sections": [cell.metadata.id for cell in headings]}
    return notebook


def prepare_assignment(folder: Path) -> None:
    """Give each notebook of a release the install cell, if the book has an address."""
    site = read_site(paths.BOOK_CONFIG.with_name("_config.yml"))
    for path in folder.glob("*.ipynb") if site.address else ():
        notebook = nbformat.read(path, as_version=4)
        _add_install_cell(notebook, site)
        nbformat.write(notebook, path)


def _add_install_cell(notebook: NotebookNode, site: Site) -> None:
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return
    cell = new_code_cell(INSTALL.format(address=site.address + WHEEL), id="install-helper")
    if notebook.nbformat_minor < 5:
        del cell["id"]
    notebook.cells.insert(0, cell)


def _catch_error(cell: NotebookNode) -> None:
    """Colab ignores the tag that lets Run All go past an error."""
    cell.source = CAUGHT.format(code=textwrap.indent(cell.source, "    "))
    cell.metadata.tags.remove("raises-exception")


def _fold(cell: NotebookNode) -> None:
    """Colab hides the code of a form, and shows its title. An opening comment becomes that."""
    comment = re.match(r"#+ *(.+)\n", cell.source)
    title, code = (comment[1], cell.source[comment.end() :]) if comment else ("Code", cell.source)
    cell.source = f"# @title {title}\n{code}"
    cell.metadata.cellView = "form"


def _drop_stored_widgets(notebook: NotebookNode) -> None:
    """They are from a later ipywidgets than Colab's. A description shows until the cell is run."""
    notebook.metadata.pop("widgets", None)
    for output in outputs.of(notebook):
        output.get("data", {}).pop(outputs.WIDGET_VIEW, None)


def _linked_to_site(text: str, site: Site, pages: Mapping[str, str | None]) -> str:
    """A notebook that was opened alone has no neighbours to link to."""

    def to_page(link: re.Match[str]) -> str:
        page = pages.get(unquote(link[2] or ""))
        if not page:
            return link[0]
        section = f"#{make_id(unquote(link[3]))}" if link[3] else ""
        return f"]({site.address}{quote(page)}.html{section})"

    return LINK.sub(to_page, text)
