"""The compiled loops: building a trie, and walking it with one row of the edit distance table for each depth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshelve_core.search.automaton import Floats, Ints
from unshelve_core.search.compiled import compiled

LONGEST_PIECE = 4
_NO_KEY = -1
_SLACK = 1e-4


class Nodes(NamedTuple):
    """Level by level, so that the children of a node lie together. Node 0 is the root."""

    symbols: Ints  # [nodes]
    first_children: Ints  # [nodes + 1]
    keys: Ints  # [nodes]; the number of the key that ends here
    depth: int


class Edits(NamedTuple):
    """The costs of getting from an intended word to the seen one."""

    replaced: Floats  # [symbols, seen]
    missing: Floats  # [symbols]
    extra: Floats  # [seen]
    pieces: Ints  # [pieces, 3 + LONGEST_PIECE]; start and end in the seen word, and the intended length and symbols
    piece_costs: Floats  # [pieces]


@compiled
def build(text: Ints, ends: NDArray[np.int64]) -> Nodes:
    """`text` is all keys in order, and key k is `text[ends[k]:ends[k + 1]]`. A node stands for a range of keys."""
    size = len(text) + 2
    symbols, first_children = np.zeros(size, np.int32), np.zeros(size, np.int32)
    keys, depths = np.full(size, _NO_KEY, np.int32), np.zeros(size, np.int32)
    firsts, lasts = np.zeros(size, np.int32), np.full(size, len(ends) - 1, np.int32)
    node, count = 0, 1
    while node < count:
        first_children[node], depth = count, depths[node]
        for key in range(firsts[node], lasts[node]):
            if ends[key] + depth == ends[key + 1]:
                keys[node] = key
                continue
            if count == first_children[node] or symbols[count - 1] != text[ends[key] + depth]:
                symbols[count], depths[count], firsts[count] = text[ends[key] + depth], depth + 1, key
                count += 1
            lasts[count - 1] = key + 1
        node += 1
    first_children[count] = count
    return Nodes(symbols[:count].copy(), first_children[: count + 1].copy(), keys[:count].copy(), depths[count - 1])


@compiled
def walk(nodes: Nodes, edits: Edits, bound: float, limit: int) -> tuple[Floats, Ints]:
    """The costs and numbers of the `limit` cheapest keys within `bound`, in no order."""
    length = len(edits.extra)
    rows = np.zeros((nodes.depth + 1, length + 1), np.float32)
    rows[0, 1:] = np.cumsum(edits.extra)
    path, least = np.zeros(nodes.depth + 1, np.int32), np.zeros(nodes.depth + 1, np.float32)
    child, last = np.zeros(nodes.depth + 1, np.int32), np.zeros(nodes.depth + 1, np.int32)
    cheapest = _cheapest_steps(edits)
    costs, numbers, count = np.zeros(limit, np.float32), np.zeros(limit, np.int32), 0
    depth, bound = 1, bound + _SLACK
    child[1], last[1] = nodes.first_children[0], nodes.first_children[1]
    while depth:
        if child[depth] == last[depth]:
            depth -= 1
            continue
        node = child[depth]
        child[depth] += 1
        path[depth] = symbol = nodes.symbols[node]
        if least[depth - 1] + cheapest[symbol] > bound:
            continue
        least[depth] = _fill_row(rows, depth, path, edits)
        if nodes.keys[node] != _NO_KEY and rows[depth, length] <= bound:
            slot = count if count < limit else np.argmax(costs)
            costs[slot], numbers[slot], count = rows[depth, length], nodes.keys[node], min(count + 1, limit)
            bound = costs.max() - _SLACK if count == limit else bound
        if least[depth] <= bound and nodes.first_children[node] < nodes.first_children[node + 1]:
            depth += 1
            child[depth], last[depth] = nodes.first_children[node], nodes.first_children[node + 1]
    return costs[:count], numbers[:count]


@compiled
def _cheapest_steps(edits: Edits) -> Floats:
    """For each symbol, the least that a step over it can add."""
    cheapest = edits.missing.copy()
    for symbol in range(len(cheapest)):
        for cost in edits.replaced[symbol]:
            cheapest[symbol] = min(cheapest[symbol], cost)
    for piece in edits.pieces:
        cheapest[piece[3 : 3 + piece[2]]] = 0
    return cheapest


@compiled
def _fill_row(rows: Floats, depth: int, path: Ints, edits: Edits) -> float:
    """Returns the least cost with which the path can go on: of a cell, or of a piece that is under way."""
    symbol, length, least = path[depth], len(edits.extra), np.float32(np.inf)
    rows[depth, 0] = rows[depth - 1, 0] + edits.missing[symbol]
    for place in range(length):
        replaced = rows[depth - 1, place] + edits.replaced[symbol, place]
        rows[depth, place + 1] = min(replaced, rows[depth - 1, place + 1] + edits.missing[symbol])
    for piece in range(len(edits.pieces)):
        size = edits.pieces[piece, 2]
        for done in range(1, min(size, depth) + 1):
            if edits.pieces[piece, 2 + done] == symbol and _ends_with(path, depth, edits.pieces, piece, done):
                cost = rows[depth - done, edits.pieces[piece, 0]] + edits.piece_costs[piece]
                least = min(least, cost)
                if done == size:
                    rows[depth, edits.pieces[piece, 1]] = min(rows[depth, edits.pieces[piece, 1]], cost)
    least = min(least, rows[depth, 0])
    for place in range(length):
        rows[depth, place + 1] = min(rows[depth, place + 1], rows[depth, place] + edits.extra[place])
        least = min(least, rows[depth, place + 1])
    return float(least)


@compiled
def _ends_with(path: Ints, depth: int, pieces: Ints, piece: int, count: int) -> bool:
    for offset in range(count):  # noqa: SIM110  numba compiles no generator.
        if path[depth - count + 1 + offset] != pieces[piece, 3 + offset]:
            return False
    return True
