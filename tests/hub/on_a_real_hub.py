"""A class on a real hub. It needs root, so pytest runs this file only when it is named:

hub/install.sh FOLDER
COURSE_HUB_PROGRAMS=FOLDER pytest tests/hub/on_a_real_hub.py
"""

import csv
import io
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.hub.trial import Person, trial_hub

NOTEBOOK = "api/contents/hw1/hw1.ipynb"


@pytest.fixture(scope="module")
def hub():
    with trial_hub(Path(os.environ["COURSE_HUB_PROGRAMS"])) as hub:
        readable = shutil.copytree(hub.private / "homework/hw1", hub.folder / "open/hw1").parent
        hub.refusal = hub.setup(readable).stderr, hub.site.exists()
        shutil.rmtree(readable)
        for done in (hub.setup(hub.private / "homework"), hub.enrol(["ann", "bo", "cy"])):
            assert done.returncode == 0, done.stderr
        own = 'c.JupyterHub.template_vars = {"announcement": "Exam on Friday"}'
        (hub.site / "state/local_config.py").write_text(own, encoding="utf-8")
        hub.start()
        yield hub


@pytest.fixture(scope="module")
def people(hub):
    def arrive(person):
        person.page = person.log_in()
        assert person.page.ok, hub.log.read_text(encoding="utf-8")
        person.start_kernel()

    everybody = [Person(hub, name) for name in ("prof", "ann", "bo")]
    (everybody[2].home / "my-course/16-case-study.ipynb").mkdir(parents=True)  # can't be copied
    subprocess.run(["chown", "-R", everybody[2].login, everybody[2].home], check=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(arrive, everybody))
    yield everybody
    for person in everybody:
        person.leave()


def write_answer(person, words):
    model = person.api("GET", NOTEBOOK)
    marks = [(cell, cell["metadata"].get("nbgrader", {})) for cell in model["content"]["cells"]]
    cell = next(cell for cell, mark in marks if mark.get("solution") and mark.get("grade"))
    cell["source"] = words
    person.api("PUT", NOTEBOOK, model)


@pytest.fixture(scope="module")
def term(people):
    """hw1, there and back. Bo hands in files that claim to be Ann's, and to be years early."""
    prof, ann, bo = people
    said = SimpleNamespace()
    assert "Released" in prof.type("course teach release ~/class hw1 --due 2021-01-01")
    said.early = ann.type("homework fetch hw1")
    assert "can now" in prof.type("homework post hw1")
    for person, words in ((ann, "ANN'S DRAFT"), (bo, "BO'S WORDS")):
        assert "Fetched hw1/hw1.ipynb" in person.type("homework fetch hw1")
        write_answer(person, words)
    ann.type("homework submit hw1")
    write_answer(ann, "ANN'S WORDS")
    said.again = ann.type("homework fetch hw1")
    said.receipts = [ann.type("homework submit hw1"), ann.type("sleep 1; homework submit hw1")]
    said.forged = bo.type(
        f"cd hw1; mv hw1.ipynb {ann.login}_hw1.ipynb; echo 2020-01-01 00:00:00 UTC > timestamp.txt;"
        f"USER={ann.login} LOGNAME={ann.login} homework submit hw1"
    )
    said.collected = prof.type("homework collect hw1")
    said.graded = prof.type("course teach grade ~/class hw1")
    said.waiting = ann.type("homework feedback hw1")
    said.returned = prof.type("homework return hw1")
    for person in (ann, bo):
        assert person.type("homework feedback hw1") == "Open feedback/hw1/hw1.html.", said
    return said


def test_setup_refuses_solutions_that_students_could_read(hub):
    words, was_made = hub.refusal
    assert "could read the solutions" in words and not was_made


def test_enrolling_again_keeps_passwords_and_never_takes_over_an_account(hub):
    before = dict(hub.passwords)
    subprocess.run(["useradd", "--no-log-init", "--system", f"{hub.prefix}old"], check=True)
    assert "already uses the name" in hub.enrol(["ann", "di", "old"]).stderr
    assert "can't be logins" in hub.enrol(["di", "e@example.edu"]).stderr
    assert hub.passwords == before
    assert hub.enrol(["ann", "bo", "cy", "di"]).stdout.split()[::2] == [f"{hub.prefix}di"]


def test_a_second_start_is_refused(hub):
    assert "running already" in hub.admin("start").stderr


def test_a_wrong_password_or_an_account_outside_the_class_is_refused(hub):
    outsider = Person(hub, "out")
    subprocess.run(["useradd", "--no-log-init", "--system", outsider.login], check=True)
    password = os.urandom(12).hex()
    subprocess.run(["chpasswd"], input=f"{outsider.login}:{password}", text=True, check=True)
    for person in (Person(hub, "cy"), outsider):
        page = person.log_in(password)
        assert page.status_code == 403 and "Exam on Friday" in page.text
        person.leave()


def test_a_locked_account_is_refused(hub):
    cy = Person(hub, "cy")
    subprocess.run(["usermod", "--lock", cy.login], check=True)
    assert cy.log_in().status_code == 403
    cy.leave()


def test_a_student_arrives_in_their_own_copy(people):
    _, ann, _ = people
    assert ann.page.url.startswith(f"{ann.server}/lab/tree/welcome.ipynb")
    assert ann.type("whoami; pwd").split() == [ann.login, str(ann.home / "my-course")]
    assert ann.api("GET", "api/contents/01-correlation.ipynb")["writable"]


