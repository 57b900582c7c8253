import math
import random

import numpy as np
import pytest

from unshelve_core.search.automaton import BOUNDARY, KNOWN_START, UNKNOWN_START, spell, symbol_of
from unshelve_core.search.beam import HYPOTHESIS, begin
from unshelve_core.search.scorer import NEUTRAL, advance, follow
from unshelve_core.text import nfd
from unshelve_lexicon.automata import compile_automaton
from unshelve_lexicon.counts import WordCounts, count_forms
from unshelve_lexicon.smoothing import Unigrams


@pytest.fixture(scope="module")
def figure_2():
    return compile_automaton(Unigrams({spell("dog"): 0.75, spell("door"): 0.2}, unknown=0.05))


@pytest.fixture(scope="module")
def unigrams():
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("aŋɛktʷ", k=rng.randint(1, 30))) for _ in range(400)]
    text = rng.choices(vocabulary, [1 / rank for rank in range(1, 401)], k=2000)
    return WordCounts(count_forms(text, [])).unigrams


def walk(automaton, state, symbols):
    total = 0
    for symbol in symbols:
        state, cost = follow(automaton, state, symbol)
        total += cost
    return state, math.exp(-total)


def probabilities(automaton, text):
    hypothesis = np.zeros(1, HYPOTHESIS)[0]
    begin(hypothesis)
    return [advance(automaton, hypothesis, symbol_of(code_point)) for code_point in nfd(text)]


@pytest.mark.parametrize(("text", "expected"), [("dog ", 0.75), ("door ", 0.2), ("Dog.", 0.75), ("dog door,", 0.15)])
def test_a_known_word_weighs_its_unigram_probability(figure_2, text, expected):
    assert math.prod(probabilities(figure_2, text)) == pytest.approx(expected, rel=1e-5)


def test_all_unknown_words_share_the_reserved_probability(figure_2):
    first_symbols = [*spell("dogrx"), BOUNDARY]  # x stands for every unseen letter
    assert sum(walk(figure_2, UNKNOWN_START, [symbol])[1] for symbol in first_symbols) == pytest.approx(0.05, rel=1e-5)


@pytest.mark.parametrize("word", ["do", "dogs", "rod", "ŋɔʔ", "𐐨"])
def test_an_unknown_word_has_a_finite_score(figure_2, word):
    assert walk(figure_2, KNOWN_START, [*spell(word), BOUNDARY])[1] == 0
    assert 0 < math.prod(probabilities(figure_2, f"{word} ")) < 0.05


def test_an_unknown_word_is_likelier_if_it_resembles_known_ones(figure_2):
    assert math.prod(probabilities(figure_2, "dor ")) > 10 * math.prod(probabilities(figure_2, "rgd "))


def test_weights_are_pushed_and_states_shared(figure_2):
    assert probabilities(figure_2, "door ") == pytest.approx([0.95, 1, 0.2 / 0.95, 1, 1], rel=1e-5)
    assert walk(figure_2, KNOWN_START, spell("dog"))[0] == walk(figure_2, KNOWN_START, spell("door"))[0]


def test_every_word_of_a_text_keeps_its_smoothed_probability(unigrams):
    automaton = compile_automaton(unigrams)
    assert sum(unigrams.known.values()) + unigrams.unknown == pytest.approx(1)
    for word, probability in unigrams.known.items():
        assert walk(automaton, KNOWN_START, [*word, BOUNDARY])[1] == pytest.approx(probability, rel=1e-4)


@pytest.mark.parametrize("context", ["a", "ŋɛk", "ttttttt", "x"])
def test_the_character_model_is_a_distribution_in_every_context(unigrams, context):
    automaton = compile_automaton(unigrams)
    state, _ = walk(automaton, UNKNOWN_START, spell(context))
    assert sum(walk(automaton, state, [symbol])[1] for symbol in [*spell("aŋɛktʷx"), BOUNDARY]) == pytest.approx(1)


def test_numbers_and_a_word_broken_at_the_end_of_a_line_are_not_judged(figure_2):
    assert set(probabilities(figure_2, "142, 1906")) == {NEUTRAL}
    assert probabilities(figure_2, "doo-")[-1] == NEUTRAL > probabilities(figure_2, "doo ")[-1]


def test_an_apostrophe_is_a_letter_inside_a_known_word_and_punctuation_elsewhere():
    automaton = compile_automaton(Unigrams({spell("t'sa"): 0.5, spell("ka"): 0.4}, unknown=0.1))
    assert math.prod(probabilities(automaton, "t'sa ")) == pytest.approx(0.5, rel=1e-5)
    assert math.prod(probabilities(automaton, "ka'")) == pytest.approx(0.4, rel=1e-5)
