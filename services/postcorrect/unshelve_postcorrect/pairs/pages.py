"""Cuts corrected text into the lines of its OCR, where their line breaks differ."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Levenshtein

from unshelve_core.errors import TooLarge
from unshelve_core.text import tidy

MOST_CHARACTERS = 500_000
_BROKEN_WORD = regex.compile(r"\p{L}\p{M}*([-‐¬⸗])$")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_REACH = 3
"""A cut moves this many characters at most, to fall between two words."""


def cut_like(sources: Sequence[str], targets: Sequence[str]) -> list[str]:
    """The stretch of the targets for each source line. A word that the source breaks is broken there too."""
    lines, target = [tidy(line) for line in sources], tidy(" ".join(targets))
    if max(sum(map(len, lines)), len(target)) > MOST_CHARACTERS:
        raise TooLarge(
            f"At most {MOST_CHARACTERS} characters can be aligned. Use fewer pages, or files of equal lines."
        )
    ends = list(accumulate(len(line) + bool(line) for line in lines))
    blocks = Levenshtein.editops(" ".join(filter(None, lines)), target, score_hint=1024).as_matching_blocks()
    starts = [block.a for block in blocks]
    cuts = [0]
    for line, end in zip(lines, ends, strict=True):
        index = bisect_right(starts, end - 1) - 1
        source_start, target_start = (blocks[index].a, blocks[index].b) if index >= 0 else (0, 0)
        limit = blocks[min(index + 1, len(blocks) - 1)].b
        place = min(target_start + end - 1 - source_start, limit)
        cuts.append(max(_snap(target, place, bool(_BROKEN_WORD.search(line))), cuts[-1]) if line else cuts[-1])
    cuts[max((number for number, line in enumerate(lines, 1) if line), default=0) :] = [len(target)] * len(cuts)
    return [_with_hyphen(line, target, *span) for line, span in zip(lines, pairwise(cuts), strict=False)]


def _snap(target: str, place: int, inside_word: bool) -> int:
    for distance in range(2 if inside_word else _REACH + 1):
        for near in (place - distance, place + distance):
            if 0 <= near < len(target) and target[near] == " " and (not inside_word or target[near - 1] in "-‐¬⸗"):
                return near
    while regex.match(r"\p{M}", target[place : place + 1]):
        place += 1
    return place


def _with_hyphen(line: str, target: str, start: int, end: int) -> str:
    """The hyphen of a word that the corrected text has whole was printed, so it is no error."""
    broken = _BROKEN_WORD.search(line)
    is_inside_word = start < end and _LETTER.match(target, end - 1) and _LETTER.match(target, end)
    return target[start:end].strip() + (broken[1] if broken and is_inside_word else "")
