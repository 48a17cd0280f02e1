"""Real kernels for grading, all forked from one parent process, which takes seconds to start."""

from contextlib import closing, nullcontext
from functools import cache
from types import SimpleNamespace

import pytest

from course_tools.teach.grading import launcher


@pytest.fixture(scope="session")
def borrow_server():
    """A stand-in for `launcher.fork_server`, whose server outlives those who close it."""
    shared = cache(launcher.ForkServer)
    yield lambda: SimpleNamespace(home=shared().home, line=shared().line, close=lambda: None)
    if shared.cache_info().currsize:
        shared().close()


@pytest.fixture(scope="module")
def warm(borrow_server):
    """For the rest of the module, grading in this process starts no fork server of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(launcher, "fork_server", borrow_server)
        patch.setattr(launcher, "head_start", lambda wanted: nullcontext())
        yield


@pytest.fixture(scope="module")
def kernels(warm, tmp_path_factory):
    # Imported here, so that other tests neither need nbgrader nor wait for it.
    from course_tools.teach.grading.kernels import Kernels
    from course_tools.teach.grading.settings import Grading

    with closing(Kernels(Grading(), tmp_path_factory.mktemp("class"))) as started:
        yield started
