"""Which lines of a dictionary's pages make one entry: told by columns, indents, gaps and short lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from unshelve_core.messages.dictionary import PrintedLine, PrintedPage
from unshelve_core.page import Box
from unshelve_core.text import graphemes, is_right_to_left, words

# In units of the distance from one line to the next.
_SAME_MARGIN, _INDENT, _CENTRED, _GAP, _APART = 0.15, 0.35, 3, 1.25, 1.45
_SKEWS = np.linspace(-0.06, 0.06, 49)
_LEAST_INDENTED_SHARE = 0.03


@dataclass(frozen=True)
class SetLine:
    """A line, and how it stands in its column."""

    printed: PrintedLine
    page: PrintedPage
    box: Box
    """On the upright page, mirrored where the text runs from the right."""
    column: int = 0
    indent: float = 0
    room: float = 0
    """What it leaves free at its end, in characters."""
    follows_gap: bool = False

    @property
    def is_indented(self) -> bool:
        return self.indent > _INDENT


def set_lines(pages: Sequence[PrintedPage]) -> tuple[list[SetLine], list[SetLine]]:
    """The lines of the entries, and the others: running heads, page numbers and the headings of letters."""
    mirrored = is_right_to_left(" ".join(line.text for page in pages[:20] for line in page.lines))
    body, furniture = list[SetLine](), list[SetLine]()
    for page in pages:
        lines = [SetLine(line, page, _upright(line.box, page.turn, mirrored)) for line in page.lines]
        pitch = _pitch(lines)
        edges = _set_apart(lines, pitch)
        furniture += edges
        for number, column in enumerate(_columns([line for line in lines if line not in edges], pitch)):
            for line in _measured(column, number, pitch):
                (furniture if _is_heading(line) else body).append(line)
    return body, furniture


def entries_of(lines: list[SetLine], looks_like_start: Callable[[str, str], bool]) -> list[list[SetLine]]:
    """`looks_like_start` judges a line after another by their texts, where the layout does not tell."""
    indents_start = _indents_start(lines)
    with_indents = {(line.page.id, line.column) for line in lines if line.is_indented}
    entries = [lines[:1]] if lines else []
    for before, line in pairwise(lines):
        is_even = (line.page.id, line.column) not in with_indents
        if indents_start is None or (indents_start and is_even):
            is_start = _follows_end(before, line) or looks_like_start(before.printed.text, line.printed.text)
            is_start = is_start and not line.is_indented
        else:
            is_start = line.is_indented == indents_start
        if is_start:
            entries.append([])
        entries[-1].append(line)
    return entries


def _indents_start(lines: list[SetLine]) -> bool | None:
    """Whether entries begin with an indent, or hang from a flush line; None where all lines are flush."""
    ends: dict[bool, list[bool]] = {True: [], False: []}
    for before, line in pairwise(lines):
        ends[line.is_indented].append(_follows_end(before, line))
    if min(map(len, ends.values())) <= _LEAST_INDENTED_SHARE * len(lines):
        return None
    return fmean(ends[True]) > fmean(ends[False])


def _follows_end(before: SetLine, line: SetLine) -> bool:
    """A line that had room for the next word ended its paragraph."""
    return line.follows_gap or before.room > len(line.printed.text.split()[0]) + 4


def _upright(box: Box, turn: int, mirrored: bool) -> Box:
    corners = box.corners()
    for _ in range(turn // 90):
        corners = [(-y, x) for x, y in corners]
    return Box.around([(-x if mirrored else x, y) for x, y in corners])


def _middle(line: SetLine) -> float:
    return (line.box.top + line.box.bottom) / 2


def _pitch(lines: list[SetLine]) -> float:
    steps = [step for before, line in pairwise(lines) if (step := _middle(line) - _middle(before)) > 0]
    return (
        float(np.quantile(steps, 0.3))
        if len(steps) > 2
        else max([1, *(each.box.bottom - each.box.top for each in lines)])
    )


def _set_apart(lines: list[SetLine], pitch: float) -> list[SetLine]:
    """The top and bottom rows, where a gap parts them from the rest and they are short."""
    apart: list[SetLine] = []
    for ordered in (sorted(lines, key=_middle), sorted(lines, key=_middle, reverse=True)):
        for count, (last, following) in enumerate(pairwise(ordered[:5]), 1):
            if abs(_middle(following) - _middle(last)) > _APART * pitch:
                row = ordered[:count]
                is_one_row = abs(_middle(last) - _middle(ordered[0])) < pitch / 1.2
                apart += [line for line in row if is_one_row and _is_running_head(line, lines, pitch)]
                break
    return list({id(line): line for line in apart}.values())


def _is_running_head(line: SetLine, lines: list[SetLine], pitch: float) -> bool:
    """Where a blank line parts all entries, the gap tells nothing, and only a line of a word or two is no entry."""
    gaps = sum(_middle(after) - _middle(before) > _APART * pitch for before, after in pairwise(lines))
    return len(words(line.printed.text)) <= (1 if gaps > len(lines) / 5 else 8)


def _columns(lines: list[SetLine], pitch: float) -> Iterator[list[SetLine]]:
    """Pieces of one printed line, such as a headword and its gloss far apart, stay in the same column."""
    column: list[SetLine] = []
    for line in lines:
        if column and _middle(line) < _middle(column[-1]) - pitch:
            yield column
            column = []
        column.append(line)
    yield from [column] if column else []


def _measured(column: list[SetLine], number: int, pitch: float) -> Iterator[SetLine]:
    middles = np.array([_middle(line) for line in column])
    lefts, rights = np.array([(line.box.left, line.box.right) for line in column], float).T
    skew = max(sorted(_SKEWS, key=abs), key=lambda skew: _neighbours(lefts - skew * middles, pitch).sum())
    lefts, rights = lefts - skew * middles, rights - skew * middles
    shared = lefts[_neighbours(lefts, pitch) > (1.5 if len(column) > 8 else 0)]
    leftmost = shared.min() if len(shared) else lefts.min()
    margin = np.median(lefts[abs(lefts - leftmost) < _INDENT * pitch])
    character = median(max(line.box.right - line.box.left, 1) / len(line.printed.text) for line in column)
    steps, edge = np.diff(middles, prepend=middles[0] - pitch), np.quantile(rights, 0.95, method="higher")
    for line, left, right, step in zip(column, lefts, rights, steps, strict=True):
        indent, room = (left - margin) / pitch, (edge - right) / character
        yield replace(line, column=number, indent=indent, room=room, follows_gap=step > _GAP * pitch)


def _neighbours(lefts: np.ndarray, pitch: float) -> np.ndarray:
    """For each line, how many lines begin about where it does, itself included."""
    closeness = np.exp(-(((lefts[:, None] - lefts) / (_SAME_MARGIN * pitch)) ** 2))
    return np.asarray(closeness.sum(axis=1))


def _is_heading(line: SetLine) -> bool:
    """A page number, or a letter of the alphabet: `B`, `B b`, `Kw - kw`."""
    own = words(line.printed.text)
    is_letter = len(own) <= 2 and all(len(graphemes(word)) <= 3 for word in own)
    is_capital = bool(own) and own[0][0].isupper() and line.printed.text[-1] not in ".,;)"
    return is_letter and (line.indent > _CENTRED or (line.follows_gap and (is_capital or not own)))
