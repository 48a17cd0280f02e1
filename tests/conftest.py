import pytest

from tests.browser import browser, page, phone  # noqa: F401


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker(pytest.mark.browser)
