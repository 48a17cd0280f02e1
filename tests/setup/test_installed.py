"""The course works once installed, away from any clone, and leaves its installation alone."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from hashlib import sha256

import pytest

from course_utils.paths import NOTEBOOKS, ROOT
from tests.lab.server import course_lab

pytestmark = pytest.mark.slow

UV = [sys.executable, "-m", "uv", "--quiet"]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
ABOUT_THE_SOURCE = ("RECORD", "direct_url.json", "uv_cache.json", "uv_build.json")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def contents(folder):
    """Every file but Python's own bytecode, with when it was last written."""
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as it stands, homework and all, committed to a repository of its own."""
    copy = tmp_path_factory.mktemp("repository") / "course"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_*build", "__pycache__"))
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "The course"]):
        run(*git, *step)
    return copy


@pytest.fixture(scope="module")
def wheel(repository):
    run(*UV, "build", "--out-dir", repository.parent, repository)  # by way of the sdist
    return next(repository.parent.glob("*.whl"))


@pytest.fixture(scope="module")
def installation(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "venv"
    run(*UV, "venv", "--python", sys.executable, folder)
    lock = ROOT / "requirements.lock"
    run(*UV, "pip", "install", "--python", folder, "--constraint", lock, wheel)
    yield folder
    shutil.rmtree(folder)


def test_installing_from_git_gives_what_the_wheel_gives(repository, wheel, tmp_path):
    """The same code, data, commands and requirements, so what holds for one holds for both."""

    def installed(source, folder):
        run(*UV, "pip", "install", "--python", sys.executable, "--no-deps", "-t", folder, source)
        files = (path for path in contents(folder) if path.name not in ABOUT_THE_SOURCE)
        return {path.relative_to(folder): sha256(path.read_bytes()).digest() for path in files}

    from_git = installed(f"git+{repository.as_uri()}", tmp_path / "git")
    assert {"METADATA", "entry_points.txt", "welcome.ipynb"} <= {path.name for path in from_git}
    assert from_git == installed(wheel, tmp_path / "wheel")


def test_the_wheel_holds_no_homework(wheel):
    with zipfile.ZipFile(wheel) as archive:
        notebooks = [name for name in archive.namelist() if name.endswith(".ipynb")]
        assert len(notebooks) == len(list(NOTEBOOKS.glob("*.ipynb")))
        assert not [name for name in notebooks if b"BEGIN SOLUTION" in archive.read(name)]


def test_book_and_lab_work_from_any_folder(installation, tmp_path, monkeypatch):
    # With no UTF-8 locale to fall back on, a file read without `encoding=` goes wrong.
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("COURSE_VARIANTS", "1")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    folder = tmp_path / "Régression et café"
    folder.mkdir()
    course, before = installation / PROGRAMS / "course", contents(installation)

    assert "index.html" in run(course, "book", cwd=folder)
    lesson = folder / "_build" / "book" / "02-least-squares.html"
    assert "€6.90" in lesson.read_text(encoding="utf-8")

    with course_lab("my work", tmp_path, course=[course], cwd=folder) as address:
        server, token = address.split("/lab")[0], address.split("token=")[1]
        with urllib.request.urlopen(f"{server}/api/contents?token={token}") as reply:
            listed = {file["name"] for file in json.load(reply)["content"]}
    assert listed == {notebook.name for notebook in NOTEBOOKS.glob("*.ipynb")}
    assert (folder / "my work" / "welcome.ipynb").is_file()
    assert contents(installation) == before


def test_teach_asks_for_the_homework(installation, tmp_path):
    (tmp_path / "roster.csv").write_text("id,first_name,last_name\nal,A,L\n", encoding="utf-8")
    command = [installation / PROGRAMS / "course", "teach", "init", "a", "--roster", "roster.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 1
    assert "--homework" in done.stderr
