"""Thirty-five models of simulated data, against R 4.5.3."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.fitting.agreement import assert_agrees, fit_case

FOLDER = Path(__file__).parent / "r_reference"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_agrees_with_r(case):
    data = pd.read_csv(FOLDER / case["data"])
    if "drop_level" in case:
        [(column, level)] = case["drop_level"].items()
        data = data.astype({column: "category"})[data[column] != level]
    assert_agrees(fit_case(case, data), data, case["expected"])
