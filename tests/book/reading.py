"""Which pages the real book has, and how to visit one as a reader would."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from course_tools.book import vendor
from course_utils import paths

AXE = vendor.Package(
    "axe-core",
    "4.14.1",
    "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
    "MPL-2.0",
    ("axe.min.js",),
)
# COURSE_PAGES="welcome 02-least-squares" builds and tests just those.
ONLY = os.environ.get("COURSE_PAGES", "").split()


def _listed():
    toc = yaml.safe_load(paths.BOOK_CONFIG.read_bytes())
    files = [toc["root"]] + [entry["file"] for part in toc["parts"] for entry in part["chapters"]]
    return [Path(name).stem for name in files]


PAGES = {name: f"{name if n else 'index'}.html" for n, name in enumerate(ONLY or _listed())}

READY = """() =>
    [...document.querySelectorAll(".output-widget")].every((output) =>
        output.querySelector(".widget-subarea")?.textContent &&
        (!output.querySelector(".cu-explorer") || output.querySelector(".cu-plot svg *")))
    && [...document.querySelectorAll(".math")].every((m) => m.querySelector("mjx-container"))
    && !document.querySelector(".practice:not(:has(.cu-question > *))")
    && [...document.images].every((image) => image.complete)
    && document.fonts.status === "loaded"
"""


def read_all_of(page, url):
    """Open a page and all its folds, and wait for every figure, formula and widget."""
    page.goto(url)
    page.evaluate("""() => {
        for (const fold of document.querySelectorAll("details")) fold.open = true;
        for (const image of document.images) image.loading = "eager";
    }""")
    page.wait_for_function(READY)


def serious_violations(page, rules=None):
    vendor.fetch(AXE)
    if page.evaluate("typeof axe === 'undefined'"):
        page.add_script_tag(path=AXE.folder / "axe.min.js")
    options = {"resultTypes": ["violations"], "preload": False}
    options |= {"runOnly": rules} if rules else {}
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        f"{violation['id']}: {node['html'][:150]}: {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def sideways_scroll(page):
    return page.locator("html").evaluate("(root) => root.scrollWidth - root.clientWidth")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """The address of `folder` on a loopback server, under a sub-path."""
    handler = partial(QuietHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()
