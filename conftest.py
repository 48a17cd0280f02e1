"""Every notebook is a test: `pytest notebooks/NAME.ipynb` runs it and checks what it says."""

import sys

import matplotlib
import pytest

pytest_plugins = ["tests.notebooks.plugin"]

matplotlib.use("agg")  # no test opens a window


@pytest.fixture(autouse=True)
def leave_matplotlib_as_it_was():
    with matplotlib.rc_context():
        yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
