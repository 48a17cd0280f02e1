"""JupyterHub's settings. `course-hub start` reads them, and then any in state/local_config.py."""

import sys

from course_hub.site import VARIABLE, Site
from course_hub.spawner import SocketSpawner

c = get_config()  # type: ignore[name-defined]  # noqa: F821
site = Site.open()
python = [sys.executable, "-I", "-m"]  # -I: a student's own pandas.py can't stop their server
environment = {VARIABLE: str(site.root)}

c.JupyterHub.bind_url = f"http://127.0.0.1:{site.port}"
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{site.port + 1}"
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{site.port + 2}"
c.JupyterHub.public_url = site.address
# On one shared host name, a page from one student's server could act as whoever opened it.
c.JupyterHub.subdomain_host = site.address
c.JupyterHub.cookie_host_prefix_enabled = site.address.startswith("https:")

# Nobody is an administrator, so nobody can open another's server.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {site.group}

c.JupyterHub.spawner_class = SocketSpawner
c.Spawner.cmd = [*python, "course_hub.server"]
c.Spawner.environment = environment | {
    # Threads only get in each other's way when a whole class fits models at once.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Arrow's own allocator reserves 1 GB for pandas' first text column, which the limit counts.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
c.Spawner.mem_limit = "2G"  # for each process of a student's: see server.py
c.Spawner.http_timeout = 600  # a class logs in within the same minute

c.JupyterHub.services = [
    {
        "name": "homework-desk",
        "command": [*python, "course_hub.desk"],
        "user": site.instructor,
        "cwd": str(site.exchange),
        "environment": environment,
    },
    {
        "name": "idle-culler",
        "command": [*python, "jupyterhub_idle_culler", "--timeout=3600"],
    },
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]

if (local := site.state / "local_config.py").exists():
    load_subconfig(str(local))  # type: ignore[name-defined]  # noqa: F821
