"""A page as search sees it: its text in one piece, its tokens, and a box for each word."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from pydantic_core import to_json

from unshelve.choices import Layer
from unshelve.schemas import adapter
from unshelve.schemas.documents import PageText
from unshelve_core.page import Box, LineText
from unshelve_core.text import Writing
from unshelve_gateway.search.tokens import Span, Tokens, tokenize

T = TypeVar("T")


class Sheet(NamedTuple):
    text: str
    """The lines that hold any, with one line feed or space between each word and the next."""
    line_ids: list[str]
    layers: list[Layer]
    corners: list[int]
    """Four for each word."""
    tokens: Tokens
    standard: Tokens | None
    """The standardized layer's tokens. Their starts and ends are those of the words in `text` that they stand for."""

    def boxes(self, start: int, end: int) -> Iterator[Box]:
        """One on each line, around the words that the span touches."""
        first = self.text.count(" ", 0, start) + self.text.count("\n", 0, start)
        for part in self.text[start:end].split("\n"):
            after = first + part.count(" ") + 1
            corners, first = self.corners[4 * first : 4 * after], after
            yield Box(min(corners[0::4]), min(corners[1::4]), max(corners[2::4]), max(corners[3::4]))


def make_sheet(page: PageText, writing: Writing, standardized: Sequence[LineText] = ()) -> Sheet:
    places = [place for place, line in enumerate(page.lines) if line.text.split()]
    lines = [page.lines[place] for place in places]
    text = "\n".join(" ".join(line.text.split()) for line in lines)
    corners = [corner for place in places for box in _word_boxes(page, place) for corner in box]
    tokens = tokenize(text, writing)
    standard = _standard_tokens(lines, standardized, tokens, writing) if standardized else None
    return Sheet(text, [line.line for line in lines], [page.layers[p] for p in places], corners, tokens, standard)


def _word_boxes(page: PageText, place: int) -> list[Box]:
    line = page.lines[place]
    boxes, count = [word.box for word in line.words], len(line.text.split())
    if len(boxes) == count or page.layout is None:
        return boxes
    boxes = [word.box for word in line.words for _ in word.text.split()]
    return boxes if len(boxes) == count else [page.layout.lines[place].box] * count


def _standard_tokens(
    lines: Sequence[LineText], standardized: Sequence[LineText], faithful: Tokens, writing: Writing
) -> Tokens:
    pieces = list(_standard_pieces(lines, {line.line: line for line in standardized}))
    tokens = tokenize("".join(piece for piece, _ in pieces), writing)
    piece_ends = list(accumulate(len(piece) for piece, _ in pieces))
    spans = [_without_punctuation(pieces[bisect_right(piece_ends, start)][1], faithful) for start in tokens.starts]
    return tokens._replace(starts=[start for start, _ in spans], ends=[end for _, end in spans])


def _standard_pieces(lines: Sequence[LineText], standardized: dict[str, LineText]) -> Iterator[tuple[str, Span]]:
    """Each standard word with the space after it, and the span of the faithful text that it stands for."""
    start = 0
    for line in lines:
        olds, standard = line.text.split(), standardized.get(line.line, line)
        news = [word.text for word in standard.words]
        if len(news) != len(olds):
            olds, news = [" ".join(olds)], [standard.text]
        for count, (old, new) in enumerate(zip(olds, news, strict=True), 1):
            yield new + ("\n" if count == len(olds) else " "), (start, start + len(old))
            start += len(old) + 1


def _without_punctuation(span: Span, tokens: Tokens) -> Span:
    first, after = bisect_left(tokens.starts, span[0]), bisect_left(tokens.starts, span[1])
    return (tokens.starts[first], tokens.ends[after - 1]) if first < after else span


def pack(sheets: Sheet | dict[Layer, Sheet]) -> bytes:
    return zlib.compress(to_json(sheets), 1)


def unpack(packed: bytes, kind: type[T]) -> T:
    sheets: T = adapter(kind).validate_json(zlib.decompress(packed))
    return sheets


def sheet_for(layer: Layer, current: bytes, superseded: bytes | None) -> Sheet:
    """A lower layer has a sheet of its own only where it differs from the one above it."""
    lower = unpack(superseded, dict[Layer, Sheet]) if superseded else {}
    from_here_up = list(Layer)[list(Layer).index(layer) :]
    sheet = next((lower[each] for each in from_here_up if each in lower), None) or unpack(current, Sheet)
    return sheet if layer is Layer.STANDARDIZED else sheet._replace(standard=None)
