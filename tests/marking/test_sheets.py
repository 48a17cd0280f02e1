"""Assistants' spreadsheets, there and back."""

import datetime
import shutil
import subprocess

import pytest
from openpyxl import load_workbook

from tests.marking.seminar import OLD

pytestmark = pytest.mark.usefixtures("warm")


class Sheet:
    def __init__(self, seminar, *options, name="ta.xlsx"):
        self.seminar, self.path = seminar, seminar.folder / name
        seminar.teach("mark", "hw1", "--sheet", self.path, *options)
        self.book = load_workbook(self.path)
        self.tab = self.book.worksheets[1]

    def row(self, start):
        return next(row for row in self.tab.iter_rows() if row[1].value.startswith(start))

    def fill(self, start, *values):
        for cell, value in zip(self.row(start)[2:], values, strict=False):
            cell.value = value

    def hand_back(self):
        self.book.save(self.path)
        return self.seminar.teach("mark", "hw1", "--import", self.path)


def test_a_sorted_sheet_is_entered_once(seminar):
    sheet = Sheet(seminar)
    assert sheet.book.sheetnames == ["Guide", "1. The slope", "3. In words", "4. Its limits"]
    sheet.tab = sheet.book["3. In words"]
    assert sheet.row("=1+1")[1].data_type == "s"
    everything = str([list(tab.values) for tab in sheet.book])
    assert "alee" not in everything and "Núñez" not in everything
    sheet.fill("Taller", "y", "N", "yes", None, "- Say *on average*.")
    sheet.fill("Typed", None, None, None, 2.5)
    rows = list(sheet.tab.values)[:0:-1]
    sheet.tab.delete_rows(2, 3)
    for row in rows:
        sheet.tab.append(row)
    assert "entered: 2. Already in: 0. Left blank: 5. Not entered: 0." in sheet.hand_back()
    assert seminar.given() == {"alee": 1.5, "jnunez": 2.5}
    assert seminar.answer("alee")["mark"]["comment"] == "- Say *on average*."
    assert "entered: 0. Already in: 2." in sheet.hand_back()


def test_shares_divide_the_class(seminar):
    options = ("--question", "limits", "--share")
    shares = [Sheet(seminar, *options, f"{k}/2", name=f"{k}.xlsx").tab for k in (1, 2)]
    answers = [cell.value for tab in shares for cell in tab["B"][1:]]
    assert sorted(answers) == ["Adults.", "Men.", "Nobody."]


def test_every_cell_is_checked(seminar):
    sheet = Sheet(seminar, "--question", "3")
    sheet.fill("Typed", "n", "n", "n")
    number, nothing = sheet.row("Taller")[0].row, [None] * 3
    faults = [
        (f"D{number} is empty", ["y", None, "y", None, None]),
        (f"C{number} holds 'maybe'", ["maybe", "y", "y", None, None]),
        ("comment, but no mark", [*nothing, None, "Good."]),
        ("is a formula", [*nothing, 1, "=A1"]),
    ]
    for score in ("2,5", "1/2", datetime.date(2027, 1, 2), 4, -1, "=1+1", True):
        faults.append((f"F{number} holds", [*nothing, score, None]))
    for said, cells in faults:
        sheet.fill("Taller", *cells)
        assert said in sheet.hand_back()
    assert seminar.given() == {"jnunez": 0}


def test_conflicts_are_reported_and_overwrite_nothing(seminar):
    sheet = Sheet(seminar, "--question", "4")
    for answer in ("Men", "Adults", "Nobody"):
        sheet.fill(answer, 1)
    seminar.give("alee", typed=3, question=OLD)
    seminar.hand_in("jnunez", seminar.solved(limits="Other words."))
    seminar.teach("grade", "hw1")
    said = sheet.hand_back()
    assert "alee was given 3 after" in said and "work has changed" in said
    assert seminar.given("limits") == {"alee": 3, "akim1": 1}


def test_marks_that_have_parted_from_their_codes_are_not_entered(seminar):
    sheet = Sheet(seminar, "--question", "4")
    for answer in ("Men", "Adults", "Nobody"):
        sheet.fill(answer, 1)
    first, second = sheet.tab["A2"], sheet.tab["A3"]
    first.value, second.value = second.value, first.value
    sheet.tab.append([cell.value for cell in sheet.tab[4]])
    said = sheet.hand_back()
    assert said.count("some columns were sorted") == said.count("same code") == 2
    sheet.tab.delete_cols(1)
    with pytest.raises(SystemExit, match="must have the headings"):
        sheet.hand_back()
    assert seminar.given("limits") == {}


def test_mistaken_commands_say_what_to_do(seminar):
    sheet = Sheet(seminar)
    other = seminar.file("other.xlsx", "not a workbook")
    for said, options in {
        "may hold somebody's marks": ("--sheet", sheet.path),
        "words, limits|words and limits": ("--sheet", other.with_stem("a"), "--question", "9"),
        "--share 2/3": ("--sheet", other.with_stem("a"), "--share", "4/3"),
        "Add --sheet": ("--share", "1/2"),
        "not an .xlsx": ("--import", other),
    }.items():
        with pytest.raises(SystemExit, match=said):
            seminar.teach("mark", "hw1", *options)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_a_sheet_that_libreoffice_saved_is_entered(seminar):
    sheet = Sheet(seminar, "--question", "words")
    for answer in ("Taller", "Typed", "=1+1"):
        sheet.fill(answer, "y", "y", "n", None, "Très bien")
    sheet.book.save(sheet.path)
    profile, saved = (seminar.folder / "profile").as_uri(), seminar.folder / "saved"
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", saved, sheet.path], check=True, capture_output=True)
    seminar.teach("mark", "hw1", "--import", saved / sheet.path.name)
    assert seminar.given() == {"alee": 2.5, "jnunez": 2.5, "akim1": 2.5}
