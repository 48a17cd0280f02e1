"""The published lessons, on Colab's libraries alone. It is slow, so only the Colab script runs it.

COLAB_VENV names that environment, which must not have the helper yet.
"""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from course_tools.book import conventions, execution
from course_tools.student import colab
from course_tools.student.downloads import write_downloads
from course_tools.student.site import Site
from course_utils.paths import NOTEBOOKS
from tests.browser import LAPTOP, PHONE
from tests.colab.serving import served
from tests.explore.pages import Shown
from tests.explore.test_every_explorer import NAMES
from tests.lab.server import private_environment, serving
from tests.notebooks.making import code

LESSONS = [*filter(conventions.is_lesson, sorted(NOTEBOOKS.glob("*.ipynb")))]


class Colab:
    def __init__(self, folder, site):
        self.folder, self.site = folder, site
        self.programs = Path(os.environ["COLAB_VENV"], "bin")

    def run(self, program, *arguments):
        done = subprocess.run(
            [self.programs / program, *arguments],
            cwd=self.folder,
            env=private_environment(self.folder),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def packages(self):
        return set(self.run("pip", "list", "--format=freeze").split())

    def publish(self, name, notebook):
        published = colab.lesson(notebook, self.site, {})
        for cell in published.cells:
            cell.metadata.pop("tags", None)  # Colab ignores them
        nbformat.write(published, self.folder / name)
        return name

    def run_all(self, name, notebook):
        self.run("jupyter-execute", "--inplace", self.publish(name, notebook))
        return execution.read(self.folder / name)


def notebook_of(*sources):
    kernel = {"name": "python3", "display_name": "Python 3"}
    return nbformat.v4.new_notebook(cells=list(map(code, sources)), metadata={"kernelspec": kernel})


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """Once a first notebook has installed the helper from the site."""
    published = tmp_path_factory.mktemp("site")
    with served(published) as address, pytest.MonkeyPatch.context() as patch:
        write_downloads({}, Site(address), published)
        made = Colab(tmp_path_factory.mktemp("content"), Site(address))
        patch.setenv("PATH", str(made.programs), prepend=os.pathsep)
        patch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
        for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
            patch.delenv(name, raising=False)
        made.before = made.packages()
        made.run_all("first.ipynb", notebook_of("import course_utils"))
        yield made


def test_the_helper_is_installed_and_no_package_is_replaced(machine):
    after = machine.packages()
    assert {"pandas==2.2.3", "ipywidgets==7.7.1"} < machine.before < after
    assert "regression_course_helper==1" in after - machine.before


@pytest.mark.parametrize(
    "lesson", [*LESSONS, NOTEBOOKS / "your-own-data.ipynb"], ids=lambda p: p.stem
)
def test_a_lesson_runs(machine, lesson):
    ran = machine.run_all(lesson.name, execution.read(lesson))
    assert not ran.cells[0].outputs, "the helper was installed again"
    assert "image/png" in nbformat.writes(ran)


@contextmanager
def running(machine, browser, name, cells, device):
    """A page of Jupyter Notebook 6, which has begun to run these cells."""
    machine.publish(name, notebook_of("import course_utils as cu", *cells))
    command = [machine.programs / "jupyter-notebook"]
    # This server can't be given port 0, but it moves on from a port that is taken.
    server = serving(command, machine.folder, machine.folder, port=18888)
    with server as address, browser.new_page(**device) as page:
        page.set_default_timeout(300_000)
        page.goto(address.replace("/?", f"/notebooks/{name}?"))
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.comm_manager.targets['jupyter.widget']"
            " && Jupyter.notebook.kernel.info_reply.status"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        yield page


def test_a_finger_drags_a_slider_or_scrolls_past_it_on_ipywidgets_7(machine, browser):
    room = "print('\\n' * 40)"
    cells = [room, "cu.explore.least_squares()", room]
    with running(machine, browser, "touch.ipynb", cells, PHONE) as page:
        page.locator(".cu-readout dd").first.wait_for()
        page.wait_for_function("!document.querySelector('.cell.running')")
        shown = Shown(page.locator(".cu-explorer"), None)
        rail, handle = page.locator(".ui-slider").last, page.locator(".ui-slider-handle").last
        for start, right in ((handle, 60), (rail, -60)):
            start.evaluate("(part) => part.scrollIntoView({block: 'center'})")
            before, left = shown.numbers, handle.bounding_box()["x"]
            shown.swipe(start, right, 10)
            assert handle.bounding_box()["x"] - left == pytest.approx(right, abs=10)
            assert shown.numbers != before
        # Scrolling comes last, since a page glides on after the finger has left it.
        dragged = shown.numbers
        for start in (handle, rail):
            start.evaluate("(part) => part.scrollIntoView({block: 'center'})")
            top = start.bounding_box()["y"]
            shown.swipe(start, 30, 120)
            page.wait_for_function(
                "([part, top]) => part.getBoundingClientRect().y > top + 50",
                arg=[start.element_handle(), top],
                timeout=30_000,
            )
            assert shown.numbers == dragged


def test_explorers_and_self_checks_work_on_ipywidgets_7(machine, browser):
    cells = [f"cu.explore.{name}()" for name in NAMES]
    question = "cu.ask('Two and two?', answer=4, why='Add.')"
    with running(machine, browser, "live.ipynb", [*cells, question], LAPTOP) as page:
        answer = page.get_by_role("textbox", name="Your answer")
        answer.fill("4")
        answer.press("Enter")
        expect(page.locator(".cu-reply")).to_have_text("Right. Add.")
        for number, explorer_name in enumerate(NAMES):
            explorer = page.locator(".cu-explorer").nth(number)
            explorer.locator(".cu-plot > svg[viewBox]").first.wait_for()
            canvas = explorer.locator(".cu-canvas")
            before = canvas.inner_html()
            controls = explorer.locator(".ui-slider-handle, .cu-controls input:not(:checked)")
            if not controls.count():
                explorer.get_by_role("button", name="The extra point").press("ArrowUp")
            elif controls.first.get_attribute("type"):
                controls.first.click()
            else:
                is_last = "left: 100%" in controls.first.get_attribute("style")
                controls.first.press("Home" if is_last else "End")
            page.wait_for_function(
                "([canvas, before]) => canvas.innerHTML != before",
                arg=[canvas.element_handle(), before],
                timeout=30_000,
            )
            explorer.screenshot(path=machine.folder / f"{explorer_name}.png")
        line = page.locator(".cu-explorer").nth(NAMES.index("least_squares"))
        line.get_by_role("button", name="Show the best fit").click()
        expect(line.locator(".widget-readout").last).to_contain_text("6.9", timeout=30_000)
