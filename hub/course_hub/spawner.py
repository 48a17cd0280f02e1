"""Starts each user's server on a socket that only root can reach or replace.

A port on loopback is anybody's once its server stops. JupyterHub's `internal_ssl` would not help,
since every user holds a certificate for 127.0.0.1. Nor would a socket in the user's own folder,
which they could swap for a link to any that root can open. So the hub makes the socket, and the
server inherits it.
"""

import socket
from pathlib import Path
from urllib.parse import quote

from jupyterhub.spawner import LocalProcessSpawner

from course_hub.site import LISTENER


class SocketSpawner(LocalProcessSpawner):
    popen_kwargs: dict[str, object]
    environment: dict[str, object]

    @property
    def socket_path(self) -> Path:
        """Within `state`, where the hub and proxy run. A URL would lose a full path's capitals."""
        return Path("servers", str(self.user.id))

    async def start(self) -> str:
        path = self.socket_path
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            listener.listen()
            self.popen_kwargs = {**self.popen_kwargs, "pass_fds": [listener.fileno()]}
            self.environment = {**self.environment, LISTENER: str(listener.fileno())}
            await super().start()
        return await self.get_url()

    async def get_url(self) -> str:
        """The hub asks again when it restarts, and finds the server still running."""
        # Without this, the hub would add a port, and the proxy take that for part of the path.
        self.server.connect_url = f"http+unix://{quote(str(self.socket_path), safe='')}"
        return str(self.server.url)
