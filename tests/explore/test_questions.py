import html
import json
import re
from pathlib import Path

import numpy as np
import pytest

import course_utils as cu
from course_tools.book import conventions
from course_utils.errors import CourseError
from course_utils.explore.assets import source
from tests.book.reading import serious_violations
from tests.explore.pages import open_static

CHOICES = {"It *doubles*": "That is the covariance.", "It stays `r`": "It has **no** units."}


def which(answer="It stays `r`"):
    return cu.ask("What happens to <r>?", CHOICES, answer=answer)


def slope(answer=0.3132):
    wrong = {46.6908: "That is the intercept."}
    return cu.ask("The slope?", answer=answer, tolerance=0.01, why="Per inch.", wrong=wrong)


def test_each_choice_answers_with_its_reason(phone, site):
    shown = open_static(phone, which(), site)
    assert shown.root.locator(".cu-choice").all_text_contents() == ["It doubles", "It stays r"]
    assert "covariance" not in shown.root.text_content()
    assert "What happens to <r>?" in shown.root.text_content()
    shown.press("It doubles")
    assert shown.words == "Not quite. That is the covariance."
    phone.keyboard.press("Tab")
    phone.keyboard.press("Enter")
    assert shown.words == "Right. It has no units."
    assert serious_violations(phone) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_miss_gets_its_reason_and_then_the_answer_on_request(show):
    shown = show(slope())
    reveal = shown.root.get_by_role("button", name="Show the answer")
    assert "not a number" in shown.answer("")
    assert not reveal.is_visible()
    assert shown.answer("46.7") == "Not quite. That is the intercept."
    assert shown.answer("-0.31") == "Not quite. The size is right. Check the sign."
    assert shown.answer("0.33") == "Not quite. The answer is lower than 0.33."
    reveal.click()
    assert shown.words == "The answer is 0.31. Per inch."


@pytest.mark.parametrize(
    ("answer", "right", "not_right"),
    [
        (0.31, ["0.31", ".31", "0,31", "0,310", " +0.31 ", "31%", "3.1e-1"], ["31", "0.3.1", "."]),
        (1200, ["1,200", "$1,200", "1 200", "1.200,0", "1200 euros", "１２００"], ["1,2", "1200k"]),
        (-5, ["−5", "-$5", "$-5", "– 5", "-5.", "-5 m²"], ["5", "--5", "-5 or 5", "-5-"]),
        (1.234, ["1.234", "1,2340"], ["1234"]),
    ],
)
def test_numbers_are_read_as_people_type_them(show, answer, right, not_right):
    shown = show(cu.ask("How much?", answer=answer))
    assert [text for text in right + not_right if shown.answer(text).startswith("Right")] == right


REPLIES = """async ([script, content, texts]) => {
    const { default: widget } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
    const el = document.createElement("div");
    widget.render({ model: { get: () => content }, el });
    return texts.map((text) => {
        el.querySelector("input").value = text;
        el.querySelector("button").click();
        return el.querySelector(".cu-reply").textContent;
    });
}"""


def replies(page, content, *texts):
    return page.evaluate(REPLIES, [source("front/dom.js", "front/question.js"), content, texts])


ROUGH = "Close, but too rough to tell. If you rounded, give one more digit."
EUROS = {"answer": -50, "unit": "euros"}
THOUSANDS = {"answer": 26.8, "unit": "thousands of dollars"}
UPSIDE_DOWN = {"answer": 43.6, "tolerance": 1, "wrong": {0.0229: "Upside down."}}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            {"answer": 3.445},
            {
                "3.4": "Right. ",
                "34e-1": "Right. ",
                "3": ROUGH,
                "3.40": "Not quite. The answer is higher than 3.4.",
                "3.5": "Not quite. The answer is lower than 3.5.",
                "-3.4": "Not quite. The size is right. Check the sign.",
                "3.4 million": "Type only the number. Write it in full, with no unit.",
            },
        ),
        ({"answer": 184_776}, {"180,000": "Right. ", "200,000": ROUGH}),
        ({"answer": 0.04}, {"0": "Not quite. The answer is higher than 0."}),
        ({"answer": 128, "tolerance": 0}, {"130": "Not quite. The answer is lower than 130."}),
        ({"answer": 3.44, "wrong": {3.36: "No."}}, {"3.4": ROUGH, "3.36": "Not quite. No."}),
        (
            {"answer": 0.15, "unit": "", "wrong": {30: "A sum."}},
            {
                "15 per cent": "Right. ",
                "0.15%": "Not quite. 0.15% is 0.0015. The answer is higher than 0.0015.",
                "0.15 percent": "Not quite. 0.15% is 0.0015. The answer is higher than 0.0015.",
                "30%": "Not quite. 30% is 0.3. The answer is lower than 0.3.",
                "$0.15": "Type only the number. Write it in full, with no unit.",
            },
        ),
        (
            {"answer": 8.16, "unit": "%"},
            {
                "8.2 %": "Right. ",
                "816%": "Not quite. The answer is lower than 816.",
                "0.082": "Not quite. That is the proportion. Give it in per cent.",
            },
        ),
        (
            EUROS,
            {
                "-€50": "Right. ",
                "-50 Euro": "Right. ",
                "-50%": "Not quite. The answer is in euros. It is not a percentage.",
                "-$50": "Type only the number. Give it in euros.",
                "-50 m²": "Type only the number. Give it in euros.",
            },
        ),
        (
            THOUSANDS,
            {
                "$26.8k": "Right. ",
                "27 thousand": "Right. ",
                "$26.8": "Type only the number. Give it in thousands of dollars.",
            },
        ),
        (
            UPSIDE_DOWN,
            {"0.023": "Not quite. Upside down.", "1": "Not quite. The answer is higher than 1."},
        ),
    ],
)
def test_roundings_and_units_get_a_true_reply(shared_page, arguments, expected):
    content = cu.ask("How much?", **arguments).content
    assert dict(zip(expected, replies(shared_page, content, *expected), strict=True)) == expected


