"""A question's text as HTML, for an LMS and for ReportLab."""

import re
import unicodedata

from course_utils.questions.content import as_html


def inline_html(text: object) -> str:
    r"""Code keeps its lines and its indentation.

    >>> inline_html("Run `if x < 1:\n  y = 2`")
    'Run <code>if x &lt; 1:<br/>\xa0\xa0y = 2</code>'
    """

    def as_typed(code: re.Match[str]) -> str:
        spaced = re.sub(r"(?<=\n) +| {2,}", lambda gap: "\xa0" * len(gap[0]), code[0])
        return spaced.replace("\n", "<br/>")

    html = as_html(unicodedata.normalize("NFC", str(text)))
    return re.sub(r"(?s)<code>.*?</code>", as_typed, html)
