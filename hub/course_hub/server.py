"""One user's JupyterLab. The hub starts it with that user's rights."""

import getpass
import os
import resource
import socket
from pathlib import Path

from jupyter_server import DEFAULT_JUPYTER_SERVER_PORT
from jupyter_server.serverapp import ServerApp
from jupyterhub.singleuser import main as serve

from course_hub.site import LISTENER, Site
from course_hub.student import own_copy
from course_tools import lab
from course_tools.student.copies import NEWS, copy_lessons
from course_utils.errors import CourseError


def main() -> None:
    os.umask(0o077)  # even what is saved in /tmp is private
    site, home = Site.open(), Path.home()
    runtime = home / ".run"
    os.environ["JUPYTER_RUNTIME_DIR"] = str(runtime)
    folder = own_copy()
    try:
        copy_lessons(folder)
    except (CourseError, OSError) as error:  # they need their server to put that right
        print(f"The lessons in {folder} were not updated: {error}", flush=True)
    if getpass.getuser() == site.instructor:
        root, page = home, "/lab"
        os.chdir(site.classroom)  # where Formgrader looks for nbgrader_config.py
    else:
        root = folder if folder.is_dir() else home
        page = f"/lab/tree/{NEWS}" if (root / NEWS).exists() else "/lab/tree/welcome.ipynb"
        os.environ["JUPYTER_CONFIG_PATH"] = str(lab.SETTINGS)
        os.chdir(root)
        if most := int(os.environ.get("MEM_LIMIT", 0)):  # a runaway cell gets a MemoryError
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    serve(
        [
            f"--ServerApp.root_dir={root}",
            f"--ServerApp.default_url={page}",
            f"--LabApp.default_url={page}",
            # It opens no port. Jupyter accepts a socket only if the port is left at its default.
            f"--ServerApp.sock={runtime / 'server'}",
            f"--ServerApp.port={DEFAULT_JUPYTER_SERVER_PORT}",
            "--ServerApp.jpserver_extensions=course_hub.server=True",
            # Any user of the computer can listen to a kernel's TCP port, and so read its outputs.
            "--KernelManager.transport=ipc",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LabApp.news_url=None",
        ]
    )


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    """Jupyter calls these three, by these names."""
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: ServerApp) -> None:
    """Too early to listen: there is no HTTP server yet."""


async def _start_jupyter_server_extension(app: ServerApp) -> None:
    listener = socket.socket(fileno=int(os.environ.pop(LISTENER)))
    listener.set_inheritable(False)
    listener.setblocking(False)
    app.http_server.add_socket(listener)


if __name__ == "__main__":
    main()
