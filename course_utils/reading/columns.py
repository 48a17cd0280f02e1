"""Turning columns of text into numbers, dates, booleans or words."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from course_utils.errors import CourseError
from course_utils.reading import spellings
from course_utils.reading.cells import Stored
from course_utils.reading.layout import Layout

CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")  # a leading zero, or more digits than a float holds
PLAIN = str.maketrans("", "", "0123456789-+.,eE\n")
DECIMAL_POINT = re.compile(r"\.(?!\d{3}\n)|\n-?0?\.|\d{4}\.")  # can't be a mark of thousands
DATE_NAME = re.compile(r"date|when|joined|born|birth|dob|created|time ?stamp|^day$|_(at|on)$", re.I)
MONEY = re.compile(f"[${spellings.CURRENCIES}]")  # the one unit that people leave off some values
CHOICES = re.compile(r"([1-9]\d?)(?:,([1-9]\d?))?")
SAMPLE = 200


@dataclass
class Column:
    """One column. Each distinct value is read once."""

    name: str
    cells: np.ndarray
    lines: np.ndarray
    missing: Collection[str] | None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.codes, self.distinct = pd.factorize(self.cells)
        absent = np.fromiter(map(spellings.is_missing, self.distinct), bool)
        self.present = ~(absent | np.isin(self.distinct, list(self.missing or ())))
        # The distinct values, less anything that spells a missing number.
        self.values: list[str] = self.distinct[self.present].tolist()

    def spread(self, read: pd.Series | np.ndarray | list) -> pd.Series:
        """The whole column, given what each of `values` was read as."""
        places = np.where(self.present, self.present.cumsum() - 1, -1)
        return pd.Series(pd.Series(read).array.take(places[self.codes], allow_fill=True))

    def where(self, value: str) -> str:
        line = self.lines[(self.cells == value).argmax()]
        return f"Line {line} has {value!r} in the column {self.name!r}"


def convert(
    table: Layout,
    separator: str | None,
    *,
    decimal: str | None,
    day_first: bool | None,
    missing: Collection[str] | None,
    text: Collection[str],
) -> tuple[pd.DataFrame, list[str]]:
    """The table with a type for each column, and what a reader should be told about it."""
    columns = [
        Column(name, cells, table.lines, missing)
        for name, cells in zip(table.names, table.cells.T, strict=True)
    ]
    numbers = {c.name: {} if c.name in text else _numbers(c) for c in columns}
    # A column that reads only one way shows which decimal mark the file uses.
    commas = [c for c in columns if [*numbers[c.name]] == [","]]
    doubtful = {c.name for c in commas if decimal == "." or (separator == "," and _are_choices(c))}
    marks = {min(ways) for name, ways in numbers.items() if len(ways) == 1 and name not in doubtful}
    decimal = decimal or (marks.pop() if len(marks) == 1 else None)
    for column in commas:
        if column.name in doubtful and decimal != ",":
            numbers[column.name] = {}
            example = next(value for value in column.values if "," in value)
            _stays_text(column, example, 'which may be a list. If it is a number, add decimal=","')
    data = {}
    for column in columns:
        if column.name in text:
            data[column.name] = _words(column, column.missing or ())
        elif ways := numbers[column.name]:
            data[column.name] = _whole(_choose(column, ways, decimal, separator))
            _remark_on_day_counts(column, data[column.name])
        elif column.values and all(v.casefold() in ("true", "false") for v in column.values):
            flags = column.spread(pd.array([v.casefold() == "true" for v in column.values]))
            data[column.name] = flags if flags.hasnans else flags.astype(bool)
        elif (dates := _dates(column, day_first)) is not None:
            data[column.name] = dates
        else:
            data[column.name] = _words(column, _missing_words(column))
    return pd.DataFrame(data), [note for column in columns for note in column.notes]


def _are_choices(column: Column) -> bool:
    """Whether every value could be a survey's ticked boxes, in order: 1,3 but never 3,1."""
    found = map(CHOICES.fullmatch, column.values)
    return all(match and int(match[1]) < int(match[2] or 100) for match in found)


