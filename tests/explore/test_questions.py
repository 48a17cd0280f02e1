import numpy as np
import pytest

import course_utils as cu
from course_utils.errors import CourseError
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
        ({"answer": "five"}, "not a number"),
        ({"answer": float("nan")}, "not a number"),
        ({"answer": 5, "tolerance": -1}, "zero or more"),
        ({"answer": 5, "tolerance": 1, "wrong": {5.5: "Near."}}, "would be marked right"),
    ],
)
def test_a_faulty_question_is_refused(arguments, message):
    with pytest.raises(CourseError, match=message):
        cu.ask("Well?", **arguments)
