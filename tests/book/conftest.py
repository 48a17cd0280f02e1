import os

import pytest
from filelock import FileLock

from course_tools.book.build import build_site
from course_tools.book.contents import read_contents
from course_tools.book.practice import drawn
from course_utils import paths
from tests.book.reading import ONLY, served
from tests.book.small_bank import ReviewedCourse
from tests.book.small_course import live_course


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The real book, built once however many workers there are."""
    base = tmp_path_factory.getbasetemp()
    out = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "a-sub-path"
    with FileLock(out.with_suffix(".lock")), pytest.MonkeyPatch.context() as patch:
        patch.setenv(drawn.SETTING, "1")
        if not out.exists():
            build_site(read_contents(paths.BOOK_CONFIG, ONLY), out)
    return out


@pytest.fixture(scope="session")
def site(book):
    with served(book) as address:
        yield address


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """The folder of a small book that has one of everything that a reader can work."""
    return live_course(tmp_path_factory.mktemp("live")).out


@pytest.fixture(scope="session")
def reviewed(tmp_path_factory):
    """A small book with two review pages, built."""
    course = ReviewedCourse(tmp_path_factory.mktemp("reviewed"))
    course.build()
    return course
