from random import Random

import pytest

from tests.postcorrect.language import pairs
from unshelve_core.messages.postcorrect import Pair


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
