"""The desk at which students fetch and hand in homework. It runs with the instructor's rights.

Linux says who is at the other end of the socket, and the desk's own clock says when, so a student
supplies neither. What they hand in is stored as it came, and never opened here.

A request is a line of JSON and then `size` bytes. A reply is a line of JSON and then the rest.
"""

import json
import os
import pwd
import socket
import socketserver
import struct
import threading
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from course_hub.site import Site
from course_utils.errors import CourseError
from course_utils.files import replace_file

MB = 1_000_000
LARGEST = 50 * MB  # one attempt, zipped
ALLOWANCE = 200 * MB  # all of a student's attempts at one assignment
MOST_ATTEMPTS = 100
TOO_LARGE = f"That is over {LARGEST // MB} MB. Move out the files that you don't need."
STAMP = "%Y%m%dT%H%M%S.%f%z"


def ask(site: Site, action: str, assignment: str = "", work: bytes = b"") -> tuple[str, bytes]:
    """The desk's words, and any zip that comes with them."""
    if len(work) > LARGEST:
        raise CourseError(TOO_LARGE)
    request = {"action": action, "assignment": assignment, "size": len(work)}
    try:
        with socket.socket(socket.AF_UNIX) as line, line.makefile("rb") as replies:
            line.connect(str(site.socket))
            line.sendall(json.dumps(request).encode() + b"\n" + work)
            reply, content = json.loads(replies.readline()), replies.read()
    except (OSError, ValueError):
        raise CourseError("The hub did not answer. Try again, or tell your instructor.") from None
    if not reply["ok"]:
        raise CourseError(reply["words"])
    return reply["words"], content


def handed_in(attempt: Path) -> datetime:
    return datetime.strptime(attempt.stem.rpartition("@")[2], STAMP)


def answer(site: Site, login: str, action: str, assignment: str, work: bytes) -> tuple[str, bytes]:
    posted = sorted(path.stem for path in site.exchange.glob("posted/*.zip"))
    if action == "list":
        lines = [f"{name}: {_standing(site, login, name)}" for name in posted]
        return "\n".join(lines) or "No homework has been posted.", b""
    if assignment not in posted:
        choice = f"Name one of these: {', '.join(posted)}." if posted else "Nothing has yet."
        raise CourseError(f"{assignment!r} has not been posted. {choice}")
    if action == "check":
        return "", b""
    if action == "fetch":
        return "", site.posted(assignment).read_bytes()
    if action == "submit":
        _receive(site, login, assignment, work)
        return f"{assignment}: {_standing(site, login, assignment)}", b""
    if action == "feedback":
        if not (feedback := site.feedback(assignment) / f"{login}.zip").exists():
            raise CourseError(f"You have no feedback on {assignment} yet.")
        return "", feedback.read_bytes()
    raise CourseError(f"The desk can't {action!r}.")


def _attempts(site: Site, login: str, assignment: str) -> list[Path]:
    return sorted((site.received(assignment) / login).glob("*.zip"))


def _standing(site: Site, login: str, assignment: str) -> str:
    words = "not handed in."
    if attempts := _attempts(site, login, assignment):
        words = f"handed in by {login} at {handed_in(attempts[-1]):%Y-%m-%d %H:%M:%S %Z}."
    if (site.feedback(assignment) / f"{login}.zip").exists():
        words += " Your feedback is ready."
    return words


def _receive(site: Site, login: str, assignment: str, work: bytes) -> None:
    earlier = _attempts(site, login, assignment)
    if earlier and earlier[-1].read_bytes() == work:
        return  # the same work again keeps its first time
    used = sum(path.stat().st_size for path in earlier)
    if len(earlier) >= MOST_ATTEMPTS or used + len(work) > ALLOWANCE:
        raise CourseError("There is no room for another attempt. Send it to your instructor.")
    name = f"{login}@{datetime.now(UTC):{STAMP}}.zip"
    replace_file(site.received(assignment) / login / name, work)


class Visit(socketserver.StreamRequestHandler):
    server: "Desk"
    timeout = 60

    def handle(self) -> None:
        caller = self.request.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        _process, user, _group = struct.unpack("iII", caller)
        with self.server.turns[user]:
            try:
                words, content = answer(self.server.site, pwd.getpwuid(user).pw_name, *self.read())
                reply = {"ok": True, "words": words}
            except CourseError as error:
                reply, content = {"ok": False, "words": str(error)}, b""
            self.wfile.write(json.dumps(reply).encode() + b"\n" + content)

    def read(self) -> tuple[str, str, bytes]:
        try:
            request = json.loads(self.rfile.readline(1000))
            action, assignment, size = request["action"], request["assignment"], request["size"]
            if not 0 <= size <= LARGEST:
                raise CourseError(TOO_LARGE)
            work = self.rfile.read(size)
        except (KeyError, TypeError, ValueError):
            raise CourseError("That was not understood. Use the `homework` command.") from None
        if len(work) < size:
            raise CourseError("Only part of it arrived. Try again.")
        return action, assignment, work


class Desk(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, site: Site) -> None:
        self.site = site
        self.turns: dict[int, threading.Lock] = defaultdict(threading.Lock)  # one request a user
        site.socket.unlink(missing_ok=True)
        super().__init__(str(site.socket), Visit)
        site.socket.chmod(0o666)  # its folder admits only the hub's group


if __name__ == "__main__":
    os.umask(0o077)
    Desk(Site.open()).serve_forever()
