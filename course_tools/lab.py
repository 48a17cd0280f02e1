"""`course lab`: start JupyterLab in a student's own copy of the lessons."""

import argparse
import os
from pathlib import Path

from course_tools.student.copies import NEWS, RECORD, copy_lessons
from course_utils import paths
from course_utils.errors import CourseError
from course_utils.files import replace_file

SETTINGS = Path(__file__).with_name("lab_settings")


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "lab",
        help="work through the lessons in JupyterLab, in a copy of your own",
        description="Copy the lessons to a folder, keeping any work there, and start JupyterLab.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="where your copy lives (default: my-course, or the one that you used last)",
    )
    jupyter = parser.add_argument_group("passed on to JupyterLab")
    jupyter.add_argument("--no-browser", action="store_true", help="only print the address")
    jupyter.add_argument("--port", type=int, help="the port to listen on")
    jupyter.add_argument("--ip", help="the address to listen on (default: this computer only)")
    jupyter.add_argument("--allow-root", action="store_true", help="run as root, as in a container")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    folder = (options.folder or _usual_folder()).resolve()
    _check(folder)
    print(*copy_lessons(folder), sep="\n")
    replace_file(_last_folder(), bytes(folder))
    if paths.IN_KIT or paths.IN_CLONE:
        print("Another day, start with `python run.py update` to get any new corrections.")
    print(
        "Starting JupyterLab. To stop it, save your work and press Ctrl+C here twice.", flush=True
    )
    arguments = ["--no-browser"] * options.no_browser + ["--allow-root"] * options.allow_root
    arguments += [f"--port={options.port}"] * (options.port is not None)
    arguments += [f"--ip={options.ip}"] * (options.ip is not None)
    _start_jupyterlab(folder, arguments)


def _usual_folder() -> Path:
    """The copy that is here, or else the last one used, so that a fresh download finds it."""
    last = _last_folder()
    remembered = [Path(os.fsdecode(last.read_bytes()))] if last.exists() else []
    known = (Path.cwd(), Path("my-course"), *remembered)
    # A kit may be thrown away for a newer one, so no work is kept inside it.
    new = Path.home() / "my-course" if paths.IN_KIT else Path("my-course")
    return next((folder for folder in known if (folder / RECORD).exists()), new)


def _last_folder() -> Path:
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir(), "regression-course", "last-folder")


def _check(folder: Path) -> None:
    originals = (paths.NOTEBOOKS, paths.HOMEWORK, paths.DATA, paths.PACKAGE, SETTINGS.parent)
    if folder == paths.ROOT or any(folder.is_relative_to(each.resolve()) for each in originals):
        raise CourseError(
            f"{folder} holds the course's own files. Your work needs a folder of its own: "
            "try `course lab ~/my-course`."
        )
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder: `course lab my-course`.")


def _start_jupyterlab(folder: Path, arguments: list[str]) -> None:
    # The kernel must be this Python, whatever other kernels the student has installed.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    earlier = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, (earlier, str(SETTINGS))))
    os.chdir(folder)
    first_page = NEWS if Path(NEWS).exists() else "welcome.ipynb"

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            "--log-level=WARN",  # leaves the address, and little else
            f"--LabApp.default_url=/lab/tree/{first_page}",
            # These three would each call an outside host.
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LabApp.news_url=None",
            *arguments,
        ]
    )
