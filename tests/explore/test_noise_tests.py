"""The grid of tests on noise shows what `lm` finds."""

import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.display import format_p
from course_utils.explore.gallery.noise_tests import STUDIES, Studies
from tests.explore.pages import figure


@pytest.fixture(scope="module")
def explorer():
    return cu.explore.noise_tests()


@pytest.mark.parametrize(("tests", "study"), [(40, 0), (10, 7)])
def test_the_tiles_the_count_and_the_line_are_those_of_lm(explorer, tests, study):
    studies = Studies()
    models = [
        cu.lm("y ~ x", pd.DataFrame({"y": studies.outcome[study], "x": x}))
        for x in studies.predictors[study, :tests]
    ]
    p = [model.pvalues["x"] for model in models]
    frame = explorer.draw(tests=tests, corrected=False, study=study)
    assert frame.panels[0].marks[-1].options["words"] == [format_p(value) for value in p]
    assert frame.numbers["Tests with p < 0.05"] == f"{sum(v < 0.05 for v in p)} of {tests}"
    line = frame.panels[1].marks[1].coordinates
    best = models[p.index(min(p))]
    assert line["y"] == approx(best.predict(pd.DataFrame({"x": line["x"]})).tolist())


@pytest.mark.parametrize(
    ("tests", "corrected", "chance"), [(1, False, 5), (40, False, 87), (40, True, 5)]
)
def test_the_tally_of_fooled_studies_is_near_its_chance(explorer, tests, corrected, chance):
    numbers = explorer.draw(tests=tests, corrected=corrected, study=STUDIES - 1).numbers
    assert figure(numbers["In the long run"]) == chance
    fooled = figure(numbers["Studies so far with a finding"])
    assert fooled == approx(STUDIES * chance / 100, abs=2)


def test_the_correction_puts_out_the_first_study_s_findings(explorer, show):
    shown = show(explorer)
    assert "Headline" in shown.words
    shown.set(corrected=True)
    assert shown.numbers["Tests with p < 0.00125"] == "0 of 40"
    shown.press("Run a new study")
    assert shown.numbers["Studies so far with a finding"].endswith("of 2")
