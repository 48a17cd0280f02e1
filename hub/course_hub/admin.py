"""`course-hub`: what root does to set up a hub, give a class its accounts, and run it."""

import argparse
import fcntl
import grp
import os
import pwd
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from course_hub.site import DEFAULT, VARIABLE, Site
from course_tools.teach.roster import read_roster
from course_utils.display import listing
from course_utils.errors import CourseError

PROGRAMS = Path(sys.executable).parent
PATH = f"{PROGRAMS}:/usr/local/bin:/usr/bin:/bin"
LOGIN = re.compile(r"[a-z][a-z0-9_.-]{0,30}")
LONGEST_HOME = 52  # the path of a kernel's socket adds 55 characters, and Linux allows 107


def setup(options: argparse.Namespace) -> None:
    root, homework = options.site.resolve(), options.homework.resolve()
    site = Site(root, options.instructor, options.group, options.address.rstrip("/"), options.port)
    if root.exists():
        raise CourseError(f"{root} exists already. Name a new folder with --site.")
    if not _is_open(root.parent):
        raise CourseError(f"Students could not reach {root}. Name another folder with --site.")
    if not any(homework.glob("*/*.ipynb")):
        raise CourseError(f"{homework} should hold a folder for each assignment, like hw1.")
    # A clone's history holds the solutions too.
    for folder in (homework, *(up for up in homework.parents if (up / ".git").exists())):
        if _is_open(folder):
            raise CourseError(
                f"Students could read the solutions in {folder}. Move the clone into /root."
            )
    address = urlsplit(site.address)
    is_trial = address.scheme == "http" and (address.hostname or "").endswith(".localhost")
    if address.path or not (is_trial or (address.scheme == "https" and address.hostname)):
        raise CourseError("Give an address like https://hub.example.edu, with no path.")
    if site.group in {group.gr_name for group in grp.getgrall()}:
        raise CourseError(f"There is a group called {site.group}. Name a new one with --group.")
    _check_logins(site, [site.instructor])

    subprocess.run(["groupadd", site.group], check=True)
    root.mkdir(0o755)
    site.homes.mkdir(0o711)
    site.state.mkdir(0o700)
    site.save()
    _add_account(site, site.instructor)
    for folder, mode in (
        (site.homework, 0o700),
        (site.exchange, 0o700),
        (site.socket.parent, 0o750),
    ):
        folder.mkdir(mode)
        shutil.chown(folder, site.instructor, site.group)
    for assignment in homework.glob("[!.]*/"):
        shutil.copytree(assignment, site.homework / assignment.name)
    for path in site.homework.rglob("*"):
        shutil.chown(path, site.instructor)


def enrol(options: argparse.Namespace) -> None:
    """Make the class, or update it, and give an account to each student who has none."""
    site = Site.open(options.site)
    students = read_roster(options.roster, options.id_column).students
    logins = [student.id.lower() for student in students]
    if site.instructor in logins:
        raise CourseError(f"{site.instructor} is the instructor. Take that row out of the roster.")
    members = grp.getgrnam(site.group).gr_mem
    new = [login for login in logins if login not in members]
    _check_logins(site, new)
    with TemporaryDirectory() as folder:
        roster = Path(shutil.copy(options.roster, folder))
        for path in (roster, roster.parent):
            shutil.chown(path, site.instructor)
        command = [str(PROGRAMS / "course"), "teach", "init", str(site.classroom)]
        command += [f"--roster={roster}", f"--homework={site.homework}"]
        for name, value in (("id-column", options.id_column), ("timezone", options.timezone)):
            if value:
                command.append(f"--{name}={value}")
        # Never as root: a class's nbgrader_config.py is a program that the instructor can edit.
        subprocess.run(
            command,
            user=site.instructor,
            group=pwd.getpwnam(site.instructor).pw_gid,
            extra_groups=[],
            cwd=folder,
            env={"HOME": str(site.classroom.parent), "PATH": PATH},
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,  # which leaves only the passwords on standard output
            start_new_session=True,
            check=True,
        )
    for login in new:
        _add_account(site, login)


