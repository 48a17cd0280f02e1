"""What an instructor asks for, and what a name such as `midterm` stands for."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from course_tools.book.contents import read_contents
from course_utils import paths
from course_utils.errors import CourseError

# These decide which questions an exam has. The others can change without touching a question.
CHOOSING = ("lessons", "questions", "minutes", "written")


@dataclass(frozen=True)
class Settings:
    """Each is the option of the same name. The length is in `questions` or else in `minutes`."""

    title: str
    lessons: str = "1-99"
    questions: int | None = None
    minutes: int | None = 50
    written: bool = True
    versions: int = 2
    variants: int = 3
    paper: str = "letter"
    describe_figures: bool = False


def defaults(name: str, paper: str) -> Settings:
    """
    >>> defaults("quiz-7-retake", "a4").lessons, defaults("final_2027", "a4").title
    ('7', 'Final 2027')
    """
    words = re.sub(r"[-_]+", " ", name)
    title, words = words[0].upper() + words[1:], words.lower()
    if quiz := re.match(r"quiz ?(\d+)", words):
        return Settings(title, str(int(quiz[1])), minutes=5, paper=paper)
    if words.startswith("midterm"):
        return Settings(title, "1-8", paper=paper)
    if words.startswith("final"):
        return Settings(title, "1-16", minutes=90, paper=paper)
    return Settings(title, paper=paper)


def lessons_in_book() -> dict[int, str]:
    """The title of each lesson in the contents."""
    chapters = read_contents(paths.BOOK_CONFIG).chapters
    return {int(chapter.number): chapter.title for chapter in chapters if chapter.number}


def read_lessons(text: str, in_book: Collection[int]) -> list[int]:
    """A range keeps to the lessons in the book. A lesson named on its own is always taken.

    >>> read_lessons("1-4,9", in_book=[1, 2, 4, 5])
    [1, 2, 4, 9]
    """
    lessons = set()
    for piece in text.split(","):
        match = re.fullmatch(r" *(\d+) *(?:[-–] *(\d+) *)?", piece)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise CourseError(f"Give lessons as in --lessons 1-8 or 1-4,7,12, not {text!r}.")
        first, last = int(match[1]), match[2]
        found = [each for each in in_book if first <= each <= int(last)] if last else [first]
        if not found:
            raise CourseError(
                f"None of lessons {piece.strip()} is in the book's contents. "
                f"To use one all the same, name it on its own, as in --lessons {first}."
            )
        lessons.update(found)
    return sorted(lessons)


def write_lessons(lessons: Collection[int]) -> str:
    """
    >>> write_lessons([1, 2, 3, 7, 9, 10])
    '1-3,7,9-10'
    """
    firsts = sorted(each for each in lessons if each - 1 not in lessons)
    lasts = sorted(each for each in lessons if each + 1 not in lessons)
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
