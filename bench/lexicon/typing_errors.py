"""Simulated slips of the finger. The checker knows nothing of this keyboard."""

from random import Random

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_PLACES = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_NEIGHBOURS = {
    key: [other for other, (r, c) in _PLACES.items() if other != key and abs(r - row) <= 1 and abs(c - column) <= 1]
    for key, (row, column) in _PLACES.items()
}


def mistyped(word: str, rng: Random, edits: int = 1) -> str:
    """A letter is dropped, swapped with the next, replaced by a neighbouring key, or followed by one or by itself."""
    typed = word
    while typed == word or not typed:
        typed = word
        for _ in range(edits):
            typed = _slip(typed, rng) if typed else typed
    return typed


def _slip(word: str, rng: Random) -> str:
    at = rng.randrange(len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
    near = _NEIGHBOURS.get(letter.lower(), ["a", "e"])
    swapped, added = after[:1] + letter + after[1:], letter + rng.choice([letter, *near]) + after
    return before + rng.choice([after, swapped, rng.choice(near) + after, added])
