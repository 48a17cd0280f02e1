"""Numbers and signs, as a question or its working writes them."""

from course_tools.bank.item import show

OPPOSITE = {"positive": "negative", "negative": "positive"}


def sign_of(value: float) -> str:
    return "positive" if value > 0 else "negative"


def exact(value: float) -> str:
    """A value from the data, or a step of a calculation, to six decimals and without padding.

    >>> exact(-1234.50), exact(3.0)
    ('−1,234.5', '3')
    """
    return f"{value:z,.6f}".rstrip("0").rstrip(".").replace("-", "−")


def operand(value: float) -> str:
    """A printed number to follow a sign, in parentheses if it has a sign of its own.

    >>> operand(2.5), operand(-2.5)
    ('2.50', '(−2.50)')
    """
    return f"({show(value)})" if value < 0 else show(value)
