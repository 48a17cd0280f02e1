"""Lesson 13: each broken assumption has its own look in a residual plot, and does its own harm."""

import numpy as np
from scipy.special import stdtrit

from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider
from course_utils.explore.panels import Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GROUPS, VERMILION

BUILDINGS, FLATS_EACH, SAMPLES = 30, 5, 2000
INTERCEPT, SLOPE, NOISE = 300, 8, 70
FAULTS = {
    "bend": "Linearity",
    "clumps": "Independence",
    "fan": "Constant spread",
    "skew": "Normality",
}
HARM = {
    "bend": "A curve in the residuals. The line is too low at both ends and too high between them.",
    "clumps": "Each clump is a building, whose flats miss together. The line is right on "
    "average, but the usual intervals count every flat as fresh evidence.",
    "fan": "A fan. The line is right on average, but the usual intervals overlook how noisy the "
    "large flats are, and those have the most pull on the slope.",
    "skew": "A floor below and a long tail above. With this many flats, the slope's intervals "
    "hardly notice.",
}


class Town:
    """The same flats in every sample, and the luck from which any kind of error can be made."""

    def __init__(self) -> None:
        random = np.random.default_rng(13)
        self.building = np.repeat(np.arange(BUILDINGS), FLATS_EACH)
        along = (self.building + random.uniform(0.25, 0.75, len(self.building))) / BUILDINGS
        self.size = np.sort(30 + 55 * along + 55 * along**3)  # large flats are rarer
        self.own = random.normal(size=(SAMPLES, len(self.size)))
        self.shared = random.normal(size=(SAMPLES, BUILDINGS))[:, self.building]
        self.centred = self.size - self.size.mean()
        self.weights = self.centred / (self.centred @ self.centred)  # slope = weights @ rent

    def line(self, rent: np.ndarray) -> np.ndarray:
        """The least-squares fitted values of each row of rents."""
        return rent.mean(axis=-1, keepdims=True) + (rent @ self.weights)[..., None] * self.centred

    def truth(self, fault: str, amount: float) -> np.ndarray:
        """The average rent at each size."""
        bow = 0.14 * amount * self.centred**2 if fault == "bend" else np.zeros_like(self.size)
        return INTERCEPT + SLOPE * self.size + bow - self.line(bow)

    def rents(self, fault: str, amount: float) -> np.ndarray:
        """A row for each sample. Whatever the fault, the errors' overall variance is the same."""
        errors = self.own
        if fault == "clumps":
            errors = np.sqrt(1 - 0.9 * amount) * errors + np.sqrt(0.9 * amount) * self.shared
        elif fault == "fan":
            spread = self.size ** (2 * amount)
            errors = errors * spread / np.sqrt(np.mean(spread**2))
        elif fault == "skew" and amount:
            errors = np.expm1(amount * errors - amount**2 / 2) / np.sqrt(np.expm1(amount**2))
        return self.truth(fault, amount) + NOISE * errors

    def margins(self, residuals: np.ndarray, clustered: bool) -> tuple[np.ndarray, np.ndarray]:
        """Half the width of each sample's 95% interval for the slope: usual, then repaired."""
        n, squares = len(self.size), self.weights @ self.weights
        t = stdtrit(n - 2, 0.975)
        usual = t * np.sqrt((residuals**2).sum(axis=1) / (n - 2) * squares)
        pulls = residuals * self.weights
        if not clustered:
            leverage = 1 / n + self.weights * self.centred
            return usual, t * np.linalg.norm(pulls / (1 - leverage), axis=1)
        totals = pulls.reshape(-1, BUILDINGS, FLATS_EACH).sum(axis=2)
        correction = np.sqrt(BUILDINGS / (BUILDINGS - 1) * (n - 1) / (n - 2))
        return usual, stdtrit(BUILDINGS - 1, 0.975) * correction * np.linalg.norm(totals, axis=1)


def assumptions() -> Explorer:
    """Break one assumption at a time, and see the residual plot and the harm that is done."""
    town = Town()
    sizes, rents = axis("Floor area (m²)", town.size), axis("Rent (€)", 350, 1850)
    fits, misses = axis("Fitted rent (€)", 500, 1450), axis("Residual (€)", -420, 420)
    by_building = np.take(GROUPS[:5], town.building, mode="wrap")

    def draw(amount: float, fault: str) -> Frame:
        truth, rent = town.truth(fault, amount), town.rents(fault, amount)
        fitted = town.line(rent)
        residuals, clustered = rent - fitted, fault == "clumps"
        colour = by_building if clustered else BLUE
        data = [
            marks.points(town.size, rent[0], colour=colour, size=2.8, opacity=0.65),
            marks.line(town.size[[0, -1]], fitted[0, [0, -1]], colour=VERMILION, label="The fit"),
            marks.line(town.size, truth, dashed=True, width=1.5, label="The truth"),
        ]
        check = [
            marks.hline(0, colour=VERMILION),
            marks.points(fitted[0], residuals[0], colour=colour, size=2.8, opacity=0.65),
        ]
        numbers = {"Line's worst bias (€)": fixed(np.abs(truth - town.line(truth)).max(), 0)}
        off = np.abs(rent @ town.weights - SLOPE)
        kinds = "Usual", "Clustered" if clustered else "Robust"
        for kind, margin in zip(kinds, town.margins(residuals, clustered), strict=True):
            caught = f"{fixed(100 * np.mean(off <= margin), 0)}%"
            bent = fault == "bend" and amount
            numbers[f"{kind} intervals that catch the slope"] = "no one slope" if bent else caught
        healthy = f"A shapeless band: all is well. Drag to break {FAULTS[fault].lower()}."
        panels = [Panel(sizes, rents, data), Panel(fits, misses, check)]
        return Frame(panels, numbers, HARM[fault] if amount else healthy)

    return Explorer(
        "assumptions",
        "Simulated rents beside their residual plot; a bend makes the line itself wrong, clumps "
        "and a fan make its intervals too narrow, and skewed errors do the slope little harm.",
        {
            "amount": Slider("How badly", np.linspace(0, 1, 11), show=lambda a: f"{a:.0%}"),
            "fault": Choice("Assumption to break", FAULTS, show=FAULTS.__getitem__),
        },
        draw,
        note=f"Simulated: {BUILDINGS} buildings of {FLATS_EACH} flats. One sample is drawn, and "
        f"the percentages count the 95% intervals of {SAMPLES:,}. Bias is the gap between the "
        "truth and the average fitted line.",
    )
