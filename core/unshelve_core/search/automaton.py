"""The weighted automaton as flat arrays, and the symbols that it reads."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from unshelve_core.store import Store
from unshelve_core.text import nfd, words

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

LEXICON_WEIGHTS = (0.0, 0.1, 0.25, 0.5, 0.7, 0.8, 0.9)
"""The values of λ that tuning tries."""

BOUNDARY = 0
"""The symbol of everything that ends a word: white space, punctuation, digits, and the end of the line."""
HYPHEN = 1
"""Ends a word, or breaks one off. A letter's symbol is a code point, and that of a joiner (`t'sa`) its negative."""
_HYPHENS = "-‐¬⸗\u00ad"

KNOWN_START, UNKNOWN_START = 0, 1
NO_STATE = -1


class Automaton(NamedTuple):
    """Two deterministic automata in one set of arrays: the known words, and the character model of unknown ones.

    A cost is a negative log probability. Every word's path ends with an arc for `BOUNDARY`. A state without an arc
    for a symbol charges its backoff cost and passes the symbol on to its backoff state, if it has one.
    """

    first_arcs: Ints  # [states + 1]; a state's arcs are sorted by symbol
    symbols: Ints  # [arcs]
    targets: Ints  # [arcs]
    costs: Floats  # [arcs]
    backoffs: Ints  # [states]
    backoff_costs: Floats  # [states]; infinite among the known words


class State(NamedTuple):
    arcs: dict[int, tuple[int, float]]
    """The target and cost for each symbol."""
    backoff: int = NO_STATE
    backoff_cost: float = np.inf


def flatten(states: list[State]) -> Automaton:
    arcs = [(symbol, *arc) for state in states for symbol, arc in sorted(state.arcs.items())]
    return Automaton(
        first_arcs=np.cumsum([0, *(len(state.arcs) for state in states)], dtype=np.int32),
        symbols=np.array([symbol for symbol, _, _ in arcs], np.int32),
        targets=np.array([target for _, target, _ in arcs], np.int32),
        costs=np.array([cost for _, _, cost in arcs], np.float32),
        backoffs=np.array([state.backoff for state in states], np.int32),
        backoff_costs=np.array([state.backoff_cost for state in states], np.float32),
    )


NO_AUTOMATON = flatten([State({}), State({})])
"""Stands in where λ is 0, and is then never read."""


@lru_cache(maxsize=65536)
def symbol_of(code_point: str) -> int:
    """The automaton's symbol for an NFD code point. A capital has the symbol of its small letter."""
    if code_point in _HYPHENS:
        return HYPHEN
    if words(code_point):
        folded = code_point.lower()
        return ord(folded if len(folded) == 1 else code_point)
    is_joiner = len(words(f"a{code_point}a")) == 1
    return -ord(code_point) if is_joiner else BOUNDARY


def symbols_of(code_points: Iterable[str]) -> Ints:
    return np.array([symbol_of(code_point) for code_point in code_points], np.int32)


def spell(word: str) -> tuple[int, ...]:
    """The symbols along the path of one of `text.words`, without the final boundary."""
    return tuple(abs(symbol_of(code_point)) for code_point in nfd(word))


def automaton_key(automaton_id: str, name: str = "automaton.safetensors") -> str:
    return f"automata/{automaton_id}/{name}"


def to_bytes(automaton: Automaton) -> bytes:
    return safetensors.numpy.save(automaton._asdict())


def from_bytes(content: bytes) -> Automaton:
    arrays = safetensors.numpy.load(content)
    # numba compiles anew for read-only arrays.
    return Automaton(**{name: np.require(array, requirements="W") for name, array in arrays.items()})


def save_automaton(store: Store, automaton_id: str, automaton: Automaton) -> None:
    store.put(automaton_key(automaton_id), to_bytes(automaton))


@lru_cache(maxsize=8)
def load_automaton(store: Store, automaton_id: str) -> Automaton:
    return from_bytes(store.get(automaton_key(automaton_id)))
