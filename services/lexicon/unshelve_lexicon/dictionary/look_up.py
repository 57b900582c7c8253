"""The five ways to find an entry."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from unshelve_core.messages.dictionary import Found, LookUpWords, Match
from unshelve_core.messages.entries import Entry
from unshelve_core.text import nfc, plain_key, tidy
from unshelve_lexicon.dictionary.shelf import Dictionary
from unshelve_lexicon.dictionary.tables import Tables
from unshelve_lexicon.dictionary.terms import FORM, GLOSS, PLAIN_FORM, forms, gloss_terms, gloss_words, meanings

if TYPE_CHECKING:
    from unshelve_lexicon.fuzzy.costs import Costs


class LookUp:
    def __init__(self, dictionary: Dictionary, tables: Tables, request: LookUpWords) -> None:
        self._dictionary, self._tables, self._request = dictionary, tables, request
        self._options, self._writing = request.options, tables.writing

    def find(self, word: str) -> Found:
        ways: dict[str, Callable[[str], Iterable[Match]]] = {
            "exact": self._exact,
            "prefix": self._prefix,
            "blind": self._blind,
            "fuzzy": self._fuzzy,
            "gloss": self._gloss,
        }
        matches: dict[int | None, Match] = {}
        for match in ways[self._options.mode](asked) if (asked := tidy(word)) else ():
            matches.setdefault(match.entry.id, match)
            if len(matches) == self._options.limit:
                break
        found = list(matches.values())
        if self._options.mode == "prefix":
            found.sort(key=lambda match: self._writing.sort_key(match.form))
        return Found(word=nfc(word), matches=found)

    def _exact(self, word: str) -> Iterable[Match]:
        """The form as it was typed comes before one in another case, and a headword before a variant."""
        matches = self._under(self._writing.key(word))
        return sorted(matches, key=lambda match: (match.form != match.entry.headword, match.form != word))

    def _prefix(self, word: str) -> Iterator[Match]:
        for key, entry_id in self._tables.starting_with(self._writing.key(word)):
            yield self._match(self._tables.get(entry_id), key, self._writing.key)

    def _blind(self, word: str) -> Iterator[Match]:
        yield from self._exact(word)
        plain = plain_key(self._writing.key(word))
        yield from self._under(plain)
        for entry_id in self._tables.under(PLAIN_FORM, plain, self._options.limit):
            yield self._match(self._tables.get(entry_id), plain, self._writing.plain)

    def _fuzzy(self, word: str) -> Iterator[Match]:
        key, options = self._writing.key(word), self._options
        tries = self._dictionary.tries(self._tables)
        near = [each for trie in tries for each in trie.near(key, self._costs, options.distance, options.limit)]
        for cost, other in sorted(near):
            yield from self._under(other, round(cost, 2))

    def _gloss(self, text: str) -> Iterator[Match]:
        """Whole glosses first, then glosses and definitions that hold all of the words."""
        words, language = gloss_words(text), self._options.language
        if not words:
            return
        whole = (GLOSS, " ".join(words))
        for entry in map(self._tables.get, self._tables.under(*whole)):
            if any(whole in gloss_terms(meaning) for meaning in meanings(entry, language)):
                yield Match(entry=entry, form=entry.headword)
        rarest_first = sorted(set(words), key=len, reverse=True)
        for entry in map(self._tables.get, self._tables.with_gloss_words(rarest_first)):
            if any(set(words) <= set(gloss_words(meaning)) for meaning in meanings(entry, language)):
                yield Match(entry=entry, form=entry.headword, cost=1)

    @cached_property
    def _costs(self) -> "Costs":
        from unshelve_lexicon.fuzzy.costs import reading_costs

        return reading_costs(self._writing, tuple(self._request.misreadings))

    def _under(self, key: str, cost: float = 0) -> Iterator[Match]:
        for entry_id in self._tables.under(FORM, key, self._options.limit):
            yield self._match(self._tables.get(entry_id), key, self._writing.key, cost)

    def _match(self, entry: Entry, key: str, key_of: Callable[[str], str], cost: float = 0) -> Match:
        form = next((form for form in forms(entry) if key_of(form) == key), entry.headword)
        return Match(entry=entry, form=form, cost=cost)
