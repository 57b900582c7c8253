"""What a model learns from: sentences of numbered words, and the words of the dictionary."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.search.ngrams import Numbers
from unshelve_core.text import Writing, nfc

Span = tuple[int, int]
FIRST_WORD = 2
UNKNOWN = 1
"""With `BOUNDARY`, the symbols before the words."""
_SENTENCE_END = re.compile(r"[\n\r.!?…。！？؟۔।॥።᙮]")
_DIGIT = re.compile(r"\d")


def sentences(text: str, writing: Writing) -> Iterator[list[Span]]:
    """The spans of each sentence's words. Numbers, and words with digits, are left out."""
    sentence, done = list[Span](), 0
    for start, end in writing.token_spans(text):
        if sentence and _SENTENCE_END.search(text, done, start):
            yield sentence
            sentence = []
        done = end
        if not _DIGIT.search(text, start, end):
            sentence.append((start, end))
    if sentence:
        yield sentence


def ends_sentence(gap: str) -> bool:
    return _SENTENCE_END.search(gap) is not None


@dataclass(frozen=True)
class Corpus:
    shown: list[str]
    """Each word in its usual spelling. The first is the symbol `FIRST_WORD`."""
    listed: list[bool]
    """Whether the dictionary has it."""
    text: Numbers

    @classmethod
    def of(cls, texts: Iterable[str], forms: Iterable[str], writing: Writing) -> "Corpus":
        """A capital at the start of a sentence says little about a word's usual spelling."""
        key_of, symbols, text = lru_cache(maxsize=None)(writing.key), dict[str, int](), [BOUNDARY]
        votes = Counter[str]()
        for paragraph in map(nfc, texts):
            for sentence in sentences(paragraph, writing):
                words = [paragraph[start:end] for start, end in sentence]
                votes.update(words[1:])
                votes[words[0] if writing.orthography.case_matters else words[0].lower()] += 0
                text += [*(symbols.setdefault(key_of(word), FIRST_WORD + len(symbols)) for word in words), BOUNDARY]
        listed = dict.fromkeys(word for form in forms for word in _words(form, writing))
        votes.update(listed.keys())
        spellings = {key_of(word): word for word in sorted(votes, key=lambda word: (votes[word], word))}
        known = set(map(key_of, listed))
        keys = [*symbols, *sorted(known - set(symbols))]
        return cls([spellings.get(key) or nfc(key) for key in keys], [key in known for key in keys], np.array(text))

    def split(self, every: int) -> "tuple[Corpus, list[list[str]]]":
        """The corpus without each so manieth sentence, and those sentences."""
        numbers = np.cumsum(self.text == BOUNDARY) - (self.text == BOUNDARY)
        is_held = (numbers % every == 0) & (numbers > 0)
        held = np.split(self.text[is_held], np.flatnonzero(self.text[is_held] == BOUNDARY) + 1)[:-1]
        words = [[self.shown[symbol - FIRST_WORD] for symbol in sentence[:-1]] for sentence in held]
        return Corpus(self.shown, self.listed, self.text[~is_held]), words

    def files(self) -> dict[str, bytes]:
        np.save(array := io.BytesIO(), self.text.astype(np.int32))
        return {"words.json": json.dumps([self.shown, self.listed]).encode(), "text.npy": array.getvalue()}

    @classmethod
    def from_files(cls, words: bytes, text: bytes) -> "Corpus":
        shown, listed = json.loads(words)
        return cls(shown, listed, np.load(io.BytesIO(text)).astype(np.int64))


def _words(form: str, writing: Writing) -> Sequence[str]:
    return [form] if form.isalpha() else [form[start:end] for each in sentences(form, writing) for start, end in each]
