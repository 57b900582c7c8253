"""Standard spellings of running text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from unshelve.connection import path
from unshelve_core.alignment import align
from unshelve_core.messages.postcorrect import Alternative, Corrector
from unshelve_core.messages.standardizing import Standardizer, Words
from unshelve_core.text import graphemes, nfc
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.search.tokens import LINE_END_HYPHEN
from unshelve_gateway.services import LEXICON

_GUESSES = 16
_WORDS_A_CALL = 50_000


def standard_text(standardizer: Standardizer, lines: Sequence[str]) -> list[str]:
    """White space stays as it is."""
    words = (word for line in standard_words(standardizer, lines) for word in line)
    return [re.sub(r"\S+", lambda _: next(words), line) for line in lines]


def standard_words(standardizer: Standardizer, lines: Sequence[str]) -> list[list[str]]:
    """For each line, one for each of the words that white space parts. A word that a line's end breaks is one."""
    split = [nfc(line).split() for line in lines]
    wholes = list(_wholes(split))
    converted = _convert(standardizer, [head + tail for head, _, tail in wholes])
    pieces = (piece for whole, new in zip(wholes, converted, strict=True) for piece in _broken_like(*whole, new))
    return [list(islice(pieces, len(words))) for words in split]


def guesses(corrector: Corrector | None, words: list[str]) -> dict[str, list[Alternative]]:
    if corrector is None:
        return {}
    return {
        word: each.n_best for word, each in zip(words, correct_lines(corrector, words, n_best=_GUESSES), strict=True)
    }


def _convert(standardizer: Standardizer, words: list[str]) -> Iterator[str]:
    address = path("standardizers", standardizer.id, standardizer.kind)
    for start in range(0, len(words), _WORDS_A_CALL):
        part = words[start : start + _WORDS_A_CALL]
        new = (
            LEXICON.call("POST", f"{address}/new-words", list[str], Words(words=part)) if standardizer.corrector else []
        )
        request = Words(words=part, guesses=guesses(standardizer.corrector, new))
        yield from LEXICON.call("POST", f"{address}/convert", list[str], request)


def _wholes(lines: list[list[str]]) -> Iterator[tuple[str, str, str]]:
    """Each word, with the hyphen and the rest where it goes on in the next line."""
    is_taken = False
    for words, following in zip(lines, [*lines[1:], []], strict=False):
        own, is_taken = words[is_taken:], False
        yield from ((word, "", "") for word in own[:-1])
        for last in own[-1:]:
            is_taken = len(following) > 1 and len(last) > 1 and bool(LINE_END_HYPHEN.fullmatch(f"{last[-1]}\n"))
            yield (last[:-1], last[-1], following[0]) if is_taken else (last, "", "")


def _broken_like(head: str, hyphen: str, tail: str, new: str) -> list[str]:
    """No piece is empty, since each keeps a box."""
    if not hyphen:
        return [new.strip() or head]
    pieces, cut = align(graphemes(head) + graphemes(tail), graphemes(new)), len(graphemes(head)) + 1
    first, second = "".join(pieces[:cut]).strip(), "".join(pieces[cut:]).strip()
    return [first + hyphen, second] if first and second else [head + hyphen, tail]
