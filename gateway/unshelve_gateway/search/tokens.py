"""A text as the words that a search compares."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import regex

from unshelve_core.text import Writing, plain_key

Span = tuple[int, int]
LINE_END_HYPHEN = re.compile(r" ?[-‐‑–¬⸗⹀=֊־᠆\xad]+\n[-‐⸗]?|\xad")
"""Some printers repeat the hyphen on the next line, and OCR reads one as a dash or an equals sign."""
_UNSPACED_SCRIPTS = "Han", "Hiragana", "Katakana", "Yi", "Thai", "Lao", "Khmer", "Myanmar", "Javanese", "Balinese"
_UNSPACED = regex.compile("[" + "".join(rf"\p{{{script}}}" for script in _UNSPACED_SCRIPTS) + "]")
_PIECE = regex.compile(rf"(?={_UNSPACED.pattern})\X|(?:(?!{_UNSPACED.pattern})\X)+")


class Form(NamedTuple):
    key: str
    plain: str


class Tokens(NamedTuple):
    """Words in their order, as lists of equal length. A word that a line's end cuts is two of them, and a join."""

    keys: list[str]
    plains: list[str]
    starts: list[int]
    ends: list[int]
    joins: dict[int, Form]
    """The whole word, by the index of its first part. Both readings count, since `well-/known` may keep its hyphen."""


def token_spans(text: str, writing: Writing) -> list[Span]:
    """In a script without spaces each grapheme is a token, so that a word is found as a phrase."""
    spans = writing.token_spans(text)
    if text.isascii() or not _UNSPACED.search(text):
        return spans
    return [piece.span() for start, end in spans for piece in _PIECE.finditer(text, start, end)]


@lru_cache(maxsize=8)
def forms_in(writing: Writing) -> Callable[[str], Form]:
    @lru_cache(maxsize=50_000)
    def form(word: str) -> Form:
        key = writing.key(word)
        return Form(key, plain_key(key))

    return form


def tokenize(text: str, writing: Writing) -> Tokens:
    form, spans = forms_in(writing), token_spans(text, writing)
    words = [text[start:end] for start, end in spans]
    forms = list(map(form, words))
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    joins = {}
    for gap in LINE_END_HYPHEN.finditer(text):
        second = bisect_left(starts, gap.end())
        if 0 < second < len(spans) and (ends[second - 1], starts[second]) == gap.span():
            joins[second - 1] = form(words[second - 1] + words[second])
    return Tokens([each.key for each in forms], [each.plain for each in forms], starts, ends, joins)
