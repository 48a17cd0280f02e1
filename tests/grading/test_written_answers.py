"""Wherever a student writes, a person reads it, under the question that it answered."""

import json

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from course_tools.teach.classroom import Classroom
from course_tools.teach.grading import sanitize
from course_tools.teach.release import release
from course_tools.teach.standings import GRADED, UNMARKED, read_results
from tests.grading.classes import Class, find, heights, put, written_question

pytestmark = pytest.mark.usefixtures("warm")
WORDS = "Taller mothers have taller children."


def unwritten(made):
    return made.solved(words=find(made.blank(), "words").source)


def placings(made):
    for kind in (new_markdown_cell, new_raw_cell, new_code_cell):
        yield f"above-{kind.__name__}", put(unwritten(made), kind(WORDS), after="words-text")
        yield f"below-{kind.__name__}", put(unwritten(made), kind(WORDS), after="words")
    for name, gap in {"new-line": "\n\n", "same-line": " "}.items():
        work = unwritten(made)
        find(work, "words-text").source += gap + WORDS
        yield f"in-the-question-{name}", work
    work = put(unwritten(made), new_markdown_cell(WORDS), after="words-text")
    work.cells.remove(find(work, "words-text"))
    yield "question-deleted", work


@pytest.fixture(scope="module")
def placed(tmp_path_factory):
    made = Class(tmp_path_factory.mktemp("placed")).release(hw1=heights())
    for student, work in placings(made):
        made.hand_in(student, work)
    made.hand_in("elsewhere", put(unwritten(made), new_markdown_cell(WORDS), after="setup"))
    made.grade()
    return made


def test_text_anywhere_in_a_question_awaits_marking_as_its_answer(placed):
    for student, _ in placings(placed):
        assert placed.scores(student) == {"slope-test": 2, "reading-test": 1, "words": None}
        shown = find(placed.autograded(student), "words").source
        assert WORDS in shown and "Double-click" not in shown, student
        page = BeautifulSoup(placed.feedback(student), "html.parser")
        assert WORDS in page.select_one("#words .answer").text


def test_a_blank_stays_open_while_there_are_words_that_nobody_would_read(placed):
    assert placed.scores("elsewhere")["words"] is None
    assert WORDS in placed.status("elsewhere").notes[0]


@pytest.fixture
def made(tmp_path):
    return Class(tmp_path).release(hw1=heights())


def revise(made, notebook):
    (made.source / "hw1.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    release(Classroom(made.root), "hw1")


def mark(made, student, score):
    with made.book() as book:
        grade = book.find_grade("words", "hw1", "hw1", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def standing(made):
    rows = read_results(Classroom(made.root), "hw1").rows
    return {row.student.id: (row.status, row.score) for row in rows}


def test_work_stays_with_its_question_through_a_new_release(made):
    for student in ("marked", "unmarked"):
        made.hand_in(student, put(unwritten(made), new_markdown_cell(WORDS), after="words"))
    made.hand_in("silent", unwritten(made))
    made.grade()
    mark(made, "marked", 2.5)
    revised = heights()
    find(revised, "words-text").source = "## 3. In words\n\nSay, with units, what it means."
    revised.cells += written_question("later", "## 4. An afterthought")
    revise(made, revised)
    made.grade()
    expected = {"marked": (GRADED, 5.5), "unmarked": (UNMARKED, 3), "silent": (GRADED, 3)}
    assert standing(made) == expected
    assert WORDS in find(made.autograded("unmarked"), "words").source
    assert WORDS not in find(made.autograded("unmarked"), "later").source


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_an_earlier_releases_wording_is_not_the_students(made, keeps_ids):
    work = unwritten(made)
    for cell in [] if keeps_ids else work.cells:
        cell.update(metadata={}, id="")
    made.hand_in("silent", work)
    revised = made.read("source", "hw1", "hw1.ipynb")
    revised.cells[0].source = "# Heights\n\nGalton measured 898 children."
    find(revised, "words-text").source = "## 3. In words\n\nWhat does it mean?"
    revise(made, revised)
    made.grade()
    assert standing(made) == {"silent": (GRADED, 3)}


def test_an_answer_counts_in_a_blank_copied_from_another_question_or_with_no_question(made):
    longer = heights()
    longer.cells += written_question("later", "## 4. An afterthought")
    revise(made, longer)
    work = made.solved(words=WORDS, later="")
    work.cells.append(find(work, "words") | {"source": "Something else.", "id": "pasted"})
    made.hand_in("copies", work)
    work = made.solved(later="")
    work.cells[-4:] = [new_markdown_cell(WORDS)]
    made.hand_in("replaces", work)
    made.grade()
    assert made.scores("copies")["later"] is made.scores("replaces")["words"] is None
    assert "Something else." in find(made.autograded("copies"), "later").source
    assert "Something else." not in find(made.autograded("copies"), "words").source


def test_the_answer_to_a_withdrawn_question_joins_no_other(made):
    longer = heights()
    longer.cells += written_question("later", "## 4. An afterthought")
    revise(made, longer)
    made.hand_in("ada", made.solved(words=WORDS, later="Something else."))
    made.grade()
    mark(made, "ada", 2.5)
    revise(made, heights())
    made.grade()
    assert standing(made) == {"ada": (GRADED, 5.5)}


@pytest.mark.parametrize(("points", "given"), [(2, 3), (2, 1), (6, 3)])
def test_a_mark_is_given_again_when_its_points_change(made, points, given):
    made.hand_in("ada", made.solved())
    made.grade()
    mark(made, "ada", given)
    revised = heights()
    find(revised, "words").metadata.nbgrader.points = points
    revise(made, revised)
    made.grade()
    assert standing(made) == {"ada": (UNMARKED, 3)}
    assert f"<b>3</b> out of {3 + points} so far" in made.feedback("ada")
    mark(made, "ada", 2)
    assert standing(made) == {"ada": (GRADED, 5)}


def test_work_graded_under_earlier_rules_is_run_again_and_keeps_its_marks(made):
    made.hand_in("ada", made.solved())
    made.grade()
    mark(made, "ada", 2.5)
    path = made.root / "grading/hw1/ada.json"
    stored = json.loads(path.read_bytes()) | {"written": {"hw1/words": "read another way"}}
    del stored["rules"]
    path.write_text(json.dumps(stored), encoding="utf-8")
    assert standing(made) == {"ada": (GRADED, 5.5)}
    assert made.grade().graded == ["ada"]
    assert standing(made) == {"ada": (GRADED, 5.5)}


def test_prices_stay_as_typed_beside_maths():
    page = sanitize.markdown(r"It falls from $10.90 to $5.58, so $\beta_1$ is $2 \times 3$.")
    assert "It falls from $10.90 to $5.58, so <math" in page
    assert page.count("<math") == 2
