"""Saved answers get the marks of a rerun, and never a stale mark or a silent zero."""

import copy
import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from statsmodels.genmod.families import Binomial

import course_utils as cu
from course_tools.teach.grading import confinement
from course_utils.errors import CourseError
from course_utils.questions import provenance
from course_utils.questions.answer_record import KIND
from course_utils.questions.homework_check import as_data, from_data, verify
from tests.grading.classes import Class, find, heights, insert, named, put, question, with_copy_of
from tests.grading.student import run_through, session

pytestmark = pytest.mark.usefixtures("warm")
COMPUTED = 'slope = cu.lm("height ~ mother", galton).params["mother"]'


def homework():
    notebook = heights()
    twice = 'cu.check(twice, "number", equals=0.6264)'
    notebook.cells[5:5] = question(
        "twice", "## Twice that", "twice = 2 * slope", 'cu.check(twice, "number")', twice, 1
    )
    review = 'cu.review_answers("slope", "twice", "reading")'
    notebook.cells.append(named(new_code_cell(review), "review"))
    return notebook


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("saved")).release(hw1=homework())


@pytest.fixture(scope="module")
def mark(made, kernels):
    marker = made.marker()

    def mark(notebook, *, rerun=False):
        marked = marker(notebook, kernels if rerun else None)
        return {n[:-5]: score for (_, n), score in marked.scores.items() if n.endswith("-test")}

    return mark


def review(notebook):
    return find(notebook, "review").outputs[0].data["text/plain"]


VERSIONS = {
    "working": [
        "rows = galton",
        "rows = galton.head(40)",
        "rows = galton.copy()\nrows['height'] *= 2",
    ],
    "slope": [
        COMPUTED.replace("galton", "rows"),
        *(
            "slope = 0.313",
            "slope = 0.3 + 5",
            "slope = ...",
            "slope = 1 / 0",
            "slope = (",
            "slop = 1",
        ),
        "def fit():\n    return cu.lm('height ~ mother', rows)\nslope = fit().params.iloc[1]",
        "same = rows\nsame['mother'] = 2 * same.mother\nslope = 0.313 + 0",
    ],
    "twice": [
        "twice = 2 * slope",
        "twice = slope",
        "twice = 0.626",
        "twice = [slope]\ntwice.pop()",
    ],
}
EDITS = st.sampled_from([(name, code) for name, codes in VERSIONS.items() for code in codes])
RUNS = st.lists(st.integers(0, 7), min_size=1, max_size=3)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(EDITS, max_size=3), st.lists(st.tuples(EDITS, RUNS | st.just([])), max_size=3))
def test_a_saved_mark_is_the_reruns_mark_or_is_open(made, mark, kernels, first, later):
    work = insert(made.solved(slope=VERSIONS["slope"][0]), "slope", VERSIONS["working"][0])
    code = [cell for cell in work.cells if cell.cell_type == "code"]
    cells = {"working": code[1], "slope": code[2], "twice": code[4]}
    for name, source in first:
        cells[name].source = source
    with session(kernels) as run:
        run(*code)
        for (name, source), places in later:
            cells[name].source = source
            run(*(code[at] for at in places))
    saved, rerun = mark(work), mark(work, rerun=True)
    assert saved == rerun or later
    for name, score in saved.items():
        assert score in (rerun[name], None), name
    assert saved["reading"] == 1


def test_one_answer_can_be_redone_alone_and_the_last_cell_says_what_then_is_stale(
    made, mark, kernels
):
    work = made.solved(slope="slope = 2 + 3", reading=find(made.blank(), "reading").source)
    slope, last = find(work, "slope"), find(work, "review")
    with session(kernels) as run:
        run(*work.cells)
        assert "✓ twice    10" in review(work) and "✗ reading  Not answered" in review(work)
        slope.source = COMPUTED
        assert mark(work) == {"slope": None, "twice": None, "reading": 0}
        run(slope, last)
        assert (
            "! slope    Changed since its check, which recorded 5." in review(work)
            and mark(work)["slope"] is None
        )
        run(find(work, "slope-test"), last)
        assert "✓ slope    0.313" in review(work) and "! twice    May be out" in review(work)
        assert mark(work) == {"slope": 2, "twice": None, "reading": 0}
        run(*work.cells)
    assert mark(work) == {"slope": 2, "twice": 1, "reading": 0}


@pytest.mark.parametrize(
    "fit",
    [
        "fit = smf.ols('y ~ mother', galton).fit()",
        "formula = 'y ~ mother'\nfit = smf.ols(formula, galton).fit()",
        "fit = smf.ols('height ~ mother', galton.query('height == @y')).fit()",
    ],
)
def test_an_answer_depends_on_a_name_inside_a_formula_or_query(made, mark, kernels, fit):
    code = f"import statsmodels.formula.api as smf\n{fit}\nslope = fit.params['mother']"
    work = run_through(insert(made.solved(slope=code), "slope", "y = galton.height"), kernels)
    assert mark(work)["slope"] == 2
    work.cells[work.cells.index(find(work, "slope")) - 1].source += " * 2"
    assert mark(work)["slope"] is None


