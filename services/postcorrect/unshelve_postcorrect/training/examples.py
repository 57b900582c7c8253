"""Pairs as the networks learn from them, and the vocabulary that they call for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unshelve_core.alignment import align
from unshelve_core.glosses import glosses
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import nfd, tidy, words
from unshelve_postcorrect.correction.windows import LONGEST_WINDOW
from unshelve_postcorrect.decoding import Window
from unshelve_postcorrect.vocabulary import KEEP, Label, Vocabulary

_MOST_LABELS = 400
_LONGEST_LABEL = 4
_OWN_LANGUAGE = 0.2
"""A language whose common words make up this share of the book is the book's own, and gets corrected."""


class Example(NamedTuple):
    window: Window
    pieces: list[str]
    """What the target has for the start of the line, and for each character of the window."""

    @property
    def target(self) -> str:
        return "".join(self.pieces)

    def labels(self) -> list[Label]:
        pairs = zip(["", *self.window.text], self.pieces, strict=True)
        return [KEEP if character == piece else Label.of(character, piece) for character, piece in pairs]


def examples_of(pairs: Iterable[Pair]) -> Iterator[Example]:
    """One example for a pair, or several for a long one."""
    for pair in pairs:
        line = Window(nfd(tidy(pair.source)), nfd(tidy(pair.second_source)))
        pieces = align(line.text, nfd(tidy(pair.target)))
        for start in range(0, len(line.text), LONGEST_WINDOW):
            end = start + LONGEST_WINDOW
            yield Example(line.between(start, end), ["" if start else pieces[0], *pieces[start + 1 : end + 1]])


def vocabulary_of(real: Sequence[Example], synthetic: Sequence[Example]) -> Vocabulary:
    sources = Counter("".join(example.window.text for example in real))
    targets = set("".join(example.target for example in real))
    counts = Counter(label for example in (*real, *synthetic) for label in example.labels())
    labels = [label for label, count in counts.most_common(_MOST_LABELS) if count > 1 and label != KEEP]
    seen = targets.union(sources)
    digits = (digit for digit, count in sources.items() if digit.isdecimal() and count >= 5 and digit not in targets)
    return Vocabulary(
        characters="".join(
            sorted(seen.union(*("".join(example.window) + example.target for example in (*real, *synthetic))))
        ),
        seen="".join(sorted(seen)),
        false_digits="".join(sorted(digits)),
        foreign_words=_foreign_words(real),
        labels=[KEEP, *(label for label in labels if len(label.text) <= _LONGEST_LABEL)],
    )


def _foreign_words(real: Sequence[Example]) -> list[str]:
    own = Counter(words(" ".join(f"{example.window.text} {example.target}" for example in real)))
    foreign = set(glosses().abbreviations)
    for common in map(set, glosses().words.values()):
        if sum(own[word] for word in common) < _OWN_LANGUAGE * own.total():
            foreign.update(form for word in common for form in (word, word.capitalize()) if word not in own)
    return sorted(word for word in foreign if word.rstrip(".") not in own)
