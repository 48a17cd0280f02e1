"""The explorers, self-checks, search and slides, in Firefox and in WebKit, Safari's engine."""

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.book.lecturing import FAULTS, SMALLEST_IN_AN_EXPLORER, SMALLEST_TEXT
from tests.book.other_browsers import firefox, webkit
from tests.book.reading import READY
from tests.book.small_bank import answer_to

pytestmark = [
    pytest.mark.browser,
    # Selenium's driver for WebKitGTK sets this off itself.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]


class Visitor:
    def __init__(self, driver, book):
        self.driver, self.book = driver, book

    def open(self, name):
        self.driver.get((self.book / name).as_uri())
        self.run("[...document.images].forEach((image) => (image.loading = 'eager'))")
        self.until(lambda: self.run(f"({READY})()"))

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def until(self, condition):
        # A question that is asked while one page gives way to the next fails, and is asked again.
        return WebDriverWait(self.driver, 30, 0.1, [WebDriverException]).until(
            lambda _: condition()
        )

    def find(self, selector):
        element = self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r})?.textContent ?? ''")

    def sees(self, selector, words):
        # While a page is changing, Firefox can answer a script with nothing.
        self.until(lambda: words in (self.text(selector) or ""))

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def drag(self, selector, right):
        actions = ActionChains(self.driver, duration=0).click_and_hold(self.find(selector))
        actions.move_by_offset(right // 2, 0).move_by_offset(right // 2, 0).release().perform()


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request, live, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as driver:
        driver.set_window_size(1300, 900)
        yield Visitor(driver, live)


def test_an_explorer_and_both_kinds_of_self_check(visitor):
    visitor.open("02-plane.html")
    said = visitor.text(".cu-readout")
    visitor.drag(".noUi-handle", 150)
    visitor.until(lambda: visitor.text(".cu-readout") != said)
    visitor.find(".cu-buttons button").click()
    visitor.sees(".cu-readout", "of 2")
    assert visitor.find(".noUi-handle").get_attribute("aria-label") == "Rows in each sample, n"

    visitor.find(".cu-entry input").send_keys("2,5", Keys.ENTER)
    visitor.sees(".cu-entry + .cu-reply", "Right. Rise over run.")
    visitor.find(".cu-choice:last-child").click()
    visitor.sees(".cu-choices + .cu-reply", "Not quite. Look again.")


def test_a_missed_question_returns_after_a_reload(visitor, reviewed):
    visitor.open(reviewed.out / "early.html")
    visitor.find(".cu-entry input").send_keys("1", Keys.ENTER)
    visitor.sees(".cu-reply", "Not quite.")
    visitor.driver.refresh()
    visitor.sees(".cu-kicker", "like one that you missed")
    visitor.find(".cu-entry input").send_keys(answer_to(visitor.text("#practice-asks")), Keys.ENTER)
    visitor.sees(".practice-after", "off your list")
    visitor.find(".practice-after a").click()
    visitor.sees(":target", "Uphill.")


def test_search_leads_to_the_section(visitor):
    visitor.open("index.html")
    visitor.find("input[name=q]").send_keys("outliers", Keys.ENTER)
    visitor.sees("#results mark", "outlier")
    visitor.find("#results a").click()
    visitor.sees(":target", "Centring")


def test_slides_fit_and_turn_from_either_window(visitor):
    visitor.open("02-plane.slides.html")
    visitor.find("#deck.ready")
    driver, room = visitor.driver, visitor.driver.current_window_handle
    faults = f"({FAULTS})([{SMALLEST_TEXT}, {SMALLEST_IN_AN_EXPLORER}])"
    visitor.until(lambda: visitor.run(faults) == [])
    visitor.press(Keys.ARROW_RIGHT)
    visitor.sees("#place", "2 /")

    visitor.find("#open-notes").click()
    [speaker] = visitor.until(lambda: {*driver.window_handles} - {room})
    driver.refresh()
    visitor.find("#deck.ready")
    driver.switch_to.window(speaker)
    visitor.sees("#place", "2 /")
    visitor.find("#next").click()
    visitor.sees("#notes", "Rise over run.")
    driver.switch_to.window(room)
    visitor.sees("#place", "3 /")
