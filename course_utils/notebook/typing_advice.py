"""Advice on a line that Python could not read."""

import re

from course_utils.notebook.mistake import Mistake


def unreadable_line(mistake: Mistake) -> str | None:
    if not isinstance(mistake.error, SyntaxError):
        return None
    message, line = mistake.error.msg, mistake.error.text or ""
    if re.match("invalid character '[“”„‘’]'", message):
        return (
            'Python needs straight quotes, "like these". Curly ones come from pasted text, '
            "or from a keyboard's smart punctuation, which you can turn off."
        )
    if "unicodeescape" in message and re.search(r"[A-Za-z]:\\", line):
        return 'In a path, write / in place of each \\, as in "C:/Users/ada/data.csv".'
    if re.match(r"\s*(python3?|py) +run\.py", line):
        return "That command goes in a terminal, not a cell. Save, and stop JupyterLab first."
    return None
