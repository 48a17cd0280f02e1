import pytest

from course_utils import paths
from tests.book.small_course import SmallCourse


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A small course in place of the real one."""
    small = SmallCourse(tmp_path)
    monkeypatch.setattr(paths, "BOOK_CONFIG", small.config)
    monkeypatch.setattr(paths, "NOTEBOOKS", small.notebooks)
    return small