@pytest.mark.parametrize(
    ("question", "right"),
    [("What percentage pass?", True), ("It rose by 5 per cent. What is it now?", False)],
)
def test_a_question_that_asks_for_a_percentage_takes_its_sign(shared_page, question, right):
    (reply,) = replies(shared_page, cu.ask(question, answer=40).content, "40%")
    assert reply.startswith("Right") == right


def numerical_self_checks():
    for file in sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb")):
        if not conventions.is_lesson(file):
            continue
        (stored,) = json.loads(file.read_bytes())["metadata"]["widgets"].values()
        contents = (json.loads(w["state"].get("content", "{}")) for w in stored["state"].values())
        yield from (content for content in contents if "tolerance" in content)


def test_every_lesson_takes_roundings_and_refuses_its_wrong_answers(page):
    checks = list(numerical_self_checks())
    assert len(checks) > 20
    for check in checks:
        content, answer, name = json.dumps(check), check["answer"], check["question"]
        assert check["units"] is not None, name
        right = [f"{float(f'{answer:.{digits}g}'):,g}" for digits in (2, 3, 4, 6)]
        right += [check["shown"], *(f"{answer} {unit}" for unit in check["units"])]
        assert all(reply.startswith("Right") for reply in replies(page, content, *right)), name
        for value, reason in check["wrong"]:
            words = html.unescape(re.sub("<.*?>", "", reason))
            typed = [f"{value:.{digits}g}" for digits in (2, 3, 6)]
            assert set(replies(page, content, *typed)) == {f"Not quite. {words}"}, name
        percent, other = replies(page, content, f"{answer}%", f"{answer} furlongs")
        assert percent.startswith("Right" if check["units"] == ["%"] else "Not quite"), name
        assert other.startswith("Type only the number"), name


def test_an_ambiguous_comma_is_queried(show):
    assert "Is that 1234 or 1.234?" in show(cu.ask("How much?", answer=1.234)).answer("1,234")


@pytest.mark.parametrize(
    ("question", "other", "secret"),
    [(which, "It *doubles*", "units"), (slope, 0.32, "0.31")],
)
def test_the_still_forms_hold_the_question_and_a_digest_but_no_answer(question, other, secret):
    forms, _ = question()._repr_mimebundle_()
    assert question().question in forms["text/plain"]
    assert secret not in forms["text/plain"] + forms["text/html"]
    assert forms["text/html"] == question(other)._repr_mimebundle_()[0]["text/html"]
    assert repr(question()) == forms["text/plain"] != repr(question(other))


def test_a_computed_answer_is_stored_without_its_rounding_error():
    assert slope(np.float64(0.1) + 0.2).content == slope(0.3).content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"choices": CHOICES, "answer": "It halves"}, "must be one of the choices"),
        ({"choices": ["a", "b"], "answer": "a"}, "each with its reason"),
        ({"choices": CHOICES, "answer": "It *doubles*", "why": "So."}, "numerical answer"),
        ({"answer": 5, "unit": 5}, "unit as text"),
        ({"answer": "five"}, "not a number"),
        ({"answer": float("nan")}, "not a number"),
        ({"answer": 5, "tolerance": -1}, "zero or more"),
        ({"answer": 5, "tolerance": 1, "wrong": {5.5: "Near."}}, "would be marked right"),
    ],
)
def test_a_faulty_question_is_refused(arguments, message):
    with pytest.raises(CourseError, match=message):
        cu.ask("Well?", **arguments)
