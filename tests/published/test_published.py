"""The numbers printed in the five source lessons, or their corrections, come out of our helper.

In published-values.json, `printed` holds each number as its lesson prints it, and `erratum`
holds the right value where that is wrong.
"""

import json
import os
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from tests.published.recompute import Source

ENTRIES = json.loads((Path(__file__).parent / "published-values.json").read_text(encoding="utf-8"))


def status(entry, key):
    if entry["data_from"] == "not found":
        return "data that we could not find"
    if entry["dataset"] == "suv":
        return "data not bundled, as their terms are unclear"
    if entry["dataset"] == "covid":
        return "hypothetical counts, with no data set"
    if key.startswith("eta_squared_ci"):
        return "an interval for eta squared, which the course does not teach"
    return "download" if entry["data_from"] == "original" else "bundled"


def keys_to_check(entry):
    return [key for key in entry["printed"] if status(entry, key) in ("bundled", "download")]


def agrees(value, printed):
    """Within half a unit of the last digit printed. A bare 0 is a number below 0.005."""
    if printed.startswith("<"):
        return 0 <= value < float(printed[1:])
    half_unit = 0.005 if printed == "0" else 0.5 * 10.0 ** Decimal(printed).as_tuple().exponent
    return abs(value - float(printed)) <= half_unit * (1 + 1e-9)


@pytest.mark.parametrize("entry", list(filter(keys_to_check, ENTRIES)), ids=lambda e: e["id"])
def test_published_numbers(entry):
    if entry["data_from"] == "original" and not os.environ.get("COURSE_DOWNLOADS"):
        pytest.skip("set COURSE_DOWNLOADS to a folder for Scott's six files")
    source, errata = Source(entry), entry.get("erratum", {})
    for key in keys_to_check(entry):
        value, printed = source.value(key), entry["printed"][key]
        if key in errata:
            assert not agrees(value, printed), f"{key} needs no correction"
            printed = errata[key]["right"]
        assert agrees(value, printed), f"{key} is {value}, not {printed}"


def test_every_number_is_checked_or_has_a_reason():
    assert Counter(status(entry, key) for entry in ENTRIES for key in entry["printed"]) == {
        "bundled": 744,
        "download": 320,
        "data that we could not find": 394,
        "data not bundled, as their terms are unclear": 8,
        "hypothetical counts, with no data set": 4,
        "an interval for eta squared, which the course does not teach": 9,
    }


def test_an_unknown_key_fails():
    entry = next(entry for entry in ENTRIES if entry["id"] == "kaplan-mother")
    with pytest.raises(KeyError, match="kurtosis"):
        Source(entry).value("kurtosis|height")


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (0.2646, "0.264"),
        (2.13e-15, "2.12e-15"),
        (0.002, "<0.001"),
        (0.01, "0"),
        (float("nan"), "1"),
    ],
)
def test_a_near_miss_does_not_agree(value, printed):
    assert not agrees(value, printed)
