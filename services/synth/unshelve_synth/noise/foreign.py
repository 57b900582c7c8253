"""Spans that a corrector must learn to leave alone: glosses in a language of wider use, and numbers."""

from collections.abc import Iterable
from itertools import islice
from random import Random

from unshelve_core.glosses import ABBREVIATIONS, GLOSS_LANGUAGES, LABELS, word_frequencies

_FRAMES = ("{}", "{}", "{}", "{}.", "{};", "{},", "{}?", "‘{}’", "'{}'", "'{}.'", '"{}"', "({})", "[{}]")
_COMMON_WORDS = 5000


class ForeignSpans:
    def __init__(self, texts: Iterable[str]) -> None:
        """English, and the other listed languages that are written in much the same letters as `texts`."""
        letters = set("".join(texts))
        self._english, *others = map(_common_words, GLOSS_LANGUAGES)
        self._languages = [self._english]
        self._languages += [words for words in others if sum(map(letters.issuperset, words)) > len(words) / 3]

    def sample(self, rng: Random) -> list[str]:
        """The tokens of one span."""
        make = rng.choices((self._phrase, self._entry, self._gloss, self._reference), (6, 2, 1, 1))[0]
        return make(rng)

    def _phrase(self, rng: Random) -> list[str]:
        language = rng.choice((self._english, rng.choice(self._languages)))
        # Ranks that are even on a log scale follow Zipf's law.
        phrase = " ".join(language[int(len(language) ** rng.random()) - 1] for _ in range(rng.randint(1, 7)))
        return rng.choice(_FRAMES).format(phrase.capitalize() if rng.random() < 0.3 else phrase).split()

    def _entry(self, rng: Random) -> list[str]:
        tones = [f"[{''.join(rng.choices('HLM', k=rng.randint(1, 4)))}]"] if rng.random() < 0.2 else []
        return [rng.choice(ABBREVIATIONS), *tones, *self._phrase(rng)]

    def _gloss(self, rng: Random) -> list[str]:
        """An interlinear gloss, such as `1SG-PST-read`."""
        morphemes = [rng.choice(self._english), *rng.choices(LABELS, k=rng.randint(1, 3))]
        rng.shuffle(morphemes)
        return [rng.choice("---.=").join(morphemes)]

    def _reference(self, rng: Random) -> list[str]:
        numbers = [str(rng.randrange(rng.choice((30, 500, 2000)))) + rng.choice(("", ",", ".")) for _ in range(2)]
        return [rng.choice(("p.", "p.", "pp.", "No.", "vol.", "§")), *numbers[: rng.randint(1, 2)]]


def _common_words(language: str) -> list[str]:
    return list(islice(filter(str.isalpha, word_frequencies(language)), _COMMON_WORDS))
