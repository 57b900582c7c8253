import itertools
from collections import Counter

import numpy as np
import pytest

from unshelve_core.search.automaton import LEXICON_WEIGHTS, spell
from unshelve_core.search.beam import HYPOTHESIS, merge_and_prune
from unshelve_core.search.ctc import CtcSearch
from unshelve_lexicon.automata import compile_automaton
from unshelve_lexicon.smoothing import Unigrams

ALPHABET = " ,-.01269Dacdgopqrx"


@pytest.fixture(scope="module")
def automaton():
    return compile_automaton(Unigrams({spell("dog"): 0.75, spell("door"): 0.2}, unknown=0.05))


def frames_of(*characters):
    """Two blank frames around a frame for each character, or for each {character: probability}, where "" is blank."""
    frames = np.zeros((3 * len(characters), len(ALPHABET) + 1), np.float32)
    frames[0::3, 0] = frames[2::3, 0] = 1
    for frame, choices in zip(frames[1::3], characters, strict=True):
        for character, probability in (choices if isinstance(choices, dict) else {choices: 1}).items():
            frame[ALPHABET.index(character) + 1 if character else 0] = probability
    return frames


def read(frames, *options):
    return "".join(ALPHABET[label - 1] for label in CtcSearch(ALPHABET, *options).best(frames)[0])


def random_frames(seed, frames, classes):
    return np.random.default_rng(seed).dirichlet(np.full(classes, 0.1), frames).astype(np.float32)


def collapse(path):
    return tuple(label for label, _ in itertools.groupby(path) if label)


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_of_zero_equals_decoding_without_the_automaton(automaton, seed):
    frames = random_frames(seed, 60, len(ALPHABET) + 1)
    assert read(frames, automaton, 0) == read(frames) != read(frames, automaton, 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_a_beam_of_one_equals_greedy_search(seed):
    frames = random_frames(seed, 60, len(ALPHABET) + 1)
    assert tuple(CtcSearch(ALPHABET, beam=1).best(frames)[0]) == collapse(frames.argmax(1))


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_finds_the_text_whose_alignments_weigh_most(seed):
    frames = 0.7 * random_frames(seed, 6, 3) + 0.1
    totals = Counter()
    for path in itertools.product(range(3), repeat=6):
        totals[collapse(path)] += frames[range(6), path].prod()
    assert tuple(CtcSearch("ab", beam=64).best(frames)[0]) == totals.most_common(1)[0][0]


def test_each_character_comes_with_its_first_frame():
    assert CtcSearch(ALPHABET).best(frames_of(*"door").repeat(2, axis=0))[1].tolist() == [2, 8, 14, 20]


@pytest.mark.parametrize(
    "characters",
    [
        ("d", "o", {"q": 0.6, "g": 0.4}),
        ("d", {"a": 0.6, "o": 0.4}, "g"),
        ("d", {"": 0.6, "o": 0.4}, "g"),
        ("d", "o", {"c": 0.6, "": 0.4}, "g"),
    ],
)
def test_the_automaton_settles_a_doubt(automaton, characters):
    assert read(frames_of(*characters), automaton, 0.35) == "dog" != read(frames_of(*characters))


@pytest.mark.parametrize("weight", LEXICON_WEIGHTS)
@pytest.mark.parametrize("text", ["", "Dog, doo-", "p. 1906", "doq xxx carp"])
def test_what_the_recognizer_is_sure_of_stays(automaton, weight, text):
    assert read(frames_of(*({character: 0.99, "": 0.01} for character in text)), automaton, weight) == text


@pytest.mark.parametrize("weight", LEXICON_WEIGHTS)
def test_a_doubtful_digit_is_not_dropped(automaton, weight):
    assert read(frames_of("1", {"9": 0.55, "": 0.45}, "0"), automaton, weight) == "190"


def test_equal_texts_merge_before_the_beam_is_pruned():
    candidates, beam = np.zeros(4, HYPOTHESIS), np.zeros(2, HYPOTHESIS)
    candidates["text"], candidates["label"] = [7, 8, 7, 9], range(4)
    candidates["score"] = np.log([0.2, 0.4, 0.3, 0.1])
    assert merge_and_prune(candidates, beam) == 2
    assert beam["label"].tolist() == [2, 1]
    assert np.exp(beam["score"]) == pytest.approx([0.5, 0.4])
