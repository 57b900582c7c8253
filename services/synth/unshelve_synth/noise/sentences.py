"""Endless clean lines in the manner of a few, so that a model learns the language's spelling and not those lines."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from unshelve_core.text import graphemes, tidy, words

_JUMP = 0.5
"""The chance that a line goes on somewhere else in the text after a word."""
_COIN = 0.3
_RECASE = 0.04


class Sentences:
    def __init__(self, texts: Sequence[str]) -> None:
        self._lines = [tokens for text in texts if (tokens := tidy(text).split())]
        self._tokens = [token for line in self._lines for token in line]
        self._endings: dict[str, list[str]] = defaultdict(list)
        for word in dict.fromkeys(words(" ".join(self._tokens))):
            letters = graphemes(word)
            for cut in range(1, len(letters)):
                self._endings[letters[cut]].append("".join(letters[cut + 1 :]))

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
        draw = rng.random()
        if draw < _COIN:
            return self._coin(token, rng)
        return token[0].swapcase() + token[1:] if draw > 1 - _RECASE else token

    def _coin(self, token: str, rng: Random) -> str:
        """A new word: this one up to some letter, and then what follows that letter in another."""
        for word in words(token)[:1]:
            letters = graphemes(word)
            cut = rng.randrange(len(letters))
            if endings := self._endings.get(letters[cut]):
                return token.replace(word, "".join(letters[: cut + 1]) + rng.choice(endings), 1)
        return token
