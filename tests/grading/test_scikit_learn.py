"""scikit-learn works in a confined rerun, written as students find it on the web."""

import pytest

from tests.grading.classes import Class, heights, insert

pytestmark = pytest.mark.usefixtures("warm")
SETUP = """
import sys
print("sklearn" in sys.modules)
import course_utils as cu
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LassoCV, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
players = cu.load("hitters").dropna()
X, y = players[["Years", "Hits", "Walks"]], players["Salary"]
lasso = make_pipeline(StandardScaler(), LassoCV(n_jobs=-1))
"""
SCORES = {
    "lasso": "lasso.fit(X, y).score(X, y)",
    "folds": "cross_val_score(lasso, X, y, n_jobs=-1).mean()",
    "grid": "GridSearchCV(Ridge(), {'alpha': [1, 10]}, n_jobs=4).fit(X, y).best_score_",
    "forest": "RandomForestRegressor(5, n_jobs=100, random_state=1).fit(X, y).score(X, y)",
    "neighbours": "KNeighborsRegressor(algorithm='brute', n_jobs=-1).fit(X, y).score(X, y)",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Of each cell that the student added, by its code."""
    made = Class(tmp_path_factory.mktemp("class")).release(hw1=heights())
    work = made.solved()
    for source in (SETUP, *(f"print({score})" for score in SCORES.values()), "lasso"):
        insert(work, "slope", source)
    made.hand_in("learner", work)
    made.grade()
    return {cell.source: cell.get("outputs") for cell in made.autograded("learner").cells}


@pytest.mark.parametrize("name", SCORES)
def test_it_fits_with_no_error_or_warning(outputs, name):
    [printed] = outputs[f"print({SCORES[name]})"]
    assert 0.2 < float(printed.text) < 1


def test_work_that_does_not_import_it_does_not_load_it(outputs):
    assert [output.text for output in outputs[SETUP]] == ["False\n"]


def test_a_model_is_shown_as_a_line_of_code(outputs):
    [shown] = outputs["lasso"]
    assert list(shown.data) == ["text/plain"]
    assert "LassoCV(n_jobs=-1)" in shown.data["text/plain"]
