"""What example pairs say outright: each old word's standard forms, and which standard words follow each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from unshelve_core.messages.standardizing import SpellingPair
from unshelve_core.search.ngrams import Ngrams, Shares
from unshelve_core.text import Writing, cased_like, nfc
from unshelve_lexicon.language.letters import Letters
from unshelve_lexicon.standardizing.passages import Passages

_UNKNOWN = 1


class Bigrams:
    def __init__(self, words: Sequence[str]) -> None:
        self._symbols = {word: symbol for symbol, word in enumerate(dict.fromkeys(words), _UNKNOWN + 1)}
        base = np.full(len(self._symbols) + 2, 1 / (len(self._symbols) + 2))
        self._ngrams = Ngrams(np.array([0, *map(self._symbols.__getitem__, words), 0]), 2, base)

    def affinities(self, firsts: Iterable[str], seconds: Iterable[str]) -> Shares:
        """The log of how much likelier each second word is after its first than after any."""
        grams = np.array([[self._symbols.get(word, _UNKNOWN) for word in words] for words in (firsts, seconds)]).T
        alone = self._ngrams.levels[0].probabilities[grams[:, 1]]
        return np.asarray(np.log(self._ngrams.probabilities(grams) / alone))


class Memory:
    def __init__(self, pairs: Sequence[SpellingPair], word_list: Iterable[str], writing: Writing) -> None:
        self.writing = writing
        self.as_written = Counter(pairs)
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        """The standard forms of each old word, in small letters."""
        for (old, new), count in self.as_written.items():
            self.forms[self.small(old)][new] += count
        self.drops_capitals = any(cased_like(old, new) != new for old, new in self.as_written)
        standard = [new for _, new in pairs]
        small = {word: self.small(word) for word in {*standard}}
        self.counts = Counter(map(small.__getitem__, standard))
        self.cased_counts = Counter([*standard, *word_list])
        self.usual = {self.small(word): word for word, _ in reversed(self.cased_counts.most_common())}
        """Each known standard word, with the capitals that it mostly has."""
        self.cased_bigrams, self.bigrams = Bigrams(standard), Bigrams([small[word] for word in standard])
        self.letters = Letters(self.usual)
        small |= {old: self.small(old) for old, _ in self.as_written}
        self.passages = Passages([(small[old], small[new]) for old, new in pairs])

    def small(self, word: str) -> str:
        return nfc(self.writing.key(word))

    def parts(self, token: str) -> tuple[str, str, str]:
        """The word to convert, between the punctuation around it. One that is remembered with a sign keeps that."""
        if token.isalpha() or self.small(token) in self.forms:
            return "", token, ""
        spans = self.writing.token_spans(token)
        if not spans:
            return token, "", ""
        start, end = spans[0][0], spans[-1][1]
        end += self.small(token[start : end + 1]) in self.forms and token[end : end + 1] in ("'", "’")
        return token[:start], token[start:end], token[end:]

    def is_new(self, word: str) -> bool:
        return self.small(word) not in self.forms and bool(self.writing.words(word))
