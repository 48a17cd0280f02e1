"""The review pages, worked in Chromium from disk, as a reader would."""

import pytest
from playwright.sync_api import expect

from tests.book.reading import serious_violations, sideways_scroll
from tests.book.small_bank import VARIANTS, answer_to

BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""


class Reader:
    def __init__(self, page, book):
        self.page, self.book = page, book
        self.card, self.totals = page.locator(".cu-question"), page.locator("summary span")

    def open(self, name):
        self.page.goto((self.book / f"{name}.html").as_uri())
        expect(self.card).not_to_be_empty()

    @property
    def question(self):
        return self.page.locator("#practice-asks").inner_text()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go(self, name="Next question"):
        heading = self.card.locator("h3")
        before = heading.text_content()
        self.button(name).press("Enter")
        expect(heading).not_to_have_text(before)
        expect(heading).to_be_focused()

    def find(self, opening):
        for _ in range(8):
            if self.question.startswith(opening):
                return
            self.go()
        pytest.fail(f"No question started with {opening}")

    def type(self, answer=None):
        self.page.get_by_label("Your answer").fill(answer or answer_to(self.question))
        self.page.keyboard.press("Enter")

    def row(self, lesson):
        self.page.locator("details").evaluate("(fold) => (fold.open = true)")
        return self.page.get_by_role("row", name=lesson)


@pytest.fixture
def reader(page, reviewed):
    return Reader(page, reviewed.out)


def test_a_miss_returns_on_each_visit_until_a_fresh_variant_is_right(reader, page):
    reader.open("early")
    missed = reader.question
    reader.type("half")
    expect(reader.totals).to_have_text("1 of 1 lessons")  # a slip of the keys is no answer
    reader.type(str(int(answer_to(missed)) / 4))
    expect(reader.card).to_contain_text("Not quite. That is half.")
    reader.type()
    expect(reader.card).to_contain_text("Right. Add it to itself.")
    expect(reader.totals).to_contain_text("0 of 1 right · 1 to come back")
    page.get_by_role("link", name="lesson 1, “A steep slope”").click()
    expect(page.locator(":target")).to_contain_text("Uphill.")

    reader.open("late")
    expect(reader.card).to_contain_text("like one that you missed")
    assert reader.question.startswith("Double")
    assert reader.question != missed
    page.reload()
    reader.type()
    expect(reader.card).to_contain_text("off your list")
    page.reload()
    expect(reader.totals).to_have_text("3 of 3 lessons · 1 of 2 right")
    expect(reader.card).not_to_contain_text("missed")


def test_a_miss_returns_soon_and_then_on_a_page_before_its_lesson(reader):
    reader.open("late")
    reader.find("Triple")
    answer = int(answer_to(reader.question))
    reader.button("Show the solution").click()
    expect(reader.card).to_contain_text(f"The answer: {answer:,} euros. Three times.")
    following = []
    for _ in range(3):
        reader.go()
        following.append(reader.question.startswith("Triple"))
    assert following == [False, False, True]
    reader.type()
    expect(reader.card).to_contain_text("on your next visit")

    reader.open("early")
    assert reader.question.startswith("Triple")
    reader.type()
    for _ in range(3):
        reader.go()
        assert reader.question.startswith("Double")


def test_another_is_another_and_only_what_is_asked_for_is_loaded(reader, page):
    taken = []
    page.on("request", lambda request: taken.append(request.url.rpartition("/")[2]))
    reader.open("late")
    bank = {"doubling.js", "direction.js", "explanation.js", "tripling.js"}
    assert len(bank.intersection(taken)) == 1
    reader.find("Which way")
    page.wait_for_function("document.querySelector('.cu-question img').naturalWidth")
    assert len([name for name in taken if name.endswith(".webp")]) == 1
    asked = []
    for _ in range(2 * VARIANTS):
        asked.append(reader.question)
        reader.go("Another like this")
    assert len({*asked}) == VARIANTS
    assert asked[:VARIANTS] == asked[VARIANTS:]


def test_a_reader_scores_a_written_answer(reader, page):
    reader.open("late")
    reader.find("Explain")
    for points, totals in [(["what", "why"], "1 of 1 right"), (["why"], "1 of 2 right · 1 to")]:
        expect(page.get_by_text("It is so.")).to_be_hidden()
        reader.button("Show a model answer").click()
        expect(page.get_by_text("It is so.")).to_be_visible()
        for point in points:
            page.get_by_label(f"says {point}").check()
        reader.button("Record my score").click()
        expect(page.get_by_text(f"You scored {len(points)} of 2.")).to_be_visible()
        expect(reader.totals).to_contain_text(totals)
        reader.go("Another like this")


def test_a_reader_limits_the_lessons_sees_progress_and_forgets(reader, page):
    reader.open("late")
    reader.find("Which way")
    reader.button("Down").click()
    expect(reader.row("2. The plane").locator("td")).to_have_text(["0 of 1", "1"])
    reader.button("Choose none").click()
    expect(reader.card).to_contain_text("Choose at least one lesson")
    page.get_by_label("3. Third").check()
    expect(reader.card).to_contain_text("Triple")
    page.reload()
    for _ in range(4):
        assert reader.question.startswith("Triple")
        reader.go()

    row = reader.row("2. The plane")
    page.once("dialog", lambda dialog: dialog.dismiss())
    reader.button("Forget everything").click()
    expect(row).to_contain_text("0 of 1")
    page.once("dialog", lambda dialog: dialog.accept())
    reader.button("Forget everything").click()
    page.reload()
    expect(reader.totals).to_have_text("3 of 3 lessons")


def test_two_tabs_share_one_record(reader, page):
    other = Reader(page.context.new_page(), reader.book)
    for each in (reader, other):
        each.open("early")
    reader.type()
    expect(other.totals).to_contain_text("1 of 1 right")
    other.type("1")
    expect(reader.totals).to_contain_text("1 of 2 right")


def test_with_storage_blocked_the_record_lasts_for_the_visit(reader, page):
    page.add_init_script(BLOCK_STORAGE)
    reader.open("early")
    reader.type("1")
    expect(reader.totals).to_contain_text("1 to come back")
    expect(page.get_by_text("lasts only until you leave")).to_be_visible()
    reader.button("Dark mode").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_question_that_did_not_load_can_be_tried_again(reader, page):
    page.route("**/doubling.js", lambda route: route.abort(), times=1)
    reader.open("early")
    reader.button("Try again").click()
    expect(reader.card).to_contain_text("Double")
    page.faults[:] = [fault for fault in page.faults if "doubling.js" not in fault]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_kind_is_accessible_and_fits_a_phone(phone, reviewed, scheme):
    phone.emulate_media(color_scheme=scheme)
    reader = Reader(phone, reviewed.out)
    reader.open("late")
    reader.row("1. The line")
    for opening in ("Double", "Which way", "Explain"):
        reader.find(opening)
        phone.get_by_role("button", name="Show").tap()
        assert (serious_violations(phone), sideways_scroll(phone)) == ([], 0)


def test_with_no_script_there_are_questions_with_folded_solutions(browser, reviewed):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((reviewed.out / "early.html").as_uri())
        # Playwright's own ways to read text pass over whatever is in a <noscript>.
        assert page.locator(".exercise td").first.inner_text() == "<b>$5 or $6</b>"
        solution = page.locator(".solution p").first
        expect(solution).to_be_hidden()
        page.locator(".solution summary").click()
        expect(solution).to_be_visible()
        assert solution.inner_text().endswith("Add it to itself.")
