"""nbgrader's own tools, on a class that `course teach` made."""

import json
import subprocess
import sys

import pytest
from nbgrader.utils import get_username

from tests.lab.server import COURSE, private_environment, serving
from tests.teach.school import PLAIN, School

pytestmark = pytest.mark.usefixtures("warm")


def test_a_mark_given_in_formgrader_reaches_the_export_and_the_feedback(tmp_path, page):
    school = School(tmp_path, PLAIN.replace("Ann,", "<b id=name>Ann</b>,"))
    school.collect({"alee.ipynb": school.work("Taller mothers, taller children.")})
    school.teach("grade", "hw1")
    command = [*COURSE, "teach", "mark", school.root, "hw1", "--formgrader"]
    with serving(command, school.folder) as address:
        page.goto(address)
        page.get_by_role("link", name="Submission #1").click()
        page.get_by_text("Taller mothers, taller children.").wait_for()
        assert "SECRET rubric" in page.inner_text("body")
        assert "<b id=name>Ann</b>" in page.text_content("a.name-shown")
        for field, text in (("input#words", "2.5"), ("textarea#words-comment", "Give the units.")):
            page.wait_for_load_state("networkidle")
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
        page.goto("about:blank")
    # nbgrader's page asks a CDN for MathJax. The fixture refuses, and marking works without it.
    page.faults[:] = [fault for fault in page.faults if "mathjax" not in fault.lower()]
    assert school.export("score", "status")["alee"] == ("5.5", "graded")
    school.teach("grade", "hw1")
    assert "Give the units." in school.feedback("alee")
    assert "SECRET" not in school.feedback("alee")


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows")
def test_the_exchange_there_and_back(tmp_path):
    me = get_username()
    school = School(tmp_path, f"{PLAIN}{me},Made,Up,\n")
    (tmp_path / "exchange").mkdir()
    exchange = f"\nc.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
    config = school.root / "nbgrader_config.py"
    config.write_bytes(config.read_bytes() + exchange.encode())
    course = 'c.CourseDirectory.course_id = "stats-101"\n'
    home = school.file("home/nbgrader_config.py", exchange + course).parent

    def nbgrader(folder, step):
        command = [sys.executable, "-m", "nbgrader", step, "hw1"]
        done = subprocess.run(
            command, cwd=folder, env=private_environment(school.folder), capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()

    nbgrader(school.root, "release_assignment")
    nbgrader(home, "fetch_assignment")
    assert b"SECRET" not in (home / "hw1/hw1.ipynb").read_bytes()
    (home / "hw1/hw1.ipynb").write_text(json.dumps(school.work("Taller.")), encoding="utf-8")
    nbgrader(home, "submit")
    nbgrader(school.root, "collect")
    school.teach("grade", "hw1")
    score, handed_in = school.export("score", "handed_in")[me]
    assert score == "3"
    assert handed_in
    nbgrader(school.root, "release_feedback")
    nbgrader(home, "fetch_feedback")
    [fetched] = home.glob("hw1/feedback/*/hw1.html")
    assert fetched.read_text(encoding="utf-8") == school.feedback(me)
