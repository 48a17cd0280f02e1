"""The files, read back as a marker, Moodle and Canvas would read them."""

import base64
import io
import re
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from course_tools.bank.item import number, written
from course_tools.bank.template import Template
from course_utils.display import Table
from tests.exam.small_bank import AWKWARD, DESCRIPTION


@pytest.fixture
def exam(instructor):
    instructor.run("final", "--add", "plotted_5")
    return instructor.plan("final")


def soup(html):
    return BeautifulSoup(html, "html.parser")


def canvas(instructor, name="final"):
    """The package, and its quiz's groups."""
    package = zipfile.ZipFile(io.BytesIO(instructor.files(name)["canvas-qti.zip"]))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.iterfind(".//{*}file")]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
    quiz = ElementTree.fromstring(package.read(listed[0])).find("{*}assessment")
    assert f"{quiz.get('ident')}/assessment_meta.xml" in listed
    return package, quiz.findall("{*}section/{*}section")


def check_student_text(html, question, name):
    assert not re.search(r"\$\$|\\\(|<b>|<i>", html)
    assert DESCRIPTION not in html
    assert name not in html
    if question.kind == "number":
        assert AWKWARD in soup(html).get_text()
        assert "three significant digits" in html
        cells = [cell.get_text() for cell in soup(html).select("th, td")]
        assert cells == [cell for row in question.scene[1].rows() for cell in row]


def test_a_paper_has_whole_questions_and_no_answers(instructor, exam):
    pages = instructor.pages("final", "version-B.pdf")
    assert re.search("Version B.*Name.*three significant digits", pages[0])
    asked = [block for page in pages for block in re.split(r"Question \d+ ", page)[1:]]
    for block, slot in zip(asked, exam.slots, strict=True):
        question = slot.printed[1]
        assert question.question in block
        if slot.kind == "choice":
            options = zip("abc", question.answers, strict=False)
            assert all(f"({letter}) {option.value}" in block for letter, option in options)
        if slot.kind == "number":
            assert AWKWARD in block
            assert "Answer €" in block
    assert not re.search(
        r"_\d|Add them|Too low|names the slope|It rises|line rises", "".join(pages)
    )


def test_the_key_opens_on_a_grid_of_the_right_answers(instructor, exam):
    grid, *pages = instructor.pages("final", "key.pdf")
    rows = []
    for at, slot in enumerate(exam.slots, 1):
        if slot.kind == "choice":
            positions = [[a.misconception for a in q.answers].index("") for q in slot.printed]
            rows.append(f"{at} 1 ({'abc'[positions[0]]}) ({'abc'[positions[1]]})")
    assert all(row in grid for row in rows)
    ranges = re.findall(r"\[([\d,.]+) to ([\d,.]+)\]", grid)
    numbers = [q for slot in exam.slots if slot.kind == "number" for q in slot.printed]
    for limits, question in zip(ranges, numbers, strict=True):
        low, high = (float(each.replace(",", "")) - question.right.value for each in limits)
        assert 0.9 * question.tolerance <= min(-low, high)
        assert max(-low, high) <= question.tolerance + 1e-9
    assert pages[0].startswith("Final: key · edition 1")
    for words in ("Add them up.", "took the median. Not enough.", "names the slope", DESCRIPTION):
        assert words in "".join(pages)


def test_a_question_taller_than_a_page_stays_on_one(instructor, bank):
    def tall(draw):
        return written(["Line."] * 70, "Why?", "So.", ["says so"])

    bank.append(Template(tall, 9, ""))
    instructor.run("quiz-9")
    assert instructor.pages("quiz-9", "version-A.pdf")[-1].count("Line.") == 70


