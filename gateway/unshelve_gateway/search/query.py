"""What a query asks for, and where in a page's tokens it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unshelve.choices import Match
from unshelve_core.errors import InvalidInput
from unshelve_core.text import Writing, is_diacritic, plain_key, tidy
from unshelve_gateway.search.tokens import Tokens, forms_in, token_spans

_MOST_WORDS = 64
_QUOTATION_MARK = re.compile('["“”„]')


@dataclass(frozen=True)
class Slot:
    """One word of a query: the spellings that fit it, or the beginning that they must have."""

    typed: str
    """Its plain key."""
    spellings: frozenset[str]
    is_prefix: bool

    def fits(self, word: str) -> bool:
        if not self.is_prefix:
            return word in self.spellings
        (prefix,) = self.spellings
        return word.startswith(prefix) and not is_diacritic(word[len(prefix) :][:1])  # `o*` does not find `ó`.

    @property
    def plains(self) -> set[str]:
        return set(map(plain_key, self.spellings))


class Found(NamedTuple):
    start: int
    end: int
    joined: bool
    """Whether a word that a line's end cuts was taken whole."""


@dataclass(frozen=True)
class Query:
    phrases: list[list[Slot]]
    """A page must hold them all."""
    exact: bool
    """Whether the slots hold keys, and not plain keys."""

    def find(self, phrase: list[Slot], tokens: Tokens) -> Iterator[Found]:
        words = tokens.keys if self.exact else tokens.plains
        joins = {index: form.key if self.exact else form.plain for index, form in tokens.joins.items()}
        fitting = set(filter(phrase[0].fits, words))
        for first in sorted({*joins, *(index for index, word in enumerate(words) if word in fitting)}):
            if (after := _follow(phrase, first, words, joins)) is not None:
                yield Found(tokens.starts[first], tokens.ends[after - 1], after - first > len(phrase))


def _follow(slots: list[Slot], first: int, words: list[str], joins: dict[int, str]) -> int | None:
    """The index after the last token of the phrase, if it begins at `first`."""
    places = {first}
    for slot in slots:
        whole = {place + 2 for place in places if place in joins and slot.fits(joins[place])}
        places = whole | {place + 1 for place in places if place < len(words) and slot.fits(words[place])}
        if not places:
            return None
    return max(places)


def parse(text: str, match: Match, writing: Writing, near: Callable[[str], set[str]]) -> Query:
    """Words are a phrase, `*` ends a prefix, and quotation marks part phrases. No other sign means anything."""
    phrases = [words for part in _parts(tidy(text), writing) if (words := _words(part, writing))]
    if sum(map(len, phrases)) > _MOST_WORDS:
        raise InvalidInput(f"The query is longer than the limit of {_MOST_WORDS} words.")

    def slot(word: str, is_prefix: bool) -> Slot:
        key, plain = forms_in(writing)(word)
        others = near(plain) if match is Match.FUZZY and not is_prefix else set()
        return Slot(plain, frozenset({key if match is Match.EXACT else plain, *others}), is_prefix)

    return Query([[slot(*word) for word in phrase] for phrase in phrases], exact=match is Match.EXACT)


def _parts(text: str, writing: Writing) -> list[str]:
    """A quotation mark that the orthography makes a letter parts nothing."""
    inside = {place for start, end in writing.token_spans(text) for place in range(start, end)}
    cuts = [mark.start() for mark in _QUOTATION_MARK.finditer(text) if mark.start() not in inside]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _words(text: str, writing: Writing) -> list[tuple[str, bool]]:
    return [(text[start:end], text[end : end + 1] == "*") for start, end in token_spans(text, writing)]
