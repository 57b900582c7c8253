"""Spans that a corrector must learn to leave alone: glosses in a language of wider use, and numbers."""

from collections.abc import Iterable
from random import Random

from unshelve_core.glosses import glosses
from unshelve_synth.noise.spelling import Spelling

_FRAMES = ("{}", "{}", "{}", "{}.", "{};", "{},", "{}?", "‘{}’", "'{}'", "'{}.'", '"{}"', "({})", "[{}]")
_COINED = 0.3
_ENDINGS = ("s", "s", "ed", "ing", "ly", "'s", "n't", "'ll")


class ForeignSpans:
    def __init__(self, texts: Iterable[str]) -> None:
        """English, and the other listed languages that are written in much the same letters as `texts`."""
        letters = set("".join(texts))
        self._english = glosses().words["english"]
        self._spelling = Spelling(dict.fromkeys(self._english))
        self._languages = [
            words
            for words in glosses().words.values()
            if words is self._english or sum(map(letters.issuperset, words)) > len(words) / 3
        ]

    def sample(self, rng: Random) -> list[str]:
        """The tokens of one span."""
        make = rng.choices((self._phrase, self._entry, self._gloss, self._reference), (6, 2, 1, 1))[0]
        return make(rng)

    def _phrase(self, rng: Random) -> list[str]:
        language = rng.choice((self._english, rng.choice(self._languages)))
        words = rng.choices(language, k=rng.randint(1, 7))
        phrase = " ".join(self._vary(word, rng) if language is self._english else word for word in words)
        return rng.choice(_FRAMES).format(phrase.capitalize() if rng.random() < 0.3 else phrase).split()

    def _vary(self, word: str, rng: Random) -> str:
        """The list is short, so words like those in it stand in for the rest of English."""
        draw = rng.random()
        if draw < _COINED and len(word) > 3:
            word = self._spelling.coin(word, rng)
        return word.capitalize() if draw < 0.05 else word + rng.choice(_ENDINGS) if draw > 0.88 else word

    def _entry(self, rng: Random) -> list[str]:
        tones = [f"[{''.join(rng.choices('HLM', k=rng.randint(1, 4)))}]"] if rng.random() < 0.2 else []
        return [rng.choice(glosses().abbreviations), *tones, *self._phrase(rng)]

    def _gloss(self, rng: Random) -> list[str]:
        """An interlinear gloss, such as `1SG-PST-read`."""
        morphemes = [rng.choice(self._english), *rng.choices(glosses().labels, k=rng.randint(1, 3))]
        rng.shuffle(morphemes)
        return [rng.choice("---.=").join(morphemes)]

    def _reference(self, rng: Random) -> list[str]:
        numbers = [str(rng.randrange(rng.choice((30, 500, 2000)))) + rng.choice(("", ",", ".")) for _ in range(2)]
        return [rng.choice(("p.", "p.", "pp.", "No.", "vol.", "§")), *numbers[: rng.randint(1, 2)]]
