"""R's formula rules, on the bundled data. `r_real/record.R` recorded the answers in R 4.5.3."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.fitting.agreement import assert_agrees, fit_case

HERE = Path(__file__).parent
ANSWERS = (HERE / "r_real" / "answers.jsonl").read_text(encoding="utf-8")
CASES = [json.loads(line) for line in ANSWERS.splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["formula"] for case in CASES])
def test_agrees_with_r(case):
    data = pd.read_csv(HERE.parents[1] / "data" / f"{case['data']}.csv")
    assert_agrees(fit_case(case, data), data, case["expected"])
