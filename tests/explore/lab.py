"""A scratch notebook in the JupyterLab that `course lab` starts, and ways to run its cells."""

import json
from contextlib import contextmanager

import nbformat

from tests.lab.server import course_lab


@contextmanager
def jupyterlab(folder, *cells):
    """Serves a notebook of these code cells, and yields its address."""
    settings = folder / "JUPYTER_CONFIG_DIR" / "jupyter_lab_config.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"LabApp": {"expose_app_in_browser": True}}), encoding="utf-8")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with course_lab(folder / "course", folder) as address:
        nbformat.write(notebook, folder / "course" / "trial.ipynb")
        yield address.replace("welcome.ipynb", "trial.ipynb")


def open_notebook(page, address):
    page.set_default_timeout(90_000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def command(page, name, **arguments):
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def run_cell(page, index):
    page.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
    command(page, "notebook:run-cell")