def test_moodle(instructor, exam):
    entries = iter(ElementTree.fromstring(instructor.files("final")["moodle.xml"]))
    for at, slot in enumerate(exam.slots, 1):
        category = next(entries).findtext("category/text")
        assert category == f"$course$/top/final, edition 1/Question {at:02} (mark {slot.points})"
        for question in slot.online:
            entry = next(entries)
            html = entry.findtext("questiontext/text")
            check_student_text(entry.findtext("name/text") + html, question, slot.template)
            assert entry.findtext("defaultgrade") == str(slot.points)
            right = entry.findall("answer[@fraction='100']")
            assert len(right) == (slot.kind != "written")
            if slot.kind == "number":
                assert entry.get("type") == "numerical"
                assert float(right[0].findtext("text")) == question.right.value
                assert float(right[0].findtext("tolerance")) == question.tolerance
                assert "difference" in entry.findtext("answer[@fraction='0']/feedback/text")
            elif slot.kind == "choice":
                assert soup(right[0].findtext("text")).get_text() == question.right.value
            else:
                assert "names the slope" in entry.findtext("graderinfo/text")
            files = entry.findall("questiontext/file")
            sources = [image["src"] for image in soup(html).select("img")]
            assert sources == [f"@@PLUGINFILE@@/{file.get('name')}" for file in files]
            assert [base64.b64decode(f.text) for f in files] == [i.png for i in question.images]
    assert next(entries, None) is None


def test_canvas(instructor, exam):
    package, groups = canvas(instructor)
    for group, slot in zip(groups, exam.slots, strict=True):
        assert group.findtext(".//{*}selection_number") == "1"
        assert group.findtext(".//{*}points_per_item") == str(slot.points)
        for item, question in zip(group.findall("{*}item"), slot.online, strict=True):
            html = item.findtext("{*}presentation/{*}material/{*}mattext")
            check_student_text(item.get("title") + html, question, slot.template)
            images = [package.read(image["src"]) for image in soup(html).select("img")]
            assert images == [image.png for image in question.images]
            links = {each.get("linkrefid") for each in item.iterfind(".//{*}displayfeedback")}
            assert links == {each.get("ident") for each in item.iterfind("{*}itemfeedback")}
            last = item.findall(".//{*}respcondition")[-1]  # Canvas lets the last one decide
            assert last.findtext("{*}setvar") == (None if slot.kind == "written" else "100")
            if slot.kind == "choice":
                option = f".//{{*}}response_label[@ident='{last.findtext('.//{*}varequal')}']"
                text = item.findtext(option + "//{*}mattext")
                assert soup(text).get_text() == question.right.value
            elif slot.kind == "number":
                assert len(item.findall(".//{*}varequal")) == 1
                limits = [float(last.findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte")]
                answer, tolerance = question.right.value, question.tolerance
                assert limits == pytest.approx([answer - tolerance, answer + tolerance])


@pytest.mark.parametrize("answer", [-0.0000123456, 0.0012345, 0.012345, 123456])
def test_three_digits_survive_canvas_rounding_to_four_decimals(instructor, bank, answer):
    bank.append(Template(lambda draw: number([], "What?", answer, "So.", {}), 9, ""))
    instructor.run("quiz-9")
    item = canvas(instructor, "quiz-9")[1][0].find("{*}item")
    told = re.search(r"multiply your answer by ([\d,]+)", item.findtext(".//{*}mattext"))
    assert bool(told) == (abs(answer) < 0.01)
    typed = round(Decimal(f"{answer:.3g}") * int(told[1].replace(",", "") if told else 1), 4)
    low, high = (Decimal(item.findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte"))
    assert low <= typed <= high
    assert high - low < abs(typed) / 40


def test_figures_are_described_on_request_and_each_edition_is_a_new_quiz(instructor):
    instructor.run("quiz-5")
    first = canvas(instructor, "quiz-5")[1][0].get("ident")
    instructor.run("quiz-5", "--describe-figures", "--redraw", 1)
    group = canvas(instructor, "quiz-5")[1][0]
    assert soup(group.findtext(".//{*}mattext")).img["alt"] == DESCRIPTION
    assert group.get("ident") != first


def test_a_table_wider_than_the_page_breaks_no_word_or_number(instructor, bank):
    table = Table({f"a_long_heading_{at}": [-123456789.0 - at] for at in range(9)})
    bank.append(Template(lambda draw: written([table], "Why?", "So.", ["says so"]), 9, ""))
    instructor.run("quiz-9")
    words = instructor.pages("quiz-9", "version-A.pdf")[0].split()
    assert {*table.columns, "−123,456,789", "−123,456,797"} <= set(words)
