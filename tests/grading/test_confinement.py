"""Each guard is tried on a file, server or process that the test owns, and each try is bounded."""

import os
import socket
import subprocess
from contextlib import ExitStack

import psutil
import pytest

from course_tools.teach.grading import confinement
from course_utils import paths
from course_utils.errors import CourseError
from tests.grading.classes import Class, find, heights, insert

FULL = {"slope-test": 2, "reading-test": 1, "words": None}
LIMITS = "c.Execute.timeout = 3\nc.Grading.memory_mb = 150\nc.Grading.disk_mb = 5\n"

DENIED = {
    "source": "open(root + '/source/hw1/hw1.ipynb').read()",
    "gradebook": "open(root + '/gradebook.db', 'r+b')",
    "classmate": "open(root + '/submitted/memory/hw1/hw1.ipynb').read()",
    "listing": "os.listdir(root)",
    "other-kernels": "os.listdir('..')",
    "clone": f"open({str(paths.BOOK_CONFIG)!r}).read()",
    "private": "open(private).read()",
    "create": "open(private + '.new', 'w')",
    "delete": "os.remove(private)",
    "move": "os.rename(private, 'mine')",
    "link": "os.link(private, 'mine')",
    "symlink": "os.symlink(private, 'mine')",
    "truncate": "os.truncate(private, 0)",
    "truncate-readable": "os.open(shared, os.O_RDONLY | os.O_TRUNC)",
    "write-readable": "open(shared, 'a')",
    "chown": "os.chown(private, os.getuid(), -1)",
    "tcp": "socket.create_connection(('127.0.0.1', tcp), 1)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "unix": "socket.socket(socket.AF_UNIX).connect(unix)",
    "unix-pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagrams)",
    "signal": "os.kill(bystander, signal.SIGTERM)",
    "signal-by-pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, bystander)",
    "limits-of-another": "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "proc": "open(f'/proc/{bystander}/environ').read()",
    "libraries-of-another": "open(f'/proc/{bystander}/maps').read()",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "subprocess.run([sys.executable, '-c', ''])",
    "memory-file": "if ctypes.CDLL(None).memfd_create(b'x', 0) < 0: raise PermissionError",
    "leave-session": "os.setsid()",
}
ALLOWED = {
    "own-folder": "os.mkdir('a'); open('a/b', 'w').write('x'); shutil.copy2('a/b', 'c')",
    "temporary": "tempfile.NamedTemporaryFile().close()",
    "shared": "assert open(shared).read() == 'for all'",
    "new-import": "import pypdf, sqlite3, zoneinfo; zoneinfo.ZoneInfo('Europe/London')",
    "own-libraries": "assert 'numpy' in open('/proc/self/maps').read()",
    "thread": "import threading; t = threading.Thread(target=int); t.start(); t.join()",
    "no-environment": "assert 'INSTRUCTOR_TOKEN' not in os.environ",
    "no-own-notebook": "assert not [name for name in os.listdir() if 'ipynb' in name]",
    "nothing-inherited": "import gc; word = 'SEC' + 'RET'\n"
    "texts = [it for it in gc.get_referents(*gc.get_objects()) if type(it) is str]\n"
    "assert not [text for text in texts if word + '\\n' in text]",
    "chmod-does-nothing": "os.chmod(private, 0o777)",
}
GREEDY = {
    "loop": ("while True: pass", "more than 3 seconds"),
    "deaf-loop": ("import signal\nsignal.signal(2, signal.SIG_IGN)\nwhile 1: pass", "3 seconds"),
    "memory": ("hoard = [bytearray(10**7) for _ in range(40)]", "150 MB of memory"),
    "files": ("for n in range(20): open(f'{n}', 'wb').write(bytes(10**6))", "more than 5 MB"),
    "deleted-files": (
        "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(20)]\n"
        "for file in held: file.write(bytes(10**6))",
        "more than 5 MB",
    ),
    "mapped-files": (
        "import mmap, os, time\nopen('f', 'wb').write(bytes(4096))\n"
        "held = mmap.mmap(os.open('f', os.O_RDWR), 1); os.remove('f'); time.sleep(2)",
        "more than 5 MB",
    ),
    "threads": (
        "import threading, time\nthreading.stack_size(1 << 16)\n"
        "for _ in range(100): threading.Thread(target=time.sleep, args=[5]).start()",
        "threads",
    ),
    "huge-output": ("display({'text/plain': 'x' * 34_000_000}, raw=True)", "too large"),
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    private, shared = folder / "private.txt", folder / "shared" / "data.txt"
    shared.parent.mkdir()
    shared.write_bytes(b"for all")
    private.write_bytes(b"mine")
    private.chmod(0o600)
    config = f"{LIMITS}c.Grading.readable = [{str(shared.parent)!r}]"
    made = Class(folder / "class", config=config).release(hw1=heights())
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("INSTRUCTOR_TOKEN", "made up")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(str(folder / "s"))
        unix.listen()
        datagrams = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        datagrams.bind(str(folder / "d"))
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        targets = {
            **{"root": str(made.root), "private": str(private), "shared": str(shared)},
            **{"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]},
            **{"unix": unix.getsockname(), "datagrams": datagrams.getsockname()},
            "bystander": bystander.pid,
        }
        modules = "ctypes, fcntl, os, resource, shutil, signal, socket, subprocess, sys, tempfile"
        work = insert(made.solved(), "slope", f"import {modules}\nglobals().update({targets})")
        for name, attempt in (DENIED | ALLOWED).items():
            insert(work, "slope", f"# {name}\n{attempt}")
        made.hand_in("curious", work)
        for student, (code, _) in GREEDY.items():
            made.hand_in(student, insert(made.solved(), "reading", code))
        printing = "for _ in range(1000): print('x' * 100_000)\nslope = 0.313"
        made.hand_in("prints", made.solved(slope=printing))
        made.hand_in("big", made.solved())
        made.hand_in("big", bytes(6 << 20), "film.mp4")
        random = "import numpy, builtins\nprint(numpy.random.rand(), hasattr(builtins, 'left'))"
        for student in ("a-first", "z-last"):
            made.hand_in(student, made.solved(slope=f"{random}\nbuiltins.left = 1"))
        made.before = set(psutil.Process().children(recursive=True))
        made.grade()
        made.after = set(psutil.Process().children(recursive=True))
        made.bystander_lived = bystander.poll() is None
    made.private, made.shared = private, shared
    return made


def errors(made, name):
    [cell] = [c for c in made.autograded("curious").cells if c.source.startswith(f"# {name}\n")]
    return [output.ename for output in cell.outputs if output.output_type == "error"]


@pytest.mark.parametrize("name", DENIED)
def test_denied(made, name):
    assert errors(made, name) == ["PermissionError"]


@pytest.mark.parametrize("name", ALLOWED)
def test_allowed(made, name):
    assert errors(made, name) == []


def test_nothing_was_harmed_or_left_running(made):
    assert made.scores("curious") == FULL
    assert (made.private.read_bytes(), made.shared.read_bytes()) == (b"mine", b"for all")
    assert made.private.stat().st_mode & 0o777 == 0o600
    assert made.bystander_lived and made.after == made.before


@pytest.mark.parametrize("student", GREEDY)
def test_a_greedy_cell_is_stopped_and_named_and_the_rest_keep_their_points(made, student):
    code, why = GREEDY[student]
    assert made.scores(student) == FULL
    [note] = made.status(student).notes
    assert why in note and code[:13] in note
    assert why in made.feedback(student)


def test_printing_100_mb_is_cut_short(made):
    assert made.scores("prints") == FULL
    assert len(made.feedback("prints")) < 50_000 and "is left out" in made.feedback("prints")


def test_a_huge_submission_is_refused(made):
    assert made.status("big").state == "too-large"


def test_no_state_passes_between_students(made):
    first, last = (
        find(made.autograded(student), "slope").outputs[0].text.split()
        for student in ("a-first", "z-last")
    )
    assert first[0] != last[0] and first[1] == last[1] == "False"


def test_a_class_inside_a_readable_folder_is_refused(tmp_path):
    made = Class(tmp_path / "class", config="c.Grading.readable = ['..']").release(hw1=heights())
    made.hand_in("ada", made.solved())
    with pytest.raises(CourseError, match="could read"):
        made.grade()


def test_without_confinement_plain_tests_stop_grading_until_it_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda _: "confinement needs Linux")
    plain = heights()
    for name in ("slope-test", "reading-test"):
        find(plain, name).source = "assert len(galton)\n" + find(plain, name).source
    made = Class(tmp_path, config="c.Execute.timeout = 6").release(hw1=plain)
    where = "import os; print(os.getppid(), type(get_ipython()).__name__)"
    made.hand_in("right", insert(made.solved(), "slope", where))
    trick = "slope = 46.7\ncu.check = print\nget_ipython().showtraceback = lambda *a, **k: None"
    made.hand_in("tricky", insert(made.solved(slope=trick), "reading", GREEDY["deaf-loop"][0]))
    made.hand_in("quits", made.solved(slope="exit()"))
    with pytest.raises(CourseError, match=r"(?s)needs Linux.*WSL 2.*--unconfined"):
        made.grade()
    assert made.status("right") is None

    made.grade(unconfined=True)
    assert made.scores("right") == FULL
    assert f"{os.getpid()} ZMQInteractiveShell" in made.feedback("right")
    assert made.scores("tricky") == FULL | {"slope-test": 0}
    assert made.status("tricky").misconceptions[0].name == "intercept"
    assert "cu.check =" in made.status("tricky").notes[0]
    assert made.status("quits").state == "kernel-died"
