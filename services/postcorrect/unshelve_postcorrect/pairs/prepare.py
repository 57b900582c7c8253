"""Checks that lines pair up, leaves out those that do not, and holds some out."""

from hashlib import sha256

from rapidfuzz.distance import Levenshtein

from unshelve_core.errors import InvalidInput, TooFewLines
from unshelve_core.messages.postcorrect import MINIMUM_PAIRS, LeftOutPair, Pair, PreparedPairs, PreparePairs
from unshelve_core.parallel import line_by_line
from unshelve_core.text import nfd, tidy
from unshelve_postcorrect.pairs.pages import cut_like

_ENOUGH_HELD_OUT = 20
_MOST_HELD_OUT = 1500
_LEAST_LIKENESS = 0.4
_SHORT_LINE, _LONGEST_LINE = 8, 20_000
_UNLIKE = "It is too unlike its correction to be the same line."


def prepare_pairs(request: PreparePairs) -> PreparedPairs:
    lines = _lines(request)
    faults = {number: _fault(pair) for number, pair in enumerate(lines, 1) if pair.source or pair.target}
    pairs = [lines[number - 1] for number, fault in faults.items() if fault is None]
    left_out = [LeftOutPair(line=number, reason=fault) for number, fault in faults.items() if fault]
    unlike = [each.line for each in left_out if each.reason == _UNLIKE]
    if len(unlike) > len(faults) / 3:
        raise InvalidInput(
            f"{len(unlike)} of {len(faults)} lines are unlike their corrections, from line {unlike[0]} on. "
            "Are the files the same text, and in step? If their line breaks differ, ask to align them (`--align`)."
        )
    if len(pairs) < MINIMUM_PAIRS:
        raise TooFewLines(
            f"A corrector needs at least {MINIMUM_PAIRS} pairs of lines, and there are {len(pairs)} usable ones. "
            f"Correct {MINIMUM_PAIRS - len(pairs)} more."
        )
    return _split(pairs, left_out)


def _lines(request: PreparePairs) -> list[Pair]:
    sources = request.sources
    if request.align:
        targets = cut_like(sources, request.targets)
    else:
        remedy = " If they are the same pages with other line breaks, ask to align them (`--align`)."
        targets = line_by_line(sources, request.targets, "target", remedy)
    seconds = line_by_line(sources, request.second_sources or [""] * len(sources), "second source")
    return [Pair(*map(tidy, texts)) for texts in zip(sources, targets, seconds, strict=True)]


def _fault(pair: Pair) -> str | None:
    if not pair.source:
        return "It is empty, though its correction is not."
    if not pair.target:
        return "Its correction is empty."
    if max(map(len, pair)) > _LONGEST_LINE:
        return f"It is longer than the limit of {_LONGEST_LINE} characters."
    source, target = nfd(pair.source), nfd(pair.target)
    if max(len(source), len(target)) > _SHORT_LINE and not Levenshtein.normalized_similarity(
        source, target, score_cutoff=_LEAST_LIKENESS
    ):
        return _UNLIKE
    return None


def _split(pairs: list[Pair], left_out: list[LeftOutPair]) -> PreparedPairs:
    """The text of a line decides if it is held out. So much the same lines are, after a user has added more."""
    count = min(max(len(pairs) // 10, min(len(pairs) // 4, _ENOUGH_HELD_OUT)), _MOST_HELD_OUT)
    held = set(sorted(range(len(pairs)), key=lambda index: sha256(pairs[index].target.encode()).digest())[:count])
    return PreparedPairs(
        training=[pair for index, pair in enumerate(pairs) if index not in held],
        held_out=[pair for index, pair in enumerate(pairs) if index in held],
        left_out=left_out,
    )
