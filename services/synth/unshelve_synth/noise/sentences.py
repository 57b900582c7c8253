"""Endless clean lines in the manner of a few, so that a model learns the language's spelling and not those lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from unshelve_core.text import graphemes, tidy, words

_JUMP = 0.5
"""The chance that a line goes on somewhere else in the text after a word."""
_MOST_COINED = 0.75
_RECASE = 0.04
_CONTEXT = 3
_BACKOFF = 0.8
_LONGEST_ENDING = 40


class Sentences:
    def __init__(self, texts: Sequence[str]) -> None:
        self._lines = [tokens for text in texts if (tokens := tidy(text).split())]
        self._tokens = [token for line in self._lines for token in line]
        counts = Counter(words(" ".join(self._tokens)))
        self._spelling = _Spelling(counts)
        # Good-Turing: new text has new words about as often as this text has words that occur once.
        self._coined = min(2 * list(counts.values()).count(1) / max(counts.total(), 1), _MOST_COINED)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def sample(self, rng: Random) -> list[str]:
        """The tokens of a line. It starts and ends as real lines do, since hyphens and stray marks gather there."""
        model = rng.choice(self._lines)
        tokens = model[:1]
        place = rng.randrange(len(self._tokens))
        for _ in model[1:-1]:
            place = rng.randrange(len(self._tokens)) if rng.random() < _JUMP else (place + 1) % len(self._tokens)
            tokens.append(self._tokens[place])
        if len(model) > 1:
            tokens.append(rng.choice(self._lines)[-1])
        if rng.random() > _JUMP:
            tokens = model
        return [self._vary(token, rng) for token in tokens]

    def _vary(self, token: str, rng: Random) -> str:
        if rng.random() < self._coined:
            for word in words(token)[:1]:
                token = token.replace(word, self._spelling.coin(word, rng), 1)
        return token[0].swapcase() + token[1:] if rng.random() < _RECASE else token


class _Spelling:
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
