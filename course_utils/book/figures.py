"""Figures made light enough for a phone's connection, each compressed once and then cached."""

import hashlib
import io
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from course_utils import paths

FOLDER = "_figures"  # in the site
COLOURS = 128


@dataclass(frozen=True)
class Figure:
    png: bytes

    @property
    def size(self) -> tuple[int, int]:
        return Image.open(io.BytesIO(self.png)).size

    @property
    def name(self) -> str:
        return f"{hashlib.sha256(self.png).hexdigest()[:16]}.webp"

    def compressed(self) -> Path:
        """The figure as a WebP file, with fewer colours and every pixel in its place."""
        target = paths.cache(f"figures-{COLOURS}") / self.name
        if not target.is_file():
            drawn = Image.open(io.BytesIO(self.png)).convert("RGBA")
            flat = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn)
            reduced = flat.convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE)
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                reduced.save(Path(scratch, self.name), lossless=True, method=1, quality=30)
                Path(scratch, self.name).replace(target)
        return target
