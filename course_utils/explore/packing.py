"""Frames as small JSON: coordinates rounded, and whatever recurs stored once."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from course_utils.explore.assets import compact
from course_utils.explore.marks import Mark
from course_utils.explore.panels import Axis, Frame, Panel
from course_utils.explore.wording import decimals_for

WORTH_SHARING = 16  # characters; a reference takes about ten


def rounded(values: Any, span: float) -> list[Any]:
    """Values to within a pixel on an axis of this span, with None where there is no number."""
    decimals = decimals_for(abs(span) / 500)
    # Rounding twice settles exact ties, which rounding error would tip either way.
    steps = np.round(np.round(np.asarray(values, dtype=float) * 10.0**decimals, 5))
    if decimals <= 0:
        return [int(v) * 10**-decimals if np.isfinite(v) else None for v in steps]
    return [int(v) / 10**decimals if np.isfinite(v) else None for v in steps]


class _Pool:
    """Each distinct piece once. Elsewhere, `{"@": 7}` stands for piece 7."""

    def __init__(self) -> None:
        self.positions: dict[str, int] = {}
        self.pieces: list[Any] = []
        self.marks: dict[tuple[Mark, float, float], Any] = {}

    def share(self, piece: Any) -> Any:
        text = compact(piece)
        if len(text) < WORTH_SHARING:
            return piece
        if text not in self.positions:
            self.positions[text] = len(self.pieces)
            self.pieces.append(piece)
        return {"@": self.positions[text]}

    def mark(self, mark: Mark, x: Axis, y: Axis) -> Any:
        spans = {"x": x.high - x.low, "y": y.high - y.low}
        key = (mark, spans["x"], spans["y"])
        if key not in self.marks:
            places = {name: rounded(v, spans[name[0]]) for name, v in mark.coordinates.items()}
            fields = {"kind": mark.kind, **places, **mark.options}
            self.marks[key] = self.share({name: self.share(v) for name, v in fields.items()})
        return self.marks[key]

    def panel(self, panel: Panel) -> Any:
        layout = {
            "x": self.share(vars(panel.x)),
            "y": self.share(vars(panel.y)),
            "height": panel.height,
            "equal": panel.equal,
            "handle": panel.handle and asdict(panel.handle),
            "turns": panel.turns,
        }
        marks = [self.mark(mark, panel.x, panel.y) for mark in panel.marks]
        return self.share({"layout": self.share(layout), "marks": marks})

    def frame(self, frame: Frame) -> Any:
        return {
            "panels": [self.panel(panel) for panel in frame.panels],
            "numbers": [[self.share(name), value] for name, value in frame.numbers.items()],
            "words": self.share(frame.words),
        }


def pack(frames: Iterable[Frame]) -> dict[str, Any]:
    pool = _Pool()
    return {"frames": [pool.frame(frame) for frame in frames], "pool": pool.pieces}
