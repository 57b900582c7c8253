"""Word counts, and look-up in them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from unshelve_core.messages.lexicon import WordEntry
from unshelve_core.search.automaton import automaton_key, spell
from unshelve_core.store import Store
from unshelve_core.text import nfc, words
from unshelve_lexicon.smoothing import Spelling, smooth_unigrams


class WordCounts:
    """How often each form occurs. Forms that differ only in case are one word."""

    def __init__(self, forms: Mapping[str, int]) -> None:
        self._forms = forms
        self._words: dict[Spelling, dict[str, int]] = defaultdict(dict)
        for form, count in forms.items():
            self._words[spell(form)][form] = count
        self.tokens = sum(forms.values())
        self.unigrams = smooth_unigrams({word: sum(counts.values()) for word, counts in self._words.items()})

    def look_up(self, word: str) -> WordEntry:
        spellings = self._words.get(spell(word), {})
        probability = self.unigrams.known.get(spell(word), 0)
        return WordEntry(word=nfc(word), count=sum(spellings.values()), probability=probability, spellings=spellings)

    def save(self, store: Store, automaton_id: str) -> None:
        store.put(automaton_key(automaton_id, "counts.json"), json.dumps(self._forms, ensure_ascii=False).encode())

    @classmethod
    def load(cls, store: Store, automaton_id: str) -> "WordCounts":
        return cls(json.loads(store.get(automaton_key(automaton_id, "counts.json"))))


def count_forms(texts: Iterable[str], word_list: Iterable[str]) -> Counter[str]:
    forms = Counter(words("\n".join(texts)))
    forms.update(sorted(set(words("\n".join(word_list)))))
    return forms
