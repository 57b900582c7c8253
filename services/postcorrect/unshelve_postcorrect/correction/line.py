"""A user's line as a model reads it, and a model's changes as edits of that line."""

from collections.abc import Iterable, Set
from itertools import accumulate

import regex

from unshelve_core.messages.postcorrect import Edit
from unshelve_core.text import nfc, nfd, tidy
from unshelve_postcorrect.decoding import Change

_CELL = regex.compile(r"\s[\s\u200e\u200f]*|\X")


class SourceLine:
    """A cell is a grapheme or a run of white space. Edits replace whole cells.

    The model reads `characters`, which is tidy and in NFD. What it does not see, such as indentation, stays as it is.
    """

    def __init__(self, line: str) -> None:
        self.text = nfc(line)
        cells: list[str] = _CELL.findall(self.text)
        self._starts = [0, *accumulate(map(len, cells))]
        self._shown = list(map(nfd, cells if tidy(line) == self.text else _tidy_cells(cells)))
        self.characters = "".join(self._shown)
        self._places = [(cell, offset) for cell, shown in enumerate(self._shown) for offset in range(len(shown))]

    def edits(self, changes: Iterable[Change], protected: Set[int]) -> list[Edit]:
        """`changes` are in order. One to a cell that starts at a `protected` offset of `text` is not made."""
        edits: list[Edit] = []
        for cell, (replacement, confidence) in self._changed_cells(changes).items():
            start, end = self._starts[cell : cell + 2]
            if start in protected:
                continue
            if edits and edits[-1].end == start:
                last = edits.pop()
                start, replacement = last.start, last.replacement + replacement
                confidence = min(confidence, last.confidence)
            if nfc(replacement) != self.text[start:end]:
                edits.append(Edit(start=start, end=end, replacement=nfc(replacement), confidence=confidence))
        return self._without_stray_spaces(edits)

    def _without_stray_spaces(self, edits: list[Edit]) -> list[Edit]:
        """A speck that is deleted takes one of its spaces along."""
        done = 0
        for place, edit in enumerate(edits):
            before, after = self.text[done : edit.start][-1:], self.text[edit.end : edit.end + 1]
            is_apart = place + 1 == len(edits) or edits[place + 1].start > edit.end + 1
            if not edit.replacement and before == " " and after in ("", " "):
                edits[place] = edit.model_copy(update={"start": edit.start - 1})
            elif not edit.replacement and not edit.start and after == " " and is_apart:
                edits[place] = edit.model_copy(update={"end": edit.end + 1})
            done = edits[place].end
        return edits

    def _changed_cells(self, changes: Iterable[Change]) -> dict[int, tuple[str, float]]:
        pieces: dict[int, list[str]] = {}
        confidences: dict[int, float] = {}
        for position, text, confidence in changes:
            cell, offset = self._places[position - 1] if position else (self._places[0][0], -1)
            pieces.setdefault(cell, ["", *self._shown[cell]])[offset + 1] = text
            confidences[cell] = min(confidences.get(cell, 1), confidence)
        return {cell: ("".join(pieces[cell]), round(confidences[cell], 4)) for cell in pieces}


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in edits:
        parts += [text[done : edit.start], edit.replacement]
        done = edit.end
    return nfc("".join(parts) + text[done:])


def _tidy_cells(cells: list[str]) -> list[str]:
    shown = [tidy(cell) for cell in cells]
    inked = [place for place, cell in enumerate(shown) if cell]
    for place in range(inked[0], inked[-1]) if inked else ():
        if cells[place][0].isspace():
            shown[place] = " "
    return shown
