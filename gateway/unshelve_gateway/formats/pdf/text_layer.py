"""The invisible text of one page, each word stretched over its box."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from unshelve.schemas.documents import PageText
from unshelve_gateway.formats.pdf.font import ADVANCE, ASCENT, Codes
from unshelve_gateway.formats.pdf.glyphs import SPACE, WIDE_SPACE, Glyph, arrange
from unshelve_gateway.formats.pdf.rows import Row, Span, font_sizes, rows_of, with_gutters

FONT = "/Text"
_HYPHENS = ("-", "\u00ad")
# As shares of the font's size. Readers take glyphs that stand closer for one that was printed twice.
_LEAST_ADVANCE = 0.12
_WIDEST_SPACE = 0.6
_MOST_GROWTH = 0.7
# In points. PDFium passes over text that is less than 0.01 wide.
_STEERING_WIDTH = 0.003
_EDGE = 0.2


def text_layer(page: PageText, size: tuple[float, float], codes: Codes) -> str:
    """Content for the upright page, whose size is in points."""
    if not (rows := rows_of(page, size)):
        return ""
    operators, after_hyphen = ["BT 3 Tr"], False
    arranged, sizes = arrange([row.text for row in rows]), font_sizes(rows)
    for glyphs, row, font_size in zip(arranged, with_gutters(rows, sizes), sizes, strict=True):
        operators += _row(_unbroken(glyphs, after_hyphen), row, font_size, size, codes)
        after_hyphen = next(glyph.text for glyph in reversed(glyphs) if not glyph.is_steering) in _HYPHENS
    return "\n".join([*operators, "ET\n"])


def _unbroken(glyphs: list[Glyph], after_hyphen: bool) -> list[Glyph]:
    """Readers drop a hyphen at a line's end and join the lines, unless spaces stand between."""
    if glyphs[-1].text in _HYPHENS:
        glyphs = [*glyphs[:-1], Glyph(glyphs[-1].text + " ")]
    return [WIDE_SPACE, *glyphs] if after_hyphen else glyphs


def _row(glyphs: list[Glyph], row: Row, font_size: float, size: tuple[float, float], codes: Codes) -> Iterator[str]:
    """The baseline is level, since readers cut a sloping line into pieces."""
    baseline = min(max(size[1] - row.middle - (ASCENT - 0.5) * font_size, 0.1), size[1])
    stretches = list(_stretches(glyphs, row.boxes, font_size))
    # Text that hangs over the edge of the page is not extracted.
    room, length = size[0] - _EDGE, sum(width for width, _ in stretches)
    shrink = min(1, room / length)
    left = max(min(row.boxes[0].left, room - length * shrink), 0)
    yield f"{FONT} {font_size * shrink:.3f} Tf 1 0 0 1 {left:.2f} {baseline:.2f} Tm"
    for width, own in stretches:
        advance = width / max(sum(not glyph.is_steering for glyph in own), 1)
        for (mirrored, is_steering), run in groupby(own, lambda glyph: glyph[1:]):
            scale = 100 * (_STEERING_WIDTH if is_steering else advance) / (ADVANCE * font_size)
            yield f"{scale:.{4 if is_steering else 2}f} Tz {_show([glyph.text for glyph in run], mirrored, codes)}"


def _stretches(glyphs: list[Glyph], boxes: Sequence[Span], font_size: float) -> Iterator[tuple[float, list[Glyph]]]:
    """The words and the spaces between them, end to end: the width and the glyphs of each."""
    spaces = [place for place, glyph in enumerate(glyphs) if glyph == SPACE]
    least, reached = _LEAST_ADVANCE * font_size, boxes[0].left
    edges = _word_edges(boxes, font_size)
    for start, end, (left, right) in zip([-1, *spaces], [*spaces, len(glyphs)], edges, strict=True):
        if start >= 0:
            gap = max(left - reached, 1.5 * least)
            yield gap, [WIDE_SPACE if gap > 1.01 * _WIDEST_SPACE * font_size else SPACE]
            reached += gap
        word = glyphs[start + 1 : end]
        count = sum(not glyph.is_steering for glyph in word)
        width = max(right - reached, least * count) if count else 0
        yield width, word
        reached += width


def _word_edges(boxes: Sequence[Span], font_size: float) -> Iterator[tuple[float, float]]:
    """In loosely set text the words grow a little, so that an ordinary space still fills the gap."""
    excess = [(after.left - before.right) / font_size - _WIDEST_SPACE for before, after in pairwise(boxes)]
    growth = [0, *(font_size * each / 2 if 0 < each < 2 * _MOST_GROWTH else 0 for each in excess), 0]
    return ((box.left - growth[at], box.right + growth[at + 1]) for at, box in enumerate(boxes))


def _show(texts: Sequence[str], mirrored: str | None, codes: Codes) -> str:
    if mirrored is None:
        return f"<{''.join(codes[text] for text in texts)}>Tj"
    # PDFium mirrors the glyph back by itself. It heeds the innermost ActualText, and others only that of a Span.
    actual = f"/Span<</ActualText<FEFF{texts[0].encode('utf-16-be').hex()}>>>BDC/Glyph<</ActualText()>>BDC"
    return f"{actual}<{codes[mirrored]}>Tj EMC EMC " * len(texts)
