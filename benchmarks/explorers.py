"""Time one slider step in JupyterLab, from the key press to the repainted picture.

Beside the least-squares explorer is the same picture from `interact` and matplotlib, drawn with
collections, and a bare one of points and a line. Run: python -m benchmarks.explorers
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.timing import print_row
from tests.browser import launch, watched_page
from tests.explore.lab import jupyterlab, open_notebook, run_cell

ROUNDS = 40
SET_UP = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact
from matplotlib.collections import PolyCollection
import course_utils as cu

flats = cu.load("munich_rent")
x, y = flats["size"].to_numpy(), flats["rent"].to_numpy()

def line(ax, slope):
    ax.plot(x[:600], y[:600], ".")
    ax.plot([0, 190], [300, 300 + 190 * slope])
    ax.set(xlim=(0, 190), ylim=(0, 1700), xlabel="Floor area", ylabel="Rent")

def bare(slope=3.0):
    line(plt.subplots(figsize=(7, 3.4))[1], slope)
    plt.show()

def same(slope=3.0):
    _, (ax, gauge) = plt.subplots(2, figsize=(7, 4.2), height_ratios=[5, 1])
    line(ax, slope)
    fitted = 300 + slope * x
    a, top, foot = x[:30], y[:30], fitted[:30]
    b = a - (top - foot) / 16
    corners = np.transpose([[a, a, b, b], [foot, top, top, foot]])
    ax.add_collection(PolyCollection(corners, alpha=0.2))
    ax.vlines(a, foot, top)
    gauge.barh(["least", "your line"], [61_742_059, ((y - fitted) ** 2).sum()])
    plt.show()
"""
OURS = "least_squares"
CELLS = {
    OURS: "cu.explore.least_squares()",
    "least_squares, 21,612 rows": (
        "cu.explore.least_squares('price ~ sqft_living', cu.load('house_prices'))"
    ),
    "plane": "cu.explore.plane()",
    "interact, the same picture": "_ = interact(same, slope=(0, 12, 0.2))",
    "interact, points and a line": "_ = interact(bare, slope=(0, 12, 0.2))",
}

# The clock starts with a frame, as input does, and stops once the new picture has been painted.
STEP = """async (cell, key) => {
    const frame = () => new Promise(requestAnimationFrame);
    const picture = () =>
        cell.querySelector("img")?.src ?? cell.querySelector(".cu-readout")?.firstChild;
    const before = picture();
    const changed = new Promise(done => {
        const watcher = new MutationObserver(() => {
            if (picture() && picture() !== before) { watcher.disconnect(); done(); }
        });
        watcher.observe(cell, {childList: true, subtree: true, attributes: true});
    });
    await frame();
    const start = performance.now();
    cell.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", {key}));
    await changed;
    const image = cell.querySelector("img");
    if (image) { await image.decode(); await frame(); }
    await new Promise(done => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = done;
        port2.postMessage(0);
    });
    return performance.now() - start;
}"""


def main() -> None:
    times: dict[str, list[float]] = {name: [] for name in CELLS}
    with (
        tempfile.TemporaryDirectory() as scratch,
        jupyterlab(Path(scratch), *CELLS.values(), SET_UP) as address,
        launch() as browser,
        watched_page(browser, viewport={"width": 1280, "height": 900}) as page,
    ):
        open_notebook(page, address)
        run_cell(page, len(CELLS))
        for i, name in enumerate(CELLS):
            run_cell(page, i)
            output = page.locator(f'.jp-Cell[data-windowed-list-index="{i}"] .jp-OutputArea').first
            output.locator("img, .cu-readout dd").first.scroll_into_view_if_needed()
            for step in range(ROUNDS + 2):
                page.wait_for_timeout(100)
                times[name].append(output.evaluate(STEP, ["ArrowRight", "ArrowLeft"][step % 2]))
    medians = {name: statistics.median(taken[2:]) for name, taken in times.items()}
    print_row(["One slider step", "Median ms", f"Against {OURS}"], heading=True)
    for name, median in medians.items():
        print_row([name, f"{median:.1f}", f"{median / medians[OURS]:.1f}×"])


if __name__ == "__main__":
    main()
