"""A trie of keys in flat arrays, and the edit costs of one query in the form that its walk reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from unshelve_core.text import is_diacritic, plain_key
from unshelve_lexicon.fuzzy.costs import Costs
from unshelve_lexicon.fuzzy.walk import LONGEST_PIECE, Edits, build, walk


class Trie:
    def __init__(self, keys: Sequence[str]) -> None:
        """`keys` are distinct, not empty, and in code point order."""
        self.keys = keys
        points = np.frombuffer("".join(keys).encode("utf-32-le"), np.uint32)
        used = np.flatnonzero(np.bincount(points))
        self._symbols = {chr(point): symbol for symbol, point in enumerate(used)}
        self._is_mark = np.array([is_diacritic(character) for character in self._symbols], bool)
        self._alike: dict[str, list[int]] = defaultdict(list)
        for character, symbol in self._symbols.items():
            self._alike[plain_key(character)].append(symbol)
        ends = np.cumsum([0, *map(len, keys)])
        self._nodes = build(np.searchsorted(used, points).astype(np.int32), ends)

    def near(self, key: str, costs: Costs, most_cost: float, limit: int) -> list[tuple[float, str]]:
        """The cost and key of the nearest, cheapest first."""
        return [(cost, self.keys[number]) for cost, number in self.numbers_near(key, costs, most_cost, limit)]

    def numbers_near(self, key: str, costs: Costs, most_cost: float, limit: int) -> list[tuple[float, int]]:
        if not self.keys:
            return []
        edits = self._edits(key, costs)
        for bound in sorted({min(most_cost, 1), most_cost}):  # The wider walk costs twenty times as much.
            found_costs, numbers = walk(self._nodes, edits, bound, limit)
            if len(numbers) == limit:
                break
        return sorted(zip(found_costs.tolist(), numbers.tolist(), strict=True))

    def _edits(self, seen: str, costs: Costs) -> Edits:
        replaced = np.full((len(self._symbols), len(seen)), costs.replaced, np.float32)
        missing = np.where(self._is_mark, costs.mark, costs.missing).astype(np.float32)
        extra = np.full(len(seen), costs.extra, np.float32)
        for place, character in enumerate(seen):
            replaced[self._alike.get(plain_key(character), []), place] = costs.mark
            if is_diacritic(character):
                extra[place] = costs.mark
            elif seen[place - 1 : place] == character:
                extra[place] = costs.doubled
        pieces = []
        for start, end, intended, cost in self._special(seen, costs):
            match end - start, intended:
                case 1, []:
                    extra[start] = min(extra[start], cost)
                case 0, [symbol]:
                    missing[symbol] = min(missing[symbol], cost)
                case 1, [symbol]:
                    replaced[symbol, start] = min(replaced[symbol, start], cost)
                case _, [_, *_] if end > start:
                    pieces.append((start, end, cost, intended))
        symbols = np.array([self._symbols.get(character, -1) for character in seen], np.int32)
        known = np.flatnonzero(symbols >= 0)
        replaced[symbols[known], known] = 0
        for start in range(len(seen) - 1):
            if min(symbols[start : start + 2]) >= 0:
                pieces.append((start, start + 2, costs.swapped, [symbols[start + 1], symbols[start]]))
        return Edits(replaced, missing, extra, *_tabulated(pieces))

    def _special(self, seen: str, costs: Costs) -> Iterator[tuple[int, int, list[int], float]]:
        spans = [(0, 0)] + [
            (start, end)
            for start in range(len(seen) if costs.special else 0)
            for end in range(start + 1, min(start + LONGEST_PIECE, len(seen)) + 1)
        ]
        for start, end in spans:
            for intended, cost in costs.special.get(seen[start:end], {}).items():
                if len(intended) <= LONGEST_PIECE and all(character in self._symbols for character in intended):
                    yield start, end, [self._symbols[character] for character in intended], cost


def _tabulated(pieces: list[tuple[int, int, float, list[int]]]) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    rows = [[start, end, len(each), *each, *[0] * (LONGEST_PIECE - len(each))] for start, end, _, each in pieces]
    table = np.array(rows, np.int32).reshape(len(rows), 3 + LONGEST_PIECE)
    return table, np.array([cost for _, _, cost, _ in pieces], np.float32)
