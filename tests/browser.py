"""Chromium for the tests: one browser a session, and pages that must stay quiet and local."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from course_tools.book.chromium import find_browser
from course_utils.errors import CourseError

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# Each new context would load two pages for an address bar that nobody sees: half a second's work.
UNWANTED = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"]
# Our list replaces Playwright's, so it repeats what keeps a browser steady and off the network.
UNWANTED += [
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "SuppressFullscreenFromUnfocusedView"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"),
    *("OptimizationHints", "PreconnectToSearch", "TcpPortRandomizationWin"),
]


def find_chromium():
    try:
        return find_browser()
    except CourseError:
        return None


@contextmanager
def launch():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=find_chromium(), args=[f"--disable-features={','.join(UNWANTED)}"]
        )
        yield chromium
        chromium.close()


def is_outside(url):
    address = urlsplit(url)
    return address.scheme in ("http", "https") and address.hostname not in (
        "127.0.0.1",
        "localhost",
    )


@contextmanager
def watched_page(browser, **options) -> Iterator:
    """A page that fails on a console error or an outside request, which is never sent.

    `options` are those of Playwright's `new_context`, such as `**PHONE`. A test that expects
    a fault reads `page.faults` and clears it.
    """
    context = browser.new_context(**(LAPTOP | options))
    page = context.new_page()
    page.faults = faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            faults.append(f"console error: {message.text} ({message.location['url']})")

    context.route(is_outside, refuse)
    page.on("console", note)
    page.on("pageerror", lambda error: faults.append(f"uncaught error: {error}"))
    try:
        yield page
    except Exception as error:
        error.add_note("\n".join(faults))
        raise
    finally:
        context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        pytest.skip("Chromium is not on PATH, so the browser tests were not run")
    with launch() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with watched_page(browser) as laptop:
        yield laptop


@pytest.fixture
def phone(browser):
    with watched_page(browser, **PHONE) as small:
        yield small


@pytest.fixture(scope="session")
def tabs(browser):
    with watched_page(browser) as laptop, watched_page(browser, **PHONE) as small:
        yield laptop, small


def lend(tab):
    """A page that outlives the test, which saves starting a process and compiling its scripts.

    It suits a test that leaves nothing behind in the browser: no storage, route or listener.
    """
    size = tab.viewport_size
    yield tab
    tab.goto("about:blank")
    tab.mouse.move(0, 0)
    tab.emulate_media(media="screen", color_scheme="light")
    tab.set_viewport_size(size)
    faults, tab.faults[:] = list(tab.faults), []
    assert not faults, "\n".join(faults)


@pytest.fixture
def shared_page(tabs):
    yield from lend(tabs[0])


@pytest.fixture
def shared_phone(tabs):
    yield from lend(tabs[1])
