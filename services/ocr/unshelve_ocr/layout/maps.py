"""What the line finder's network outputs: one map of each kind, at half the size of its input."""

from enum import IntEnum

BAND_SHARE = 0.25
"""The thickness of a line's band, as a share of its strip's height."""
TYPICAL_HEIGHT = 24


class Map(IntEnum):
    BAND = 0
    """The logit of being on the band along the middle of a line, upright or upside down."""
    HEIGHT = 1
    """On a band, the logarithm of the strip's height in input pixels over TYPICAL_HEIGHT."""
    SIDEWAYS = 2
    """The logit of being on the band of a line that runs up or down."""
    GUTTER = 3
    """The logit of being in the gap between two columns."""
