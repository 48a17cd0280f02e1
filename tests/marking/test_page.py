"""The marking page in Chromium, worked by keyboard."""

from itertools import groupby
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from course_tools.teach.grading import batch
from tests.lab.server import COURSE, serving
from tests.marking.seminar import OLD, SENTENCES

pytestmark = pytest.mark.usefixtures("warm")
PATIENCE = 30_000


def served(seminar, port=0):
    return serving([*COURSE, "teach", "mark", seminar.root, "hw1"], seminar.folder, port=port)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("All saved", timeout=PATIENCE)


def visit(page, address, answer):
    page.goto("about:blank")
    page.goto(f"{address}#{answer['id']}")
    saved(page)


def forgive_failed_requests(page):
    page.faults[:] = [each for each in page.faults if "Failed to load resource" not in each]


def test_a_class_of_120_takes_few_key_presses(seminar, page):
    seminar.crowd(120)
    for student in ("alee", "jnunez", "akim1"):
        seminar.give(student, typed=0)
    deserved, presses, texts = {}, [], []
    with served(seminar) as address:
        page.goto(address)
        saved(page)
        for _ in range(120):
            text, answer = page.evaluate("[answer.innerText, location.hash.slice(1)]")
            earned = [good in text for good, _ in SENTENCES]
            ticks = [str(number) for number in (1, 2, 3) if earned[number - 1]]
            keys = [*(["f"] if all(earned) else ticks or ["n"]), "Enter"]
            press(page, *keys)
            texts.append(text)
            deserved[answer] = sum(p for p, e in zip((1, 1.5, 0.5), earned, strict=True) if e)
            presses.append((deserved[answer], len(keys)))
        saved(page)
        expect(page.locator("h1")).to_have_text("4. Its limits")
    with seminar.book() as book:
        assert {each: book.find_grade_by_id(each).manual_score for each in deserved} == deserved
    assert len(deserved) == 120
    assert len(list(groupby(texts))) == len(set(texts)) > 10  # the same words come together
    assert {count for score, count in presses if score == 3} == {2}
    assert sum(count for _, count in presses) / 120 <= 4


def test_marking_by_keyboard(seminar, page):
    with served(seminar) as address:
        visit(page, address, seminar.answer("akim1"))
        expect(page.locator("#answer")).to_contain_text("=1+1")
        assert page.title() == "Marking hw1" and "Kim" not in page.inner_text("body")
        press(page, "h")
        expect(page.locator("#who")).to_contain_text("Alex Kim")
        press(page, "1", "c", *"Why 1?", "Enter", "Enter", "r", "2")
        expect(page.locator("#comment")).to_have_value("Why 1?")
        press(page, "Enter", "f", "Shift+Digit1", "3", "u")
        expect(page.locator("#comment")).to_have_value("Why 1?")
        saved(page)
        assert sorted(seminar.given().values()) == [1, 2.5, 3]

        press(page, "p", "2", "Enter")
        expect(page.locator("#points-refusal")).to_contain_text("add up to 3")
        press(page, "Tab", *"0.5", "Enter")
        expect(page.locator("#points")).to_be_hidden()
        assert seminar.given()["akim1"] == 2
        press(page, "u")
        expect(page.locator("#items b").first).to_have_text("+1")
        assert seminar.given()["akim1"] == 1

        visit(page, address, seminar.answer("alee", OLD))
        press(page, "o")
        expect(page.locator("#earlier")).to_contain_text("cu.lm")
        for text in ("2,5", "1/2", "4", "-1"):
            press(page, "s", *text, "Enter")
            expect(page.locator("#refusal")).to_contain_text(f"“{text}” is not saved")
            press(page, "Escape")
            saved(page)
            assert seminar.given("limits") == {}
        press(page, "s", *"2.5")
        page.reload()  # without leaving the box
        saved(page)
        assert seminar.given("limits") == {"alee": 2.5}

        for request in (
            Request(urljoin(address, "everything"), b"{}"),
            urljoin(address, "/api/contents"),
        ):
            with pytest.raises(HTTPError) as refusal:
                urlopen(request)
            with refusal.value:
                assert refusal.value.code == (403 if isinstance(request, Request) else 404)
    forgive_failed_requests(page)


def test_nothing_is_lost_to_grading_a_second_tab_or_a_stopped_server(seminar, page):
    ann = seminar.answer("alee")
    page.on("dialog", lambda leaving: leaving.accept())
    with served(seminar) as address:
        visit(page, address, ann)
        with batch.locked(seminar.root):
            press(page, "1")
            expect(page.locator("#saving")).to_have_text("1 not saved", timeout=PATIENCE)
            page.reload()
            expect(page.locator("#score")).to_have_value("1", timeout=PATIENCE)
            assert seminar.given() == {}
        saved(page)
        assert seminar.given() == {"alee": 1}

        seminar.give("alee", [2], comment="From the other tab.")
        press(page, "3")
        expect(page.locator("#notes")).to_contain_text("was not saved", timeout=PATIENCE)
        expect(page.locator("#comment")).to_have_value("From the other tab.")
        press(page, "y")
        saved(page)
        assert len(seminar.answer("alee")["mark"]["ticks"]) == 2

    press(page, "f", "Enter", "n")
    expect(page.locator("#saving")).to_have_text("2 not saved")
    expect(page.locator("#trouble")).to_contain_text("not answering")
    with served(seminar, urlsplit(address).port):
        saved(page)
        page.goto("about:blank")  # or it would go on asking a server that has stopped
    assert sorted(seminar.given().values()) == [0, 3]
    forgive_failed_requests(page)


def test_the_page_is_not_offered_to_a_network(graded, monkeypatch):
    monkeypatch.setattr("course_tools.teach.marking.server.Server", None)  # so none can start
    with pytest.raises(SystemExit, match="this computer only"):
        graded.teach("mark", "hw1", "--ip", "0.0.0.0")
