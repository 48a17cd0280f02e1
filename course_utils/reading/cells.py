"""A text file or a workbook, as a grid of cells that hold text."""

import csv
import io
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from course_utils.errors import NO_SUCH_FILE, CourseError
from course_utils.reading.separator import find_separator

MAX_MEGABYTES = 250
MAX_CELLS = 30_000_000
ENCODINGS = ["utf-8", "windows-1252"]  # for a file with no byte-order mark
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Stored(str):
    """A number that a workbook stores as a number, so that its point is a decimal point."""


@dataclass(frozen=True)
class Grid:
    """The rows that hold anything, each with its line in the file."""

    cells: np.ndarray
    filled: np.ndarray  # which cells hold anything
    lines: np.ndarray
    after_gap: np.ndarray  # which rows follow an empty one
    widths: np.ndarray  # how many cells each row had before it was padded
    separator: str | None  # None for a workbook


def read_grid(
    path: Path,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    """Read a file by what it holds, whatever its name ends with."""
    if not path.is_file():
        # Windows hides endings, so a name is often typed without its own.
        if alike := [each for each in path.parent.glob("*.*") if each.stem == path.name]:
            raise CourseError(f'There is no file called {path}. Did you mean "{alike[0].name}"?')
        raise CourseError(
            f"{NO_SUCH_FILE} {path}. Python is looking from {Path.cwd()}: put the file "
            "in that folder, or give its whole path. Check the ending, such as .csv, too."
        )
    _check_size(path, path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(WORKBOOK_SIGNATURES):
        return _grid(path, *_workbook_cells(path, content, sheet), None)
    decoded = UnicodeDammit(
        content or b" ", [encoding] if encoding else [], user_encodings=ENCODINGS
    )
    text = _tidy(decoded.unicode_markup or "")
    if re.match(r'\s*(%PDF|<[!?a-z][^>]*>\s*<|\[?\s*\{\s*")|[^\x01-\x08]{0,999}[\x01-\x08]', text):
        raise CourseError(f"{path.name} is not a CSV, TSV or Excel file. Save it as one of those.")
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        separator, text = separator or hint[1], text[hint.end() :]
    separator = separator or find_separator(text)
    if len(separator) != 1:
        raise CourseError(f'The separator is one character, such as ";", not {separator!r}.')
    return _grid(path, *_text_cells(path, text, separator), separator)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 1e6:
        raise CourseError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_MEGABYTES} MB. "
            "Save only the rows and columns that you need, or read it with pandas."
        )


def _tidy(text: str) -> str:
    """Remove the differences that nobody can see."""
    for unseen, plain in ("\xa0", " "), ("\u202f", " "), ("\u200b", ""), ("\ufeff", ""), ("\0", ""):
        text = text.replace(unseen, plain)
    return unicodedata.normalize("NFC", text)


def _text_cells(path: Path, text: str, separator: str) -> tuple[list[str], list[int], list[int]]:
    cells: list[str] = []
    widths, lines = [], [1]
    # The closing line shows whether a quotation mark was left open, and swallowed the rest.
    stream = io.StringIO(text + "\n\0", newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells += row
            widths.append(len(row))
            lines.append(reader.line_num + 1)
    except csv.Error:
        lines.append(0)
    if cells[-1:] != ["\0"]:
        raise CourseError(
            f'Line {lines[-2]} of {path.name} opens a quotation mark (") that never closes, or '
            "holds a cell too long to be data. Correct that line."
        )
    # R's write.table starts every row with a name, and gives that column no heading.
    first = widths[0]
    if separator.isspace() and first > 1 and {*widths[1:-1]} - {0} == {first + 1}:
        names, lasts = cells[first : -1 : first + 1], cells[2 * first :: first + 1]
        as_r_writes = text.startswith('"') or "".join(names).isdigit()
        if as_r_writes and all(lasts) and len({*names}) == len(names):
            cells, widths[0] = ["", *cells], first + 1
    return list(map(str.strip, cells[:-1])), widths[:-1], lines[:-2]


def _workbook_cells(
    path: Path, content: bytes, sheet: str | None
) -> tuple[list[str], list[int], list[int]]:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _check_size(path, sum(member.file_size for member in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        merges = b"opendocument" not in content[:100]  # calamine can't list an .ods file's
        chosen = book.get_sheet_by_name(_choose_sheet(path, book, sheet), load_merged_cells=merges)
        rows = chosen.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise CourseError(
            f"{path.name} can't be opened as a workbook ({error}). If it is a zip, unpack it. "
            "If it has a password or is damaged, open it in Excel and save a copy as CSV."
        ) from None
    # A label merged down several rows belongs to each of them.
    for (top, left), (bottom, _) in chosen.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    cells = [_as_text(cell) for row in rows for cell in row]
    return cells, [len(row) for row in rows], list(range(1, len(rows) + 1))


def _choose_sheet(path: Path, book: CalamineWorkbook, sheet: str | None) -> str:
    if sheet in book.sheet_names:
        return str(sheet)
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    tables = [s.name for s in sheets if s.height > 1 and s.width > 1]
    names = tables or [s.name for s in sheets if s.height] or book.sheet_names[:1]
    if sheet is None and len(names) == 1:
        return names[0]
    problem = "has several sheets" if sheet is None else f"has no sheet called {sheet!r}"
    raise CourseError(
        f"{path.name} {problem}. Its tables are on {', '.join(map(repr, names))}. "
        f"Choose one by adding sheet={names[0]!r}, or save it as a file of its own."
    )


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime):
        return cell.isoformat()
    return _tidy(str(cell)).strip()


def _grid(
    path: Path, cells: list[str], widths: list[int], lines: list[int], separator: str | None
) -> Grid:
    width = max(widths, default=0)
    if width * len(widths) > MAX_CELLS:
        raise CourseError(
            f"{path.name} has {len(widths):,} rows and {width:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Save only the rows and columns that you need."
        )
    counts = np.array(widths, dtype=int)
    grid = np.full((len(counts), width), "", dtype=object)
    grid[np.arange(width) < counts[:, None]] = np.fromiter(cells, dtype=object, count=len(cells))
    filled = grid.astype(bool)
    used = filled.any(axis=1)
    if not used.any():
        raise CourseError(f"{path.name} is empty. Save or download it again.")
    after_gap = ~np.roll(used, 1)
    starts = np.array(lines)[used]
    return Grid(grid[used], filled[used], starts, after_gap[used], counts[used], separator)
