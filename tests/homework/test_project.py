"""The project is graded on a data file that the student hands in beside the notebook."""

import pytest

import course_utils as cu
from course_utils import paths
from tests.grading.classes import find
from tests.grading.student import run_through
from tests.teach.school import CANVAS, School, zipped

pytestmark = pytest.mark.usefixtures("warm")
FILE = "My flats.csv"
CHECKS = ["project-load-test", "project-fit-test"]


def released(folder):
    school = School(folder, CANVAS)
    school.teach("init", "--roster", school.folder / "roster.csv", "--homework", paths.HOMEWORK)
    school.teach("release", "project")
    school.assignment = "project"
    return school


@pytest.fixture(scope="module", params=[[], ["--saved"]], ids=["rerun", "saved"])
def school(request, tmp_path_factory, kernels):
    """A class in which two students sent their data, and one forgot."""
    school = released(tmp_path_factory.mktemp("project"))
    work = school.blank()
    for name, typed in {
        "load": f"data_file = {FILE!r}\nraw = cu.read_data(data_file)",
        "fit": 'model = smf.ols("rent ~ size + rooms", data=raw).fit()\nprint(model.nobs)',
        "picture": 'cu.plot_partial(model, "size")',
        "report": "Larger flats cost more.",
    }.items():
        find(work, f"project-{name}").source = typed
    flats = cu.load("munich_rent").head(150).to_csv(index=False, sep=";", decimal=",")
    run_through(work, kernels, {FILE: school.file(FILE, flats)})
    download = {
        "leeann_48101_7001_project.zip": zipped(
            {"mine/project.ipynb": work, f"mine/{FILE}": flats}
        ),
        "nunezjose_48102_7002_project.ipynb": work,
        f"nunezjose_48102_7003_{FILE}": flats,
        "kimalex_48103_7004_project.ipynb": work,
    }
    school.teach("collect", "project", school.file("download.zip", zipped(download)))
    school.teach("grade", "project", *request.param)
    return school


@pytest.mark.parametrize("student", ["alee", "jnunez"], ids=["zipped", "loose"])
def test_the_marker_sees_the_work_run_on_the_students_own_file(school, student):
    scores = school.scores(student)
    assert [scores[name] for name in CHECKS] == [1, 1]
    assert scores["project-report"] is None
    shown = school.autograded(student)
    assert find(shown, "project-fit").outputs[0].text == "150.0\n"
    assert "image/png" in find(shown, "project-picture").outputs[0].data


def test_a_student_who_forgets_the_file_is_told_so(school):
    scores = school.scores("akim1")
    assert [scores[name] for name in CHECKS] == [0, 0]
    assert "hand it in with the notebook" in school.feedback("akim1")


def test_the_export_says_whose_file_is_missing(school):
    notes = {
        row["student_id"]: row["notes"] for row in school.table() if row["assignment"] == "project"
    }
    assert [student for student in notes if "file may be missing" in notes[student]] == ["akim1"]


OTHER_MODELS = {
    "alee": "smf.logit('dear ~ size + rooms', data).fit(disp=False)",
    "jnunez": "smf.wls('rent ~ size + rooms', data, weights=1 / data['size']).fit(cov_type='HC1')",
    "akim1": "smf.glm('dear ~ size + rooms', data, family=sm.families.Binomial()).fit()",
}


@pytest.mark.parametrize("route", [[], ["--saved"]], ids=["rerun", "saved"])
def test_a_project_may_have_weights_or_a_yes_or_no_outcome(route, tmp_path, kernels):
    school = released(tmp_path)
    download = {}
    names = ["leeann_48101_7001", "nunezjose_48102_7002", "kimalex_48103_7004"]
    for name, model in zip(names, OTHER_MODELS.values(), strict=True):
        work = school.blank()
        for cell, typed in {
            "load": "data_file = 'munich_rent'\nraw = cu.load(data_file).head(200)",
            "first-look": "data = raw.assign(dear=1 * (raw['rent'] > 600))",
            "fit": f"import statsmodels.api as sm\nmodel = {model}\ncu.compare_models(model)",
            "picture": "cu.plot_partial(model, 'size')",
            "diagnostics": "cu.plot_diagnostics(model)",
        }.items():
            find(work, f"project-{cell}").source = typed
        download[f"{name}_project.ipynb"] = run_through(work, kernels)
    school.teach("collect", "project", school.file("download.zip", zipped(download)))
    school.teach("grade", "project", *route)
    for student in OTHER_MODELS:
        assert [school.scores(student)[name] for name in CHECKS] == [1, 1]
        shown = school.autograded(student)
        assert "rooms" in find(shown, "project-fit").outputs[0].data["text/html"]
        for figure in ("project-picture", "project-diagnostics"):
            assert "image/png" in find(shown, figure).outputs[0].data
