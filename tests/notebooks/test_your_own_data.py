"""The template runs on a student's file once its names are changed, and overwrites nothing."""

import re
import tempfile

import docx
import matplotlib.pyplot as plt
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu
from course_tools.book.execution import read
from course_utils import paths

pytestmark = pytest.mark.filterwarnings("ignore::course_utils.display.CourseWarning")


def run_template(edit="", **changes):
    """The notebook's variables, after running it with these settings and this edit typed in."""
    cells = read(paths.NOTEBOOKS / "your-own-data.ipynb").cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    code = code.replace("# Your own changes, if any, go here.", edit)
    for name, value in changes.items():
        code, found = re.subn(rf"^{name} = .*", f"{name} = {value!r}", code, flags=re.MULTILINE)
        assert found == 1
    variables = {}
    exec(code, variables)
    return variables


def intervals(model):
    table = cu.get_regression_table(model)
    return table[["lower_ci", "upper_ci"]].to_numpy()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    yield
    plt.close("all")


def test_the_practice_run_repairs_its_file_and_leaves_nothing_behind(tmp_path):
    data = run_template()["data"]
    flats = cu.load("munich_rent").sample(600, random_state=3)
    assert data["floor area"].tolist() == flats["size"].tolist()
    assert data["location"].tolist() == flats["location"].tolist()
    assert list(tmp_path.iterdir()) == []


def test_the_word_file_has_the_results_and_spares_an_edited_one(tmp_path):
    edited = tmp_path / "results.docx"
    edited.write_bytes(b"a week of writing")
    estimate = run_template(REPORT="results.docx")["model"].params["Q('kitchen')[T.luxury]"]
    assert edited.read_bytes() == b"a week of writing"
    report = docx.Document(tmp_path / "results-2.docx")
    assert any(f"{estimate:.1f}" in cell.text for cell in report.tables[0].columns[2].cells)
    assert len(report.inline_shapes) == 1


@pytest.mark.parametrize(
    ("name", "outcome", "predictor", "controls", "cluster"),
    [
        ("penguins", "body_mass_g", "species", ["bill_length_mm", "sex"], None),
        ("evals", "score", "bty_avg", ["gender"], "prof_ID"),
        ("five_people", "income", "age", [], None),
    ],
)
def test_it_fits_another_file(name, outcome, predictor, controls, cluster):
    data = cu.load(name)
    data.to_csv("mine.csv", index=False, encoding="utf-8")
    result = run_template(
        FILE="mine.csv", OUTCOME=outcome, PREDICTOR=predictor, CONTROLS=controls, CLUSTER=cluster
    )
    formula = " + ".join([f"{outcome} ~ {predictor}", *controls])
    expected = cu.lm(formula, data, se="HC1" if cluster else "HC3", cluster=cluster)
    assert result["terms"] and all(term.startswith(predictor) for term in result["terms"])
    assert intervals(result["model"]) == approx(intervals(expected))
    assert result["overall"].nobs == expected.nobs


def test_it_takes_awkward_names_gaps_and_the_edits_that_it_suggests():
    birds = cu.load("penguins")
    birds["male"] = (birds["sex"] == "male").astype("boolean").mask(birds["sex"].isna())
    birds["nest"] = ("nest " + (birds.index // 4).astype(str)).where(birds.index != 7)
    awkward = {"body_mass_g": "mass (g)", "male": "is male?", "bill_length_mm": "bird's bill"}
    birds.rename(columns=awkward | {"species": "class"}).to_csv("mine.csv", index=False)
    result = run_template(
        """written["mass (g)"] = "np.log(Q('mass (g)'))"; written["year"] = "C(Q('year'))" """,
        FILE="mine.csv",
        OUTCOME="mass (g)",
        PREDICTOR="is male?",
        CONTROLS=["class", "bird's bill", "year"],
        CLUSTER="nest",
    )
    formula = "log(body_mass_g) ~ sex + species + bill_length_mm + factor(year)"
    expected = cu.lm(formula, birds.dropna(), cluster="nest")
    assert intervals(result["model"]) == approx(intervals(expected))


@pytest.mark.parametrize(("predictor", "cluster"), [("age", None), ("gender", "prof_ID")])
def test_a_yes_or_no_outcome_is_reported_in_percentage_points(predictor, cluster):
    data = cu.load("evals").assign(liked=lambda rows: rows["score"] > 4.2)
    data.assign(liked=data["liked"].map({True: "yes", False: "no"})).to_csv("mine.csv", index=False)
    names = {"OUTCOME": "liked", "PREDICTOR": predictor, "CONTROLS": ["bty_avg"]}
    result = run_template(FILE="mine.csv", YES="yes", CLUSTER=cluster, REPORT="mine", **names)
    expected = smf.logit(f"I(1 * liked) ~ {predictor} + bty_avg", data).fit(disp=False)
    assert result["model"].params.tolist() == approx(expected.params.tolist())
    assert result["model"].cov_type == ("cluster" if cluster else "nonrobust")
    effect = 100 * expected.get_margeff(dummy=True).margeff[0]
    assert result["points"]["estimate"].item() == approx(effect)


@pytest.mark.parametrize(("outcome", "yes"), [("score", None), ("low", 0)])
def test_weights_reach_the_estimates_and_the_influential_rows(outcome, yes):
    data = cu.load("evals").assign(low=lambda rows: (rows["score"] < 4).astype(int))
    data.to_csv("mine.csv", index=False)
    names = {"OUTCOME": outcome, "PREDICTOR": "age", "CONTROLS": ["bty_avg"]}
    result = run_template(FILE="mine.csv", WEIGHTS="cls_did_eval", YES=yes, **names)
    data["y"] = data["score"] if yes is None else 1 - data["low"]
    expected = smf.wls("y ~ age + bty_avg", data, weights=data["cls_did_eval"])
    assert intervals(result["model"]) == approx(intervals(expected.fit(cov_type="HC3", use_t=True)))
    rescaled = sm.OLS(expected.wendog, expected.wexog).fit()
    assert result["distance"].to_numpy() == approx(rescaled.get_influence().cooks_distance[0])


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"CONTROLS": "built"}, "must be a list"),
        ({"CONTROLS": ["Floor area"]}, "Choose from .*'floor area'"),
        ({"CONTROLS": ["rent"]}, "named twice"),
        ({"OUTCOME": "location", "CONTROLS": []}, "must be a number"),
        ({"OUTCOME": "kitchen", "PREDICTOR": "rent"}, "set YES"),
        ({"OUTCOME": "kitchen", "PREDICTOR": "rent", "YES": "yes"}, "two values.*'luxury'"),
        ({"OUTCOME": "location", "CONTROLS": [], "YES": "good"}, "two values"),
        ({"WEIGHTS": "location"}, "above 0"),
    ],
)
def test_a_wrong_name_gets_advice(change, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        run_template(**change)
