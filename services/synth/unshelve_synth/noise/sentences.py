"""Endless clean lines in the manner of a few, so that a model learns the language's spelling and not those lines."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from unshelve_core.text import tidy, words
from unshelve_synth.noise.spelling import Spelling

_JUMP = 0.5
"""The chance that a line goes on somewhere else in the text after a word."""
_MOST_COINED = 0.65
_RECASE = 0.04


class Sentences:
    def __init__(self, texts: Sequence[str]) -> None:
        self._lines = [tokens for text in texts if (tokens := tidy(text).split())]
        self._tokens = [token for line in self._lines for token in line]
        counts = Counter(words(" ".join(self._tokens)))
        self._spelling = Spelling(counts)
        # Good-Turing: new text has new words about as often as this text has words that occur once.
        self._coined = min(3 * list(counts.values()).count(1) / max(counts.total(), 1), _MOST_COINED)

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
