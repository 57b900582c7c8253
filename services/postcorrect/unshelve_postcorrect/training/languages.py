"""Which other languages a corrector leaves alone. The pairs decide: a book may itself be in one of them."""

from collections import Counter
from collections.abc import Sequence

from unshelve_core.glosses import GLOSS_LANGUAGES
from unshelve_postcorrect.correction.foreign import ForeignWords, folded_words
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.vocabulary import Languages

_MOST_OWN_WORDS = 10_000
_MOST_LINES_TRIED = 1000
_MOST_BLOCKED = 0.05
"""The share of the pairs' corrections that a guard may stand in the way of."""


def languages_of(real: Sequence[Example]) -> Languages:
    """A guard that knows one half of the lines is tried on the other."""
    known, tried = _own_words(real[::2]), real[1::2][:: 1 + len(real) // (2 * _MOST_LINES_TRIED)]

    def is_harmless(foreign: list[str], keeps_unlisted: bool) -> bool:
        guard = ForeignWords(Languages(own_words=known, foreign=foreign, keeps_unlisted=keeps_unlisted))
        blocked = [each for example in tried for each in _blocked(guard, example)]
        return sum(blocked) <= 1 + _MOST_BLOCKED * len(blocked)

    foreign = [language for language in GLOSS_LANGUAGES if is_harmless([language], keeps_unlisted=False)]
    return Languages(own_words=_own_words(real), foreign=foreign, keeps_unlisted=is_harmless(foreign, True))


def _own_words(examples: Sequence[Example]) -> dict[str, int]:
    counts = Counter(folded_words(" ".join(example.window.text for example in examples)))
    return dict(counts.most_common(_MOST_OWN_WORDS))


def _blocked(guard: ForeignWords, example: Example) -> list[bool]:
    """For each character that the truth changes, whether the guard would keep it."""
    text = example.window.text
    kept = {offset for span in guard.spans(text) for offset in range(*span)}
    return [offset in kept for offset, piece in enumerate(example.pieces[1:]) if piece != text[offset]]
