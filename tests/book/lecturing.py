"""Opening a deck, and measuring its slides as they are drawn at 1280 by 720."""

from tests.book.reading import READY

SMALLEST_TEXT, SMALLEST_IN_AN_EXPLORER = 18, 14  # pixels

# Every slide is laid out at once, and only the current one is visible.
FAULTS = """([floor, explorerFloor]) =>
[...document.querySelectorAll(".slide")].flatMap((slide, n) => {
    const stage = slide.querySelector(".stage"), room = stage.getBoundingClientRect();
    const faults = new Set(), range = document.createRange();
    const check = (box, what) => {
        const over = Math.max(room.left - box.left, box.right - room.right,
            room.top - box.top, box.bottom - room.bottom);
        if (box.width && over > 8) faults.add(`${what} overflows`);
    };
    for (const part of stage.querySelectorAll("[data-kind], img, table, mjx-math")) {
        check(part.getBoundingClientRect(), part.dataset.kind ?? part.localName);
    }
    const texts = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        if (!text.data.trim() || !box.width || parent.closest("mjx-container, sub, sup")) continue;
        check(box, "text");
        const scale = parent.closest("[data-kind]").style.scale || 1;
        const size = parseFloat(getComputedStyle(parent).fontSize) * scale;
        if (size < (parent.closest(".cu-explorer") ? explorerFloor : floor)) {
            faults.add(`text of ${size.toFixed(1)} px`);
        }
    }
    return [...faults].map((fault) => `slide ${n + 1}: ${fault}`);
})"""


def open_deck(page, url):
    page.goto(url)
    page.wait_for_selector("#deck.ready")
    page.evaluate("[...document.images].forEach((image) => (image.loading = 'eager'))")
    page.wait_for_function(READY)


def layout_faults(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(FAULTS, [SMALLEST_TEXT, SMALLEST_IN_AN_EXPLORER])


def go_to(page, selector):
    """Turn to the first slide that holds `selector`, and return its number."""
    number = page.evaluate(
        "(s) => [...document.querySelectorAll('.slide')].findIndex((e) => e.querySelector(s)) + 1",
        selector,
    )
    page.evaluate(f"location.hash = {number}")
    page.locator(selector).first.wait_for()
    return number
