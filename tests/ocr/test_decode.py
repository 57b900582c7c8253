import numpy as np
import pytest

from unshelve_ocr.recognize.decode import Decoder
from unshelve_ocr.recognize.frames import counterparts, merge_echoes

ALPHABET = " 12anאב"


def frames_of(*offers, count=32):
    """Each offer is (frame, character, probability)."""
    frames = np.zeros((count, len(ALPHABET) + 1), np.float32)
    for frame, character, probability in offers:
        frames[frame, ALPHABET.index(character) + 1] = probability
    frames[:, 0] = 1 - frames.sum(axis=1)
    return frames


def decode(*offers, doubt=1):
    frames = frames_of(*offers)
    merge_echoes(frames)
    return Decoder(ALPHABET, doubt).decode(frames, 64)


@pytest.mark.parametrize(("first", "second", "text"), [(0.45, 0.45, "an"), (0.7, 0.6, "an"), (0.99, 0.99, "ann")])
def test_a_letter_that_is_offered_twice_counts_once_unless_both_offers_are_sure(first, second, text):
    assert decode((4, "a", 1), (10, "n", first), (12, "n", second)).text == text


def test_right_to_left_text_comes_out_in_logical_order_with_each_word_in_its_place():
    reading = decode((4, "1", 1), (8, "2", 1), (14, " ", 1), (20, "ב", 1), (26, "א", 1))
    assert reading.text == "אב 12"
    assert reading.words[1].end < reading.words[0].start


def test_doubt_about_a_letter_lowers_the_confidence_of_its_word_and_line_alone():
    reading = decode((4, "a", 0.8), (4, "n", 0.2), (10, " ", 1), (16, "n", 1), doubt=2)
    assert [word.confidence for word in reading.words] == pytest.approx([0.64, 1])
    assert reading.confidence == pytest.approx(0.64)


def test_two_readings_of_a_line_are_laid_letter_on_letter_though_they_drift_apart():
    first = frames_of((4, "a", 1), (10, "n", 0.6), (10, "1", 0.4), (16, "n", 1), (18, "n", 1), (28, "2", 0.3))
    wider = frames_of((6, "a", 1), (10, "1", 1), (17, "n", 1), (21, "n", 1), count=35)
    laid = wider[counterparts(first, wider)]
    assert np.array_equal(laid, frames_of((4, "a", 1), (10, "1", 1), (16, "n", 1), (18, "n", 1)))
    assert Decoder(ALPHABET).decode((first + laid) / 2, 96).text == "a1nn"
