import re

import pytest

from course_utils import paths
from course_utils.errors import CourseError

START = """from course_tools.bank.item import *
from course_tools.bank.template import template
@template(1)
def mine(draw):
    """


def test_the_guides_template_is_listed_shown_and_chosen(instructor):
    guide = (paths.ROOT / "docs/exams.md").read_text(encoding="utf-8")
    instructor.write_templates(re.search(r"(?s)```python\n(.*?)```", guide)[1])
    assert re.search(r"predicted_gap .*\(yours\)", instructor.run("--list", "--lessons", 3))
    instructor.run("--show", "predicted_gap")
    assert "Example 3" in "".join(instructor.pages("previews", "template.predicted_gap.pdf"))
    instructor.run("quiz-3")
    assert "predicted_gap" in instructor.templates("quiz-3")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (START + "return (", r"mine.py.*line 5"),
        ("import nowhere", r"mine.py, line 1: ModuleNotFoundError"),
        ("x = 1", r"@template\(3\)"),
        (START.replace("(1)", "") + "pass", r"@template\(3\)"),
        (START.replace("(1)", "('1')") + "pass", "the lesson's number"),
        (START.replace("mine", "total_1") + "pass", "so has the course"),
        (START + "1 / 0", r"mine failed.*mine.py, line 5: ZeroDivisionError"),
        (START + "pass", "must return number"),
        (START + "require(False, 'a miracle')", "lacked: a miracle"),
        (START + "return written([3], 'Why?', 'So.', ['says so'])", "not int"),
        (START + "return written('A scene.', 'Why?', 'So.', ['says so'])", "scene must be a list"),
        (START + "return written([], 'Why?', 'So.', 'says so')", "rubric must be a list"),
        (START + "return written([], '为什么', 'So.', ['says so'])", "can't be printed"),
        (START + "return choice([], 'Which?', 1, 'So.', {'no': (2, 'No.')})", "must be text"),
        (START + "return choice([], 'Which?', 'a', 'So.', {'': ('b', 'No.')})", "misconception"),
        (START + "return number([], 'What?', 1.2345, 'So.', {}, tolerance=1e-4)", "Widen it"),
        (START + "return written([Picture('', lambda f: f.no)], 'Why?', 'So.', [])", "line 5"),
    ],
)
def test_a_faulty_template_is_explained(instructor, source, message):
    instructor.write_templates(source)
    with pytest.raises(CourseError, match=message):
        instructor.run("test", "--lessons", 1)
    assert instructor.plan("test") is None


def test_a_fixed_question_is_pointed_out_and_an_edit_waits_for_redraw(instructor):
    instructor.write_templates(START + "return written([], 'Wy?', 'So.', ['says so'])")
    assert "Question 1 is the same" in instructor.run("test", "--lessons", 1, "--questions", 1)
    instructor.write_templates("half an edit")
    assert "still edition 1" in instructor.run("test")
    instructor.write_templates(START + "return written([], 'Why?', 'So.', ['says so'])")
    instructor.run("test", "--redraw", 1)
    assert "Why?" in instructor.pages("test", "version-B.pdf")[0]
