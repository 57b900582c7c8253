"""The lines and words of an ALTO or PAGE file, in the pixels of its scan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from unshelve_core.page import Box, Layout, Line, LineText, Point, Turn, Word
from unshelve_core.text import tidy
from unshelve_gateway.documents.word_boxes import retyped, with_single_words
from unshelve_gateway.formats.xml import FilePoint, XmlLine, XmlPage


@dataclass(frozen=True)
class _Frame:
    size: tuple[int, int]
    scale: tuple[float, float]

    def points(self, points: Sequence[FilePoint]) -> list[Point]:
        (width, height), (across, down) = self.size, self.scale
        return [(round(min(max(x * across, 0), width)), round(min(max(y * down, 0), height))) for x, y in points]


def place(page: XmlPage, size: tuple[int, int]) -> tuple[Layout, list[LineText]] | None:
    """None where the page has another shape than the scan, or a line with text has no position."""
    width, height = page.size or size
    if not all(size) or abs(size[0] / width / (size[1] / height) - 1) > 0.05:
        return None
    frame = _Frame(size, (size[0] / width, size[1] / height))
    outlined = [(line, _outline(line, frame)) for line in page.lines]
    if any(tidy(line.text) and not outline for line, outline in outlined):
        return None
    kept = [(line, outline) for line, outline in outlined if outline]
    lines = [
        Line(id=name, region=f"r{line.region}", polygon=outline, baseline=frame.points(line.baseline) or None)
        for name, (line, outline) in zip(_ids([line for line, _ in kept]), kept, strict=True)
    ]
    texts = [_text(given, line, frame, page.turn) for (given, _), line in zip(kept, lines, strict=True)]
    return Layout(width=size[0], height=size[1], turn=page.turn, lines=lines), texts


def _ids(lines: Sequence[XmlLine]) -> list[str]:
    """The file's own, so that a line can be followed from one program to the next, unless they are unusable."""
    own = [(line.id or "").removeprefix("line_") for line in lines]
    usable = len(set(own)) == len(own) and all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", name) for name in own)
    return own if usable else [f"l{number}" for number in range(1, len(lines) + 1)]


def _outline(line: XmlLine, frame: _Frame) -> list[Point]:
    if len(line.polygon) >= 3:
        return frame.points(line.polygon)
    points = line.polygon or [point for word in line.words for point in word.polygon]
    return Box.around(frame.points(points)).corners() if points else []


def _text(given: XmlLine, line: Line, frame: _Frame, turn: Turn) -> LineText:
    """The line's own text counts. PAGE's words may differ from it, as where punctuation is a word."""
    text, sure = tidy(given.text), 1 if given.confidence is None else given.confidence
    filled = [word for word in given.words if tidy(word.text)]
    words = [
        Word(
            text=tidy(word.text),
            box=Box.around(frame.points(word.polygon)),
            confidence=sure if word.confidence is None else word.confidence,
        )
        for word in (filled if all(word.polygon for word in filled) else [])
    ]
    confidence = fmean(word.confidence for word in words) if words and given.confidence is None else sure
    below = LineText(line=line.id, text=" ".join(word.text for word in words), confidence=confidence, words=words)
    if below.text == text:
        return with_single_words(below, turn)
    words = [word.model_copy(update={"confidence": confidence}) for word in retyped(below, text, line, turn).words]
    return LineText(line=line.id, text=text, confidence=confidence, words=words)
