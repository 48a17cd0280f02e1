"""A real JupyterLab with a live kernel, on this machine's loopback address."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat


@contextmanager
def jupyterlab(folder, *cells):
    """Serves a notebook of these code cells, and yields its address."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "trial.ipynb")
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (folder / "server.log").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=os.environ | dict.fromkeys(places, str(folder / "jupyter")),
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + 120
        while not list(folder.glob("jupyter/jpserver-*-open.html")):
            failed = server.poll() is not None or time.monotonic() > deadline
            assert not failed, (folder / "server.log").read_text(encoding="utf-8")
            time.sleep(0.1)
        [record] = folder.glob("jupyter/jpserver-*.json")
        running = json.loads(record.read_text(encoding="utf-8"))
        yield f"{running['url']}lab/tree/trial.ipynb?token={running['token']}"
    finally:
        server.terminate()
        server.wait(60)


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
