"""What a student meets on the paper: its instructions, formulas, room to work and options."""

import io
import re
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from course_tools.bank.item import choice, number
from course_tools.bank.template import Template
from course_tools.teach.exam import question_paper
from tests.exam.test_outputs import canvas


def asking(options):
    def which(draw):
        right, *wrong = draw.shuffled(options)
        return choice([], "Which?", right, "So.", {each: (each, "No.") for each in wrong})

    return Template(which, 9, "")


def first_page(instructor):
    return PdfReader(io.BytesIO(instructor.files("quiz-9")["version-A.pdf"])).pages[0]


def test_the_instructions_cover_the_calculator_and_only_the_kinds_asked(instructor):
    instructor.run("final")
    instructor.run("quiz-1")
    final, quiz = (instructor.pages(name, "version-A.pdf")[0] for name in ("final", "quiz-1"))
    assert re.search("calculator.*circle.*box.*sentences", final)
    assert "calculator" in quiz
    assert "sentences" not in quiz


def test_no_line_ends_inside_a_formula_that_would_fit_on_one(instructor, bank):
    too_long = " + ".join(["predictor"] * 20)

    def wordy(draw):
        scene = [f"{'a ' * n}`y ~ x + z` or 12 + 3 × 4" for n in range(46, 56)]
        return number([*scene, f"`{too_long}`"], "What?", 1.5, "So.", {})

    bank.append(Template(wordy, 9, ""))
    instructor.run("quiz-9")
    text = first_page(instructor).extract_text().replace("\xa0", " ")
    assert text.count("y ~ x + z") == text.count("12 + 3 × 4") == 10
    assert text.count("predictor") == 20


def test_spare_room_on_a_page_goes_to_working(instructor, bank):
    def short(draw):
        return number([], "What?", 1.5, "So.", {})

    bank.append(Template(short, 9, ""))
    instructor.run("quiz-9")
    heights = {}

    def note(text, page_matrix, text_matrix, *_):
        heights[text.strip()] = page_matrix[5] + text_matrix[5]

    first_page(instructor).extract_text(visitor_text=note)
    assert heights["What?"] - heights["Answer"] > 2 * question_paper.WORKING


@pytest.mark.parametrize(
    "options",
    [
        ["Model 2", "Model 3", "Model 10"],
        ["Line P.", "Line Q.", "Line R."],
        ["−1,200", "−0.4", "+0.4", "900"],
        ["A rise of 3, in 1985", "A rise of 5, in 1985", "A rise of 20, in 1985"],
    ],
)
def test_options_that_differ_in_one_label_are_sorted(options):
    for seed in range(5):
        assert [each.value for each in asking(options).draw(seed).answers] == options


@pytest.mark.parametrize("options", [["Up", "Down", "Flat"], ["1 and 2", "2 and 1", "2 and 2"]])
def test_other_options_are_shuffled(options):
    assert {asking(options).draw(seed).answers[0].value for seed in range(30)} == set(options)


@pytest.mark.parametrize(("options", "shuffled"), [(["1", "2"], "false"), (["Up", "Down"], "true")])
def test_an_lms_shuffles_only_options_with_no_order(instructor, bank, options, shuffled):
    bank.append(asking(options))
    instructor.run("quiz-9")
    moodle = ElementTree.fromstring(instructor.files("quiz-9")["moodle.xml"])
    assert {each.text for each in moodle.iter("shuffleanswers")} == {shuffled}
    package, _ = canvas(instructor, "quiz-9")
    [settings] = [name for name in package.namelist() if name.endswith("meta.xml")]
    assert f"<shuffle_answers>{shuffled}<".encode() in package.read(settings)
