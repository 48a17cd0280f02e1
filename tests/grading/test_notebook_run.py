import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from course_tools.teach.grading.kernels import Kernels
from course_tools.teach.grading.notebook_run import Step, execute
from course_tools.teach.grading.settings import Grading


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher here is a shell script")
def test_the_memory_limit_holds_behind_a_launcher(tmp_path, monkeypatch):
    """On Windows, a venv's python.exe starts the real Python as its child, and waits."""
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} "$@"\nexit $?\n', "utf-8")
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    modest = Step("one", "import psutil; print(psutil.Process().parent().cmdline()[1])")
    greedy = Step("two", "hoard = b'x' * 100_000_000")
    kernels = Kernels(Grading(unconfined=True, memory_mb=50), tmp_path)
    with closing(kernels), ThreadPoolExecutor() as pool:  # a thread with its own event loop
        pool.submit(execute, [[modest, greedy]], {}, kernels).result()
    assert (modest.stopped, modest.outputs[0].text) == ("", f"{launcher}\n")
    assert greedy.stopped == "it needed more than 50 MB of memory"


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher here is a shell script")
def test_a_kernel_that_dies_as_it_starts_is_started_again(tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    script = f'#!/bin/sh\nmkdir "$0.tried" && exit 1\nexec {shlex.quote(sys.executable)} "$@"\n'
    launcher.write_text(script, "utf-8")
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    step, kernels = Step("one", "print(6 * 7)"), Kernels(Grading(unconfined=True), tmp_path)
    with closing(kernels), ThreadPoolExecutor() as pool:
        pool.submit(execute, [[step]], {}, kernels).result()
    assert (tmp_path / "python.tried").is_dir()
    assert step.outputs[0].text == "42\n"
