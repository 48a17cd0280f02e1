"""A real hub on 127.0.0.1, with accounts that are made for it and then removed. Needs root."""

import grp
import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import psutil
import requests
import websocket
from bs4 import BeautifulSoup
from requests.adapters import HTTPAdapter

from course_utils.paths import HOMEWORK

PATIENCE = 600  # seconds, for any one step


class Loopback(HTTPAdapter):
    """Takes every name under hub.localhost to 127.0.0.1, as a browser does."""

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
        address = urlsplit(str(request.url))
        assert str(address.hostname).endswith("hub.localhost"), request.url
        sent = request.copy()
        sent.headers["Host"] = address.netloc
        sent.headers["Connection"] = "close"  # the proxy may drop an idle one just as it is reused
        sent.url = address._replace(netloc=f"127.0.0.1:{address.port}").geturl()
        response = super().send(sent, *args, **kwargs | {"timeout": PATIENCE})
        response.url, response.request = str(request.url), request
        return response


class Hub:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs, self.folder, self.site = programs, folder, folder / "S"
        self.prefix = f"ht{secrets.token_hex(3)}"
        self.port = _three_free_ports()
        self.address = f"http://hub.localhost:{self.port}"
        self.passwords: dict[str, str] = {}
        self.private = folder / "private"
        self.log = self.private / "hub.log"
        self.command = [programs / "bin/course-hub", f"--site={self.site}"]
        self.process: subprocess.Popen[bytes] | None = None

    def admin(self, *arguments: str | Path) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run([*self.command, *arguments], capture_output=True, text=True)
        self.passwords.update(line.split() for line in done.stdout.splitlines())
        return done

    def setup(self, homework: Path) -> "subprocess.CompletedProcess[str]":
        names = f"--instructor={self.prefix}prof", f"--group={self.prefix}"
        place = f"--address={self.address}", f"--port={self.port}"
        return self.admin("setup", f"--homework={homework}", *names, *place)

    def enrol(self, names: list[str]) -> "subprocess.CompletedProcess[str]":
        roster = self.private / "roster.csv"
        rows = [f"{self.prefix}{name},{name},Student\n" for name in names]
        roster.write_text("".join(["id,first_name,last_name\n", *rows]), encoding="utf-8")
        return self.admin("enrol", roster, "--timezone=UTC")

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([*self.command, "start"], stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE
        while "JupyterHub is now running" not in (said := self.log.read_text(encoding="utf-8")):
            assert self.process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)

    def remove(self) -> None:
        """Nothing here is worth keeping, so nothing is given time to save."""
        users = [user.pw_name for user in pwd.getpwall() if user.pw_name.startswith(self.prefix)]
        if self.process and self.process.poll() is None:
            top = psutil.Process(self.process.pid)
            top.suspend()  # or it would start its services again
            started = top.children(recursive=True)
            for process in (*started, top):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
            psutil.wait_procs(started, timeout=30)
        failed = [user for user in users if subprocess.call(["userdel", user])]
        for group in grp.getgrall():
            if group.gr_name == self.prefix:
                subprocess.run(["groupdel", self.prefix], check=True)
        assert not failed, f"Remove these accounts with userdel: {failed}"


@contextmanager
def trial_hub(programs: Path) -> Iterator[Hub]:
    """Not yet set up. `programs` is where hub/install.sh put them."""
    assert os.geteuid() == 0, "Making accounts needs root."
    with TemporaryDirectory(prefix="hub", dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        hub = Hub(programs, Path(folder))
        hub.private.mkdir(0o700)
        shutil.copytree(HOMEWORK, hub.private / "homework")
        try:
            yield hub
        finally:
            usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C would leave accounts
            try:
                hub.remove()
            finally:
                signal.signal(signal.SIGINT, usual)


def _three_free_ports() -> int:
    """From below the range out of which Linux hands ports to users' servers."""
    while True:
        first = 20_000 + secrets.randbelow(10_000)
        with suppress(OSError), ExitStack() as held:
            for port in range(first, first + 3):
                held.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first


class Person:
    """Somebody at a browser."""

    def __init__(self, hub: Hub, name: str) -> None:
        self.hub, self.login = hub, hub.prefix + name
        self.home = hub.site / "home" / self.login
        self.server = f"http://{self.login}.hub.localhost:{hub.port}/user/{self.login}"
        self.web = requests.Session()
        self.web.trust_env = False
        self.web.mount("http://", Loopback())
        self.kernel = ""

    def log_in(self, password: str | None = None) -> requests.Response:
        """Fill in the form, and wait for the page that it leads to."""
        form = self.web.get(f"{self.hub.address}/hub/login")
        field = BeautifulSoup(form.text, "html.parser").select("input[name=_xsrf]")[0]
        typed = {"username": self.login, "password": password or self.hub.passwords[self.login]}
        page = self.web.post(form.url, data=typed | {"_xsrf": str(field["value"])})
        deadline = time.monotonic() + PATIENCE
        while page.ok and "/spawn-pending/" in page.url and time.monotonic() < deadline:
            time.sleep(2)
            page = self.web.get(page.url)
        return page

    def api(self, method: str, path: str, body: object = None) -> Any:
        reply = self.web.request(method, f"{self.server}/{path}", json=body, headers=self._proof())
        reply.raise_for_status()
        return reply.json()

    def _proof(self) -> dict[str, str]:
        """The headers by which JupyterLab's page shows its server that it is logged in."""
        cookies = {c.name: str(c.value) for c in self.web.cookies if not c.path.startswith("/hub")}
        jar = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return {"X-XSRFToken": cookies["_xsrf"], "Cookie": jar}

    def start_kernel(self) -> None:
        self.kernel = self.api("POST", "api/kernels", {"name": "python3"})["id"]

    def run(self, *cells: str) -> str:
        """What some cells print. One that fails is an error."""
        channel = websocket.create_connection(
            f"ws{self.server.removeprefix('http')}/api/kernels/{self.kernel}/channels",
            header=self._proof(),
            socket=socket.create_connection(("127.0.0.1", self.hub.port), PATIENCE),
            timeout=PATIENCE,
        )
        with closing(channel):
            return "".join(_execute(channel, code) for code in cells)

    def type(self, command: str) -> str:
        """What a shell command prints, errors and all."""
        return self.run(f"print(__import__('subprocess').getoutput({command!r}))").strip()

    def leave(self) -> None:
        self.web.close()


def _execute(channel: websocket.WebSocket, code: str) -> str:
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    channel.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    printed = ""
    while True:
        frame = channel.recv()
        if isinstance(frame, bytes):  # a widget's data
            continue
        message = json.loads(frame)
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        content = message["content"]
        assert message["msg_type"] != "error", f"{content['ename']}: {content['evalue']}"
        if message["msg_type"] == "stream":
            printed += content["text"]
        if content.get("execution_state") == "idle":
            return printed
