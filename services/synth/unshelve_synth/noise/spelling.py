"""New words that are spelled like known ones."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

from unshelve_core.text import graphemes

_CONTEXT = 3
_BACKOFF = 1.3
"""Above 1, coined words are stranger than the text suggests, as those of the book's other chapters will be."""
_LONGEST_ENDING = 40


class Spelling:
    """Which graphemes follow which within words. The empty string ends a word."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._followers: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for word in vocabulary:
            letters = (*graphemes(word), "")
            for place in range(1, len(letters)):
                for start in range(max(place - _CONTEXT, 0), place + 1):
                    self._followers[letters[start:place]].append(letters[place])
        # Witten-Bell: a context that has had many different followers is likely to get a new one.
        self._surprise = {
            context: _BACKOFF * len(set(followers)) / (len(set(followers)) + len(followers))
            for context, followers in self._followers.items()
        }

    def coin(self, word: str, rng: Random) -> str:
        """A new word that begins as this one does."""
        letters = graphemes(word)
        del letters[rng.randint(1, len(letters)) :]
        for _ in range(_LONGEST_ENDING):
            context = tuple(letters[-_CONTEXT:])
            while context and rng.random() < self._surprise.get(context, 1):
                context = context[1:]
            letters.append(rng.choice(self._followers[context]))
            if not letters[-1]:
                break
        return "".join(letters)
