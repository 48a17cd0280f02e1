"""Builds the book: notebooks to staged pages to HTML, then into the folder that was asked for."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat

from course_utils.book import assets, browser, figures, pdf, publishing, search, staleness
from course_utils.book.contents import SEARCH, Contents
from course_utils.book.extension import THEME, VENDOR
from course_utils.book.figures import Figure
from course_utils.book.pages import build_pages
from course_utils.book.staging import stage
from course_utils.book.workspace import workspace
from course_utils.errors import CourseError


def build_site(contents: Contents, out: Path, *, with_pdf: bool = False) -> Path:
    """Build the book in `out`, and return its home page. A failed build changes nothing there."""
    out = out.expanduser().resolve()
    publishing.check_folder(out)
    program = browser.find_browser() if with_pdf else None
    with workspace(out) as work:
        files = _build(contents, work)
        if program:
            (work / pdf.NAME).write_bytes(pdf.print_book(contents, files, program))
            files[pdf.NAME] = work / pdf.NAME
        publishing.publish(files, out)
    return out / f"{contents.chapters[0].page}.html"


def _build(contents: Contents, work: Path) -> dict[str, Path]:
    """Every address in the site, and the file that goes there."""
    source, html, static = work / "source", work / "html", work / "static"
    fresh = staleness.up_to_date([chapter.notebook for chapter in contents.chapters])
    staged, downloads = {}, {}
    for chapter, notebook in zip(contents.chapters, fresh, strict=True):
        staged[chapter.page] = stage(notebook, chapter.notebook)
        downloads[chapter.notebook.name] = nbformat.writes(notebook) + "\n"
    _mirror({f"{page}.md": text for page, (text, _) in staged.items()}, source)
    _mirror(downloads, static / "notebooks")
    drawn = {figure.name: figure for _, shown in staged.values() for figure in shown}

    # Downloading and compressing release the GIL, so they run beside Sphinx.
    with ThreadPoolExecutor() as pool:
        installed = pool.submit(assets.install, static / VENDOR)
        compressed = pool.map(Figure.compressed, drawn.values())
        build_pages(contents, source, html)
        installed.result()
        files = {f"{figures.FOLDER}/{figure.name}": figure for figure in compressed}

    records = {page: json.loads((html / f"{page}.json").read_bytes()) for page in staged}
    _check_pages(contents, records)
    shutil.copytree(THEME / "static", static / "_static", dirs_exist_ok=True)
    sections = (section for record in records.values() for section in record["search"])
    (static / "_static/sections.js").write_text(search.script(sections), encoding="utf-8")
    (static / ".nojekyll").touch()  # or GitHub Pages would hide the folders that start with _

    files |= {f"{page}.html": html / f"{page}.html" for page in [*staged, SEARCH]}
    files |= {deck: html / deck for record in records.values() if (deck := record["deck"])}
    return files | {
        path.relative_to(static).as_posix(): path for path in static.rglob("*") if path.is_file()
    }


def _mirror(texts: dict[str, str], folder: Path) -> None:
    """Make `folder` hold just these files. One that is unchanged keeps its date, for Sphinx."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.name not in texts:
            path.unlink()
    for name, text in texts.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            path.write_bytes(text.encode())


def _check_pages(contents: Contents, records: dict[str, Any]) -> None:
    places = {f"{page}.html" for page in [*records, SEARCH]}
    for page, record in records.items():
        places.update(f"{page}.html#{anchor}" for anchor in record["anchors"])
    faults = []
    for chapter in contents.chapters:
        record = records[chapter.page]
        lost = [link for link in record["links"] if link not in places]
        for fault in record["faults"] + [f"its link to {link} leads nowhere." for link in lost]:
            faults.append(f"{chapter.notebook.name}: {fault}")
    if faults:
        raise CourseError("\n".join(dict.fromkeys(faults)))
