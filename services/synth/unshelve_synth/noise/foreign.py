"""Spans that a corrector must learn to leave alone: glosses in a language of wider use, and numbers."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from random import Random

from unshelve_core.text import words

_ALWAYS = "english"


class ForeignSpans:
    def __init__(self, texts: Iterable[str]) -> None:
        """English, and the other listed languages that are written in much the same letters as `texts`."""
        lists = tomllib.loads(files(__package__).joinpath("foreign.toml").read_text(encoding="utf-8"))
        letters = set("".join(texts))
        self._labels: list[str] = lists["labels"].split()
        self._abbreviations: list[str] = lists["abbreviations"].split()
        self._english: list[str] = lists["words"][_ALWAYS].split()
        self._languages: list[list[str]] = [
            text.split()
            for name, text in lists["words"].items()
            if name == _ALWAYS or sum(letter in letters for letter in "".join(words(text))) > len(text) / 2
        ]

    def sample(self, rng: Random) -> list[str]:
        """The tokens of one span."""
        make = rng.choices((self._phrase, self._entry, self._gloss, self._reference), (5, 2, 1, 1))[0]
        return make(rng)

    def _phrase(self, rng: Random) -> list[str]:
        language = rng.choice((self._english, rng.choice(self._languages)))
        phrase = " ".join(rng.choices(language, k=rng.randint(2, 6)))
        phrase = phrase.capitalize() if rng.random() < 0.3 else phrase
        return rng.choice(("{}", "{}", "{}.", "{};", "{},", "‘{}’", "'{}'", "({})")).format(phrase).split()

    def _entry(self, rng: Random) -> list[str]:
        return [rng.choice(self._abbreviations), *self._phrase(rng)[: rng.randint(1, 4)]]

    def _gloss(self, rng: Random) -> list[str]:
        """An interlinear gloss, such as `1SG-PST-read`."""
        morphemes = [rng.choice(self._english), *rng.choices(self._labels, k=rng.randint(1, 3))]
        rng.shuffle(morphemes)
        return [rng.choice("---.=").join(morphemes)]

    def _reference(self, rng: Random) -> list[str]:
        numbers = [str(rng.randrange(rng.choice((30, 500, 2000)))) + rng.choice(("", ",", ".")) for _ in range(2)]
        return [rng.choice(("p.", "p.", "pp.", "No.", "vol.", "§")), *numbers[: rng.randint(1, 2)]]
