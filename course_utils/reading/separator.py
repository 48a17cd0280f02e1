"""Which mark stands between a text file's values.

`csv.Sniffer` alone is misled by titles and decimal commas, so it chooses among the likely marks.
"""

import csv
import re
import statistics
from contextlib import suppress
from itertools import compress

import numpy as np

SEPARATORS = ",;\t|"


def find_separator(text: str) -> str:
    """The separator, judged on whole lines from the start of the file."""
    lines = [line for line in text[:20_000].splitlines()[:60] if line.strip()]
    # A separator is on most lines, the names' among them. A decimal comma is never among names.
    named = [line for line in lines if not re.fullmatch(r"[-\d,.;|\s]*", line)]
    candidates = [
        mark
        for mark in SEPARATORS
        if 2 * sum(mark in line for line in lines) >= len(lines) > 0
        and (not named or any(mark in line for line in named))
    ]
    if "\t" in candidates:  # nobody types a tab into a cell
        return "\t"
    # Commas turn up in names and numbers. Another mark, as often on every line, is no accident.
    steady = [m for m in candidates if m != "," and len({line.count(m) for line in lines}) == 1]
    candidates = steady or candidates
    if len(candidates) > 1:
        # Only lines as wide as a typical row, by some mark: a title would sway the sniffer.
        widths = {m: _widths(lines, m) for m in candidates}
        usual = [np.equal(width, statistics.mode(width)) for width in widths.values()]
        sample = "\n".join(compress(lines, np.any(usual, axis=0)))
        sniffer = csv.Sniffer()
        sniffer.preferred = [";", ","]  # when several fit, the one least likely in a value
        with suppress(csv.Error):
            return sniffer.sniff(sample, "".join(candidates)).delimiter
    if candidates:
        return candidates[-1]
    if _is_spaced(lines):
        return " "
    used = [mark for mark in SEPARATORS if any(mark in line for line in named)]
    return max(used, key="".join(lines).count, default="\t")


def _widths(lines: list[str], mark: str) -> list[int]:
    rows = (csv.reader([line.strip(" ")], delimiter=mark, skipinitialspace=True) for line in lines)
    return [len(next(row)) for row in rows]


def _is_spaced(lines: list[str]) -> bool:
    """Whether this is a table with spaces in it, and not one column of phrases."""
    widths = np.array(_widths(lines, " "))
    rows = np.array([bool(re.search(r"\s-?\d", line)) for line in lines])
    if len(rows) < 2 or not rows[-1] or widths[0] < 2:
        return False
    usual = max(statistics.multimode(widths[rows]))
    above = widths[: max(1, int(rows.argmax()))]
    from_r = lines[0].startswith('"') and widths[0] == usual - 1  # its row names have no heading
    named = usual in above or from_r
    return bool(named and np.mean((rows & (widths == usual))[1:]) >= 0.6)
