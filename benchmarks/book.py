"""Time `course book` against a stock `jupyter-book build` that executes the same notebooks.

    python benchmarks/book.py

Everything happens in a temporary copy of the course. The first build starts with an empty cache,
so it includes downloading the book's scripts and compressing every figure. That needs Linux,
where XDG_CACHE_HOME moves the cache.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
import nbformat
import yaml

from course_utils import paths

COURSE = [sys.executable, "-m", "course_utils"]
STOCK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
EDITS = {"markdown": "\n\nOne more sentence.", "code": "\n# one more comment"}


def seconds(command: list[str], copy: Path) -> float:
    environment = os.environ | {
        "PYTHONPATH": str(copy),
        "XDG_CACHE_HOME": str(copy / "cache"),
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # both sides find matplotlib's fonts indexed
    }
    start = time.perf_counter()
    result = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return time.perf_counter() - start


def stock_build(copy: Path) -> float:
    folder = copy / "stock"
    shutil.copytree(copy / "notebooks", folder / "notebooks")
    settings = yaml.safe_load((copy / "jupyter_book.yml").read_bytes())
    (folder / "_toc.yml").write_text(yaml.safe_dump(settings.pop("toc")), encoding="utf-8")
    settings["execute"] = {"execute_notebooks": "force", "timeout": 600}
    (folder / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    elapsed = seconds([*STOCK, "build", str(folder)], copy)
    if failures := list(folder.rglob("*.err.log")):
        sys.exit(f"The stock build could not run {', '.join(path.name for path in failures)}.")
    return elapsed


def rebuild_after_edit(lesson: Path, cell_type: str, copy: Path) -> float:
    notebook = nbformat.read(lesson, as_version=4)
    next(cell for cell in notebook.cells if cell.cell_type == cell_type).source += EDITS[cell_type]
    nbformat.write(notebook, lesson)
    return seconds([*COURSE, "book"], copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="edit every Nth lesson")
    every = parser.parse_args().every
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for name in ("course_utils", "data", "notebooks"):
            shutil.copytree(paths.ROOT / name, copy / name)
        shutil.copy(paths.BOOK_CONFIG, copy)
        seconds([*COURSE, "refresh"], copy)  # as the notebooks are when committed
        shutil.rmtree(copy / "cache", ignore_errors=True)

        stock = stock_build(copy)
        times = {"stock jupyter-book build": stock}
        times["first build"] = seconds([*COURSE, "book"], copy)
        lessons = sorted((copy / "notebooks").glob("[0-9][0-9]-*.ipynb"))[::every]
        for cell_type, what in (("markdown", "text"), ("code", "code")):
            rebuilds = [rebuild_after_edit(lesson, cell_type, copy) for lesson in lessons]
            times[f"a lesson's {what} edited, median"] = statistics.median(rebuilds)
            times[f"a lesson's {what} edited, slowest"] = max(rebuilds)
    print("| Build | Seconds | Times faster |\n|---|--:|--:|")
    for name, elapsed in times.items():
        print(f"| {name} | {elapsed:.1f} | {stock / elapsed:.1f} |")


if __name__ == "__main__":
    main()
