"""Importing the course and using it change nothing. `setup()` changes only what it says."""

import subprocess
import sys

import pytest

from tests.notebooks.making import run

# pyplot connects itself to a notebook with its first figure, whoever draws that.
SETTINGS = """import os, sys, warnings
import matplotlib.pyplot as plt, numpy as np, pandas as pd
plt.close(plt.figure())
shell = get_ipython()
def settings():
    formatter = shell.display_formatter
    every = [*formatter.formatters.values(), formatter.mimebundle_formatter]
    return {
        "style": dict(plt.rcParams),
        "environment": dict(os.environ),
        "warnings": (warnings.formatwarning, warnings.showwarning),
        "numbers": (np.get_printoptions(), pd.get_option("display.precision")),
        "events": {name: list(each) for name, each in shell.events.callbacks.items()},
        "hooks": (sys.excepthook, shell.custom_exceptions, shell.displayhook.compute_format_data),
        "figures": (formatter.ipython_display_formatter, [*shell.ast_transformers]),
        "formats": [each.type_printers.get(plt.Figure) for each in every],
    }
def changed(): print(*[name for name, value in settings().items() if value != before[name]])
before = settings()"""
NUMBERS = "0.04999999, np.float64(0.04999999), np.int64(3)"
CELLS = {
    "start": SETTINGS,
    "numbers before": NUMBERS,
    "use": """import course_utils as cu
for name in cu.__all__:
    getattr(cu, name)
people = cu.load("five_people")
model = cu.lm("income ~ age", people)
display(cu.get_regression_table(model), cu.plot_model(model))
display(cu.explore.least_squares("income ~ age", people))
changed()""",
    "numbers after use": NUMBERS,
    "setup": "cu.setup()\nchanged()",
    "numbers after setup": NUMBERS,
    "warning": "warnings.warn('Careful')",
    "twice": "cu.setup()\nnp.zeros(nothing)",
    "first try": "slope = 5",
    "second try": "slope = misspelt / 2",
    "first check": 'cu.check(slope, "number")',
    "review": 'cu.review_answers("slope")',
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    return run(tmp_path_factory.mktemp("setup"), CELLS)


def test_importing_and_using_the_helpers_change_nothing(shown):
    assert [each.text for each in shown["use"] if each.output_type == "stream"] == ["\n"]


def test_setup_changes_figures_and_adds_events(shown):
    assert shown["setup"][0].text == "style events figures formats\n"


def test_numbers_print_as_they_did(shown):
    (text,) = {shown[name][0].data["text/plain"] for name in CELLS if name.startswith("numbers")}
    assert text.count("0.04999999") == 2


def test_a_warning_keeps_its_location(shown):
    assert ":1: UserWarning: Careful" in shown["warning"][0].text


def test_one_hint_goes_under_the_real_error(shown):
    error, hint = shown["twice"]
    assert error.ename == "NameError"
    assert hint.text.startswith("Hint: ")
    assert hint.text.count("\n") == 1


def test_a_cell_that_failed_before_the_first_check_is_noticed(shown):
    assert shown["review"][0].data["text/plain"].startswith("! slope  May be out of date")


def test_in_a_script_setup_sets_the_style_and_pyplot_saves_a_plot(tmp_path):
    script = """import os, matplotlib.pyplot as plt, course_utils as cu
plt.switch_backend("agg")
before = dict(plt.rcParams), dict(os.environ)
figure = cu.plot_model(cu.lm("income ~ age", cu.load("five_people")))
assert before == (dict(plt.rcParams), dict(os.environ))
cu.setup()
cu.setup()
assert plt.rcParams["axes.grid"] and before[1] == dict(os.environ)
assert plt.title("Mine").figure is figure
plt.savefig("plot.png")
assert plt.imread("plot.png").std() > 0.05"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)
