import argparse
import io
import random
import secrets

import pytest
from pypdf import PdfReader

from course_tools.teach import commands
from course_tools.teach.exam import catalogue, command
from course_tools.teach.exam.folder import ExamFolder
from tests.exam.small_bank import small_bank


class Instructor:
    def __init__(self, root, capsys):
        self.root, self.capsys = root, capsys
        root.mkdir()
        (root / "nbgrader_config.py").write_text("c = get_config()\n")

    def run(self, *arguments):
        parser = argparse.ArgumentParser()
        commands.add_command(parser.add_subparsers())
        options = parser.parse_args(["teach", "exam", str(self.root), *map(str, arguments)])
        options.run(options)
        return self.capsys.readouterr().out

    def plan(self, name):
        return ExamFolder(self.root, name).read()

    def templates(self, name):
        return [slot.template for slot in self.plan(name).slots]

    def files(self, name):
        found = (self.root / "exams" / name).glob("[!.]*")
        return {file.name: file.read_bytes() for file in found if file.is_file()}

    def pages(self, name, file):
        reader = PdfReader(io.BytesIO(self.files(name)[file]))
        return [" ".join(page.extract_text().split()) for page in reader.pages]

    def write_templates(self, source, file="mine.py"):
        (self.root / "exam-templates").mkdir(exist_ok=True)
        (self.root / "exam-templates" / file).write_text(source, encoding="utf-8")


@pytest.fixture(autouse=True)
def seeded_secrets(monkeypatch):
    chance = random.Random(0)
    monkeypatch.setattr(secrets, "token_hex", lambda size: chance.randbytes(size).hex())


@pytest.fixture
def bank(monkeypatch):
    templates = small_bank()
    monkeypatch.setattr(catalogue, "bank", lambda: templates)
    monkeypatch.setattr(command, "lessons_in_book", lambda: dict.fromkeys([1, 2, 3], "A lesson"))
    return templates


@pytest.fixture
def instructor(tmp_path, capsys, bank):
    return Instructor(tmp_path / "class", capsys)


@pytest.fixture
def colleague(tmp_path, capsys, bank):
    return Instructor(tmp_path / "other", capsys)
