"""A notebook and its stored outputs, as a page of MyST Markdown for Sphinx."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from course_tools.book import conventions, output_html, slides
from course_tools.book.figure_compression import Figure
from course_utils.errors import CourseError

# A code span or fence is matched first, so that a picture's syntax inside one is left alone.
PICTURE = re.compile(r"(`+).*?\1|(!\[[^\]]*\]\()([^)\s]+)", re.DOTALL)
# The theme has its own list of contents, and its own search, which finds sections.
FRONT_MATTER = "---\norphan: true\nnosearch: true\n---\n\n"


def page_of(notebook: NotebookNode, source: Path) -> tuple[str, list[Figure]]:
    """The page's text, and the figures that it refers to."""
    blocks: list[str] = []
    figures: list[Figure] = []
    for number, cell in enumerate(notebook.cells, start=1):
        try:
            if conventions.is_attempt(cell) or conventions.has_tag(cell, "remove-cell"):
                continue
            mark = slides.mark(
                cell.cell_type, *(cell.metadata.get(k, ()) for k in ("tags", "points"))
            )
            if cell.cell_type == "markdown":
                blocks += [mark, with_pictures(cell, source.parent)]
            elif cell.cell_type == "code":
                shown = [output_html.show(output, cell) for output in cell.outputs]
                figures += [output.figure for output in shown if output.figure]
                blocks += [mark, *_code_cell(cell, shown)]
        except CourseError as error:
            opening = cell.source.strip().partition("\n")[0][:60]
            raise CourseError(f"{source.name}, cell {number} ({opening}): {error}") from None
    blocks.append(raw_html(output_html.widget_state_tag(notebook)))
    # MyST's cell break keeps a list or quote in one cell from running on into the next.
    return FRONT_MATTER + "\n\n+++\n\n".join(blocks) + "\n", figures


def _code_cell(cell: NotebookNode, shown: list[output_html.Shown]) -> Iterator[str]:
    if not (conventions.is_self_check(cell) or conventions.has_tag(cell, "remove-input")):
        yield from _folded(cell.source) if conventions.is_folded(cell) else [_code(cell.source)]
    for output in shown:
        if output.kind == "markdown":
            yield output.text
        else:
            check = " output-self-check" if conventions.is_self_check(cell) else ""
            yield raw_html(f'<div class="output output-{output.kind}{check}">{output.text}</div>')


def _folded(code: str) -> Iterator[str]:
    """Code in a fold, which its opening comment labels."""
    comment = re.match(r"#+ *(.+)\n+", code)
    label, code = (comment[1], code[comment.end() :]) if comment else ("", code)
    yield raw_html(f'<details class="fold"><summary><b>Code</b> {escape(label)}</summary>')
    yield _code(code)
    yield raw_html("</details>")


def with_pictures(cell: NotebookNode, folder: Path) -> str:
    """A Markdown cell's text, with the pictures that it pastes in or points to embedded."""

    def embed(match: re.Match[str]) -> str:
        if match[1] or match[3].startswith(("data:", "http:", "https:")):
            return match[0]
        name = unquote(match[3])
        if pasted := cell.get("attachments", {}).get(name.removeprefix("attachment:")):
            mime, encoded = next(iter(pasted.items()))
        elif (folder / name).is_file():
            mime = mimetypes.guess_type(name)[0]
            encoded = b64encode((folder / name).read_bytes()).decode()
        else:
            raise CourseError(f"there is no picture at {folder / name}.")
        return f"{match[2]}data:{mime};base64,{''.join(encoded.split())}"

    return PICTURE.sub(embed, conventions.prose(cell))


def _code(text: str) -> str:
    return _fence("ipython3", text)


def raw_html(text: str) -> str:
    return _fence("{raw} html", text) if text else ""


def _fence(language: str, text: str) -> str:
    ticks = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks}{language}\n{text}\n{ticks}"
