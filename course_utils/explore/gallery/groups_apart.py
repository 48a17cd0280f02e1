"""Lesson 5: when groups differ in both x and y, the overall slope leaves the partial one."""

import numpy as np

from course_utils.explore import marks
from course_utils.explore.inputs import Button, Slider
from course_utils.explore.panels import Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import GROUPS

NAMES = ("Neighbourhood A", "B", "C")
EACH = 20
PARTIAL = 80  # dollars a square foot
GROUP = np.repeat(np.arange(len(NAMES)), EACH)


def houses(size_gap: float, price_gap: float) -> tuple[np.ndarray, np.ndarray]:
    """Areas, and prices in dollars, whose slope in every neighbourhood is exactly `PARTIAL`."""
    spread, noise = np.random.default_rng(5).uniform(-1, 1, size=(2, len(NAMES), EACH))
    spread -= spread.mean(axis=1, keepdims=True)
    noise -= noise.mean(axis=1, keepdims=True)
    noise -= spread * ((spread * noise).sum(axis=1) / (spread**2).sum(axis=1))[:, None]
    area = 1600 + 420 * spread.ravel() + size_gap * (GROUP - 1)
    return area, 92_000 + PARTIAL * area + price_gap * (GROUP - 1) + 20_000 * noise.ravel()


def groups_apart() -> Explorer:
    """Pull three neighbourhoods apart, and watch the overall slope leave the partial one."""
    across = axis("Living area (square feet)", 550, 2650)
    up = axis("Price (thousands of dollars)", 70, 370)
    ends = np.array([across.low, across.high])

    def draw(size_gap: int, price_gap: int) -> Frame:
        area, price = houses(size_gap, price_gap)
        overall, intercept = np.polyfit(area, price, 1)
        layers = []
        for i, name in enumerate(NAMES):
            x, y = area[i == GROUP], price[i == GROUP]
            span = x.mean() + np.array([-500, 500])
            fitted = y.mean() + PARTIAL * (span - x.mean())
            layers += [
                marks.points(x, y / 1000, colour=GROUPS[i], opacity=0.6),
                marks.line(span, fitted / 1000, colour=GROUPS[i], width=2.5, label=name),
            ]
        whole = (intercept + overall * ends) / 1000
        layers += [marks.line(ends, whole, dashed=True, width=2.5, label="Overall line")]
        if size_gap == 0:
            words = "The neighbourhoods' houses are alike in size, so the slopes agree."
        elif price_gap == 0:
            words = "Neighbourhood adds nothing to the price, so the slopes agree."
        elif price_gap > 0:
            words = (
                "Bigger houses are in dearer neighbourhoods. The overall line credits that to "
                "size, so it is steeper than the line in any neighbourhood."
            )
        else:
            result = "runs downhill" if overall < 0 else "is shallower"
            words = (
                "Bigger houses are in cheaper neighbourhoods. The overall line blames that on "
                f"size, so it {result}."
            )
        numbers = {
            "Overall slope": f"{fixed(overall, 0)} dollars a sq ft",
            "Partial slope, within a neighbourhood": f"{PARTIAL} dollars a sq ft",
        }
        return Frame([Panel(across, up, layers)], numbers, words)

    return Explorer(
        "groups_apart",
        "House prices against area in three neighbourhoods with parallel lines; the overall line "
        "departs from them only when the neighbourhoods differ in both size and price.",
        {
            "size_gap": Slider(
                "Gap in typical size", range(0, 601, 50), show=lambda gap: f"{gap} sq ft"
            ),
            "price_gap": Slider(
                "Gap in price at the same size",
                range(-70_000, 70_001, 10_000),
                40_000,
                show=lambda gap: f"{'−' if gap < 0 else '+'}${abs(gap):,}",
            ),
        },
        draw,
        buttons=[Button("Reverse the slope", {"size_gap": 500, "price_gap": -70_000})],
        note="Simulated houses. Each gap is from A to B, and again from B to C.",
    )
