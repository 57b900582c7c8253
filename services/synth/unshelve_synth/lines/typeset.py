"""Text to clean ink."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from unshelve_core.strips import Pixels, ink_band
from unshelve_core.text import is_right_to_left
from unshelve_synth.lines.fonts import Font


@dataclass(frozen=True)
class Typeface:
    """A font, measured on a language's text so that a line of one word gets the same scale as a full line."""

    font: Font
    middle: float
    """The row of the ink's centre, counted from the baseline."""
    height: int
    """The height of a strip."""

    @classmethod
    def measure(cls, font: Font, sample: str) -> "Typeface":
        ink, top = _draw(font, sample, None)
        middle, height = ink_band(ink)
        return cls(font, top + middle, max(round(height), 16))

    def set(self, text: str, features: list[str] | None = None) -> Pixels:
        """The shaped text, as wide as its ink and twice as high as a strip, with its centre on the middle row."""
        ink, top = _draw(self.font, text, features)
        columns = np.flatnonzero(ink.any(axis=0))
        ink = ink[:, columns[0] : columns[-1] + 1] if len(columns) else np.zeros((1, 1), np.uint8)
        line = Image.new("L", (ink.shape[1], 2 * self.height))
        line.paste(Image.fromarray(ink), (0, round(top - self.middle) + self.height))
        return np.asarray(line)


def _draw(font: Font, text: str, features: list[str] | None) -> tuple[Pixels, int]:
    """The ink, and the row of its top counted from the baseline."""
    direction = "rtl" if is_right_to_left(text) else "ltr"
    mask, (_, top) = font.shaped.getmask2(text, "L", direction=direction, features=features, anchor="ls")
    return np.asarray(Image.Image()._new(mask)), top
