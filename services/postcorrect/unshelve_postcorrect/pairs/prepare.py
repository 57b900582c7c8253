"""Checks that lines pair up, leaves out those that do not, and holds some out."""

from rapidfuzz.distance import Levenshtein

from unshelve_core.errors import InvalidInput, TooFewLines
from unshelve_core.messages.postcorrect import MINIMUM_PAIRS, LeftOutPair, Pair, PreparedPairs, PreparePairs
from unshelve_core.text import nfd, tidy
from unshelve_postcorrect.pairs.pages import cut_like

_HELD_OUT_EVERY = 8
_MOST_HELD_OUT = 1500
_LEAST_LIKENESS = 0.4
_SHORT_LINE = 8
_UNLIKE = "It is too unlike its correction to be the same line."


def prepare_pairs(request: PreparePairs) -> PreparedPairs:
    sources = _without_empty_end(request.sources)
    targets = cut_like(sources, request.targets) if request.align else _parallel(sources, request.targets, "target")
    seconds = _parallel(sources, request.second_sources, "second source", may_end_empty=True)
    lines = [Pair(*map(tidy, texts)) for texts in zip(sources, targets, seconds, strict=True)]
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


def _without_empty_end(lines: list[str]) -> list[str]:
    return lines[: max((number for number, line in enumerate(lines, 1) if tidy(line)), default=0)]


def _parallel(sources: list[str], others: list[str], name: str, may_end_empty: bool = False) -> list[str]:
    """One line for each source line. Empty lines at the end of a file do not count."""
    written = _without_empty_end(others)
    if len(written) <= len(sources) <= len(others) or (may_end_empty and not written):
        return written + [""] * (len(sources) - len(written))
    remedy = (
        "" if may_end_empty else " If they are the same pages with other line breaks, ask to align them (`--align`)."
    )
    raise InvalidInput(
        f"The source has {len(sources)} lines and the {name} has {len(written)}, but they must pair up line by line: "
        f"the {name if len(written) < len(sources) else 'source'} lacks {abs(len(sources) - len(written))}.{remedy}"
    )


def _fault(pair: Pair) -> str | None:
    if not pair.source:
        return "It is empty, though its correction is not."
    if not pair.target:
        return "Its correction is empty."
    source, target = nfd(pair.source), nfd(pair.target)
    if max(len(source), len(target)) > _SHORT_LINE and not Levenshtein.normalized_similarity(
        source, target, score_cutoff=_LEAST_LIKENESS
    ):
        return _UNLIKE
    return None


def _split(pairs: list[Pair], left_out: list[LeftOutPair]) -> PreparedPairs:
    """Held-out lines come in runs, spread over the text: single lines would share their neighbours' words."""
    every = max(_HELD_OUT_EVERY if len(pairs) > 80 else 4, len(pairs) // _MOST_HELD_OUT)
    length = max(min(len(pairs) // (6 * every), 20), 1)
    held = [index // length % every == every // 2 for index in range(len(pairs))]
    return PreparedPairs(
        training=[pair for pair, is_held in zip(pairs, held, strict=True) if not is_held],
        held_out=[pair for pair, is_held in zip(pairs, held, strict=True) if is_held],
        left_out=left_out,
    )