def test_homework_goes_there_and_back(people, term):
    prof, ann, bo = people
    assert "has not been posted" in term.early
    assert "Kept your hw1/hw1.ipynb" in term.again
    assert "handed in by" in term.receipts[0] and term.receipts[0] == term.receipts[1]
    assert term.collected.startswith("3 new attempts")
    assert prof.type("homework collect hw1").startswith("0 new attempts at hw1.")
    assert "Ran 2" in term.graded
    assert "no feedback" in term.waiting
    assert term.returned.startswith("2 students")
    pages = [person.type("cat feedback/hw1/hw1.html") for person in (ann, bo)]
    assert "ANN'S WORDS" in pages[0] and "BO'S" not in pages[0]
    assert "BO'S WORDS" in pages[1] and "ANN'S" not in pages[1]


def test_work_goes_by_who_sent_it_and_when(people, term):
    prof, ann, bo = people
    assert f"handed in by {bo.login}" in term.forged
    prof.type("course teach export ~/class --out ~/grades.csv")
    rows = list(csv.DictReader(io.StringIO(prof.type("cat ~/grades.csv").lstrip("\ufeff"))))
    late = {row["student_id"]: row["late"] for row in rows}
    assert (late[ann.login], late[bo.login]) == ("yes", "yes")
    assert "BO'S WORDS" in prof.type(f"cat ~/class/submitted/{bo.login}/hw1/hw1.ipynb")


def test_formgrader_is_the_instructors_alone(people, term):
    prof, ann, bo = people
    listed = prof.api("GET", "formgrader/api/submitted_notebooks/hw1/hw1")
    assert {each["student"] for each in listed} == {ann.login, bo.login}
    assert prof.web.get(f"{prof.server}/formgrader/submissions/{listed[0]['id']}/").ok
    assert ann.web.get(f"{ann.server}/formgrader").status_code == 404


def test_a_student_can_read_nothing_that_is_anothers(hub, people, term):
    """Root lists every file, so that one counts as readable even if its name is hard to guess."""
    _, _, bo = people
    files = [str(path) for path in hub.folder.rglob("*") if not path.is_dir()]
    for part in ("/received/", "/feedback/", "/class/source/", "/S/homework/", "/state/"):
        assert any(part in name for name in files)
    usable = bo.run(
        "import json, os\n"
        f"print(json.dumps([f for f in {files} if os.access(f, os.R_OK) or os.access(f, os.W_OK)]))"
    )
    others = {Path(name) for name in json.loads(usable) if not Path(name).is_relative_to(bo.home)}
    assert others == {hub.site / "hub.json", hub.site / "desk/socket"}
    search = f"find {hub.programs} {hub.site} -path {bo.home} -prune -o -type d -writable -print"
    assert bo.type(f"{search} 2>/dev/null") == ""
    assert bo.type("umask") == "0077"


def test_the_installed_course_holds_no_solutions(hub):
    notebooks = list(hub.programs.rglob("*.ipynb"))
    assert any(path.name == "welcome.ipynb" for path in notebooks)
    assert not [path for path in notebooks if path.stem in ("hw1", "project")]
    assert not list(hub.programs.glob("lib/*/site-packages/*regression_course*.pth"))


def test_a_student_cannot_open_anothers_server_and_kernels_talk_through_files(people):
    prof, ann, bo = people
    for other in (ann, prof):
        assert bo.web.get(f"{other.server}/lab").status_code == 403
        assert bo.web.get(f"{other.server}/api/contents").status_code == 403
    assert json.loads(ann.type("cat ~/.run/kernel-*.json"))["transport"] == "ipc"


def test_no_server_has_a_port_that_another_could_take(hub, people):
    started = psutil.Process(hub.process.pid).children()
    servers = [process for process in started if "course_hub.server" in process.cmdline()]
    assert len(servers) == len(people)
    assert not [c for s in servers for c in s.net_connections() if c.status == psutil.CONN_LISTEN]
    sockets = list((hub.site / "state/servers").iterdir())
    assert [(path.is_socket(), path.owner()) for path in sockets] == [(True, "root")] * len(people)


def test_a_cell_that_wants_too_much_memory_fails_and_its_kernel_lives(people):
    _, ann, _ = people
    ann.run("import numpy, pandas; text = pandas.Series(['a'])")
    with pytest.raises(AssertionError, match="MemoryError"):
        ann.run("numpy.empty(3 * 10**9, 'u1')")  # never filled, so it costs nothing
    assert ann.run("print(len(numpy.empty(15 * 10**8, 'u1')))") == "1500000000\n"


def test_the_desk_refuses_what_it_should(people, term):
    _, ann, bo = people
    assert "has not been posted" in bo.type(f"homework fetch ../feedback/hw1/{ann.login}")
    assert "Only the instructor" in bo.type("homework collect hw1")
    assert "Name one of these: hw1." in bo.type("homework submit hw1.ipynb")
    assert "no notebook" in bo.type("mv hw1 moved; homework submit hw1; mv moved hw1")
    assert "over 50 MB" in bo.type("head -c 51M /dev/urandom > hw1/big; homework submit hw1")
    assert "Your feedback is ready" in bo.type("homework list")


def test_a_damaged_attempt_is_reported_and_displaces_nothing(people, term):
    prof, _, bo = people
    bo.run("from course_hub.desk import Site, ask; ask(Site.open(), 'submit', 'hw1', b'no zip')")
    said = prof.type("homework collect hw1")
    assert said.startswith("1 new attempt") and f"({bo.login}) has 2 attempts" in said, said
    assert "BO'S WORDS" in prof.type(f"cat ~/class/submitted/{bo.login}/hw1/hw1.ipynb")
