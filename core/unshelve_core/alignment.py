"""What became of each character of one text in another."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein


def align(source: Sequence[str], target: Sequence[str]) -> list[str]:
    """The piece of `target` for the start of the line, and for each unit of `source`. Joined, they are the target.

    An insertion belongs to the unit before it. A run of differences is paired off from its start, so the same
    confusion is always cut the same way.
    """
    pieces = ["", *source]
    for start, end, target_start, target_end in _differences(source, target):
        units = target[target_start:target_end]
        for offset in range(end - start):
            pieces[1 + start + offset] = units[offset] if offset < len(units) else ""
        pieces[end] += "".join(units[end - start :])
    return pieces


def _differences(source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The spans of source and target that lie between their matching blocks."""
    spans, start, target_start = [], 0, 0
    for block in Levenshtein.editops(source, target, score_hint=32).as_matching_blocks():
        if (start, target_start) != (block.a, block.b):
            spans.append((start, block.a, target_start, block.b))
        start, target_start = block.a + block.size, block.b + block.size
    return spans
