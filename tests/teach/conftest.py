import pytest

from tests.teach.school import School


@pytest.fixture
def school(tmp_path):
    return School(tmp_path)
