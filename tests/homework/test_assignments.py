"""Every folder in homework/ is well made, grades as it should, and gives no answer away."""

import ast
import builtins
import re
from collections import Counter

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_tools.teach.classroom import Classroom
from course_tools.teach.grading import sanitize
from course_tools.teach.grading.misconceptions import mistakes_in
from course_tools.teach.marking import rubric
from course_tools.teach.release import release
from course_utils import paths
from tests.grading.proof import prove
from tests.grading.student import run_through
from tests.notebooks import homework_numbers

pytestmark = pytest.mark.usefixtures("warm")
FOLDERS = sorted({path.parent for path in paths.HOMEWORK.glob("[!.]*/*.ipynb")})
REGION = re.compile(r"(?s)### BEGIN (SOLUTION|HIDDEN TESTS)(.*?)### END \1")
TELLING = 6  # so many words in a row are a quotation, and no coincidence

every = pytest.mark.parametrize("folder", FOLDERS, ids=lambda each: each.name)
numbered = pytest.mark.parametrize(
    "folder", [each for each in FOLDERS if each.name.startswith("hw")], ids=lambda each: each.name
)


def cells_of(folder):
    return nbformat.read(folder / f"{folder.name}.ipynb", as_version=4).cells


def about(cell):
    return cell.metadata.get("nbgrader", {})


def autograded(cells):
    return [c for c in cells if about(c).get("grade") and not about(c).get("solution")]


def written(cells):
    return [c for c in cells if about(c).get("grade") and about(c).get("solution")]


def mistakes(cell):
    return mistakes_in(cell.source, about(cell)["grade_id"])


def phrases(text):
    words = re.findall(r"\w+", text)
    return {" ".join(words[i : i + TELLING]) for i in range(len(words) - TELLING + 1)}


def visible_text(html):
    page = BeautifulSoup(html, "html.parser")
    return (page.body or page).get_text()


def as_shown(cell, text):
    return text if cell.cell_type == "code" else visible_text(sanitize.markdown(text))


def leaks(cells, text, allowed=()):
    """The phrases in `text` that the source has only in its solutions and hidden tests."""
    secret, public = set(), set().union(*map(phrases, allowed))
    for cell in cells:
        hidden = "\n".join(match[2] for match in REGION.finditer(cell.source))
        rest = REGION.sub("", cell.source)
        secret |= phrases(hidden) | phrases(as_shown(cell, hidden))
        public |= phrases(rest) | phrases(as_shown(cell, rest))
    return (secret - public) & phrases(text)


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda each: each.name)
def graded(request, tmp_path_factory):
    """The source's cells, and a class in which the assignment has passed its proof."""
    return cells_of(request.param), prove(request.param, tmp_path_factory.mktemp("class"))


@numbered
def test_an_assignment_has_enough_questions_and_names_their_mistakes(folder):
    cells = cells_of(folder)
    tests = autograded(cells)
    assert 8 <= len(tests) <= 12
    assert 2 <= len(written(cells)) <= 3
    assert sum(bool(mistakes(test)) for test in tests) > len(tests) / 2
    for mistake in (each for test in tests for each in mistakes(test)):
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", mistake.name)
        assert list(paths.NOTEBOOKS.glob(f"{mistake.lesson:02}-*.ipynb")), mistake.name


@numbered
def test_visible_tests_check_the_form_and_hidden_ones_the_value(folder):
    for test in autograded(cells_of(folder)):
        visible = REGION.sub("", test.source)
        assert "cu.check(" in visible and "equals" not in visible, visible
        assert '"numbers"' not in visible or "count=" in visible, visible
        assert "equals=" in REGION.search(test.source)[2], visible


@numbered
def test_a_written_question_has_a_model_answer_and_a_rubric_and_shows_neither(folder):
    for cell in written(cells_of(folder)):
        name = about(cell)["grade_id"]
        assert re.search(r"(?is)model answer.*rubric", cell.source), name
        assert not REGION.sub("", cell.source).strip(), name


@every
def test_the_solutions_last_cell_finds_every_answer_recorded(folder):
    (output,) = cells_of(folder)[-1].outputs
    assert re.search(r"Recorded: (\d+) of \1,", output.data["text/plain"])


@every
def test_a_rubric_is_a_list_whose_items_add_up_to_the_points(folder):
    for cell in written(cells_of(folder)):
        items, _ = rubric.split(cell.source, about(cell)["points"])
        assert items, about(cell)["grade_id"]


