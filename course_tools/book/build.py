"""Builds the book: notebooks to MyST pages to HTML, then into the folder that was asked for."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat

from course_tools.book import (
    chromium,
    figure_compression,
    homework_needs,
    links,
    output_folder,
    pdf,
    search_index,
    staleness,
    vendor,
)
from course_tools.book.build_cache import mirror, workspace
from course_tools.book.contents import SEARCH, Contents
from course_tools.book.figure_compression import Figure
from course_tools.book.myst_page import page_of
from course_tools.book.practice.reviews import Reviews
from course_tools.book.sphinx_build import build_pages
from course_tools.book.theme_extension import THEME
from course_tools.student import colab
from course_tools.student.downloads import write_downloads
from course_tools.student.site import site_of
from course_utils.errors import CourseError


def build_site(contents: Contents, out: Path, *, with_pdf: bool = False) -> Path:
    """Build the book in `out`, and return its home page. A failed build changes nothing there."""
    out = out.expanduser().resolve()
    output_folder.check_folder(out)
    program = chromium.find_browser() if with_pdf else None
    vendor.fetch(*vendor.PACKAGES)  # first, so that with no network nobody waits to be told
    with workspace(out) as work:
        files = _build(contents, work)
        if program:
            (work / pdf.NAME).write_bytes(pdf.print_book(contents, files, program))
            files[pdf.NAME] = work / pdf.NAME
        output_folder.publish(files, out)
    for warning in () if contents.is_preview else homework_needs.warnings(contents):
        print(warning)
    return out / f"{contents.chapters[0].page}.html"


def _build(contents: Contents, work: Path) -> dict[str, Path]:
    """Every address in the site, and the file that goes there."""
    source, html, static = work / "source", work / "html", work / "static"
    logo_address, logo = contents.logo()
    fresh = staleness.up_to_date([chapter.notebook for chapter in contents.chapters])
    reviews = Reviews(contents.chapters, fresh, live=True)
    site = site_of(contents.settings)
    pages, downloads, lessons = {}, {}, {}
    for chapter, notebook in zip(contents.chapters, fresh, strict=True):
        text, figures = page_of(notebook, chapter.notebook)
        pages[chapter.page] = reviews.fill_in(chapter, text), figures
        if chapter.notebook.suffix == ".ipynb":
            links.unlink(notebook, () if contents.is_preview else contents.left_out)
            text = lessons[chapter.notebook.name] = nbformat.writes(notebook) + "\n"
            if site.address:
                text = nbformat.writes(colab.lesson(notebook, site, contents.links())) + "\n"
            downloads[chapter.notebook.name] = text
            # A page opened from disk may run a script, but may not read or download a file.
            downloads[f"{chapter.notebook.name}.js"] = f"window.notebook = {json.dumps(text)};\n"
    mirror({f"{page}.md": text for page, (text, _) in pages.items()}, source)
    mirror(downloads, static / "notebooks")
    reviews.write_scripts(static)
    drawn = {figure.name: figure for _, shown in pages.values() for figure in shown}

    # Sphinx is another process, so the figures are compressed while it runs.
    with ThreadPoolExecutor() as pool:
        compressed = pool.map(Figure.compressed, drawn.values())
        packed = pool.submit(write_downloads, lessons, site, static)
        build_pages(contents, source, html)
        packed.result()
        files = {f"{figure_compression.FOLDER}/{figure.name}": figure for figure in compressed}

    records = {page: json.loads((html / f"{page}.json").read_bytes()) for page in pages}
    _check_pages(contents, records)
    vendor.install(static / vendor.FOLDER)
    shutil.copytree(THEME / "static", static / "_static", dirs_exist_ok=True)
    sections = (section for record in records.values() for section in record["search"])
    (static / "_static/sections.js").write_text(search_index.script(sections), encoding="utf-8")
    (static / ".nojekyll").touch()  # or GitHub Pages would hide the folders that start with _

    files |= {f"{page}.html": html / f"{page}.html" for page in [*pages, SEARCH]}
    files |= {deck: html / deck for record in records.values() if (deck := record["deck"])}
    files |= {
        path.relative_to(static).as_posix(): path for path in static.rglob("*") if path.is_file()
    }
    return files | reviews.figures() | {logo_address: logo}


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
