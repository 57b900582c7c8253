"""The terms by which the database narrows a search down to the pages that may hold a hit.

A page is a bare set of terms, without positions. Each kind has its own first character:

    word    a key                    ~word   a plain key, where it differs
    <wor    a beginning, as short ones would take too long to expand
    #3fa9c  the hash of a word and the next one's beginning, which keeps a phrase of common words fast
    ^...    any of these, where only a superseded layer has it
    @id     the project
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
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
        *[_pair(first, second) for first, second in _neighbours(tokens)],
    }


def _neighbours(tokens: Tokens) -> Iterator[tuple[str, str]]:
    plains = tokens.plains
    yield from pairwise(plains)
    for index, whole in tokens.joins.items():
        yield from pairwise([*plains[max(index - 1, 0) : index], whole.plain, *plains[index + 2 : index + 3]])
        if index + 2 in tokens.joins:
            yield whole.plain, tokens.joins[index + 2].plain


def _clauses_of(phrase: list[Slot], exact: bool) -> Iterator[Clause]:
    for slot in phrase:
        words = _safe(slot.spellings)
        if slot.is_prefix and all(len(word) <= _SHORT for word in words):
            yield {f"<{word}" for word in words}
        else:
            ending = "*" * slot.is_prefix
            yield {f"{mark}{word}{ending}" for word in words for mark in (("",) if exact else ("", "~"))}
    for first, second in pairwise(phrase):
        beginnings = {plain[:_SHORT] for plain in second.plains}
        unknown = first.is_prefix or (second.is_prefix and any(len(each) < _SHORT for each in beginnings))
        if not unknown and len(first.spellings) * len(beginnings) <= _MOST_PAIRS_A_CLAUSE:
            yield {_pair(plain, beginning) for plain in first.plains for beginning in beginnings}


def _pair(first: str, second: str) -> str:
    return f"#{crc32(f'{first} {second[:_SHORT]}'.encode()) & 0xFFFFF:x}"


def _safe(words: Iterable[str]) -> set[str]:
    """Without any sign that means something to a database. Words that become alike only cost a page's check."""
    return set(_SIGN.sub("·", "\n".join([word[:_LONGEST] or " " for word in words])).split("\n")) - {""}