def _numbers(column: Column) -> dict[str, pd.Series]:
    """The column's numbers under each decimal mark that fits them all. Empty if none does."""
    if not column.values:
        said = set(column.distinct) - spellings.DOUBTFUL - spellings.SPREADSHEET_ERRORS - {""}
        empty = pd.Series(np.nan, index=range(len(column.cells)))
        return {} if said - set(column.missing or ()) else {".": empty, ",": empty}
    joined = "\n".join(["", *column.values, ""])
    if not any(map(spellings.read_amount, column.values[:SAMPLE])) or CODE.search(joined):
        return {}
    if plain := _plain_numbers(column, joined):
        return plain
    read = [spellings.read_amount(value) for value in column.values]
    amounts = [amount for amount in read if amount]
    units = list(dict.fromkeys(amount.unit for amount in amounts))
    marks = [mark for mark in ".," if all(mark in amount.values for amount in amounts)]
    if len(amounts) < len(read):
        if 2 * len(amounts) >= len(read):
            odd = column.values[read.index(None)]
            _stays_text(column, odd, f"which is not a number. Correct it, or add missing=[{odd!r}]")
    elif len(units) > 1 and not (len(units) == 2 and "" in units and MONEY.search("".join(units))):
        odd = column.values[[amount.unit for amount in amounts].index(units[-1])]
        _stays_text(column, odd, f"but also {column.values[0]!r}. Use one unit throughout")
    elif not marks:
        odd = column.values[["." in amount.values for amount in amounts].index(False)]
        _stays_text(column, odd, "but other lines have decimal points. Use one mark throughout")
    else:
        if unit := "".join(units):
            column.notes.append(f"The column {column.name!r} is read as numbers, in {unit}.")
        return {mark: column.spread([a.values[mark] for a in amounts]) for mark in marks}
    return {}


def _plain_numbers(column: Column, joined: str) -> dict[str, pd.Series]:
    """The quick way through the usual column: bare figures that can mean only one thing."""
    marks = [mark for mark in ".," if mark in joined]
    if marks == [","]:
        joined = joined.replace(",", ".")
    if joined.translate(PLAIN) or (marks and not DECIMAL_POINT.search(joined)):
        return {}
    try:  # a cell of several lines would give too many numbers
        numbers = np.array(joined.split("\n")[1:-1], dtype=float).reshape(len(column.values))
    except ValueError:
        return {}
    return dict.fromkeys(marks or ".,", column.spread(numbers))


def _stays_text(column: Column, value: str, advice: str) -> None:
    column.notes.append(f"{column.where(value)}, {advice}. Until then, the column is text.")


def _choose(
    column: Column, ways: dict[str, pd.Series], decimal: str | None, separator: str | None
) -> pd.Series:
    """Settle whether 1.234 is a little over one or a little over a thousand."""
    if len(ways) == 1 or ways["."].equals(ways[","]):
        return next(iter(ways.values()))
    value = column.cells[(ways["."] - ways[","]).abs().gt(0).argmax()]
    if isinstance(value, Stored):
        return ways["."]
    if decimal:
        return ways[decimal]
    if separator == "," and "." in value:
        return ways["."]
    if separator != ";" and re.match(r"[$£]\d+,", value):
        return ways["."]
    # Whatever writes a bare 950 would not pad a decimal to 1,200.
    bare = any(v.isdigit() for v in column.values)
    if bare and any(re.search(r"[.,]\d\d0$", v) for v in column.values):
        return ways["." if "," in value else ","]
    readings = spellings.read_amount(value)
    assert readings
    raise CourseError(
        f'{column.where(value)}. If that means {readings.values["."]:g}, add decimal=".". '
        f'If it means {readings.values[","]:g}, add decimal=",".'
    )


def _whole(numbers: pd.Series) -> pd.Series:
    is_whole = numbers.abs().lt(2**53).all() and numbers.eq(numbers.round()).all()
    return numbers.astype("int64") if is_whole else numbers


def _remark_on_day_counts(column: Column, numbers: pd.Series) -> None:
    """A spreadsheet that loses a date's format shows its count of days."""
    if DATE_NAME.search(column.name) and 15_000 < numbers.min() <= numbers.max() < 55_000:
        column.notes.append(
            f"The column {column.name!r} may hold a spreadsheet's dates, saved as counts of days. "
            f'If so: pd.to_datetime(data[{column.name!r}], unit="D", origin="1899-12-30").'
        )


