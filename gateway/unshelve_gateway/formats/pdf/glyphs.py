"""A line's characters from left to right, arranged so that PDF readers give them back in logical order.

A PDF holds text as it stands on the page, and each reader undoes that in its own way:

- PDFium cuts a line into runs of one bidirectional class. It reverses and mirrors the right-to-left runs and the
  neutral ones after them, and takes the runs from the right where most are right-to-left.
- Poppler settles one direction for a page, by counting letters. It mirrors nothing, and lets a run against that
  direction take in the spaces and punctuation beyond it.

The characters are arranged for PDFium. Direction marks, too narrow for PDFium to notice, steer Poppler.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

_LRM, _RLM = "\u200e", "\u200f"
# Both readers know no right-to-left script beyond the Basic Multilingual Plane.
_RIGHT = r"[[\p{bc=R}\p{bc=AL}]&&[\x00-\uffff]]"
_LEFT = r"[\p{bc=L}\U00010000-\U0010ffff]"
_WEAK = r"[[\p{bc=AN}\p{bc=EN}\p{bc=NSM}\p{bc=CS}\p{bc=ES}\p{bc=ET}\p{bc=BN}]&&[\x00-\uffff]]"
_RUN = regex.compile(rf"(?V1)(?P<right>{_RIGHT}+)|(?P<left>{_LEFT}+)|(?P<weak>{_WEAK}+)|[^{_RIGHT}{_LEFT}{_WEAK}]+")
_HAS_RIGHT = regex.compile(rf"(?V1){_RIGHT}")
_POPPLER_RIGHT = regex.compile(rf"(?V1)[{_RIGHT}--[\u07c0-\u08ff]]")
_POPPLER_LEFT = regex.compile(r"(?V1)[\p{bc=L}&&[\x00-\uffff]]")
_HARMLESS = regex.compile(r"[ \p{bc=NSM}\p{bc=BN}]")
_PAIRS = "()[]{}<>«»‹›“”‘’⟨⟩⟦⟧⌈⌉⌊⌋≤≥"
_MIRRORED = {letter: _PAIRS[place ^ 1] for place, letter in enumerate(_PAIRS)}
_CHANGED_WHEN_REVERSED = regex.compile(
    rf"(?V1)[[\p{{bc=ON}}&&[\p{{NFKC_QC=N}}\p{{Bidi_Mirrored}}\p{{So}}\p{{No}}]]--[{regex.escape(_PAIRS)}]]"
)


class Glyph(NamedTuple):
    text: str
    mirrored: str | None = None
    """What it looks like, where that is another character."""
    is_steering: bool = False


SPACE = Glyph(" ")
WIDE_SPACE = Glyph("  ")
"""Poppler takes it for a part of the word, and so does not end the line at a wide gap."""


class _Run(NamedTuple):
    text: str
    kind: str | None
    is_reversed: bool

    @property
    def glyphs(self) -> list[Glyph]:
        if not self.is_reversed:
            return list(map(Glyph, self.text))
        return [Glyph(letter, _MIRRORED.get(letter)) for letter in reversed(self.text)]

    @property
    def reads_from_the_right(self) -> bool:
        return self.is_reversed or _HARMLESS.fullmatch(self.text) is not None


def arrange(lines: Sequence[str]) -> list[list[Glyph]]:
    """The glyphs of each line of a page, none of which is empty. It has a `SPACE` for each of its spaces."""
    if not any(map(_HAS_RIGHT.search, lines)):
        return [list(map(Glyph, line)) for line in lines]
    from_the_right = _lead_of_right("".join(lines)) > 0
    arranged = [_line(line, from_the_right) for line in lines]
    lead = _lead_of_right("".join(glyph.text for line in arranged for glyph in line))
    if from_the_right:
        arranged[0] += _steering(_RLM, 1 - lead)
    else:
        arranged[0] += _steering(_LRM, lead)
    return arranged


def _lead_of_right(text: str) -> int:
    return len(_POPPLER_RIGHT.findall(text)) - len(_POPPLER_LEFT.findall(text))


def _steering(mark: str, count: int = 1) -> list[Glyph]:
    return [Glyph(mark * count, is_steering=True)] if count > 0 else []


def _line(text: str, from_the_right: bool) -> list[Glyph]:
    if not _HAS_RIGHT.search(text):
        return list(map(Glyph, text)) + _steering(_LRM, from_the_right)
    text = _CHANGED_WHEN_REVERSED.sub(_LRM + r"\g<0>", text)
    runs = list(_runs(text, True))
    if from_the_right:
        return _outvoting(runs, "right")[::-1] + _from_the_right(runs)
    if all(run.reads_from_the_right for run in runs):
        return _steering(_RLM) + _from_the_right(runs)
    runs = list(_runs(text, False))
    return _from_the_left(runs) + _outvoting(runs, "left")


def _runs(text: str, from_the_right: bool) -> Iterator[_Run]:
    for run in _RUN.finditer(text):
        kind = run.lastgroup
        from_the_right = kind == "right" or (from_the_right and kind != "left")
        yield _Run(run[0], kind, from_the_right and kind != "weak")


def _from_the_right(runs: Sequence[_Run]) -> list[Glyph]:
    glyphs: list[Glyph] = []
    for run in reversed(runs):
        if run.reads_from_the_right:
            glyphs += run.glyphs
        else:
            glyphs += _steering(_RLM, bool(glyphs)) + run.glyphs + _steering(_LRM)
    return glyphs


def _from_the_left(runs: Sequence[_Run]) -> list[Glyph]:
    turned = (_steering(_RLM) + run.glyphs + _steering(_LRM) if run.is_reversed else run.glyphs for run in runs)
    return [glyph for run in turned for glyph in run]


def _outvoting(runs: Sequence[_Run], kind: str) -> list[Glyph]:
    """Marks for the end of a line, each a run of its own, until PDFium takes the line from this side."""
    lead = sum(run.kind == "right" for run in runs) - sum(run.kind == "left" for run in runs)
    mark, missing = (_RLM, 1 - lead) if kind == "right" else (_LRM, 1 + lead)
    return [Glyph("\ufeff"), Glyph(mark)] * max(missing, 0)
