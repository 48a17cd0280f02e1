"""Lesson 19: whether lost rows bias a slope depends on which rows are lost."""

import numpy as np

from course_utils.data.catalogue import load
from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY

SAMPLES, SCHOOLS = 40, 200
SHARES = range(0, 51, 5)  # per cent of each sample
REASONS = {
    "Any school, by chance": "Chance does not look at the score.",
    "Most subsidised meals": "The rule looks only at the predictor.",
    "Lowest scores": "The rule looks at the outcome, and cuts off the bottom of the cloud.",
    "Middle scores": "The rule looks at the outcome, and leaves only the extremes.",
}


def samples() -> tuple[np.ndarray, np.ndarray]:
    """Meals and scores in random samples of elementary schools, with a row for each sample."""
    schools = load("api_schools").query("school_type == 'elementary'")
    random = np.random.default_rng(19)
    picked = np.array([random.choice(len(schools), SCHOOLS, replace=False) for _ in range(SAMPLES)])
    return schools["meals"].to_numpy()[picked], schools["score"].to_numpy()[picked]


def _slopes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The least-squares slope in each row."""
    deviations = x - x.mean(axis=1, keepdims=True)
    return (deviations * y).sum(axis=1) / (deviations**2).sum(axis=1)


def missing() -> Explorer:
    """Choose which schools go missing, and how many, and watch the line through the rest."""
    meals, scores = samples()
    # Schools with the lowest values go first. A sample is in random order, which settles ties.
    queues = (
        np.zeros_like(scores),
        -meals,
        scores,
        abs(scores - np.median(scores, axis=1, keepdims=True)),
    )
    orders = {
        who: np.argsort(queue, axis=1, kind="stable")
        for who, queue in zip(REASONS, queues, strict=True)
    }

    def left(who: str, share: int) -> tuple[np.ndarray, np.ndarray]:
        kept = np.sort(orders[who][:, SCHOOLS * share // 100 :], axis=1)
        return np.take_along_axis(meals, kept, axis=1), np.take_along_axis(scores, kept, axis=1)

    def line_ends(x: np.ndarray, y: np.ndarray) -> tuple[list[int], np.ndarray]:
        return [0, 100], np.polyval(np.polyfit(x, y, 1), [0, 100])

    across = axis("Students eligible for subsidised meals (%)", 0, 100)
    up = axis("School's score (points)", scores[0])
    along = axis(
        f"Slope in each of {SAMPLES} samples",
        *(_slopes(*left(who, share)) for who in REASONS for share in SHARES),
    )
    whole = _slopes(meals, scores)
    heights = np.linspace(0.15, 0.85, SAMPLES)
    everyone = marks.points(meals[0], scores[0], size=3, hollow=True, colour=GREY, label="Missing")
    full_line = marks.line(*line_ends(meals[0], scores[0]), dashed=True, label="With none missing")

    def draw(who: str, share: int) -> Frame:
        x, y = left(who, share)
        slopes = _slopes(x, y)
        cloud = [
            everyone,
            marks.points(x[0], y[0], size=3.6, colour=BLUE),
            marks.line(*line_ends(x[0], y[0]), colour=BLUE, width=3, label="Schools that are left"),
            full_line,
        ]
        strip = [
            marks.points(slopes, heights, colour=BLUE, opacity=0.6),
            marks.vline(whole.mean(), dashed=True),
        ]
        numbers = {
            "Slope of those left": fixed(slopes[0], 2),
            "Slope with none missing": fixed(whole[0], 2),
        }
        words = (
            f"{REASONS[who]} Over {SAMPLES} samples, the slope averages {fixed(slopes.mean(), 2)}, "
            f"against {fixed(whole.mean(), 2)} with none missing."
        )
        if share == 0:
            words = "No school is missing yet, so the two lines are the same."
        panels = [Panel(across, up, cloud), Panel(along, Axis("", 0, 1), strip, height=64)]
        return Frame(panels, numbers, words)

    return Explorer(
        "missing",
        "Schools' scores against subsidised meals. The line changes little when schools are lost "
        "by chance or by their meals, and turns when they are lost by their scores.",
        {
            "who": Choice("Who goes missing", REASONS),
            "share": Slider("Share missing", SHARES, 30, show=lambda share: f"{share}%"),
        },
        draw,
        note=f"Random samples of {SCHOOLS} real elementary schools. The gaps are simulated.",
    )
