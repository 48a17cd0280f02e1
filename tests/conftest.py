import pytest

from tests.browser import browser, page, phone, shared_page, shared_phone, tabs  # noqa: F401
from tests.kernels import borrow_server, kernels, warm  # noqa: F401


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker(pytest.mark.browser)


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    """Runs a test under each of statsmodels' formula engines."""
    from statsmodels.formula import options

    monkeypatch.setattr(options, "formula_engine", request.param)
    return request.param
