"""The page model. Every coordinate is in the pixels of the original scan as a viewer shows it.

That is after the EXIF orientation or the PDF page's `/Rotate`, and before any turn that the line finder decides on.
"""

from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field

Point = tuple[int, int]
Turn = Literal[0, 90, 180, 270]


def nearest_turn(degrees: float) -> Turn:
    turn: Turn = get_args(Turn)[round(degrees / 90) % 4]
    return turn


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, protected_namespaces=())


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: list[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def corners(self) -> list[Point]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


class Spine(Frozen):
    """The curve through the middle of a line's ink, from the left end of the upright line to its right end."""

    points: list[tuple[float, float]] = Field(min_length=2)
    height: float = Field(gt=0, description="The height of the strip around the curve that a recognizer reads.")


class Line(Frozen):
    id: str
    region: str = Field(description="The id of the block of text that holds the line.")
    polygon: list[Point] = Field(min_length=3)
    baseline: list[Point] | None = None
    spine: Spine | None = Field(default=None, description="Present on lines that Unshelve's line finder found.")

    @property
    def box(self) -> Box:
        return Box.around(self.polygon)


class Layout(Frozen):
    """A page's lines in reading order. The lines of one region are consecutive."""

    width: int
    height: int
    turn: Turn = Field(default=0, description="The clockwise turn, in degrees, that makes the scan upright.")
    lines: list[Line]


class Word(Frozen):
    text: str
    box: Box
    confidence: float = Field(ge=0, le=1)


class LineText(Frozen):
    """One line in one text layer. Where there are `words`, `text` is their texts joined by single spaces."""

    line: str = Field(description="The id of the line.")
    text: str = Field(description="In NFC and logical order.")
    confidence: float = Field(ge=0, le=1)
    words: list[Word]
