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
        target = paths.cache(f"figures-{COLOURS}-colours") / self.name
        if not target.is_file():
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                self.save(Path(scratch)).replace(target)
        return target

    def save(self, folder: Path) -> Path:
        """Compress it into `folder`, without the cache."""
        self._reduced().save(folder / self.name, lossless=True, method=1, quality=30)
        return folder / self.name

    def _reduced(self) -> Image.Image:
        drawn = Image.open(io.BytesIO(self.png)).convert("RGBA")
        flat = Image.new("RGB", drawn.size, "white")
        flat.paste(drawn, mask=drawn)
        # The paper is kept out of the palette, or it would be averaged with the faintest tints.
        paper = flat.convert("L").point(lambda grey: grey == 255, "1")
        flat.paste("black", mask=paper)
        reduced = flat.quantize(COLOURS, Image.Quantize.FASTOCTREE).convert("RGB")
        reduced.paste("white", mask=paper)
        return reduced