def _dates(column: Column, day_first: bool | None) -> pd.Series | None:
    patterns = spellings.YEAR_FIRST, spellings.YEAR_LAST, spellings.MONTH_NAMED
    if not any(p.fullmatch(value) for value in column.values[:SAMPLE] for p in patterns):
        return None
    found = [
        patterns[0].fullmatch(v) or patterns[1].fullmatch(v) or patterns[2].fullmatch(v)
        for v in column.values
    ]
    matches = [match for match in found if match]
    if len(matches) < len(found):
        if 2 * len(matches) >= len(found):
            odd = column.values[found.index(None)]
            _stays_text(column, odd, f"which is not a date. Correct it, or add missing=[{odd!r}]")
        return None
    if day_first is None:
        day_first = _day_comes_first(column, [m for m in matches if m.re is spellings.YEAR_LAST])
    written = pd.Series([_with_year_first(match, day_first) for match in matches], dtype=object)
    zoned = any(re.search(r"Z|[-+]", match["time"] or "") for match in matches)
    dates = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=zoned)
    if dates.hasnans:
        others = pd.to_datetime(written[dates.isna()], format="mixed", errors="coerce", utc=zoned)
        dates = dates.dt.as_unit("us").fillna(others.dt.as_unit("us"))
    # A parser would quietly swap an impossible month with the day.
    impossible = dates.isna() | written.str.match(r"\d{4}\W(1[3-9]|[2-9]\d)")
    if impossible.any():
        _stays_text(column, column.values[impossible.argmax()], "which is no date. Correct it")
        return None
    if short := next((m for m in matches if len(m.groupdict().get("year", "")) == 2), None):
        column.notes.append(f"{column.where(short[0])}. Short years are read as 1969 to 2068.")
    return column.spread(dates.dt.as_unit("us"))


def _day_comes_first(column: Column, matches: list[re.Match[str]]) -> bool:
    days = next((m[0] for m in matches if int(m["a"]) > 12 or m["mark"] == "."), None)
    months = next((m[0] for m in matches if int(m["b"]) > 12), None)
    doubtful = next((m[0] for m in matches if int(m["a"]) != int(m["b"])), None)
    firsts, lasts = ({m[part] for m in matches} for part in ("a", "year"))
    if days and "-" in days and len(firsts) < len(lasts) and all(int(last) <= 31 for last in lasts):
        raise CourseError(
            f"{column.where(days)}. If the day comes first, add day_first=True. If the year "
            "does, write it in full, like 2024-01-31."
        )
    if days and months and days != months:
        raise CourseError(
            f"{column.where(days)}, day first, but also {months!r}, month first. Write every date "
            f"like 2024-01-31, or add text=[{column.name!r}] to keep them as typed."
        )
    if doubtful and not days and not months:
        raise CourseError(
            f"{column.where(doubtful)}. If the day comes first, add day_first=True. "
            "If the month does, add day_first=False."
        )
    return not months


def _with_year_first(match: re.Match[str], day_first: bool) -> str:
    if match.re is spellings.YEAR_FIRST:
        return match[0]
    year, time = match["year"], (match["time"] or "").lstrip(",")
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year
    if match.re is spellings.MONTH_NAMED:
        return match[0][: match.start("year")] + year + time
    day, month = (match["a"], match["b"]) if day_first else (match["b"], match["a"])
    return f"{year}-{month:0>2}-{day:0>2}{time}"


def _missing_words(column: Column) -> Collection[str]:
    """Which values of a text column are missing. A judgement is always reported."""
    if column.missing is not None:
        return column.missing
    doubtful = [value for value in column.distinct if value in spellings.DOUBTFUL]
    if "NA" in doubtful and all(re.fullmatch("[A-Z]{2,5}", value) for value in column.values):
        doubtful.remove("NA")
        column.notes.append(
            f"{column.where('NA')}. It is kept as a code, like the others there. "
            'If it means a missing value, add missing=["NA"].'
        )
    if doubtful:
        column.notes.append(
            f"{column.where(doubtful[0])}, which is read as a missing value. "
            "To keep it as a category, add missing=[]."
        )
    return doubtful


def _words(column: Column, missing: Collection[str]) -> pd.Series:
    words = pd.Series(column.distinct, dtype="str")
    words = words.mask(words.isin({"", *missing, *spellings.SPREADSHEET_ERRORS}))
    return pd.Series(words.array.take(column.codes))