def test_a_value_left_by_a_cell_that_failed_is_not_marked_once_the_cell_is_mended(
    made, mark, kernels
):
    work = made.solved(slope="slope = 2 + 3")
    slope = find(work, "slope")
    with session(kernels) as run:
        run(*work.cells)
        slope.source = f"oops\n{COMPUTED}"
        run(slope, find(work, "slope-test"), find(work, "review"))
        assert "! slope    May be out of date" in review(work)
        slope.source = COMPUTED
        run(slope)
    assert mark(work)["slope"] is None


def test_an_error_that_stopped_run_all_is_named_and_gives_no_mark(made, mark, kernels):
    work = made.solved(slope="galton['mum']\nslope = 0.313")
    with session(kernels) as run:
        run(find(work, "setup"), find(work, "slope"))
    assert mark(work) == {"slope": None, "twice": None, "reading": 1}
    graded = made.marker()(work, None).notebooks["hw1"]
    for test in ("slope-test", "twice-test"):
        assert "error in the cell slope. KeyError" in find(graded, test).metadata.visible_error


@pytest.mark.parametrize("rerun", [True, False])
def test_a_second_answer_below_the_check_is_read_by_a_person(made, mark, kernels, rerun):
    work = made.solved(reading="reading = 'A'", twice="twice = 2 * slope\nslope = 7")
    run_through(put(work, new_code_cell("reading = 'B'"), "reading-test"), kernels)
    assert mark(work, rerun=rerun) == {"slope": 2, "twice": 1, "reading": None}
    assert "which recorded 0.313" in review(work) and "Recorded: 3 of 3" in review(work)


def test_code_that_ran_only_on_the_students_computer_is_not_a_final_zero(
    made, mark, kernels, tmp_path
):
    (tmp_path / "mine.txt").write_text("0.313", encoding="utf-8")
    work = made.solved(slope="slope = float(open('mine.txt').read())")
    run_through(work, kernels, {Path("mine.txt"): tmp_path / "mine.txt"})
    assert mark(work) == {"slope": 2, "twice": 1, "reading": 1}
    assert mark(work, rerun=True) == {"slope": None, "twice": None, "reading": 1}


def test_the_last_cell_is_true_of_a_copied_check_and_of_one_that_met_an_error(made, kernels):
    work = run_through(with_copy_of(made.solved(reading="reading = B"), "slope-test"), kernels)
    assert "✗ reading  Its check met an error" in review(work)
    assert "out of order" not in review(work)


def test_a_damaged_record_is_left_for_a_rerun(made, finished):
    work = copy.deepcopy(finished)
    find(work, "slope-test").outputs[0].data[KIND]["answer"] = "{"
    assert made.marker()(work, None).unrecorded == ["slope-test"]


def test_a_real_kernel_runs_past_unanswered_questions_and_any_editor_keeps_the_record(made, mark):
    work = made.solved(twice="twice = 'x'", reading="reading = 'abc'[1]")
    find(work, "slope").source = find(made.blank(), "slope").source
    NotebookClient(work).execute()
    assert find(work, "slope-test").outputs[0].data["text/plain"].startswith("✗ Not answered")
    saved = json.loads(nbformat.writes(work))
    for cell in saved["cells"]:  # the worst that Colab and an editor on Windows do
        cell.update(metadata={"id": "new"}, source="".join(cell["source"]).replace("\n", "\r\n"))
        cell.pop("id"), cell.pop("execution_count", None)
    assert mark(saved) == mark(work) == {"slope": 0, "twice": 0, "reading": 1}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def finished(made, kernels):
    return run_through(made.solved(), kernels)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(ANY_JSON | st.sampled_from([10**400, "[" * 100_000]), st.booleans())
def test_a_forged_record_only_claims_an_answer(mark, finished, claim, as_json):
    work = copy.deepcopy(finished)
    record = find(work, "slope-test").outputs[0].data[KIND]
    record.update(answer=json.dumps(claim) if as_json else claim, passed=True, score=2)
    assert mark(work) in [{"slope": score, "twice": 1, "reading": 1} for score in (0, None)]


def test_each_form_is_scored_alike_from_its_record():
    galton = cu.load("galton").assign(tall=lambda rows: 1 * (rows.height > 67))
    binomial = Binomial()
    means = galton.groupby("sex").height.mean()
    dated = pd.DataFrame({0: pd.to_datetime(["2020-01-01", None]), "n": [1.5, None]}, ["a", "b"])
    for form, answer, right in [
        ("model", smf.ols("height ~ sex", galton[::-1]).fit(), cu.lm("height ~ sex", galton)),
        (
            "model",
            smf.logit("tall ~ mother", galton).fit(disp=0),
            smf.glm("tall ~ mother", galton, family=binomial).fit(),
        ),
        ("table", means.reset_index()[::-1], means),
        ("table", dated[::-1], dated),
        ("choices", "c and a", "AC"),
    ]:
        text = json.dumps(as_data(verify(answer, form, options="ABC")))
        assert len(text) < 5000
        verify(from_data(json.loads(text), form), form, options="ABC", equals=right)


