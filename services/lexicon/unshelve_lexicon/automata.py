"""From texts to an automaton in the store."""

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.lexicon import AutomatonInfo, CompileAutomaton
from unshelve_core.search.automaton import (
    KNOWN_START,
    NO_STATE,
    UNKNOWN_START,
    Automaton,
    State,
    flatten,
    save_automaton,
)
from unshelve_core.store import Store
from unshelve_lexicon.counts import WordCounts, count_forms
from unshelve_lexicon.known_words import known_word_states
from unshelve_lexicon.smoothing import Unigrams
from unshelve_lexicon.unknown_words import unknown_word_states


def create_automaton(store: Store, automaton_id: str, request: CompileAutomaton) -> AutomatonInfo:
    forms = count_forms(request.texts, request.word_list)
    if not forms:
        raise InvalidInput("The texts hold no word, so there is nothing to make an automaton of.")
    counts = WordCounts(forms)
    automaton = compile_automaton(counts.unigrams)
    counts.save(store, automaton_id)
    save_automaton(store, automaton_id, automaton)
    return AutomatonInfo(
        id=automaton_id,
        words=len(counts.unigrams.known),
        tokens=counts.tokens,
        states=int((automaton.backoff_costs == float("inf")).sum()),
        unknown_probability=counts.unigrams.unknown,
    )


def compile_automaton(unigrams: Unigrams) -> Automaton:
    """Both start states come first, then the other states of known words, then those of unknown ones."""
    known, unknown = known_word_states(unigrams.known), unknown_word_states(unigrams.known, unigrams.unknown)
    known = _renumbered(known, [KNOWN_START, *range(2, len(known) + 1)])
    unknown = _renumbered(unknown, [UNKNOWN_START, *range(len(known) + 1, len(known) + len(unknown))])
    return flatten([known[0], unknown[0], *known[1:], *unknown[1:]])


def _renumbered(states: list[State], numbers: list[int]) -> list[State]:
    return [
        State(
            {symbol: (numbers[target], cost) for symbol, (target, cost) in state.arcs.items()},
            NO_STATE if state.backoff == NO_STATE else numbers[state.backoff],
            state.backoff_cost,
        )
        for state in states
    ]
