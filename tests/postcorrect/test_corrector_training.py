from random import Random

import pytest

from tests.postcorrect.language import pairs
from unshelve_core.error_rates import ErrorRates
from unshelve_core.messages.postcorrect import Corrector, Pair, TrainedCorrector, best_round
from unshelve_postcorrect.correction.line import SourceLine, apply_edits
from unshelve_postcorrect.decoding import Change
from unshelve_postcorrect.training.tuning import best_weight


def test_a_model_that_does_not_beat_its_input_says_so(train_corrector):
    already_right = [Pair(pair.source, pair.source) for pair in pairs(20, seed=1)]
    result = train_corrector(pairs(100), already_right, 60)
    assert result.before.cer == 0 < result.after.cer
    assert not result.helps


def test_self_training_goes_on_from_a_model(train_corrector, trained):
    options = {"start_from": trained.corrector.model, "predicted": pairs(50, seed=2)}
    assert train_corrector(pairs(150), pairs(30, seed=1), 6, **options).after.cer < 2


@pytest.mark.parametrize("share_attention", [False, True])
def test_a_second_source_settles_what_the_line_cannot(train_corrector, postcorrect, share_attention):
    rng = Random(0)
    tones = [rng.choice([("ká", "dog"), ("kà", "river")]) for _ in range(220)]
    lines = [Pair("ka", word, gloss) for word, gloss in tones]
    result = train_corrector(lines[:200], lines[200:], 50, architecture="attention", share_attention=share_attention)
    body = {"corrector": result.corrector.model_dump(), "lines": ["ka"] * 3, "second_sources": ["dog", "river", ""]}
    dog, river, without = (line["text"] for line in postcorrect.post("/v1/lines/correct", json=body).json())
    assert (dog, river) == ("ká", "kà")
    assert without in ("ka", "ká", "kà")


def rates(errors):
    return ErrorRates(cer=errors / 10, wer=0, characters=1000, character_errors=errors)


@pytest.mark.parametrize(("errors", "best"), [([36, 38], 1), ([36, 30, 44], 1), ([36, 43], 0), ([48, 50], 0)])
def test_a_round_is_kept_unless_it_is_clearly_worse_or_does_not_help(errors, best):
    model = Corrector(model="m" * 32)
    rounds = [TrainedCorrector(corrector=model, before=rates(50), after=rates(n), helps=n < 50) for n in errors]
    assert best_round(rounds) == best


def test_the_lexicon_weight_leaves_the_usual_one_only_on_clear_evidence():
    assert best_weight({0: rates(36), 0.7: rates(38), 0.9: rates(37)}) == 0.7
    assert best_weight({0: rates(36), 0.7: rates(46)}) == 0


@pytest.mark.parametrize(
    ("line", "expected"), [("ka |", "ka"), ("ka | ta", "ka ta"), ("| ka", "ka"), ("ka| ta", "ka ta")]
)
def test_a_deleted_speck_leaves_no_stray_space(line, expected):
    assert apply_edits(line, SourceLine(line).edits([Change(line.index("|") + 1, "", 1)], set())) == expected