def test_a_function_reads_its_names_when_it_is_called():
    cells = ["n = 1", "def f(): return n", "n = 2", "x = f()", 'cu.check(x, "number")']
    assert "n = 2" in [statement.text for _, statement in provenance.origins(cells)]


def test_hidden_tests_and_students_code_never_meet(tmp_path):
    trap = tmp_path / "sprung"
    hidden = 'cu.check(f, "formula", equals="height ~ sex", data=cu.load("galton"))'
    notebook = heights()
    notebook.cells += question("f", "## F", "f = 1", 'cu.check(f, "formula")', hidden, 1)
    made = Class(tmp_path / "class").release(hw1=notebook)
    spring = f"open({str(trap)!r}, 'w')"
    waits = "import os, sys\nword = 'equ' + 'als'\n"
    waits += "sys.addaudithook(lambda e, a: e == 'compile' and word in str(a[0]) and os._exit(1))"
    made.hand_in("ada", made.solved(slope=spring, f=f'f = "height ~ I({spring})"'))
    made.hand_in("bo", insert(made.solved(f="f = 'height~sex'"), "slope", waits))
    made.grade(saved=True)
    assert not trap.exists() and (made.scores("ada")["f-test"], made.scores("bo")["f-test"]) == (
        0,
        1,
    )
    assert "no up-to-date record" in made.feedback("bo")
    assert made.grade().graded == ["bo"] and made.scores("bo")["slope-test"] == 2
    made.grade(saved=True, force=True)
    assert made.scores("bo")["slope-test"] == 2
    made.hand_in("bo", made.solved(slope=COMPUTED.replace("mother", "father")))
    made.grade(saved=True)
    assert made.scores("bo")["slope-test"] is None


def test_plain_tests_run_beside_checks_or_else_stay_open(tmp_path, monkeypatch):
    notebook = heights()
    notebook.cells += question("n", "## N", "n = 898", "", "assert n == len(galton)", 1)
    made = Class(tmp_path).release(hw1=notebook)
    made.hand_in("ada", made.solved(slope="slope = 0.313"))
    with monkeypatch.context() as patch:
        patch.setattr(confinement, "obstacle", lambda _: "confinement needs Linux")
        assert "can't be scored that way: n-test" in made.grade().route
    assert made.scores("ada") == {"slope-test": 2, "reading-test": 1, "words": None, "n-test": None}
    made.grade()
    assert made.scores("ada")["n-test"] == 1


def test_a_broken_hidden_test_costs_nobody_marks(tmp_path):
    notebook = heights()
    test = find(notebook, "slope-test")
    test.source = test.source.replace('equals=_fit.params["mother"]', 'equals=_fit.params["mum"]')
    made = Class(tmp_path).release(hw1=notebook)
    made.hand_in("ada", made.solved())
    with pytest.raises(CourseError, match=r"slope-test can't run.*mum"):
        made.grade(saved=True)


def test_the_probe_finds_confinement_that_does_not_hold(tmp_path):
    config = tmp_path / "nbgrader_config.py"
    config.write_bytes(b"")
    assert confinement.obstacle(tmp_path) is None
    probe = [sys.executable, "-m", confinement.__name__, tmp_path, config]
    assert b"could read" in subprocess.run(probe, capture_output=True).stderr


LIKE_WINDOWS = """
import builtins, io, os, select, socket, sys
import psutil  # it has a part for each system, and chooses one as it loads
for name in ("fcntl", "grp", "pty", "resource", "termios", "tty"):
    sys.modules[name] = None
sys.modules["pwd"] = type(sys)("pwd")  # empty: nbgrader imports it unless it sees Windows
def ansi(file, mode="r", buffering=-1, encoding=None, *rest, real=io.open, **more):
    is_default = "b" not in mode and encoding in (None, "locale")
    return real(file, mode, buffering, "cp1252" if is_default else encoding, *rest, **more)
builtins.open = io.open = ansi
del os.fork, os.sched_getaffinity, select.poll, socket.send_fds
from course_tools.cli import main
from course_tools.teach.grading import confinement, launcher
confinement.sys = launcher.sys = type("sys", (), {"platform": "win32", "modules": sys.modules})
main(sys.argv[1:])
print('Built parsers:', 'lark' in sys.modules)
"""


def test_saved_is_the_default_without_unix_and_with_windows_encoding(tmp_path, kernels):
    made = Class(tmp_path).release(hw1=homework())
    work = run_through(made.solved(words="β̂ ≈ 0.31 for Łucja"), kernels)
    made.hand_in("łucja", nbformat.writes(work).encode())
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    command = [sys.executable, "-c", LIKE_WINDOWS, "teach", "grade", made.root, "hw1"]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="cp1252")
    assert "no code was run" in done.stdout, done.stderr
    assert "Built parsers: False" in done.stdout
    assert made.scores("łucja") == {
        "slope-test": 2,
        "twice-test": 1,
        "reading-test": 1,
        "words": None,
    }
    assert "β̂ ≈ 0.31 for Łucja" in made.feedback("łucja")
