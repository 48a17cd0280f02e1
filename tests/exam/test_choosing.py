from collections import Counter

import pytest

from course_tools.bank.item import number
from course_tools.bank.studies import STUDIES
from course_tools.bank.template import Template
from course_tools.teach.enrolment import init
from course_tools.teach.exam.settings import lessons_in_book
from course_utils.errors import CourseError
from tests.exam.small_bank import named, total


def test_lessons_take_turns_and_kinds_are_mixed(instructor):
    said = instructor.run("midterm", "--questions", 6, "--versions", 4)
    slots = instructor.plan("midterm").slots
    assert [slot.lesson for slot in slots] == [1, 1, 2, 2, 3, 3]
    assert Counter(slot.kind for slot in slots) == {"choice": 3, "number": 2, "written": 1}
    assert all(slot.template in said for slot in slots)


def test_versions_and_variants_match_in_kind_and_points_and_all_differ(instructor):
    instructor.run("final", "--versions", 4, "--variants", 4)
    for slot in instructor.plan("final").slots:
        drawn = slot.printed + slot.online
        assert len({(each.kind, each.points) for each in drawn}) == 1
        assert len(set(map(repr, drawn))) == 8


def test_a_quiz_takes_five_minutes_on_its_lesson_even_outside_the_book(instructor):
    instructor.run("quiz-4")
    plan = instructor.plan("quiz-4")
    assert {(slot.lesson, slot.kind) for slot in plan.slots} == {(4, "choice"), (4, "number")}
    assert 4 <= plan.minutes <= 5


def test_written_questions_can_be_left_out(instructor):
    instructor.run("test", "--no-written", "--lessons", "1-2,4")
    slots = instructor.plan("test").slots
    assert {slot.kind for slot in slots} == {"choice", "number"}
    assert {slot.lesson for slot in slots} == {1, 2, 4}


def test_the_real_contents_give_the_lessons():
    assert lessons_in_book()[6] == "Interactions"


def test_a_seed_on_which_a_course_template_fails_is_skipped(instructor, bank):
    calls = []

    def flaky(draw):
        calls.append(draw)
        return total(draw) if len(calls) != 2 else 1 / 0

    bank.append(Template(flaky, 9, ""))
    instructor.run("quiz-9")
    assert len(instructor.plan("quiz-9").slots[0].printed) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give the exam a name"),
        (["../up"], "can't be called"),
        (["previews"], "can't be called"),
        (["quiz-77"], "0 templates"),
        (["a", "--lessons", "3-1"], "Give lessons as in"),
        (["a", "--lessons", "one"], "Give lessons as in"),
        (["a", "--lessons", "4-5"], "book's contents"),
        (["a", "--questions", 13], "12 templates"),
        (["a", "--questions", 3, "--minutes", 9], "not both"),
        (["a", "--title", "期中"], "can't be printed"),
        (["a", "--title", " "], "Give a --title"),
        (["a", "--add", "totl_1"], "Did you mean total_1"),
        (["a", "--swap", "x"], "a question's number"),
        (["a", "--swap", 0], "no question 0"),
        (["a", "--swap", 1], "no other template"),
        (["a", "--swap", "1=total_3"], "already"),
        (["a", "--drop", 1, "--redraw", 1], "named twice"),
        (["quiz-1", "--drop", 1, 2], "no questions"),
    ],
)
def test_a_mistake_is_explained_and_writes_no_exam(instructor, arguments, message):
    with pytest.raises(CourseError, match=message):
        instructor.run(*arguments)
    assert not list(instructor.root.glob("exams/[!.]*"))


def test_questions_side_by_side_show_different_relationships(instructor, bank):
    def mean(draw):
        sample = draw.sample(numbers=1, studies=STUDIES[:4])
        return number([f"{sample.outcome} ~ {sample.numbers[0]}"], "What?", 1.5, "So.", {})

    bank.extend(named(mean, 9, end) for end in "ab")
    instructor.run("quiz-9", "--versions", 8)
    first, second = instructor.plan("quiz-9").slots
    assert all(a.scene != b.scene for a, b in zip(first.printed, second.printed, strict=True))
    assert not {each.scene for each in first.online} & {each.scene for each in second.online}


def test_a_class_for_exams_needs_no_roster_and_can_get_one_later(instructor, tmp_path):
    instructor.root = tmp_path / "new"
    assert "Exams need no roster" in "\n".join(init(instructor.root, None))
    instructor.run("quiz-1")
    before = instructor.files("quiz-1")
    (roster := tmp_path / "roster.csv").write_text("id,name\nalee,Ann Lee\n")
    assert "1 student on the roster." in init(instructor.root, roster)
    instructor.run("quiz-1")
    assert instructor.files("quiz-1") == before
