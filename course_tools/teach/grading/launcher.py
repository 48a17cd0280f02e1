"""Starting the fork server. This imports little, so a command can do that before anything else."""

import os
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from course_tools.teach.grading import working_folder
from course_utils import paths

ENVIRONMENT = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "MALLOC_ARENA_MAX": "2",
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs then starts no process or thread
    **{f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")},
}


class ForkServer:
    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="course-grading-"))
        self.line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        needed = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "LD_LIBRARY_PATH", "TZ")
        environment = {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **ENVIRONMENT,
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "PYTHONUSERBASE": site.getuserbase(),
            "MPLCONFIGDIR": str(paths.cache("matplotlib")),
        }
        module = "course_tools.teach.grading.fork_server"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), str(self.home)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the grader, not for a student's cell
            )

    def close(self) -> None:
        self.line.close()
        self.process.wait()


_started: list[ForkServer] = []


def fork_server() -> ForkServer:
    return _started.pop() if _started else ForkServer()


@contextmanager
def head_start(*, wanted: bool) -> Iterator[None]:
    """Let the server load its libraries while this process loads nbgrader."""
    if wanted and sys.platform == "linux":
        _started.append(ForkServer())
    try:
        yield
    finally:
        if _started:  # there was nothing to run
            unused = _started.pop()
            unused.process.kill()
            unused.close()
            working_folder.remove(unused.home)
