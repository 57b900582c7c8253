"""What holds for a trained corrector of either architecture."""

import subprocess
import sys
from random import Random

import pytest
from rapidfuzz.distance import Levenshtein

from tests.postcorrect.language import WORDS, misread, pairs
from unshelve_core.error_rates import error_rates
from unshelve_core.text import nfc, nfd

UNSEEN = pairs(60, seed=3)
SOURCES = [pair.source for pair in UNSEEN]


def texts(corrections):
    return [correction["text"] for correction in corrections]


def test_it_removes_most_errors(trained, correct):
    assert trained.helps
    assert trained.before.cer > 15
    assert error_rates(zip(texts(correct(SOURCES)), (pair.target for pair in UNSEEN), strict=True)).cer < 1


def test_the_edits_turn_each_line_into_its_correction(correct):
    for source, correction in zip(SOURCES, correct(SOURCES), strict=True):
        text = nfc(source)
        for edit in reversed(correction["edits"]):
            assert 0 < edit["confidence"] <= 1
            text = text[: edit["start"]] + edit["replacement"] + text[edit["end"] :]
        assert text == correction["text"]


def test_a_line_is_corrected_the_same_in_any_batch_and_unicode_form(correct):
    assert texts(correct(SOURCES))[:8] == [texts(correct([nfd(source)]))[0] for source in SOURCES[:8]]


def test_a_weight_of_zero_equals_decoding_without_the_automaton(correct):
    without = correct(SOURCES, {"automaton": None}, n_best=3)
    assert correct(SOURCES, {"lexicon_weight": 0}, n_best=3) == without != correct(SOURCES, n_best=3)


def test_the_n_best_are_distinct_and_begin_with_the_correction(correct):
    corrections = correct([*SOURCES, "bo rjo bob"], n_best=4)
    for correction in corrections:
        candidates, scores = texts(correction["n_best"]), [each["score"] for each in correction["n_best"]]
        assert candidates[0] == correction["text"]
        assert len(set(candidates)) == len(candidates) <= 4
        assert scores == sorted(scores, reverse=True)
    assert any(len(correction["n_best"]) > 1 for correction in corrections)


@pytest.mark.parametrize(
    "line",
    [
        "kʷa tʰa ma⁵⁵ 1½ ſ",
        "ni-ka-sɔma",
        "1SG-PST-read",
        "‘I read the book about the boy.’",
        "ऐक्य aikya, s.m. unity",
        "boy",
        "to bob",
        "Obstinate robbers borrowed my mirror",
        "el hombre sabio",
        "p. 142, 1906",
        "11 1 111",
        "",
        " \t ",
        "ж 𐐨 ʘ",
    ],
)
def test_what_is_not_its_subject_passes_through(correct, line):
    assert correct([line]) == [{"text": line, "edits": [], "n_best": []}]


def test_a_headword_is_corrected_and_its_english_gloss_is_not(correct):
    word = next(word for word in WORDS if word.startswith("ɓ"))
    line = "{} n. a body of water; to boil, 1911"
    assert texts(correct([line.format(word.replace("ɓ", "b"))])) == [line.format(word)]


def test_an_unlisted_word_between_english_ones_passes_through(correct):
    assert texts(correct(["of the bobo with a mobi in it"])) == ["of the bobo with a mobi in it"]


def test_an_unseen_letter_and_white_space_stay_among_corrections(correct):
    first, second = [word for word in WORDS if "ɓ" in word][:2]
    line = f"  {first}ʘ\t\u200e {second} "
    assert texts(correct([line.replace("ɓ", "b")])) == [line]


@pytest.mark.parametrize("space", [" ", ""])
def test_nothing_of_a_long_line_is_lost(correct, space):
    rng = Random(4)
    line = space.join(rng.choices(WORDS, k=500))[:2000]
    (output,) = texts(correct([misread(line, rng)]))
    assert error_rates([(output, line)]).cer < 3
    assert all(step.src_end - step.src_start <= 2 for step in Levenshtein.opcodes(line, output) if step.tag == "delete")


def test_a_page_keeps_its_boxes(postcorrect, trained):
    source, target, _ = next(pair for pair in UNSEEN if pair.source != pair.target)
    boxes = [[100 * place, 0, 100 * place + 90, 20] for place in range(len(source.split()))]
    words = [{"text": text, "box": box, "confidence": 0.5} for text, box in zip(source.split(), boxes, strict=True)]
    body = {
        "corrector": trained.corrector.model_dump(),
        "texts": [{"line": "l1", "text": source, "confidence": 0.5, "words": words}],
    }
    (line,) = postcorrect.post("/v1/pages/correct", json=body).json()
    assert (line["line"], line["text"]) == ("l1", target)
    assert [(word["text"], word["box"]) for word in line["words"]] == list(zip(target.split(), boxes, strict=True))


def test_serving_never_imports_torch():
    modules = ", ".join(f"unshelve_postcorrect.{name}" for name in ("app", "edit.decoder", "attention.decoder"))
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)
