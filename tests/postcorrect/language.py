"""An invented language, and an OCR engine that misreads it."""

from random import Random

from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import nfc

_rng = Random(0)
_SYLLABLES = [onset + vowel for onset in "ɓŋkmnpst" for vowel in ("a", "i", "u", "ɔ", "ɔ̃")]
WORDS = ["".join(_rng.choices(_SYLLABLES, k=_rng.randint(2, 3))) for _ in range(80)]
# The language has no b, o or rj, so a corrector is tempted by every English word that has.
_MISREADINGS = {"ɓ": ["b"], "ŋ": ["rj", "rj", "ŋ"], "ɔ": ["o", "ɔ"], "i": ["i", "i", "i", "1"], "m": ["m", "m", "rn"]}


def misread(line, rng):
    return "".join(rng.choice(_MISREADINGS.get(character, [character])) for character in line)


def pairs(count, seed=0):
    rng = Random(seed)
    lines = [" ".join(rng.choices(WORDS, k=rng.randint(2, 4))) + rng.choice(["", "", ",", "."]) for _ in range(count)]
    return [Pair(nfc(misread(line, rng)), line) for line in lines]
