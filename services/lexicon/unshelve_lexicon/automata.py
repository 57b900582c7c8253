"""From texts to an automaton in the store."""

import math

import numpy as np

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.lexicon import AutomatonInfo, CompileAutomaton
from unshelve_core.search.automaton import (
    KNOWN_START,
    NO_STATE,
    Automaton,
    State,
    flatten,
    save_automaton,
)
from unshelve_core.search.ngrams import NGRAM_START, ngram_automaton
from unshelve_core.store import Store
from unshelve_lexicon.counts import WordCounts, count_forms
from unshelve_lexicon.known_words import known_word_states
from unshelve_lexicon.smoothing import LETTER_ORDER, Unigrams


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
    """Both start states come first, then the other states of known words, then those of unknown ones.

    The start of unknown words has no arcs. It charges for entering one, and backs off to the character model.
    """
    start, *others = (_with_room_for_a_start(state) for state in known_word_states(unigrams.known))
    letters, first = ngram_automaton(unigrams.known, LETTER_ORDER), len(others) + 2
    words = flatten([start, State({}, first + NGRAM_START, -math.log(unigrams.unknown)), *others])
    letters = letters._replace(
        first_arcs=letters.first_arcs[1:] + words.first_arcs[-1],
        targets=letters.targets + first,
        backoffs=np.where(letters.backoffs == NO_STATE, NO_STATE, letters.backoffs + first),
    )
    return Automaton._make(map(np.concatenate, zip(words, letters, strict=True)))


def _with_room_for_a_start(state: State) -> State:
    return State({symbol: (target + (target != KNOWN_START), cost) for symbol, (target, cost) in state.arcs.items()})
