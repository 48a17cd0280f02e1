"""The `course teach` commands. Each imports its machinery only when it runs."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from course_tools.teach.exam.options import add_options as add_exam_options

if TYPE_CHECKING:
    from course_tools.teach.classroom import Classroom

Options = argparse.Namespace


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    teach = commands.add_parser(
        "teach",
        help="run a class: release, collect, grade and export homework, and set exams",
        description="Run a class on nbgrader. docs/instructors.md is the guide.",
    )
    steps = teach.add_subparsers(title="steps", metavar="STEP", required=True)

    def step(
        name: str, run: Callable[[Options], list[str]], summary: str, *, assignment: bool = True
    ) -> Callable[..., argparse.Action]:
        parser = steps.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=lambda options: _show(run(options)))
        parser.add_argument("root", type=Path, metavar="CLASS", help="the class's folder")
        if assignment:
            parser.add_argument("assignment", help="such as hw1")
        return parser.add_argument

    add = step("init", _init, "make a class folder, or update its roster", assignment=False)
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="from Canvas, Moodle, Blackboard or Brightspace, or your own",
    )
    add("--timezone", metavar="ZONE", help="such as America/New_York (default: this computer's)")
    add("--homework", type=Path, metavar="DIR", help="the assignments (default: the clone's)")
    add("--id-column", metavar="NAME", help="the roster's column to take students' IDs from")

    add = step(
        "release",
        _release,
        "grade the solution, then write the students' version and a zip to post",
    )
    add("--due", metavar="TIME", help='such as "2027-02-05 17:00", in the class\'s time zone')
    add("--force", action="store_true", help="discard your marks on questions that are gone")

    add = step("collect", _collect, "take in an LMS's zip, a folder or one file")
    add("path", type=Path, help="the zip, folder or file")
    add("--student", metavar="ID", help="all of it is this student's")
    add("--handed-in", metavar="TIME", help="with --student: when it came")
    add("--worksheet", type=Path, metavar="FILE", help="Moodle's grading worksheet")

    add = step("assign", _assign, "give a collected attempt to a student, and make it count")
    add("number", type=int, help="the attempt's number, as collect lists it")
    add("student", help="an ID, an email address or a full name")

    add = step("extend", _extend, "give one student a later deadline")
    add("student", help="an ID, an email address or a full name")
    add("--due", metavar="TIME", help='such as "2027-02-08 17:00", in the class\'s time zone')
    add("--cancel", action="store_true", help="take back the extension that you gave")

    add = step("grade", _grade, "grade what is new or changed, and write feedback and a report")
    add(
        "--student",
        metavar="ID",
        action="append",
        default=[],
        help="only this one; may be repeated",
    )
    add("--force", action="store_true", help="grade unchanged work again too")
    add("--jobs", type=_jobs, metavar="N", help="notebooks to run at once (default: one a core)")
    add("--saved", action="store_true", help="grade the answers saved in notebooks; run no code")
    add("--unconfined", action="store_true", help="run students' code with all your own rights")

    add = step("mark", _mark, "mark the written answers, on a page or in spreadsheets")
    add("--formgrader", action="store_true", help="open nbgrader's Formgrader instead")
    add("--sheet", type=Path, metavar="FILE.xlsx", help="write unmarked answers for an assistant")
    add(
        "--question", action="append", default=[], help="with --sheet: its number or ID; may repeat"
    )
    add("--share", metavar="K/N", help="with --sheet: one share of the class, such as 2/3")
    add("--import", type=Path, metavar="FILE.xlsx", dest="filled", help="enter a sheet's marks")
    add("--no-browser", action="store_true", help="only print the address")
    add("--port", type=int, default=8888, help="the first port to try (default: 8888)")
    add("--ip", default="localhost", help="Formgrader's address (default: this computer only)")
    add("--allow-root", action="store_true", help="run as root, as in a container")

    add = step("export", _export, "write every student's marks to a CSV file", assignment=False)
    add("--out", type=Path, metavar="FILE", required=True, help="such as grades.csv")
    add("--assignment", action="append", default=[], help="only this one; may be repeated")
    add("--for-lms", action="store_true", help="final scores, laid out as the roster was")

    summary = "make an exam or a quiz, to print and for Moodle or Canvas"
    add_exam_options(step("exam", _exam, summary, assignment=False))


def _show(lines: list[str]) -> None:
    """Students choose their files' names, which must not reach the terminal as control codes."""
    text = "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n".join(lines))
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, errors="replace").decode(encoding))


def _jobs(text: str) -> int | None:
    """-1, as in joblib, or 0 leaves the number to the machine."""
    if not (text.isdecimal() or text == "-1"):
        raise argparse.ArgumentTypeError(f"give a number of notebooks, such as 2, not {text!r}")
    return int(text) if int(text) > 0 else None


def _open(options: Options) -> "Classroom":
    from course_tools.teach.classroom import Classroom

    return Classroom(options.root)


def _init(options: Options) -> list[str]:
    from course_tools.teach.enrolment import init

    return init(
        options.root,
        options.roster,
        homework=options.homework,
        timezone=options.timezone,
        id_column=options.id_column,
    )


def _release(options: Options) -> list[str]:
    from course_tools.teach.release import release

    return release(_open(options), options.assignment, due=options.due, force=options.force)


def _collect(options: Options) -> list[str]:
    from course_tools.teach.collect import collect

    return collect(
        _open(options),
        options.assignment,
        options.path,
        student=options.student,
        handed_in=options.handed_in,
        worksheet=options.worksheet,
    )


def _assign(options: Options) -> list[str]:
    from course_tools.teach.collect import assign

    return assign(_open(options), options.assignment, options.number, options.student)


def _extend(options: Options) -> list[str]:
    from course_tools.teach.extensions import extend
    from course_utils.errors import CourseError

    if options.cancel == (options.due is not None):
        raise CourseError('Give either the new deadline, as --due "2027-02-08 17:00", or --cancel.')
    return extend(_open(options), options.assignment, options.student, options.due)


def _grade(options: Options) -> list[str]:
    from course_tools.teach.grading.launcher import head_start

    with head_start(wanted=not (options.saved or options.unconfined)):
        return _grade_and_report(options)


def _grade_and_report(options: Options) -> list[str]:
    from course_tools.teach import collect, export, handback, report, standings
    from course_tools.teach.grading import batch

    classroom = _open(options)
    lines = collect.review(classroom, options.assignment)
    summary = batch.grade(
        classroom.root,
        options.assignment,
        students=options.student,
        force=options.force,
        saved=options.saved,
        unconfined=options.unconfined,
        jobs=options.jobs,
    )
    standing = standings.read_results(classroom, options.assignment)
    lines += filter(None, [summary.route])
    verb = "Read" if summary.route else "Ran"
    lines.append(f"{verb} {len(summary.graded)}; {len(summary.unchanged)} had not changed.")
    lines.append(export.tally(standing))
    lines += handback.zip_feedback(classroom, standing)
    return [*lines, f"How the class did: {report.write_report(classroom, standing).as_uri()}"]


def _mark(options: Options) -> list[str]:
    from course_tools.teach.marking.command import mark

    return mark(_open(options), options)


def _export(options: Options) -> list[str]:
    from course_tools.teach.export import export

    return export(
        _open(options), options.out, assignments=options.assignment, for_lms=options.for_lms
    )


def _exam(options: Options) -> list[str]:
    from course_tools.teach.exam.command import exam

    return exam(_open(options), options)
