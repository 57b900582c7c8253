import math
from random import Random

import pytest

from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.search.ngrams import NGRAM_START, ngram_automaton
from unshelve_core.search.scorer import follow


@pytest.mark.parametrize("order", [2, 4, 9])
@pytest.mark.parametrize("count", [1, 300])
def test_what_may_follow_any_history_adds_up_to_one(order, count):
    rng = Random(0)
    sequences = [rng.choices(range(1, 9), range(8, 0, -1), k=rng.randint(1, 6)) for _ in range(count)]
    model, state = ngram_automaton(sequences, order), NGRAM_START
    symbols = [BOUNDARY, *{symbol for sequence in sequences for symbol in sequence}, 99]
    for symbol in [*sequences[0], *rng.choices(symbols, k=50)]:
        assert sum(math.exp(-follow(model, state, each)[1]) for each in symbols) == pytest.approx(1, abs=1e-5)
        state = follow(model, state, symbol)[0]


def test_a_symbol_is_likeliest_after_the_history_that_it_had():
    model, state = ngram_automaton([[1, 2, 3], [4, 2, 5]] * 5, 3), NGRAM_START
    for symbol in (4, 2):
        state = follow(model, state, symbol)[0]
    assert follow(model, state, 5)[1] + 1 < follow(model, state, 3)[1]
