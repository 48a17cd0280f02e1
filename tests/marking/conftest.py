import pytest

from tests.marking.seminar import make


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    return make(tmp_path_factory.mktemp("graded"))


@pytest.fixture
def seminar(graded, tmp_path):
    return graded.copy_to(tmp_path)
