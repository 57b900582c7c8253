"""The terms by which the database narrows a search down to the pages that may hold a hit.

A page is a bare set of terms, without positions. Each kind has its own first character:

    word        a key
    ~word       a plain key, where it differs
    <wor        a beginning, as short ones would take too long to expand
    #3fa9cnext  the hash of a word, and the next one, which keep a phrase of common words fast
    ^...        any of these, where only a superseded layer has it
    @id         the project
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from zlib import crc32

from unshelve_gateway.search.query import Query, Slot
from unshelve_gateway.search.sheets import Sheet
from unshelve_gateway.search.tokens import Tokens

Clause = set[str]
"""Terms of which a page must have one. A `*` at the end of one stands for any ending."""
_SHORT = 3
_LONGEST = 40
_MOST_PAIRS_A_CLAUSE = 100
_SIGN = re.compile(r"[^\n0-9A-Za-z\x80-\U0010ffff]")


def page_terms(project_id: str, current: Sheet, superseded: Iterable[Sheet]) -> set[str]:
    terms = _terms_of(current.tokens) | (_terms_of(current.standard) if current.standard else set())
    older = {f"^{term}" for sheet in superseded for term in _terms_of(sheet.tokens) - terms}
    return {f"@{project_id}", *terms, *older}


def clauses(project_id: str, query: Query, *, superseded: bool) -> list[Clause]:
    wanted = [clause for phrase in query.phrases for clause in _clauses_of(phrase, query.exact)]
    if superseded:
        wanted = [clause | {f"^{term}" for term in clause} for clause in wanted]
    return [*wanted, {f"@{project_id}"}]


def _terms_of(tokens: Tokens) -> set[str]:
    forms = {*zip(tokens.keys, tokens.plains, strict=True), *tokens.joins.values()}
    keys, plains = _safe(key for key, _ in forms), _safe(plain for key, plain in forms if plain != key)
    beginnings = {word[:_SHORT] for word in keys | plains}
    return {
        *keys,
        *[f"~{plain}" for plain in plains],
        *[f"<{beginning[:length]}" for beginning in beginnings for length in range(1, _SHORT + 1)],
        *_pairs(_neighbours(tokens)),
    }


def _neighbours(tokens: Tokens) -> Iterator[tuple[str, str]]:
    plains = tokens.plains
    yield from pairwise(plains)
    for index, whole in tokens.joins.items():
        yield from pairwise([*plains[max(index - 1, 0) : index], whole.plain, *plains[index + 2 : index + 3]])
        if index + 2 in tokens.joins:
            yield whole.plain, tokens.joins[index + 2].plain


def _clauses_of(phrase: list[Slot], exact: bool) -> Iterator[Clause]:
    paired = set()
    for place, (first, second) in enumerate(pairwise(phrase)):
        if not first.is_prefix:
            paired |= {place, place + 1}
            yield _pair_clause(first, second)
    for place, slot in enumerate(phrase):
        if place not in paired or (exact and not slot.is_prefix):  # A pair says all but the diacritics.
            yield _word_clause(slot, exact)


def _word_clause(slot: Slot, exact: bool) -> Clause:
    words = _safe(slot.spellings)
    if slot.is_prefix and all(len(word) <= _SHORT for word in words):
        return {f"<{word}" for word in words}
    return {f"{mark}{word}{'*' * slot.is_prefix}" for word in words for mark in (("",) if exact else ("", "~"))}


def _pair_clause(first: Slot, second: Slot) -> Clause:
    """Where both have many near spellings, one of the two must be as it was typed."""
    firsts, seconds = first.plains, second.plains
    pairs: Iterable[tuple[str, str]] = product(firsts, seconds)
    if len(firsts) * len(seconds) > _MOST_PAIRS_A_CLAUSE:
        pairs = [*product(firsts, [second.typed]), *product([first.typed], seconds)]
    return {term + "*" * second.is_prefix for term in _pairs(pairs)}


def _pairs(pairs: Iterable[tuple[str, str]]) -> list[str]:
    hashed = _safe([f"{crc32(first.encode()) & 0xFFFFF:05x}{second}" for first, second in pairs])
    return [f"#{each}" for each in hashed]


def _safe(words: Iterable[str]) -> set[str]:
    """Without any sign that means something to a database. Words that become alike only cost a page's check."""
    return set(_SIGN.sub("·", "\n".join([word[:_LONGEST] or " " for word in words])).split("\n")) - {""}
