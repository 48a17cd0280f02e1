"""A made-up class, and its files as each LMS exports them."""

import copy
import csv
import io
import json
import shutil
import zipfile
from contextlib import nullcontext, redirect_stdout
from unittest import mock

import nbformat

from course_tools.cli import main
from tests.grading.classes import Class, find, heights, notebook_of, question

PLAIN = """id,first_name,last_name,email
alee,Ann,Lee,alee@example.edu
jnunez,José,Núñez,jnunez@example.edu
akim1,Alex,Kim,akim1@example.edu
akim2,Alex,Kim,akim2@example.edu
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (9001),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Ann",48101,0070001,alee,STAT 101,9.00,90
"Núñez, José",48102,0070002,jnunez,STAT 101,,
"Kim, Alex",48103,0070003,akim1,STAT 101,EX,
"Kim, Alex",48104,0070004,akim2,STAT 101,7.00,70
"Student, Test",48999,,bbbc6740f0b946af,STAT 101,,
"""
MOODLE = """\ufeff"First name","Last name","ID number",Institution,"Email address","Total (Real)"
Ann,Lee,alee,,alee@example.edu,-
José,Núñez,jnunez,,jnunez@example.edu,56.00
Alex,Kim,akim1,,akim1@example.edu,-
Alex,Kim,akim2,,akim2@example.edu,-
"""
WORKSHEET = """\ufeffIdentifier,"Full name","Email address",Grade,"Last modified (submission)"
"Participant 901","Ann Lee",alee@example.edu,,"Friday, 5 February 2027, 4:59 PM"
"Participant 902","José Núñez",jnunez@example.edu,,-
"Participant 903","Alex Kim",akim1@example.edu,,"Friday, 5 February 2027, 6:30 PM"
"Participant 904","Alex Kim",akim2@example.edu,,"Friday, 5 February 2027, 9:00 AM"
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade,End-of-Line Indicator
#0070001,#alee,Lee,Ann,9,#
#0070002,#jnunez,Núñez,José,,#
#0070003,#akim1,Kim,Alex,,#
#,#akim2,Kim,Alex,7,#
"""
BLACKBOARD = "".join(
    "\t".join(f'"{cell}"' for cell in row.split(",")) + "\r\n"
    for row in (
        "Last Name,First Name,Username,Student ID,Availability,Total [Total Pts: 10] |664617",
        "Lee,Ann,alee,0070001,Yes,9.00",
        "Núñez,José,jnunez,0070002,Yes,",
        "Kim,Alex,akim1,0070003,Yes,",
        "Kim,Alex,akim2,,Yes,",
        "Prof_PreviewUser,A,prof_previewuser,,Yes,",
    )
).encode("utf-16")


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def receipt(login, when):
    return f"Name: A Student ({login})\nAssignment: HW_1\nDate Submitted: {when}\n"


class School(Class):
    """A class that is run only through `course teach`."""

    def __init__(self, folder, roster=PLAIN):
        self.folder, self.root, self.assignment = folder, folder / "stats 101", "hw1"
        self.source = self.root / "source" / "hw1"
        homework = self.file("homework/hw1/hw1.ipynb", nbformat.writes(heights())).parents[1]
        options = ["--homework", homework, "--timezone", "America/New_York"]
        self.teach("init", "--roster", self.file("roster.csv", roster), *options)
        self.teach("release", "hw1", "--due", "2027-02-05 17:00")

    def copy_to(self, folder):
        """A class just like this one, which is quicker than making another."""
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        twin = copy.copy(self)
        twin.folder, twin.root = folder, folder / self.root.name
        twin.source = twin.root / "source" / "hw1"
        return twin

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def teach(self, step, *arguments, rehearse=False):
        """Grading the solution takes seconds, so `release` skips that unless it is asked to."""
        skip = nullcontext() if rehearse else mock.patch("course_tools.teach.release.rehearse")
        with skip, redirect_stdout(io.StringIO()) as said:
            main(["teach", step, str(self.root), *map(str, arguments)])
        return said.getvalue()

    def work(self, mark):
        """A solved notebook that can be told from any other by its written answer."""
        return self.solved(words=mark)

    def partly(self, **answers):
        """The release, with only these answers typed in."""
        notebook = self.blank()
        for name, source in answers.items():
            find(notebook, name).source = source
        return notebook

    def other_homework(self):
        """Release hw2, and return a student's copy of it."""
        hw2 = notebook_of(*question("total", "## Add two and two", "total = 4", "", "", 1))
        self.file(self.root / "source/hw2/hw2.ipynb", nbformat.writes(hw2))
        self.teach("release", "hw2")
        return self.read("release", "hw2", "hw2.ipynb")

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(f"\n{line}\n")

    def handed_back(self):
        with zipfile.ZipFile(self.root / "reports/hw1-feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def collect(self, files, *options):
        return self.teach("collect", "hw1", self.file("download.zip", zipped(files)), *options)

    def in_hand(self):
        """The written answer in each notebook under submitted/, by student."""
        found = sorted(self.root.glob("submitted/*/hw1/*.ipynb"))
        assert len({path.parent for path in found}) == len(found)
        return {p.parts[-3]: json.loads(p.read_bytes())["cells"][-1]["source"] for p in found}

    def table(self, *options):
        self.teach("export", "--out", self.folder / "grades.csv", *options)
        with (self.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def export(self, *columns):
        rows = self.table("--assignment", "hw1")
        return {row["student_id"]: tuple(row[name] for name in columns) for row in rows}

    def snapshot(self):
        files = [path for path in self.root.rglob("*") if path.is_file() and path.name != ".lock"]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    def mark_by_hand(self, student, points):
        with self.book() as book:
            grade = book.find_grade("words", "hw1", "hw1", student)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.db.commit()
