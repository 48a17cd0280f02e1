"""`course teach export`: the marks, as a CSV file."""

import csv
import io
import math
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from course_tools.teach import times
from course_tools.teach.classroom import Classroom
from course_tools.teach.copies import notes_on_copies
from course_tools.teach.names import words
from course_tools.teach.roster import STAND_IN
from course_tools.teach.standings import GRADED, Result, Results, read_results
from course_utils.display import count
from course_utils.errors import CourseError
from course_utils.files import replace_file

Row = dict[str, object]
LINE_END = "End-of-Line Indicator"  # Brightspace's last column


def export(
    classroom: Classroom, out: Path, *, assignments: list[str], for_lms: bool = False
) -> list[str]:
    names = assignments or classroom.assignments("release")
    if not names:
        raise CourseError("No assignment is released yet, so there are no marks to export.")
    if out.suffix.lower() != ".csv":
        raise CourseError(f"The export is a CSV file. Try --out {out.stem or 'grades'}.csv")
    results = [read_results(classroom, name) for name in names]
    if for_lms:
        rows = _lms_rows(results)
    else:
        rows = []
        for each in results:
            copies = notes_on_copies(each)
            rows += [_row(classroom, each, row, copies.get(row.student.id)) for row in each.rows]
    text = io.StringIO()
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    writer = csv.writer(text)
    writer.writerow(map(_cell, headings))
    writer.writerows([_cell(row.get(heading)) for heading in headings] for row in rows)
    # Excel needs the byte-order mark to show accents.
    content = text.getvalue()
    replace_file(out.expanduser(), content.encode("utf-8" if content.isascii() else "utf-8-sig"))

    report = [f"Wrote {out}", *map(tally, results)]
    if for_lms:
        report.append(f"Only final scores are in it: those whose status is {GRADED!r}.")
    return report


def tally(results: Results) -> str:
    statuses = Counter(row.status for row in results.rows).most_common()
    counted = ", ".join(f"{status} ({count(n, 'student')})" for status, n in statuses)
    line = f"{results.assignment}: {counted}."
    if strays := results.ledger.of(None):
        line += f" {count(len(strays), 'attempt')} not matched to a student."
    return line


def _row(classroom: Classroom, results: Results, result: Result, copies: str | None) -> Row:
    def local(moment: datetime | None) -> str | None:
        return times.in_zone(moment, classroom.zone).isoformat(" ") if moment else None

    student = result.student
    return {
        "student_id": student.id,
        "assignment": results.assignment,
        "score": result.score,
        "max_score": results.max_score,
        "status": result.status,
        "unmarked_points": None if result.score is None else result.unmarked,
        "due": local(result.due),
        "handed_in": local(result.handed_in),
        "late": {True: "yes", False: "no", None: None}[result.late],
        "hours_late": result.hours_late and math.ceil(result.hours_late * 100) / 100,
        "first_name": student.first,
        "last_name": student.last,
        "email": student.ids.get("email"),
        "login": student.ids.get("login"),
        "lms_id": student.lms_id,
        "sis_id": student.ids.get("sis"),
        "notes": " ".join(filter(None, [*result.notes, copies])),
    }


def _lms_rows(results: list[Results]) -> list[Row]:
    """One row a student, under the roster's own headings, and one column an assignment."""
    rows: dict[str, Row] = {}
    students = {row.student.id: row.student for each in results for row in each.rows}
    if any(name.startswith(STAND_IN) for name in students):
        raise CourseError(
            "Some work is still anonymous, so its marks have no row in the LMS. Reveal identities "
            "in Moodle, then download and collect again. Or choose another with --assignment."
        )
    headings = dict.fromkeys(name for each in students.values() for name in each.columns)
    for student in students.values():
        own = student.columns or {"student_id": student.id}
        rows[student.id] = {**headings, **own}
    for each in results:
        for result in each.rows:
            rows[result.student.id][each.assignment] = (
                result.score if result.status == GRADED else None
            )
    if any("canvas" in student.ids for student in students.values()):
        possible: Row = {**headings, next(iter(headings)): "Points Possible"}
        return [possible | {each.assignment: each.max_score for each in results}, *rows.values()]
    if {"orgdefinedid", "endoflineindicator"} & {"".join(words(name)) for name in headings}:
        own_columns = [name for name in headings if words(name) != words(LINE_END)]
        return [
            {name: row[name] for name in own_columns}
            | {f"{each.assignment} Points Grade": row.get(each.assignment) for each in results}
            | {LINE_END: "#"}
            for student, row in rows.items()
            if students[student].columns
        ]
    return list(rows.values())


def _cell(value: object) -> str:
    """A number in plain digits, and text that no spreadsheet will run.

    >>> _cell(7.0), _cell(None), _cell("=1+1")
    ('7', '', "'=1+1")
    """
    if isinstance(value, int | float):
        return f"{round(value, 4):.10g}"
    text = "" if value is None else str(value)
    return f"'{text}" if re.match(r"\s*[-=+@]|[\t\r]", text) else text
