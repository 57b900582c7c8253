from itertools import islice
from random import Random

import pytest

from tests.postcorrect.language import WORDS, pairs
from unshelve_core.error_rates import confusions, error_rates
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import words
from unshelve_synth.noise.confusions import Confusions
from unshelve_synth.noise.run import noisy_pairs

REAL = pairs(200)


def sample(real, count=1000, texts=(), seed=0):
    return list(islice(noisy_pairs(real, list(texts), Random(seed)), count))


def test_the_noise_has_the_engines_confusions_at_about_its_rate():
    real, made = [pair[:2] for pair in REAL], [pair[:2] for pair in sample(REAL)]
    assert error_rates(made).cer == pytest.approx(error_rates(real).cer, rel=0.25)
    assert {("ɓ", "b"), ("ŋ", "rj"), ("m", "rn")} <= {(each.truth, each.output) for each in confusions(made, 8)}


def test_a_confusion_keeps_to_its_context():
    engine, rng = Confusions([Pair("sa af", "sa as")] * 100), Random(0)
    readings = [engine.corrupt("sa as", rng) for _ in range(200)]
    assert readings.count("sa af") > 120 and sum(reading.startswith("f") for reading in readings) < 30


def test_the_clean_side_has_known_words_new_words_and_those_of_further_text():
    vocabulary = set(words(" ".join(pair.target for pair in sample(REAL[:50], texts=["xylo zyx"] * 20))))
    assert len(vocabulary & set(WORDS)) > 50 and len(vocabulary - set(WORDS)) > 200 and "xylo" in vocabulary


def test_the_seed_decides_the_pairs():
    assert sample(REAL, 50) == sample(REAL, 50) != sample(REAL, 50, seed=1)


def test_a_translation_stays_with_its_own_line():
    real = [pair._replace(second_source=f"line {number}") for number, pair in enumerate(REAL)]
    translated = [pair for pair in sample(real) if pair.second_source]
    assert translated and {pair[1:] for pair in translated} <= {pair[1:] for pair in real}


def test_a_second_engine_misreads_new_lines_in_its_own_way():
    real = [pair._replace(second_source=pair.target.replace("k", "x")) for pair in REAL]
    made = [(pair.second_source, pair.target) for pair in sample(real) if pair.second_source]
    assert [(each.truth, each.output) for each in confusions(made, 1)] == [("k", "x")]


def test_text_without_errors_or_without_words_is_no_fault():
    assert all(pair.source == pair.target for pair in sample([Pair("ka ta", "ka ta"), Pair("1.", "1.")], 100))
    assert sample([Pair("ka", "")]) == []
