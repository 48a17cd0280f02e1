"""The same widgets in JupyterLab, with a live kernel."""

import pandas as pd
from playwright.sync_api import expect
from pytest import approx

import course_utils as cu
from tests.browser import watched_page
from tests.explore.lab import command, jupyterlab, open_notebook, run_cell
from tests.explore.pages import Shown, line_in

PRICES = {"g": ["$5 to $9", "$5 to $9", "more", "more"], "y": [1, 2, 4, 7]}
PART_FIVE = ["scales", "power", "missing", "s_curve", "threshold", "penalty", "projection"]
CELLS = [
    "import course_utils as cu\nimport pandas as pd\nfit = cu.explore.least_squares()\nfit",
    "print('slope', round(fit.widgets['slope'].value, 2))\nfit.widgets['slope'].value = 2.0",
    "cu.ask('Is $5 less than $9 by?', answer=4, why='Subtract.')",
    f"cu.explore.baseline('y ~ g', pd.DataFrame({PRICES}))",
    "cu.explore.drag_point()",
    f"display(*(getattr(cu.explore, name)() for name in {PART_FIVE}))",
]


def test_explorers_and_questions_work_with_a_kernel(browser, tmp_path):
    tall = {"width": 1400, "height": 2600}
    with jupyterlab(tmp_path, *CELLS) as address, watched_page(browser, viewport=tall) as page:
        open_notebook(page, address)

        def shown_by(cell, widget=None):
            run_cell(page, cell)
            return Shown(page.locator(".jp-CodeCell").nth(cell).locator(".cu-widget"), widget)

        fit = shown_by(0, cu.explore.least_squares())
        fit.drag(fit.slider("slope"), 60, 0)
        assert line_in(fit.words)[1] > 1
        fit.press("Show the best fit")
        best = cu.lm("rent ~ size", cu.load("munich_rent")).params
        assert line_in(fit.words) == approx(best.tolist(), rel=0.005)

        run_cell(page, 1)
        expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("slope 6.9")
        expect(fit.root).to_contain_text("2.00 × size")

        question = shown_by(2)
        assert question.answer("$4") == "Right. Subtract."

        groups = shown_by(3, cu.explore.baseline("y ~ g", pd.DataFrame(PRICES)))
        groups.set(base=1)
        assert groups.numbers == {"intercept": "5.50", "g: $5 to $9": "−4.00"}
        expect(groups.root.get_by_role("radio", name="$5 to $9")).to_be_visible()

        point = shown_by(4)
        before = line_in(point.words)
        point.root.get_by_role("button", name="The extra point").press("ArrowUp")
        point.settle()
        assert line_in(point.words)[1] > before[1]

        run_cell(page, 5)
        explorers = page.locator(".jp-CodeCell").nth(5).locator(".cu-explorer")
        expect(explorers).to_have_count(len(PART_FIVE), timeout=60_000)
        for explorer in explorers.all():
            expect(explorer.locator(".cu-readout dd").first).to_be_visible()
            before = explorer.locator(".cu-readout").inner_text()
            explorer.get_by_role("slider").first.press("ArrowRight")
            expect(explorer.locator(".cu-readout")).not_to_have_text(before, use_inner_text=True)

        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(fit.root).to_have_css("color", "rgb(228, 231, 235)", timeout=60_000)
