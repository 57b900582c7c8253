"""The text of rendered lines: a book's own words, and what its few transcribed pages are likely to lack."""

import string
import unicodedata
from collections.abc import Sequence
from random import Random

import regex

from unshelve_core.text import graphemes, is_right_to_left, nfc

_PAIRS = ("()", "()", "[]")
_STOPS = ".,:;!?"


class Composer:
    """Swapped letters make the recognizer read shapes instead of recalling words, and give rare letters their due."""

    def __init__(self, texts: Sequence[str], rng: Random) -> None:
        self._rng = rng
        text = nfc(" ".join(texts))
        self._tokens = text.split()
        self._lengths = sorted(map(len, texts))
        self.graphemes = sorted(set(graphemes(text)) - {" "})
        letters = [grapheme for grapheme in self.graphemes if grapheme[0].isalpha()]
        self._cased = sum(map(str.isupper, text)) > len(text) / 500
        self._letters = sorted({nfc(letter.lower()) if self._cased else letter for letter in letters})
        self._signs = [grapheme for grapheme in self.graphemes if not grapheme[0].isalnum()] or ["."]
        zeros = sorted({ord(digit) - unicodedata.decimal(digit) for digit in text if digit.isdecimal()}) or [ord("0")]
        self._digits = ["".join(chr(zero + value) for value in range(10)) for zero in zeros]
        self._latin = len(regex.findall("[A-Za-z]", text)) >= 5
        self._stops = [stop for stop in _STOPS if stop in text or not is_right_to_left(text)] or ["."]

    def sample(self) -> list[str]:
        return self._rng.choices(self._tokens, k=40)

    def tokens(self) -> list[str]:
        """As many as make a line of the book, up to a length that is quick to train on."""
        length, tokens = min(self._rng.choice(self._lengths), 70), [self._token()]
        while len(" ".join(tokens)) < length - 3:
            tokens.append(self._token())
        return [
            nfc(token.upper() if self._cased and length < 25 and self._rng.random() < 0.3 else token)
            for token in tokens
        ]

    def _token(self) -> str:
        rng = self._rng
        kind, token = rng.random(), rng.choice(self._tokens)
        if kind < 0.05:
            token = "".join(rng.choices(rng.choice(self._digits), k=rng.randint(1, 4)))
        elif kind < 0.065 and self._latin:
            token = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(1, 6)))
        elif kind < 0.55 and self._letters:
            token = "".join(
                rng.choice(self._letters) if part[0].isalpha() and rng.random() < 0.2 else part
                for part in graphemes(token)
            )
        if self._cased and rng.random() < 0.16:
            token = token.upper() if rng.random() < 0.25 else token[0].upper() + token[1:]
        if rng.random() < 0.02:
            token = token.join(rng.choice(_PAIRS))
        if token[-1].isalnum() and rng.random() < 0.07:
            token += rng.choice(self._signs if rng.random() < 0.6 else self._stops)
        return token
