"""A short fingerprint of some numbers and text, the same on every machine.

The notebook tests cannot compare pictures, whose bytes differ from one installation to the next.
They compare a digest of what was drawn.
"""

import hashlib
import math
from collections.abc import Iterator, Mapping
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

SIGNIFICANT_DIGITS = 6
SMALLEST_PLACE = -8  # anything finer is taken for rounding error
# Real data are full of values such as 2.5 and 1.0, which lie exactly where rounding changes its
# mind. Moving those edges by an odd amount keeps the last bit of a float from mattering.
NUDGE = 0.0137035999


def digest(*values: object) -> str:
    """Eight hex digits for any nest of dicts, lists, arrays, numbers and strings.

    >>> digest([0.1 + 0.2, -1e-17], "slope") == digest([0.3, 0.0], "slope")
    True
    >>> digest([0.3, 0.0]) == digest([0.3001, 0.0])
    False
    """
    return hashlib.sha256(b"\0".join(_pieces(values))).hexdigest()[:8]


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, Mapping):
        yield from _pieces(sorted(value.items(), key=lambda item: str(item[0])))
    elif isinstance(value, Real):
        yield _rounded([float(value)])
    elif isinstance(value, list | tuple):
        if all(isinstance(item, Real) for item in value):
            yield _rounded(value)
        else:
            yield b"["
            for item in value:
                yield from _pieces(item)
            yield b"]"
    elif hasattr(value, "__array__"):
        array = np.asanyarray(value)
        if array.dtype.kind not in "biuf":
            yield from _pieces(array.tolist())
        else:
            # Each column of an (x, y) table has a scale of its own.
            yield from map(_rounded, array.T if array.ndim == 2 else [array])
    else:
        yield str(value).encode()


def _rounded(numbers: ArrayLike) -> bytes:
    """The numbers, rounded to a few digits of the largest."""
    array: np.ndarray = np.ma.filled(np.ma.asarray(numbers, dtype=float), np.nan).ravel()
    finite = np.isfinite(array)
    largest = np.abs(array[finite]).max(initial=10.0**SMALLEST_PLACE)
    place = max(math.floor(math.log10(largest) + NUDGE) + 1 - SIGNIFICANT_DIGITS, SMALLEST_PLACE)
    steps = np.floor(array[finite] / 10.0**place + 0.5 + NUDGE).astype("<i8")
    return str(place).encode() + finite.tobytes() + steps.tobytes()
