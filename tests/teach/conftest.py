import pytest

from tests.teach.school import School


@pytest.fixture(scope="session")
def new_school(tmp_path_factory):
    return School(tmp_path_factory.mktemp("school"))


@pytest.fixture
def school(new_school, tmp_path):
    return new_school.copy_to(tmp_path)
