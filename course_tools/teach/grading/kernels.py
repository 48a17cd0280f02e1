"""The grader's end of a kernel: forked and confined, or an ordinary one."""

import ast
import json
import os
import queue
import secrets
import select
import signal
import socket
import subprocess
import tempfile
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from jupyter_core.utils import ensure_event_loop

from course_tools.teach.grading import confinement, launcher, working_folder
from course_tools.teach.grading.settings import Grading
from course_utils import paths
from course_utils.errors import CourseError

MB = 1 << 20
LONGEST_MESSAGE = 32 * MB
Message = dict[str, Any]


class Died(Exception):
    """The kernel has gone, or no longer makes sense."""


class Flooded(Exception):
    """The kernel sent one output too large to read."""


class Kernel(ABC):
    """Everything that a kernel says comes from a student, and is not to be trusted."""

    process: psutil.Process

    @abstractmethod
    def start(self, source: str, *, test: bool) -> str:
        """Start a cell or a test. The message that ends it has the returned token as `done`."""

    @abstractmethod
    def receive(self, seconds: float) -> Message | None:
        """The next output or ending, if one comes in time."""

    @abstractmethod
    def interrupt(self) -> None: ...

    @abstractmethod
    def tasks(self) -> int:
        """How many threads and processes it is running."""

    @abstractmethod
    def close(self) -> None: ...


class ForkedKernel(Kernel):
    def __init__(self, pid: int, requests: int, replies: int) -> None:
        self.process = psutil.Process(pid)
        self.requests, self.replies = requests, replies
        os.set_blocking(requests, False)  # a kernel that stops reading must not hang the grader
        self.unsent, self.unread = b"", bytearray()

    def start(self, source: str, *, test: bool) -> str:
        token = secrets.token_hex()
        self.unsent += json.dumps({"source": source, "test": test, "token": token}).encode() + b"\n"
        return token

    def receive(self, seconds: float) -> Message | None:
        try:
            if b"\n" not in self.unread:
                waiting = select.poll()
                waiting.register(self.replies, select.POLLIN)
                if self.unsent:
                    waiting.register(self.requests, select.POLLOUT)
                for pipe, _ in waiting.poll(seconds * 1000):
                    if pipe == self.requests:
                        self.unsent = self.unsent[os.write(pipe, self.unsent) :]
                    elif data := os.read(pipe, MB):
                        self.unread += data
                    else:
                        raise Died
            if len(self.unread) > LONGEST_MESSAGE:
                raise Flooded
            if (end := self.unread.find(b"\n")) < 0:
                return None
            message = dict(json.loads(self.unread[:end]))
            del self.unread[: end + 1]
            return message
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise Died from error

    def interrupt(self) -> None:
        self.process.send_signal(signal.SIGINT)

    def tasks(self) -> int:
        return self.process.num_threads()

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        os.close(self.requests)
        os.close(self.replies)


