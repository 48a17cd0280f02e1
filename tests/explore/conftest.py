import pytest

from course_tools.book import vendor
from tests.explore.pages import open_static


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("widgets")
    vendor.install(folder / "vendor")
    return folder


@pytest.fixture
def show(shared_page, site):
    return lambda widget, **options: open_static(shared_page, widget, site, **options)
