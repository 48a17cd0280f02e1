"""The ways that people write a missing value, a number and a date."""

import re
import unicodedata
from dataclasses import dataclass

SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"}
# Among words, these may be missing values or may be levels. "None" and "-" are always levels.
DOUBTFUL = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"}
_MISSING = {word.casefold() for word in SPREADSHEET_ERRORS | DOUBTFUL}
_MISSING |= {"", "none", "missing", "n.a.", "nat", "-", "--", "–", "—", ".", "..", "...", "?", ":"}

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?P<time>(?:,? |T)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z| ?[-+]\d\d:?\d\d)?)?"
YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_TIME}", re.I)
YEAR_LAST = re.compile(
    rf"(?!\d\.\d\d?\.\d\d$)(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)"
    rf"(?P<year>\d{{4}}|\d\d){_TIME}",
    re.I,
)
MONTH_NAMED = re.compile(
    rf"(?:[a-z]+day,? )?(?:\d\d?(?:st|nd|rd|th)?[- ]{MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?)"
    rf",?[- ](?P<year>\d{{4}}|\d\d){_TIME}",
    re.I,
)

CURRENCIES = "£€¥₹₩₽₺₪"  # beside $, which may follow a country, as in US$
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])?(?P<currency>(?:[A-Z]{{0,2}}\$|[{CURRENCIES}]) ?)?"
    r"(?P<inner>[-(])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?(?P<after>[-)])?"
    rf"(?P<unit> ?(?:[%$£€¥₹]|°[CF]?|[kcm]?m|[km]g|ml|lbs?)| (?!(?i:{MONTH})$)[^\W\d_][\w/]*)?\)?"
)
_DIGITS = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([{group}' ])(?:\d{{2,3}}\1)*\d{{3}})(?:[{point}]\d*)?"
    )
    for point, group in (".,", ",.")
}


def is_missing(cell: str) -> bool:
    """Whether a cell, in a column of numbers or dates, says that there is no value."""
    return cell.casefold() in _MISSING


@dataclass(frozen=True, slots=True)
class Amount:
    """A number as typed: its unit, and its value under each decimal mark that fits it."""

    unit: str
    values: dict[str, float]


def read_amount(cell: str) -> Amount | None:
    """Read a number with its signs, symbols and separators.

    >>> read_amount("($1,234.50)"), read_amount("1.234").values
    (Amount(unit='$', values={'.': -1234.5}), {'.': 1.234, ',': 1234.0})
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans("−–’", "--'"))
    if cell.lstrip("+-").casefold() in ("inf", "infinity"):
        return Amount("", dict.fromkeys(".,", float(cell[:1].strip("iI") + "inf")))
    if cell.replace(" ", "") in ("$-", "£-", "€-", "-€"):  # zero, in the accounting format
        cell = cell.strip("- ") + "0"
    match = _AMOUNT.fullmatch(cell)
    if not match or cell.count("(") != cell.count(")"):
        return None
    negative = match["open"] or match["sign"] == "-" or match["inner"] or match["after"]
    values = {}
    for point, pattern in _DIGITS.items():
        if found := pattern.fullmatch(match["digits"]):
            digits = found[0].replace(found[1] or " ", "").replace(",", ".")
            values[point] = float(("-" if negative else "") + digits + (match["exponent"] or ""))
    unit = (match["currency"] or "").strip() + (match["unit"] or "").strip()
    return Amount(unit, values) if values else None
