"""Word boxes for text that no recognizer gave: a person's, or a standardized spelling."""

from rapidfuzz.distance import Levenshtein

from unshelve_core.messages.postcorrect import Correction, Edit
from unshelve_core.page import Box, Line, LineText, Turn, Word
from unshelve_core.word_boxes import follow_edits

_LEAST_LIKENESS = 0.4


def retyped(below: LineText | None, text: str, line: Line, turn: Turn) -> LineText:
    """The line with another text. Its words follow those of `below`, or else share out the line's box."""
    if not text:
        return _sure(line, [])
    if below is None or not below.words:
        return with_single_words(_sure(line, [(text, line.box)]), turn)
    edits = [
        Edit(start=start, end=end, replacement=text[first:last], confidence=1)
        for kind, start, end, first, last in Levenshtein.opcodes(below.text, text).as_list()
        if kind != "equal"
    ]
    is_like = Levenshtein.normalized_similarity(below.text, text) >= _LEAST_LIKENESS
    moves_spaces = any(" " in edit.replacement + below.text[edit.start : edit.end] for edit in edits)
    # Text that is unlike but has as many words is the same in another script.
    if len(below.words) == len(parts := text.split(" ")) and not (is_like and moves_spaces):
        return _sure(line, [(part, word.box) for part, word in zip(parts, below.words, strict=True)])
    if not is_like:
        return retyped(None, text, line, turn)
    followed = follow_edits(below, Correction(text=text, edits=edits), turn)
    return _sure(line, [(word.text, word.box) for word in followed.words])


def with_single_words(text: LineText, turn: Turn) -> LineText:
    """A box that holds several words is cut between them."""
    if not any(" " in word.text for word in text.words):
        return text
    nothing = Edit(start=0, end=0, replacement="", confidence=1)
    return follow_edits(text, Correction(text=text.text, edits=[nothing]), turn)


def _sure(line: Line, placed: list[tuple[str, Box]]) -> LineText:
    words = [Word(text=text, box=box, confidence=1) for text, box in placed]
    return LineText(line=line.id, text=" ".join(word.text for word in words), confidence=1, words=words)
