"""The real decks, opened from disk. A console error or outside request fails any test."""

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.book.lecturing import go_to, layout_faults, open_deck
from tests.book.reading import PAGES, serious_violations

LESSONS = [address for name, address in PAGES.items() if name[0].isdigit()]
ANSWER = """(n) => {
    for (const question of document.querySelectorAll(".cu-question")) {
        const box = question.querySelector("input");
        if (box) box.value = "123456";
        question.querySelectorAll("button")[n]?.click();
    }
}"""


def deck_of(book, address):
    lesson = BeautifulSoup((book / address).read_bytes(), "html.parser")
    [link] = [a for a in lesson.select(".running-head a") if a.text.strip() == "Slides"]
    return (book / link["href"]).as_uri()


@pytest.fixture
def deck(book):
    if "02-least-squares" not in PAGES:
        pytest.skip("this needs lesson 2")
    return deck_of(book, PAGES["02-least-squares"])


@pytest.mark.slow
@pytest.mark.parametrize("address", LESSONS)
def test_every_slide_fits_and_is_legible_whatever_the_room_answers(shared_page, book, address):
    page = shared_page
    open_deck(page, deck_of(book, address))
    assert page.locator(".slide").count() >= 15
    assert page.locator(".stage:not(.title-slide *, :has(*))").count() == 0
    faults = layout_faults(page)
    buttons = [
        question.locator("button").count() for question in page.locator(".cu-question").all()
    ]
    for choice in range(max(buttons)):
        page.evaluate(ANSWER, choice)
        faults += layout_faults(page)
    assert page.locator(".cu-reply:empty").count() == 0
    assert not faults, "\n".join(dict.fromkeys(faults))


def test_an_explorer_responds_and_keeps_its_arrow_keys(page, deck):
    open_deck(page, deck)
    number = go_to(page, ".cu-explorer")
    explorer = page.locator(".cu-explorer").first
    readout, handle = explorer.locator(".cu-readout"), explorer.locator(".noUi-handle").first
    assert handle.bounding_box()["x"] > 640  # beside the picture
    said = readout.text_content()
    handle.press("ArrowRight")
    expect(readout).not_to_have_text(said)

    said = readout.text_content()
    handle.hover()
    page.mouse.down()
    page.mouse.move(1000, handle.bounding_box()["y"], steps=3)
    page.mouse.up()
    expect(readout).not_to_have_text(said)
    assert page.url.endswith(f"#{number}")
    assert serious_violations(page) == []

    handle.press("PageDown")
    assert page.url.endswith(f"#{number + 1}")


def test_typing_an_answer_does_not_turn_the_slide(page, deck):
    open_deck(page, deck)
    number = go_to(page, ".cu-entry")
    box = page.locator(".cu-entry input").first
    box.press_sequentially("1 fn")
    box.press("ArrowLeft")
    expect(box).to_have_value("1 fn")
    assert page.url.endswith(f"#{number}")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    assert page.url.endswith(f"#{number - 1}")
