"""Character and word error rates, and the confusions behind them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from pydantic import Field
from rapidfuzz.distance import Levenshtein

from unshelve_core.page import Frozen
from unshelve_core.text import graphemes, tidy


class ErrorRates(Frozen):
    cer: float = Field(description="Character errors, in percent of the truth's NFC code points.")
    wer: float = Field(description="Word errors, in percent of the truth's words.")
    characters: int
    character_errors: int

    @property
    def luck(self) -> float:
        """The most by which the errors of two equally good models are likely to differ on these lines."""
        return math.sqrt(self.character_errors)

    def is_clearly_worse(self, other: "ErrorRates") -> bool:
        return self.character_errors > other.character_errors + other.luck


class Confusion(Frozen):
    truth: str
    output: str
    count: int


def error_rates(pairs: Iterable[tuple[str, str]]) -> ErrorRates:
    """The error rates of (output, truth) pairs, compared in NFC with white space collapsed."""
    tidied = [(tidy(output), tidy(truth)) for output, truth in pairs]
    characters = sum(len(truth) for _, truth in tidied)
    character_errors = sum(Levenshtein.distance(output, truth, score_hint=32) for output, truth in tidied)
    words = sum(len(truth.split()) for _, truth in tidied)
    word_errors = sum(Levenshtein.distance(output.split(), truth.split(), score_hint=32) for output, truth in tidied)
    return ErrorRates(
        cer=100 * character_errors / max(characters, 1),
        wer=100 * word_errors / max(words, 1),
        characters=characters,
        character_errors=character_errors,
    )


def confusions(pairs: Iterable[tuple[str, str]], most: int) -> list[Confusion]:
    """The commonest differences in (output, truth) pairs. A difference is a run of whole graphemes."""
    counts = Counter(difference for output, truth in pairs for difference in _differences(output, truth))
    return [Confusion(truth=truth, output=output, count=count) for (truth, output), count in counts.most_common(most)]


def _differences(output: str, truth: str) -> Iterator[tuple[str, str]]:
    wanted, got = graphemes(tidy(truth)), graphemes(tidy(output))
    for equal, run in groupby(Levenshtein.opcodes(wanted, got, score_hint=32), key=lambda edit: edit.tag == "equal"):
        if not equal:
            edits = list(run)
            first, last = edits[0], edits[-1]
            yield "".join(wanted[first.src_start : last.src_end]), "".join(got[first.dest_start : last.dest_end])
