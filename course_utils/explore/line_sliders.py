"""Sliders for a line's height and slope, with ranges that suit the data."""

import numpy as np

from course_utils.explore.inputs import Slider
from course_utils.explore.wording import decimals_for, fixed, steady


class LineSliders:
    """Each slider can land exactly on `best`, the least-squares value.

    The height is set at `pivot`. That is zero, which makes it the intercept, unless zero is so
    far from the data that the least change of slope would swing the line out of the picture.
    """

    def __init__(self, name: str, x: np.ndarray, y: np.ndarray) -> None:
        decimals = decimals_for(x.std())
        self.pivot = 0.0 if abs(x.mean()) < 6 * x.std() else round(steady(x.mean()), decimals)
        self.where = f" at {name} = {fixed(self.pivot, decimals)}" if self.pivot else ""
        self.steep = y.std() / x.std()
        self.high = y.std() + 0.5 * self.steep * abs(x.mean() - self.pivot)

    def height(self, label: str, start: float, best: float) -> Slider:
        if self.where:
            label = label.replace("Intercept", "Height").replace("intercept", "height") + self.where
        return _around(label, start, best, self.high)

    def slope(self, label: str, start: float, best: float) -> Slider:
        return _around(label, start, best, 0.7 * self.steep)


def _around(label: str, start: float, best: float, margin: float) -> Slider:
    low, high = min(start, best) - margin, max(start, best) + margin
    return Slider.between(label, low, high, start, through=steady(best))
