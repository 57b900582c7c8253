"""Finds each line's text in the transcription of its page, from a rough reading of the line."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

import numpy as np
import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

_LEAST_LIKENESS = 0.55
_LEAST_PASSAGE_LIKENESS = 0.75
_HYPHENS = ("-", "‐", "¬", "⸗", "=")


@dataclass(frozen=True)
class Match:
    """A span of the transcription, whose lines are joined by single spaces."""

    start: int
    end: int
    text: str


class Transcription:
    def __init__(self, lines: Sequence[str]) -> None:
        self._text = " ".join(lines)
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        self.lines = [Match(start, start + len(line), line) for start, line in zip(starts, lines, strict=False)]

    def match(self, readings: Sequence[str]) -> dict[int, Match]:
        """The text of each reading that has one, by the reading's index. No text is given twice.

        A reading takes a whole line where it can, in any order. It takes a passage instead where that fits much
        better, as it does when the transcription breaks its lines elsewhere.
        """
        likeness = self._likeness(readings)
        offers = []
        for index, reading in enumerate(readings):
            offers += [(score, index, line) for score, line in zip(likeness[index], self.lines, strict=True)]
            if len(reading) >= 10 and (passage := self._passage(reading)):
                score = Levenshtein.normalized_similarity(reading, passage.text)
                slips = 2.5 + 0.5 * (1 - score) * len(reading)  # A poor reading may have lost a word at its end.
                if score >= _LEAST_PASSAGE_LIKENESS:
                    offers.append((score - slips / len(reading), index, passage))
            if index:
                offers += self._halves(index - 1, readings[index - 1], reading)
        matches: dict[int, Match] = {}
        taken = np.zeros(len(self._text), bool)
        for score, index, offer in sorted(offers, key=lambda offer: -offer[0]):
            if score >= _LEAST_LIKENESS and index not in matches and not taken[offer.start : offer.end].any():
                matches[index] = offer
                taken[offer.start : offer.end] = True
        return matches

    def is_out_of_step(self, readings: Sequence[str]) -> bool:
        """Given a reading for each line: whether two of them are unlike their own line, and clearly like another."""
        likeness = self._likeness(readings)
        telling = np.array([len(reading) >= 8 for reading in readings])
        return bool((telling & (likeness.diagonal() < 0.5) & (likeness.max(axis=1) > 0.8)).sum() >= 2)

    def guess(self, widths: Sequence[int], matches: dict[int, Match]) -> dict[int, Match]:
        """`matches`, with the other lines paired by their order and length alone, for a script not yet learned."""
        lengths = np.array([len(line.text) for line in self.lines])
        pixels = np.percentile(widths, 75) / np.percentile(lengths, 75)
        gains = 1 - 4 * np.abs(np.log((np.array(widths)[:, None] / pixels + 3) / (lengths + 3)))
        for index, match in matches.items():
            gains[index] = [5 if line == match else -1 for line in self.lines]
        return {index: self.lines[line] for index, line in _best_in_order(gains)} | matches

    def rest(self, matches: dict[int, Match]) -> list[str]:
        """What no line took."""
        text = list(self._text)
        for match in matches.values():
            text[match.start : match.end] = "\n" * (match.end - match.start)
        pieces = (piece for line in self.lines for piece in "".join(text[line.start : line.end]).split("\n"))
        return [piece.strip() for piece in pieces if piece.strip()]

    def _likeness(self, readings: Sequence[str]) -> np.ndarray:
        return process.cdist(readings, [line.text for line in self.lines], scorer=Levenshtein.normalized_similarity)

    def _halves(self, index: int, first: str, second: str) -> list[tuple[float, int, Match]]:
        """Offers for two neighbours that were typed as one line, such as a running head and its page number."""
        likeness = Levenshtein.normalized_similarity
        score, line = max(((likeness(f"{first} {second}", line.text), line) for line in self.lines), key=itemgetter(0))
        splits = []
        for space in regex.finditer(" ", line.text):
            before = Match(line.start, line.start + space.start(), line.text[: space.start()])
            after = Match(line.start + space.end(), line.end, line.text[space.end() :])
            splits.append((min(likeness(first, before.text), likeness(second, after.text)), before, after))
        worse, before, after = max(splits, key=itemgetter(0), default=(0, line, line))
        return [(score, index, before), (score, index + 1, after)] if worse >= 0.5 else []

    def _passage(self, reading: str) -> Match | None:
        """The run of whole words that is most like the reading. It may stop or start where the line breaks a word."""
        found = fuzz.partial_ratio_alignment(reading, self._text, score_cutoff=60)
        if found is None:
            return None
        hyphen = reading[-1] if reading.endswith(_HYPHENS) else ""
        starts, ends = self._cuts(found.dest_start, r"(?<!\S)\S"), self._cuts(found.dest_end, r"(?<=\S)(?!\S)")
        if inside := regex.search(
            r"(?<=\w)" + regex.escape(reading[:8]),
            self._text,
            pos=max(found.dest_start - 3, 0),
            endpos=found.dest_start + 12,
        ):
            starts.append(inside.start())
        passages = [Match(start, end, self._text[start:end]) for start in starts for end in ends if start < end]
        for end in self._cuts(found.dest_end, r"(?<=\w)(?=\p{L})") if hyphen else ():
            passages += [Match(start, end, self._text[start:end] + hyphen) for start in starts if start < end]
        return min(passages, key=lambda passage: Levenshtein.distance(reading, passage.text), default=None)

    def _cuts(self, near: int, pattern: str) -> list[int]:
        return [
            cut.start()
            for cut in regex.finditer(pattern, self._text[: near + 14], pos=max(near - 12, 0))
            if cut.start() <= near + 12
        ]


def _best_in_order(gains: np.ndarray) -> list[tuple[int, int]]:
    """The pairs (row, column), rising in both, whose gains have the greatest sum."""
    totals = np.zeros((gains.shape[0] + 1, gains.shape[1] + 1))
    for row, row_gains in enumerate(gains):
        totals[row + 1, 1:] = np.maximum.accumulate(np.maximum(totals[row, 1:], totals[row, :-1] + row_gains))
    pairs, (row, column) = [], gains.shape
    while row and column:
        if totals[row, column] == totals[row - 1, column]:
            row -= 1
        elif totals[row, column] == totals[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((row, column))
    return pairs
