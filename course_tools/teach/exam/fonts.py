"""The fonts of the printed pages, which come with matplotlib."""

import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from course_utils.errors import CourseError

TEXT, BOLD, CODE = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"


@cache
def register() -> None:
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    for family in (TEXT, CODE):
        faces = [family + ending for ending in ("", "-Bold", "-Oblique", "-BoldOblique")]
        for face in faces:
            pdfmetrics.registerFont(TTFont(face, folder / f"{face}.ttf"))
        pdfmetrics.registerFontFamily(family, *faces)


def check_printable(text: str, font: str = TEXT) -> None:
    """Refuse what would be printed as an empty box, or backwards."""
    register()
    known = pdfmetrics.getFont(font).face.charToGlyph
    for character in set(text) - set("\n\t"):
        if ord(character) not in known or unicodedata.bidirectional(character) in ("R", "AL"):
            raise CourseError(
                f"The character {character!r} in {text[:60]!r} can't be printed. "
                "An exam can have Latin, Greek and Cyrillic letters, and common symbols."
            )
