"""Numbers as a readout shows them, alike on every machine."""

import math

from course_utils.display import format_number


def steady(value: float, digits: int = 9) -> float:
    """`value` without the last digits, in which linear algebra libraries differ."""
    return float(f"{value:.{digits}g}") + 0.0


def number(value: float, digits: int = 3) -> str:
    """To significant digits. For a value that may be zero but for rounding error, use `fixed`.

    >>> number(-1234.56), number(0.012345)
    ('−1,235', '0.0123')
    """
    return format_number(steady(value), digits).replace("-", "−")


def fixed(value: float, decimals: int = 2, *, sign: bool = False) -> str:
    """To decimal places.

    >>> fixed(-1e-17), fixed(1200.5, 1, sign=True), fixed(-0.5)
    ('0.00', '+1,200.5', '−0.50')
    """
    rounded = round(steady(value), decimals) + 0.0
    return f"{rounded:{'+' if sign and rounded else ''},.{max(decimals, 0)}f}".replace("-", "−")


def decimals_for(step: float) -> int:
    """How many decimal places tell apart numbers that are `step` apart.

    >>> decimals_for(0.05), decimals_for(0.1), decimals_for(200)
    (2, 1, -2)
    """
    return -math.floor(math.log10(steady(step, 6)))
