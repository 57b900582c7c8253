"""Pairs as the networks learn from them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unshelve_core.alignment import align
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import nfd, tidy
from unshelve_postcorrect.correction.windows import LONGEST_WINDOW
from unshelve_postcorrect.decoding import Window
from unshelve_postcorrect.vocabulary import KEEP, Label


class Example(NamedTuple):
    window: Window
    pieces: list[str]
    """What the target has for the start of the line, and for each character of the window."""

    @property
    def target(self) -> str:
        return "".join(self.pieces)

    def labels(self) -> list[Label]:
        pairs = zip(["", *self.window.text], self.pieces, strict=True)
        return [KEEP if character == piece else Label.of(character, piece) for character, piece in pairs]


def examples_of(pairs: Iterable[Pair]) -> Iterator[Example]:
    """One example for a pair, or several for a long one."""
    for pair in pairs:
        line = Window(nfd(tidy(pair.source)), nfd(tidy(pair.second_source)))
        pieces = align(line.text, nfd(tidy(pair.target)))
        for start in range(0, len(line.text), LONGEST_WINDOW):
            end = start + LONGEST_WINDOW
            yield Example(line.between(start, end), ["" if start else pieces[0], *pieces[start + 1 : end + 1]])
