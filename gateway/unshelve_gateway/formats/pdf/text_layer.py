"""The invisible text of one page, each word stretched over its box."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from unshelve.schemas.documents import PageText
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_gateway.documents.word_boxes import with_single_words
from unshelve_gateway.formats.pdf.font import ADVANCE, ASCENT, Codes
from unshelve_gateway.formats.pdf.glyphs import SPACE, WIDE_SPACE, Glyph, arrange

FONT = "/Text"
_HYPHENS = ("-", "\u00ad")
# As shares of the font's size. Readers take glyphs that stand closer for one that was printed twice.
_LEAST_ADVANCE = 0.12
_WIDE_GAP = 0.5
_TYPE_IN_ITS_BOX = 0.9
# In points. PDFium passes over text that is less than 0.01 wide.
_STEERING_WIDTH = 0.003
_EDGE = 0.2


def upright_size(layout: Layout) -> tuple[int, int]:
    return (layout.height, layout.width) if layout.turn in (90, 270) else (layout.width, layout.height)


def text_layer(page: PageText, size: tuple[float, float], codes: Codes) -> str:
    """Content for the upright page, whose size is in points."""
    layout = page.layout
    filled = [pair for pair in zip(layout.lines, page.lines, strict=True) if pair[1].text] if layout else []
    if layout is None or not filled:
        return ""
    boxes = [_word_boxes(line, text, layout, size) for line, text in filled]
    font_sizes = _font_sizes([line for line, _ in filled], boxes)
    operators, after_hyphen = ["BT 3 Tr"], False
    for glyphs, own, font_size in zip(arrange([text.text for _, text in filled]), boxes, font_sizes, strict=True):
        operators += _line(_unbroken(glyphs, after_hyphen), own, font_size, size, codes)
        after_hyphen = next(glyph.text for glyph in reversed(glyphs) if not glyph.is_steering) in _HYPHENS
    return "\n".join([*operators, "ET\n"])


Span = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left corner of the upright page."""


def _word_boxes(line: Line, text: LineText, layout: Layout, size: tuple[float, float]) -> list[Span]:
    """From left to right."""
    words = with_single_words(text, layout.turn).words
    across, down = (points / pixels for points, pixels in zip(size, upright_size(layout), strict=True))
    upright = [_upright(box, layout) for box in [word.box for word in words] or [line.box] * len(text.text.split(" "))]
    return sorted((box.left * across, box.top * down, box.right * across, box.bottom * down) for box in upright)


def _upright(box: Box, layout: Layout) -> Box:
    width, height = layout.width, layout.height
    for _ in range(layout.turn // 90):
        box, width, height = Box(height - box.bottom, box.left, height - box.top, box.right), height, width
    return box


def _font_sizes(lines: Sequence[Line], boxes: Sequence[Sequence[Span]]) -> list[float]:
    """Lines of much the same height share one size, by which readers tell that they are one block."""
    heights = [max(_TYPE_IN_ITS_BOX * median(bottom - top for _, top, _, bottom in own), 1) for own in boxes]
    usual = median(heights)
    return [usual if 0.7 < height / usual < 1.4 else height for height in heights]


def _unbroken(glyphs: list[Glyph], after_hyphen: bool) -> list[Glyph]:
    """Readers drop a hyphen at a line's end and join the lines, unless spaces stand between."""
    if glyphs[-1].text in _HYPHENS:
        glyphs = [*glyphs[:-1], Glyph(glyphs[-1].text + " ")]
    return [WIDE_SPACE, *glyphs] if after_hyphen else glyphs


def _line(
    glyphs: list[Glyph], boxes: Sequence[Span], font_size: float, size: tuple[float, float], codes: Codes
) -> Iterator[str]:
    """The baseline is level, since readers cut a sloping line into pieces."""
    middle = median((top + bottom) / 2 for _, top, _, bottom in boxes)
    baseline = min(max(size[1] - middle - (ASCENT - 0.5) * font_size, 0.1), size[1])
    stretches = list(_stretches(glyphs, boxes, font_size))
    # Text that hangs over the edge of the page is not extracted.
    room, length = size[0] - _EDGE, sum(width for width, _ in stretches)
    shrink = min(1, room / length)
    left = max(min(boxes[0][0], room - length * shrink), 0)
    yield f"{FONT} {font_size * shrink:.3f} Tf 1 0 0 1 {left:.2f} {baseline:.2f} Tm"
    for width, own in stretches:
        advance = width / max(sum(not glyph.is_steering for glyph in own), 1)
        for (mirrored, is_steering), run in groupby(own, lambda glyph: glyph[1:]):
            scale = 100 * (_STEERING_WIDTH if is_steering else advance) / (ADVANCE * font_size)
            yield f"{scale:.{4 if is_steering else 2}f} Tz {_show([glyph.text for glyph in run], mirrored, codes)}"


def _stretches(glyphs: list[Glyph], boxes: Sequence[Span], font_size: float) -> Iterator[tuple[float, list[Glyph]]]:
    """The words and the spaces between them, end to end: the width and the glyphs of each."""
    spaces = [place for place, glyph in enumerate(glyphs) if glyph == SPACE]
    least, reached = _LEAST_ADVANCE * font_size, boxes[0][0]
    for start, end, (left, _, right, _) in zip([-1, *spaces], [*spaces, len(glyphs)], boxes, strict=True):
        if start >= 0:
            gap = max(left - reached, 1.5 * least)
            yield gap, [WIDE_SPACE if gap > _WIDE_GAP * font_size else SPACE]
            reached += gap
        word = glyphs[start + 1 : end]
        count = sum(not glyph.is_steering for glyph in word)
        width = max(right - reached, least * count) if count else 0
        yield width, word
        reached += width


def _show(texts: Sequence[str], mirrored: str | None, codes: Codes) -> str:
    if mirrored is None:
        return f"<{''.join(codes[text] for text in texts)}>Tj"
    # PDFium mirrors the glyph back by itself. It heeds the innermost ActualText, and others only that of a Span.
    actual = f"/Span<</ActualText<FEFF{texts[0].encode('utf-16-be').hex()}>>>BDC/Glyph<</ActualText()>>BDC"
    return f"{actual}<{codes[mirrored]}>Tj EMC EMC " * len(texts)