def start(options: argparse.Namespace) -> None:
    site = Site.open(options.site)
    if not site.classroom.exists():
        raise CourseError("There is no class yet. Run `course-hub enrol` first.")
    # A second hub would share the first one's database, and with it everybody's servers.
    lock = os.open(site.state, os.O_RDONLY)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise CourseError(f"The hub in {site.root} is running already.") from None
    os.chdir(site.state)
    os.umask(0o077)
    config = Path(__file__).with_name("jupyterhub_config.py")
    environment = {VARIABLE: str(site.root), "PATH": PATH, "LANG": "C.UTF-8"}
    os.execve(PROGRAMS / "jupyterhub", ["jupyterhub", f"--config={config}"], environment)


def _is_open(folder: Path) -> bool:
    """Whether a user with no special rights can enter it."""
    return all(each.stat().st_mode & 0o001 for each in (folder, *folder.parents))


def _check_logins(site: Site, logins: list[str]) -> None:
    unfit = [
        login
        for login in logins
        if not LOGIN.fullmatch(login) or len(bytes(site.homes / login)) > LONGEST_HOME
    ]
    if unfit:
        raise CourseError(
            f"These can't be logins: {listing(unfit, 12)}. A login is short, starts with a letter, "
            "and has only small letters, digits and _.- in it. Choose a roster's column of such "
            "names with --id-column, or add one."
        )
    in_use = {user.pw_name for user in pwd.getpwall()} | {group.gr_name for group in grp.getgrall()}
    if taken := sorted((in_use | {site.group}) & set(logins)):
        raise CourseError(
            f"This computer already uses the name {listing(taken, 12)}, so no account was made. "
            "Choose another."
        )


def _add_account(site: Site, login: str) -> None:
    """With a home that nobody else can enter. Prints the login and its password."""
    home = ["--create-home", f"--home-dir={site.homes / login}", "--key=HOME_MODE=0700"]
    groups = ["--user-group", f"--groups={site.group}"]
    rest = ["--shell=/bin/bash", "--no-log-init", "--key=SUB_UID_COUNT=0", "--key=SUB_GID_COUNT=0"]
    subprocess.run(["useradd", *home, *groups, *rest, login], check=True)
    password = secrets.token_hex(8)
    subprocess.run(["chpasswd"], input=f"{login}:{password}", text=True, check=True)
    print(login, password, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="course-hub", description="docs/hub.md is the guide.")
    parser.add_argument("--site", type=Path, default=DEFAULT, help=f"default: {DEFAULT}")
    steps = parser.add_subparsers(required=True, metavar="STEP")

    step = steps.add_parser("setup", help="make the hub's folder and the instructor's account")
    step.set_defaults(run=setup)
    step.add_argument("--instructor", required=True, metavar="LOGIN", help="a new login")
    step.add_argument("--homework", required=True, type=Path, metavar="DIR", help="the assignments")
    step.add_argument("--address", required=True, help="such as https://hub.example.edu")
    # Only root can listen below 1024, so no student can stand in for the hub while it is stopped.
    step.add_argument("--port", type=int, default=480, help="the first of three on 127.0.0.1")
    step.add_argument("--group", default="course-hub", help="a new group, for all who may log in")

    step = steps.add_parser("enrol", help="make or update the class, and print new passwords")
    step.set_defaults(run=enrol)
    step.add_argument("roster", type=Path, help="from your LMS, or your own")
    step.add_argument("--id-column", metavar="NAME", help="the column that holds the logins")
    step.add_argument("--timezone", metavar="ZONE", help="such as America/New_York")

    steps.add_parser("start", help="run the hub until it is stopped").set_defaults(run=start)

    options = parser.parse_args()
    if os.geteuid():
        sys.exit("course-hub: Run this as root.")
    os.umask(0o022)
    try:
        options.run(options)
    except (CourseError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"course-hub: {error}")