class OrdinaryKernel(Kernel):
    TESTER = "__import__('importlib').import_module('course_tools.teach.grading.hidden_tests')"

    def __init__(self, folder: Path) -> None:
        # Its ports are chosen before it starts, and it dies if another process takes one first.
        for tries_left in (2, 1, 0):
            try:
                self._launch(folder)
                break
            except RuntimeError:
                self.close()
                if not tries_left:
                    raise
        self.client.execute(f"{self.TESTER}.remember()", silent=True, reply=True, timeout=120)

    def _launch(self, folder: Path) -> None:
        # With no folders to search, "python3" can only be the Python that is grading.
        self.manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.manager.start_kernel(
            cwd=str(folder),
            env={**os.environ, **launcher.ENVIRONMENT},
            extra_arguments=["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Plain"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.process = psutil.Process(getattr(self.manager.provisioner, "pid"))  # noqa: B009
        self.client = self.manager.blocking_client()
        self.client.start_channels(stdin=False, hb=False, control=False)
        self.client.wait_for_ready(timeout=120)

    def start(self, source: str, *, test: bool) -> str:
        asked = {"result": f"repr({self.TESTER}.run({source!r}, globals()))"} if test else {}
        self.token: str = self.client.execute(
            "" if test else source, user_expressions=asked, allow_stdin=False, stop_on_error=False
        )
        return self.token

    def receive(self, seconds: float) -> Message | None:
        try:
            message = self.client.get_iopub_msg(timeout=seconds)
            if message["parent_header"].get("msg_id") != self.token:
                return None
            if message["content"].get("execution_state") != "idle":
                return {**message["content"], "output_type": message["msg_type"]}
            reply = self.client.get_shell_msg(timeout=10)
            while reply["parent_header"]["msg_id"] != self.token:
                reply = self.client.get_shell_msg(timeout=10)
        except queue.Empty:
            if not self.manager.is_alive():
                raise Died from None
            return None
        content = reply["content"]
        if any(payload["source"] == "ask_exit" for payload in content.get("payload", [])):
            raise Died
        result = {"error": content.get("ename")}
        with suppress(KeyError, ValueError, SyntaxError):
            shown = content["user_expressions"]["result"]["data"]["text/plain"]
            result = ast.literal_eval(ast.literal_eval(shown))
        return {**result, "done": self.token}

    def interrupt(self) -> None:
        self.manager.interrupt_kernel()

    def tasks(self) -> int:
        return self.process.num_threads() + len(self.process.children(recursive=True))

    def close(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
        ensure_event_loop().close()  # the one that jupyter_client made for this thread


class Kernels:
    """Hands out kernels and their folders, to any thread, until it is closed."""

    def __init__(self, settings: Grading, root: Path) -> None:
        self.settings = settings
        self.closed = False
        if settings.unconfined:
            self.home = Path(tempfile.mkdtemp(prefix="course-grading-"))
        else:
            self.readable = _readable(settings, root)
            self.server, self.lock = launcher.fork_server(), threading.Lock()
            self.home = self.server.home

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.home))

    def start(self, folder: Path, *, quiet: bool) -> Kernel:
        if self.settings.unconfined:
            return OrdinaryKernel(folder)
        order = {
            "folder": str(folder),
            "readable": list(map(str, self.readable)),
            "memory": self.settings.memory_mb * MB,
            "file_size": (self.settings.disk_mb + 1) * MB,
            "quiet": quiet,
        }
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            try:
                with self.lock:
                    pipes = [their_requests, their_replies]
                    socket.send_fds(self.server.line, [json.dumps(order).encode()], pipes)
                    pid = int(self.server.line.recv(32))
            finally:
                os.close(their_requests)
                os.close(their_replies)
            kernel = ForkedKernel(pid, requests, replies)
            if kernel.receive(120) != {"done": "started"}:
                raise Died
        except (OSError, ValueError, Died, psutil.Error) as error:
            os.close(requests)
            os.close(replies)
            raise CourseError(
                "A confined kernel could not be started, so grading has stopped. "
                "What was graded is kept. Any message above gives the cause."
            ) from error
        return kernel

    def close(self) -> None:
        if self.settings.unconfined:
            working_folder.remove(self.home)
        else:
            self.server.close()


def _readable(settings: Grading, root: Path) -> list[Path]:
    extra = [(root / place).resolve() for place in settings.readable]
    for place in extra:
        if not place.exists():
            raise CourseError(f"c.Grading.readable lists {place}, which does not exist.")
    readable = confinement.readable_by_default() + extra
    for place in readable:
        for secret in (root.resolve(), paths.HOMEWORK, Path(tempfile.gettempdir()).resolve()):
            if secret.exists() and secret.is_relative_to(place):
                raise CourseError(
                    f"Students' code may read {place}, and so could read {secret}. "
                    "Keep the one outside the other."
                )
    return readable