@every
def test_the_text_states_the_points_that_are_given(folder):
    cells = cells_of(folder)
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    tests, answers = ([about(c)["points"] for c in kind(cells)] for kind in (autograded, written))
    if folder.name == "project":
        summary, asked = [sum(tests), sum(answers)], answers
    else:
        summary = [sum(tests), len(tests), sum(answers), len(answers)]
        asked = [about(cell)["points"] for cell in cells if about(cell).get("grade")]
    stated = re.search(r"There are (\d+ points[^*\n]*)", text)[1]
    assert list(map(int, re.findall(r"\d+", stated))) == [sum(tests + answers), *summary]
    assert list(map(float, re.findall(r"(?m)^\*([\d.]+) points?\b", text))) == asked


@every
def test_a_test_shows_one_check_and_needs_no_other_name_from_the_notebook(folder):
    for test in autograded(cells_of(folder)):
        answer = re.fullmatch(r"cu\.check\((\w+), .*\)\s*", REGION.sub("", test.source))
        assert answer, test.source
        nodes = list(ast.walk(ast.parse(test.source)))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        known = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        known |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        used = {name.id for name in names} | set(re.findall(r"\b(np)\.\w+\(", test.source))
        assert used - known - set(dir(builtins)) == {"cu", answer[1]}, test.source


@every
def test_models_are_fitted_with_statsmodels(folder):
    text = "\n".join(cell.source for cell in cells_of(folder))
    assert "smf.ols(" in text
    assert not re.findall(r"cu\.lm|(?<![\w.])(?:log|factor|relevel|poly)\(|\w\^\d|\bse=", text)


@every
def test_cells_are_named_for_their_assignment(folder):
    names = Counter(about(c)["grade_id"] for c in cells_of(folder) if about(c).get("grade_id"))
    assert set(names.values()) == {1}
    assert [name for name in names if not name.startswith(f"{folder.name}-")] == []


def test_saved_answers_score_as_a_rerun_does_and_no_blank_stops_run_all(graded, kernels):
    _, made = graded
    pairs = {"saved-solution": made.solved(), "saved-untouched": made.blank()}
    for student, work in pairs.items():
        made.hand_in(student, run_through(work, kernels))
        assert not [o for cell in work.cells for o in cell.get("outputs", []) if "ename" in o]
    assert "✗" not in pairs["saved-solution"].cells[-1].outputs[0].data["text/plain"]
    made.grade(saved=True, students=list(pairs))
    for student in pairs:
        assert made.scores(student) == made.scores(student.removeprefix("saved-"))


def test_the_release_holds_no_solution_hidden_test_or_rubric(graded):
    cells, made = graded
    release(Classroom(made.root), made.assignment)
    notebook = made.blank()
    text = "\n".join(cell.source for cell in notebook.cells)
    assert leaks(cells, "\n".join(cell.source for cell in cells)), "The search finds nothing"
    assert not leaks(cells, text)
    # A choice's answer is too short to be a quotation, so account for every line as well.
    stubs = Classroom(made.root).config.ClearSolutions
    public = {stubs.code_stub["python"], stubs.text_stub}
    public |= {line.strip() for c in cells for line in REGION.sub("", c.source).splitlines()}
    assert {line.strip() for line in text.splitlines()} <= public
    assert not re.search(r"(BEGIN|END) (SOLUTION|HIDDEN)", text)
    assert not [cell for cell in notebook.cells if cell.get("outputs") or cell.get("attachments")]
    assert "widgets" not in notebook.metadata


def test_feedback_holds_no_solution_hidden_test_or_rubric(graded):
    cells, made = graded
    tests = autograded(cells)
    theirs = [cell.source for cell in cells if about(cell).get("solution")]
    assert not leaks(cells, visible_text(made.feedback("untouched")))
    # These students typed the solution in, so only the hidden tests are still secret from them.
    for page in (made.root / "feedback").glob("mistaken-*"):
        typed = made.read("submitted", page.name, made.assignment, f"{made.assignment}.ipynb")
        told = [each.why for each in made.status(page.name).misconceptions]
        told += [f"{why} See lesson" for why in told]
        allowed = [*theirs, *told, *(cell.source for cell in typed.cells)]
        assert not leaks(tests, visible_text(made.feedback(page.name)), allowed), page.name


def test_no_student_or_marker_sees_the_lines_that_check_the_numbers(graded):
    _, made = graded
    _, entries = homework_numbers.read(made.assignment)
    lines = {line for entry in entries.values() for line in entry.splitlines()}
    assert lines
    notebooks = [made.blank(), made.autograded("solution")]
    seen = [f"{cell.source} {cell.metadata}" for each in notebooks for cell in each.cells]
    seen += [visible_text(made.feedback(student)) for student in ("solution", "untouched")]
    assert [line for line in lines if any(line in text for text in seen)] == []
