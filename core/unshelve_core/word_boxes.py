"""Word boxes that follow a line's edits."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from unshelve_core.messages.postcorrect import Correction, Edit
from unshelve_core.page import Box, LineText, Turn, Word
from unshelve_core.text import is_right_to_left, nfc


class _Letter(NamedTuple):
    """A code point of the corrected line, and the stretch of the source line that it came from."""

    text: str
    start: float
    end: float
    confidence: float = 1


def follow_edits(source: LineText, correction: Correction, turn: Turn) -> LineText:
    """Joined words get the box around both, and a split word's box is cut in proportion, along its direction."""
    if not correction.edits:
        return source
    letters = list(_letters(nfc(source.text), correction.edits))
    text = "".join(letter.text for letter in letters)
    places = list(_places(source.words))
    tokens = regex.finditer(r"\S+", text) if source.words else ()
    words = [_word(letters[token.start() : token.end()], places, turn) for token in tokens]
    return source.model_copy(update={"text": nfc(" ".join(text.split())), "words": words})


def _letters(source: str, edits: list[Edit]) -> Iterator[_Letter]:
    done = 0
    for edit in edits:
        yield from (_Letter(source[place], place, place + 1) for place in range(done, edit.start))
        width = (edit.end - edit.start) / max(len(edit.replacement), 1)
        for place, letter in enumerate(edit.replacement):
            yield _Letter(letter, edit.start + place * width, edit.start + (place + 1) * width, edit.confidence)
        done = edit.end
    yield from (_Letter(source[place], place, place + 1) for place in range(done, len(source)))


def _places(words: list[Word]) -> Iterator[tuple[Word, int, int]]:
    start = 0
    for word in words:
        end = start + len(nfc(word.text))
        yield word, start, end
        start = end + 1


def _word(letters: list[_Letter], places: list[tuple[Word, int, int]], turn: Turn) -> Word:
    start, end = letters[0].start, letters[-1].end
    covered = [(word, first, last) for word, first, last in places if first < min(end, last) and start < last]
    parts = [
        _part(word, (start - first) / (last - first), (end - first) / (last - first), turn)
        for word, first, last in covered
    ]
    if not covered:  # A word that the engine missed gets the gap between its neighbours.
        before, after = [place for place in places if place[2] <= start], [place for place in places if place[1] >= end]
        parts = [_part(word, 1, 1, turn) for word, _, _ in before[-1:]]
        parts += [_part(word, 0, 0, turn) for word, _, _ in after[:1]]
    return Word(
        text=nfc("".join(letter.text for letter in letters)),
        box=Box.around([corner for part in parts for corner in part.corners()]),
        confidence=min([letter.confidence for letter in letters] + [word.confidence for word, _, _ in covered]),
    )


def _part(word: Word, start: float, end: float, turn: Turn) -> Box:
    """The part of a word's box between two shares of its length, in reading order."""
    start, end = max(start, 0), min(end, 1)
    if is_right_to_left(word.text) != (turn in (90, 180)):
        start, end = 1 - end, 1 - start
    left, top, right, bottom = word.box
    if turn in (90, 270):
        return Box(left, round(top + start * (bottom - top)), right, round(top + end * (bottom - top)))
    return Box(round(left + start * (right - left)), top, round(left + end * (right - left)), bottom)
