"""Finding the table in a grid: its names and its rows, without the titles, totals and notes."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from course_utils.errors import CourseError
from course_utils.reading.cells import Grid
from course_utils.reading.spellings import is_missing, read_amount

TOP = 40  # the names are among this many rows
FIGURE = re.compile(r"\W{0,3}\d[\d\W]*([eE][-+]?\d+)?")
YEAR_OR_COUNT = re.compile(r"(19|20)\d\d(-\d\d-\d\d)?|\d{1,2}")
UNIT = re.compile(r"[(\[].*[)\]]|[^\d\s]{1,5}[23]?")
TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|median|st(d|andard)?\.? ?dev\w*\.?|summe|gesamt)"
    r"( \(.*\))?:?",
    re.I,
)
UNDER_TOTAL = re.compile(r"(s[de]|n|count|var|variance|range|(min|max)(imum)?):?", re.I)
NOTE = re.compile(r"[#*©`†]|(sources?|notes?)\b|\S+(\s+\S+){4}", re.I)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    cells: np.ndarray
    lines: np.ndarray
    notes: list[str]


def find_table(grid: Grid, header: int | None) -> Layout:
    """The table whose names are on line `header`, or on the line that looks most like it."""
    filled, numeric = grid.filled, _numeric_columns(grid.cells)
    if header is None:
        top = _find_names(grid, numeric)
    elif header in grid.lines:
        top = int(np.searchsorted(grid.lines, header))
    else:
        raise CourseError(f"header={header} names a line with nothing on it. The first line is 1.")
    first = top + 1 + _rows_about_columns(grid, top, numeric)
    end = _find_end(grid, first)
    rows = np.arange(first, end)
    # Files pasted one under another repeat their names.
    repeats = rows[grid.cells[rows, filled[top].argmax()] == grid.cells[top, filled[top].argmax()]]
    if filled[top].sum() > 1:
        repeats = repeats[(grid.cells[repeats] == grid.cells[top]).all(axis=1)]
        rows = np.setdiff1d(rows, repeats, assume_unique=True)
    if not len(rows):
        raise CourseError(f"There are names on line {grid.lines[top]}, but no rows of data below.")

    notes = _check_widths(grid, top, rows) + _swallowed_rows(grid, rows)
    left_out = np.setdiff1d(np.arange(len(filled)), np.append(rows, top), assume_unique=True)
    if len(left_out):
        shown = [f"line {grid.lines[i]} ({_opening(grid.cells[i])!r})" for i in left_out[:6]]
        more = f" and {len(left_out) - 6} more" if len(left_out) > 6 else ""
        notes.append(f"Left out, as not being rows of data: {', '.join(shown)}{more}.")
    columns = np.flatnonzero(filled[top] | filled[rows].any(axis=0))
    names = _name_columns(list(_headings(grid, top, first)[columns]), notes)
    return Layout(names, grid.cells[np.ix_(rows, columns)], grid.lines[rows], notes)


def _opening(row: np.ndarray) -> str:
    return next(cell for cell in row if cell)[:40]


def _numeric_columns(cells: np.ndarray) -> list[int]:
    """The columns that hold mostly figures, away from the top of the file."""
    sample = cells[min(len(cells) // 2, TOP) :][:TOP]
    return [
        index
        for index, column in enumerate(sample.T)
        if 2 * sum(bool(FIGURE.fullmatch(cell)) for cell in column)
        > sum(not is_missing(cell) for cell in column)
    ]


def _holds_words(row: np.ndarray, numeric: list[int]) -> bool:
    """Whether a row has words, and nothing else, where the data have figures."""
    cells = [cell for cell in row[numeric] if not is_missing(cell)]
    return bool(cells) and not any(FIGURE.fullmatch(cell) for cell in cells)


def _find_names(grid: Grid, numeric: list[int]) -> int:
    counts = grid.filled[:TOP].sum(axis=1)
    if grid.separator == " ":  # a title's words would pass for names
        counts[counts > counts[len(counts) // 2 :].max()] = 0
    usual = np.sort(counts)[len(counts) * 3 // 4]
    wide = [
        index
        for index, count in enumerate(counts)
        if (2 * count > usual or (2 * count == usual and not grid.filled[index, 0]))
        and not re.search(r"^#\s|^```|:$", _opening(grid.cells[index]))
    ] or [0]
    top = wide[0]
    for index in wide[1:]:
        row = grid.cells[index]
        if _holds_words(row, numeric) and not (row == grid.cells[top]).all():
            after_gap = grid.after_gap[index] and counts[index] >= usual
            distinct = len(set(row) - {""}) > len(set(grid.cells[top]) - {""})
            above = grid.cells[top + 1 : index, numeric]
            if after_gap and len(above) > 1 and all(map(FIGURE.fullmatch, above.flat)):
                raise CourseError(
                    f"Line {grid.lines[index]} seems to start a second table. Save each table in "
                    "a file, or on a sheet, of its own."
                )
            if after_gap or distinct:
                top = index
    marks = {len(re.findall("[,;]", cell)) for cell in grid.cells[top:TOP, 0]}
    if grid.cells.shape[1] == 1 and len(marks) == 1 and marks != {0}:
        raise CourseError(
            f"Each line is one cell, such as {grid.cells[top, 0]!r}. In your spreadsheet, split "
            f"them with Text to Columns. If there is only one column, add header={grid.lines[top]}."
        )
    figures = [cell for cell in grid.cells[top, numeric] if FIGURE.fullmatch(cell)]
    every = [cell for cell in grid.cells[top] if YEAR_OR_COUNT.fullmatch(cell)]
    in_order = len(every) > 1 and every == sorted(set(every), key=lambda f: (len(f), f))
    years = in_order and {*figures} <= {*every}
    if figures and len(figures) == len(numeric) and not (years and len(every) < counts[top]):
        line = grid.lines[top]
        raise CourseError(
            f"Line {line} should name the columns, but it holds {figures[0]!r}, which looks like "
            f"data. Put a line of names above it or, if these are the names, add header={line}."
        )
    return top


def _rows_about_columns(grid: Grid, top: int, numeric: list[int]) -> int:
    """How many rows under the names hold no data, but units such as (kg), or survey questions."""
    if top + 2 >= len(grid.cells) or grid.cells.shape[1] < 2:
        return 0
    if grid.cells[top + 2, 0].startswith('{"ImportId"'):  # as Qualtrics exports a survey
        return 2
    row = grid.cells[top + 1]
    if not _holds_words(row, numeric):
        return not "".join(row).strip("-–|: ")  # no units, or a ruled line
    others = [cell for cell in np.delete(row, numeric) if not is_missing(cell)]
    return all(UNIT.fullmatch(cell) for cell in row[numeric] if cell) and all(
        cell[0] in "([" for cell in others
    )


def _find_end(grid: Grid, first: int) -> int:
    """The row after the last row of data."""
    end = len(grid.filled)
    if grid.filled[first - 1].sum() < 2:
        return end
    for index in range(len(grid.filled) - 1, max(first, len(grid.filled) - TOP), -1):
        opening = _opening(grid.cells[index])
        column = grid.cells[first:, grid.filled[index].argmax()]
        _, *figures = grid.cells[index, grid.filled[index]]
        is_total = TOTAL.fullmatch(opening) and (column == opening).sum() == 1
        if is_total or _is_bare_total(grid.cells[first : index + 1]):
            end = index
        elif UNDER_TOTAL.fullmatch(opening) and figures and all(map(FIGURE.fullmatch, figures)):
            continue  # Max is a person, unless a Mean stands above
        elif grid.filled[index].sum() > 1 and not re.match(r"(sources?|notes?):", opening, re.I):
            break
        elif NOTE.match(opening) or (grid.after_gap[index] and not FIGURE.fullmatch(opening)):
            end = index
    return end


def _is_bare_total(rows: np.ndarray) -> bool:
    """Whether the last row has no label, and holds only the sums of the rows above."""

    def is_sum(column: np.ndarray) -> bool:
        amounts = [read_amount("0" if is_missing(cell) else cell) for cell in column]
        ways = ([a.values.get(mark, np.nan) if a else np.nan for a in amounts] for mark in ".,")
        return any(total and np.isclose(sum(parts), total, rtol=1e-3) for *parts, total in ways)

    unlabelled = len(rows) > 3 and not rows[-1, 0] and all(rows[:-1, 0])
    return unlabelled and all(is_sum(column) for column in rows.T if column[-1])


def _swallowed_rows(grid: Grid, rows: np.ndarray) -> list[str]:
    """Remark on a cell that holds whole lines of the table, between two stray quotation marks."""
    marks = grid.cells.shape[1] - 1
    tall = rows[np.diff(grid.lines, append=np.inf)[rows] > 1] if grid.separator and marks else ()
    for row in tall:
        for cell in grid.cells[row]:
            if cell.count(grid.separator) == marks * cell.count("\n") > 1:
                return [
                    f'A quotation mark (") on line {grid.lines[row]} joins the lines below it '
                    "into one value. If they are rows of their own, take it out."
                ]
    return []


def _headings(grid: Grid, top: int, first: int) -> np.ndarray:
    """The names. One that spans several columns is joined to each of the names under it."""
    upper, lower = grid.cells[top], grid.cells[first - 1]
    if first != top + 2 or not (grid.filled[top + 1] > grid.filled[top])[1:].any():
        return upper
    owners = np.maximum.accumulate(grid.filled[top] * np.arange(len(upper)))
    return np.where(grid.filled[top + 1] & (lower != upper), upper[owners] + " " + lower, upper)


def _check_widths(grid: Grid, top: int, rows: np.ndarray) -> list[str]:
    """Stop at a row that spills past the names, and remark on one that falls short."""
    named = int(np.flatnonzero(grid.filled[top])[-1]) + 1
    filled, widths = grid.filled[rows], grid.widths[rows]
    spills = filled[:, grid.widths[top] :].any(axis=1)
    spills |= (widths > np.median(widths)) & filled[:, named:].any(axis=1)
    if spills.any():
        row = rows[spills.argmax()]
        raise CourseError(
            f"Line {grid.lines[row]} has {grid.widths[row]} values, but line {grid.lines[top]} "
            f"names {named} columns. Put quotation marks round any value that holds a "
            f"{grid.separator!r}, or give every column a name."
        )
    short = rows[widths < named]
    if not len(short):
        return []
    return [
        f"Line {grid.lines[short[0]]} has only {grid.widths[short[0]]} of the {named} values, so "
        f"its last columns are missing. Short lines in all: {len(short):,}."
    ]


def _name_columns(cells: list[str], notes: list[str]) -> list[str]:
    names = [" ".join(cell.split()) or f"column_{n}" for n, cell in enumerate(cells, start=1)]
    taken, seen = set(names), Counter[str]()
    for index, name in enumerate(list(names)):
        seen[name] += 1
        if seen[name] > 1:
            while (new := f"{name}_{seen[name]}") in taken:
                seen[name] += 1
            names[index] = new
            notes.append(f"Two columns are called {name!r}. The later one is now {new!r}.")
    return names
