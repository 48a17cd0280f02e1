"""The appendix: least squares finds the point of a plane that is nearest to the outcome."""

import numpy as np

from course_utils.explore import marks
from course_utils.explore.inputs import Button, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, VERMILION

TENURE, WAGE = np.array([0.0, 1, 2]), np.array([1.0, 8, 3])
DESIGN = np.column_stack([np.ones(3), TENURE])
INTERCEPTS, SLOPES = range(6), range(-1, 3)
# Three directions at right angles. The first two lie in the plane of the design's columns.
ALONG = np.array([1, 1, 1]) / np.sqrt(3)
AWAY = np.array([-1, 0, 1]) / np.sqrt(2)
UP = np.array([-1, 2, -1]) / np.sqrt(6)


def _seen(vectors: np.ndarray, tilt: int) -> np.ndarray:
    """Where vectors fall on the screen, seen from `tilt` degrees above the plane."""
    angle = np.radians(tilt)
    camera = np.array([ALONG, np.sin(angle) * AWAY + np.cos(angle) * UP])
    return np.asarray(camera @ vectors.T)


def projection() -> Explorer:
    """Move a line through three points, and see its fitted values as one point in a plane."""
    best = np.linalg.lstsq(DESIGN, WAGE)[0]
    across, up = axis("Tenure (years)", -0.2, 2.2), axis("Wage (dollars an hour)", -2, 9)
    # A line of the grid holds one coefficient fixed, and takes the other from end to end.
    grid = [[(b0, SLOPES[0]), (b0, SLOPES[-1])] for b0 in INTERCEPTS]
    grid += [[(INTERCEPTS[0], b1), (INTERCEPTS[-1], b1)] for b1 in SLOPES]
    starts, ends = np.swapaxes(np.array(grid) @ DESIGN.T, 0, 1)

    def draw(intercept: int, slope: int, tilt: int) -> Frame:
        fitted = DESIGN @ [intercept, slope]
        residuals = WAGE - fitted
        rows = [
            marks.segments(TENURE, fitted, TENURE, WAGE, colour=VERMILION, width=2.5),
            marks.line(TENURE, fitted, colour=BLUE, width=2.5),
            marks.points(TENURE, WAGE, size=5, opacity=1),
        ]
        y, y_hat = _seen(WAGE, tilt), _seen(fitted, tilt)
        vectors = [
            marks.segments(
                *_seen(starts, tilt), *_seen(ends, tilt), colour=GREY, width=1, label="All fits"
            ),
            marks.segments(0, 0, *y_hat, colour=BLUE, width=2.5, label="Fitted values"),
            marks.segments(*y_hat, *y, colour=VERMILION, width=2.5, label="Residuals"),
            marks.arrows(0, 0, *y, width=2),
            marks.points(*y_hat, colour=BLUE, size=5, opacity=1),
            marks.text(y[0], y[1], "y", dy=14, bold=True),
            marks.text(y_hat[0], y_hat[1], "Xb", dy=-16, colour=BLUE, bold=True),
        ]
        space = Panel(Axis("", -2.2, 12.4), Axis("", -2.5, 6.5), vectors, equal=True)
        with_ones, with_tenure = DESIGN.T @ residuals
        return Frame(
            [Panel(across, up, rows), space],
            {
                "Sum of squares, e′e": fixed(residuals @ residuals, 0),
                "Ones · e": fixed(with_ones, 0),
                "Tenure · e": fixed(with_tenure, 0),
            },
            "Both dot products are zero. The residuals are at right angles to the plane."
            if np.allclose([intercept, slope], best)
            else "The residuals are not at right angles to the plane, so a nearer point exists.",
        )

    best_intercept, best_slope = map(round, best)
    return Explorer(
        "projection",
        "A line through three points, beside the same wages as one arrow above a plane of fitted "
        "values; the residual is shortest when it is at right angles to the plane.",
        {
            "intercept": Slider("Intercept", INTERCEPTS, 2),
            "slope": Slider("Slope", SLOPES, 0),
            "tilt": Slider("View from", range(0, 91, 15), 30, show=lambda angle: f"{angle}°"),
        },
        draw,
        buttons=[
            Button("Show the best fit", sets={"intercept": best_intercept, "slope": best_slope})
        ],
        note="Three made-up workers.",
    )
