"""Recognise, and tidy, the cell conventions of docs/notebook-format.md."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

NUMBERS_COMMENT = re.compile(r"<!--\s*numbers\b:?(.*?)-->", re.DOTALL)
# The stretches of Markdown in which a dollar sign means something other than money.
DOLLARS = re.compile(
    r"(?P<code>(`+).*?\2|<!--.*?-->)|(?P<money>\\\$)"
    r"|(?P<maths>\$\$.+?\$\$|\$(?:\\.|[^$\\\n]|\n(?!\n))+\$)",
    re.DOTALL,
)
# JupyterLab drops the backslash and then reads "$5 or $6" as maths, unless an element parts them.
SAFE_DOLLAR = r"<span>\$</span>"
COLLAPSED_HEADING = "jp-MarkdownHeadingCollapsed"
# Left in a cell's metadata by jupytext, JupyterLab or an earlier run.
EDITOR_METADATA = (
    "cell_marker",
    "collapsed",
    "execution",
    "lines_to_end_of_cell_marker",
    "lines_to_next_cell",
    "scrolled",
    "trusted",
)

_MARKDOWN = MarkdownIt().disable("inline")


def is_lesson(path: Path) -> bool:
    """Whether this is a numbered lesson or the appendix, not the welcome page or back matter."""
    return re.match(r"\d\d-|algebra\.", path.name) is not None


def is_homework(notebook: NotebookNode) -> bool:
    return any("nbgrader" in cell.metadata for cell in notebook.cells)


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def is_attempt(cell: NotebookNode) -> bool:
    return has_tag(cell, "attempt")


def is_folded(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and has_tag(cell, "fold")


def is_self_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"^[^#\n]*\bcu\.ask\(", cell.source, re.M))


def is_solution_heading(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and cell.source.strip() == "#### Solution"


def prose(cell: NotebookNode) -> str:
    """A Markdown cell's text as its author wrote it, without its numbers comment."""
    return NUMBERS_COMMENT.sub("", cell.source).replace(SAFE_DOLLAR, r"\$").strip()


def headings(cell: NotebookNode) -> list[tuple[int, str]]:
    """The level and text of each heading in a cell."""
    if cell.cell_type != "markdown":
        return []
    tokens = _MARKDOWN.parse(prose(cell))
    return [
        (int(token.tag[1]), tokens[index + 1].content)
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]


def solutions(cells: Sequence[NotebookNode]) -> list[range]:
    """The positions of each solution's cells, its heading first."""
    starts = [index for index, cell in enumerate(cells) if is_solution_heading(cell)]
    ends = [
        index for index, cell in enumerate(cells) if any(level <= 3 for level, _ in headings(cell))
    ]
    return [
        range(start, min(end for end in (*starts, *ends, len(cells)) if end > start))
        for start in starts
    ]


def normalise(notebook: NotebookNode) -> None:
    """Fold what a student should not see at first, and drop what an editor left behind."""
    if not is_homework(notebook):
        notebook.cells = _with_attempts(notebook.cells)
        for cell in notebook.cells:
            _fold(cell)
    previous, taken = "", set()
    for cell in notebook.cells:
        for key in EDITOR_METADATA:
            cell.metadata.pop(key, None)
        if cell.cell_type == "markdown":
            cell.source = _with_safe_dollars(cell.source)
        # An id made from the content survives a trip through a text editor.
        cell.id = _short_hash(cell.source)
        while cell.id in taken:
            cell.id = _short_hash(previous + cell.id)
        previous = cell.id
        taken.add(cell.id)
    notebook.nbformat_minor = 5


def _with_attempts(cells: list[NotebookNode]) -> list[NotebookNode]:
    result: list[NotebookNode] = []
    for cell in cells:
        if is_solution_heading(cell) and not (result and is_attempt(result[-1])):
            result.append(new_code_cell(metadata={"tags": ["attempt"]}))
        if cell.source.strip() or cell.cell_type == "raw":
            result.append(cell)
    return result


def _fold(cell: NotebookNode) -> None:
    cell.metadata.pop(COLLAPSED_HEADING, None)
    cell.metadata.pop("jupyter", None)
    if is_solution_heading(cell):
        cell.metadata[COLLAPSED_HEADING] = True
    elif is_folded(cell) or is_self_check(cell):
        cell.metadata["jupyter"] = {"source_hidden": True}


def _with_safe_dollars(source: str) -> str:
    plain = source.replace(SAFE_DOLLAR, r"\$")
    return DOLLARS.sub(lambda match: SAFE_DOLLAR if match["money"] else match[0], plain)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
