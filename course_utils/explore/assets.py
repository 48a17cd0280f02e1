"""What every widget here is made from: its scripts, its styles and its JSON."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent


@cache
def source(*names: str) -> str:
    """Scripts or style sheets joined into one, less indentation and whole-line comments.

    A notebook stores a copy with each widget, so it pays to keep them short.
    """
    text = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in names)
    lines = (line.strip() for line in text.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith(("//", "/*")))


def compact(value: Any) -> str:
    """JSON on one line. A notebook would give each number of a list a line of its own."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
