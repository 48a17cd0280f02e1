"""Lesson 11: what two predictors share goes to whichever is written first."""

import numpy as np
from scipy.optimize import brentq

from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis, rows
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, ORANGE

NAMES, COLOURS = ("engine", "weight"), (BLUE, ORANGE)
WITH_OUTCOME = np.array([-0.6, -0.5])  # each predictor's correlation with fuel economy
ALONE = WITH_OUTCOME**2
RADII = np.sqrt(ALONE / np.pi)
WIDTH = 1.36  # of the box, whose area is 1


def shared_share(r: float) -> float:
    """By how much the two R²s alone overstate the R² together, if the predictors correlate r."""
    together = (ALONE.sum() - 2 * r * WITH_OUTCOME.prod()) / (1 - r**2)
    return float(ALONE.sum() - together)


def half_angles(gap: float) -> np.ndarray:
    """Half the arc of each circle that lies inside the other, with centres `gap` apart."""
    cosines = (gap**2 + RADII**2 - RADII[::-1] ** 2) / (2 * gap * RADII)
    return np.arccos(np.clip(cosines, -1, 1))


def gap_for(overlap: float) -> float:
    """How far apart the centres must be for the circles to have this area in common."""

    def excess(gap: float) -> float:
        angles = half_angles(gap)
        return float(RADII**2 @ (angles - np.sin(2 * angles) / 2)) - overlap

    return float(brentq(excess, np.ptp(RADII), RADII.sum()) if overlap > 1e-9 else RADII.sum())


def diagram(overlap: float, first: int) -> Panel:
    """Two circles in a box, all to scale. The first term's circle covers the second's."""
    gap = gap_for(overlap)
    centres = (np.array([-gap, gap]) + RADII[0] - RADII[1]) / 2
    angles, inward = half_angles(gap), (1, -1)

    def arc(i: int, start: float, stop: float) -> np.ndarray:
        turn = np.linspace(start, stop, 48)
        return np.array([centres[i] + inward[i] * RADII[i] * np.cos(turn), RADII[i] * np.sin(turn)])

    inner = [arc(i, -angles[i], angles[i]) for i in (0, 1)]
    outer = [arc(i, angles[i], 2 * np.pi - angles[i]) for i in (0, 1)]
    right, top = WIDTH / 2, 1 / WIDTH / 2
    layers = [marks.rectangles(-right, -top, right, top, colour=GREY, opacity=0.12)]
    for i in (0, 1):
        own = np.c_[outer[i], inner[1 - i]]
        layers += [marks.polygon(*own, colour=COLOURS[i], opacity=0.85, width=0, label=NAMES[i])]
    lens = np.c_[inner[0], inner[1][:, ::-1]]
    layers += [marks.polygon(*lens, colour=COLOURS[first], opacity=0.4, width=0, label="shared")]
    across = Axis("", -right - 0.01, right + 0.01)
    up = Axis("All the variation in fuel economy", -top - 0.01, top + 0.01)
    return Panel(across, up, layers, equal=True)


def anova_order() -> Explorer:
    """Correlate two predictors, swap their order, and watch the credit change hands."""
    percent = axis("Share of the variation, η² (%)", 0, 72)
    down = rows("Who gets the credit", [*NAMES, "residuals"])

    def draw(r: float, first: int) -> Frame:
        shared = shared_share(r)
        unique = ALONE - shared
        shares = 100 * np.r_[unique + shared * (np.arange(2) == first), 1 - unique.sum() - shared]
        shown = [f"{fixed(share, 1)}%" for share in shares]
        bars = [
            marks.bars([0, 1], 100 * unique, colour=list(COLOURS), width=0),
            marks.bars(
                first,
                shares[first],
                start=100 * unique[first],
                colour=COLOURS[first],
                opacity=0.4,
                width=0,
            ),
            marks.bars(2, shares[2], colour=GREY, opacity=0.25, width=0),
            marks.text(shares, [0, 1, 2], shown, anchor="start", dx=6),
        ]
        if r == 0:
            words = "Uncorrelated predictors share nothing, so the order makes no difference."
        else:
            words = (
                f"Either predictor could account for the shared {fixed(100 * shared, 1)}%. "
                f"It all goes to {NAMES[first]}, for being written first."
            )
        numbers = {
            **{f"η² of {name}": share for name, share in zip(NAMES, shown, strict=False)},
            "Shared": f"{fixed(100 * shared, 1)}%",
            "R²": f"{fixed(100 - shares[2], 1)}%",
        }
        return Frame([diagram(shared, first), Panel(percent, down, bars)], numbers, words)

    return Explorer(
        "anova_order",
        "Two predictors as overlapping circles, beside each one's share of the variation; the "
        "overlap grows with their correlation, and goes to whichever is written first.",
        {
            "r": Slider("Correlation of engine and weight", np.linspace(0, 0.8, 17), 0.4),
            "first": Choice(
                "Order", (0, 1), show=lambda first: f"{NAMES[first]} + {NAMES[1 - first]}"
            ),
        },
        draw,
        note=f"Made-up cars. Alone, engine size always accounts for {ALONE[0]:.0%} of the "
        f"variation and weight for {ALONE[1]:.0%}. Areas are to scale.",
    )
