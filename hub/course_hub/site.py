"""A hub's folder and its settings. Only root can change either."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from course_utils.errors import CourseError

DEFAULT = Path("/srv/course-hub")
VARIABLE = "COURSE_HUB"  # names the folder to every process that the hub starts
LISTENER = "COURSE_HUB_LISTENER"  # tells a server the descriptor of the socket that it inherits


@dataclass(frozen=True)
class Site:
    root: Path
    instructor: str
    group: str  # whose members may log in
    address: str  # as a browser sees it
    port: int  # on 127.0.0.1, with the next two

    @classmethod
    def open(cls, root: Path | None = None) -> "Site":
        root = (root or Path(os.environ.get(VARIABLE, DEFAULT))).resolve()
        try:
            return cls(root, **json.loads((root / "hub.json").read_bytes()))
        except FileNotFoundError:
            raise CourseError(f"There is no hub in {root}. `course-hub setup` makes one.") from None

    def save(self) -> None:
        settings = asdict(self)
        del settings["root"]
        (self.root / "hub.json").write_text(json.dumps(settings, indent=1), encoding="utf-8")

    @property
    def homes(self) -> Path:
        return self.root / "home"

    @property
    def state(self) -> Path:
        """JupyterHub's database and secrets."""
        return self.root / "state"

    @property
    def homework(self) -> Path:
        """The assignments as they were shipped, solutions and all."""
        return self.root / "homework"

    @property
    def classroom(self) -> Path:
        return self.homes / self.instructor / "class"

    @property
    def socket(self) -> Path:
        return self.root / "desk" / "socket"

    @property
    def exchange(self) -> Path:
        return self.root / "exchange"

    def posted(self, assignment: str) -> Path:
        return self.exchange / "posted" / f"{assignment}.zip"

    def received(self, assignment: str) -> Path:
        """Holds a folder for each login, with a zip for each attempt."""
        return self.exchange / "received" / assignment

    def feedback(self, assignment: str) -> Path:
        """Holds a zip for each login."""
        return self.exchange / "feedback" / assignment
