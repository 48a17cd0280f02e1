"""A code cell's stored outputs, as the HTML or Markdown that a static page shows."""

import json
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from html import escape

from nbformat import NotebookNode

from course_tools.book import figure_compression
from course_tools.book.figure_compression import Figure
from course_tools.book.outputs import WIDGET_STATE, WIDGET_VIEW, uncoloured, widget_models
from course_utils.errors import CourseError


@dataclass(frozen=True)
class Shown:
    """One output. Its text is Markdown if `kind` is "markdown", and otherwise HTML."""

    kind: str  # markdown, widget, figure, html, equation, text, warning or error
    text: str
    figure: Figure | None = None  # to be served from `figure_compression.FOLDER`


def show(output: NotebookNode, cell: NotebookNode) -> Shown:
    if output.output_type == "stream":
        return _plain("warning" if output.name == "stderr" else "text", output.text)
    if output.output_type == "error":
        return _plain("error", f"{output.ename}: {output.evalue}")
    data = output.data
    if WIDGET_VIEW in data:
        # The plain form follows the place where the widget is drawn, so CSS can then hide it.
        still = f'<div class="widget-still">{data.get("text/html", "")}</div>'
        return Shown("widget", json_tag(WIDGET_VIEW, data[WIDGET_VIEW]) + still)
    if "text/html" in data:
        return Shown("html", data["text/html"])
    if "text/markdown" in data:
        return Shown("markdown", data["text/markdown"])
    if "text/latex" in data:
        return _latex(data["text/latex"].strip())
    for mime in ("image/png", "image/jpeg", "image/svg+xml"):
        if mime in data:
            return _image(mime, output, cell)
    return _plain("text", data.get("text/plain", ""))


def widget_state_tag(notebook: NotebookNode) -> str:
    """The saved state of a notebook's widgets, for `vendor.widget_tags` to draw from."""
    if not widget_models(notebook):
        return ""
    return json_tag(WIDGET_STATE, notebook.metadata.widgets[WIDGET_STATE])


def json_tag(mime: str, value: object) -> str:
    text = json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")
    return f'<script type="{mime}">{text}</script>'


def _plain(kind: str, text: str) -> Shown:
    return Shown(kind, f"<pre>{escape(uncoloured(text).rstrip())}</pre>")


def _latex(text: str) -> Shown:
    formula = re.sub(r"^(\$\$?)(.*)\1$", r"\2", text, flags=re.DOTALL)
    if re.search(r"(?<!\\)\$", formula):  # words with formulas among them
        return Shown("markdown", text)
    return Shown("equation", rf'<div class="math">\[{escape(formula)}\]</div>')


def alt_text(mime: str, output: NotebookNode, cell: NotebookNode) -> str:
    alt = cell.metadata.get("alt") or output.metadata.get(mime, {}).get("alt") or ""
    return alt.strip()


def _image(mime: str, output: NotebookNode, cell: NotebookNode) -> Shown:
    given = output.metadata.get(mime, {})
    if not (alt := alt_text(mime, output, cell)):
        raise CourseError("its figure has no alt text. Add `alt` to the cell's metadata.")
    data = output.data[mime]
    if mime != "image/png":
        encoded = b64encode(data.encode()).decode() if mime == "image/svg+xml" else data
        return Shown("figure", f'<img src="data:{mime};base64,{encoded}" alt="{escape(alt)}">')
    figure = Figure(b64decode(data))
    pixels_across, pixels_down = figure.size
    width = int(given.get("width", pixels_across))
    address = f"{figure_compression.FOLDER}/{figure.name}"
    tag = (
        f'<img src="{address}" alt="{escape(alt)}" width="{width}" '
        f'height="{round(width * pixels_down / pixels_across)}" loading="lazy">'
    )
    return Shown("figure", tag, figure)
