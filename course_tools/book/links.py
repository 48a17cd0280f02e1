"""Points links between notebooks at their pages, and finds what a reader could not see."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from docutils.nodes import make_id
from nbformat import NotebookNode

from course_tools.book import figure_compression

CODE_OR_LINK = re.compile(
    r"(`+).*?\1|\[(?P<words>[^\[\]]*)\]\((?P<file>[^)\s#:]+)(?:#[^)\s]*)?\)", re.DOTALL
)


def resolve(page: BeautifulSoup, pages: Mapping[str, str | None], here: str) -> list[str]:
    """Rewrite the page's links, and return where those within the book now lead.

    `pages` is `Contents.links()`. A link to a notebook that was left out becomes plain text.
    """
    targets = []
    anchors = {element["id"] for element in page.find_all(id=True)}
    for link in page.find_all("a", href=True):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc:
            continue
        name = posixpath.basename(unquote(address.path))  # pages may be in different folders
        if address.path and name not in pages:
            targets.append(unquote(address.path))
        elif (target := pages[name] if name else here) is None:
            link.unwrap()
        else:
            # JupyterLab's anchors keep a heading's capitals and punctuation. The book's do not.
            fragment = unquote(address.fragment)
            if fragment and not (target == here and fragment in anchors):
                fragment = make_id(fragment)
            link["href"] = f"{target}.html#{fragment}".removesuffix("#")
            targets.append(str(link["href"]))
    return targets


def unlink(notebook: NotebookNode, left_out: Collection[str]) -> None:
    """Make plain text of a notebook's links to these files, which its reader will not have."""

    def kept(found: re.Match[str]) -> str:
        name = posixpath.basename(unquote(found["file"] or ""))
        return found["words"] if name in left_out else found[0]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = CODE_OR_LINK.sub(kept, cell.source)


def faults(page: BeautifulSoup) -> Iterator[str]:
    """Pictures with no alt text, and anything that would be fetched from outside the site."""
    for element in page.select("[src], link[href]"):
        address = str(element.get("src") or element.get("href"))
        if not address.startswith(("data:", f"{figure_compression.FOLDER}/")):
            yield (
                f"it would load {address}, which is outside the book. To show a picture, save it "
                "beside the notebook and write ![what it shows](its-name.png)."
            )
    for picture in page.find_all("img"):
        # Sphinx falls back on the address.
        if str(picture.get("alt", "")).strip() in ("", picture.get("src")):
            yield "a picture has no alt text. Write ![what it shows](its-name.png)."
