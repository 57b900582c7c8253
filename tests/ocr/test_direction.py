import pytest
from hypothesis import given
from hypothesis import strategies as st

from unshelve_ocr.recognize.direction import as_printed, turn_runs


@pytest.mark.parametrize(
    ("logical", "printed"),
    [
        ("plain (text) 12", "plain (text) 12"),
        ("שלום 123 abc עולם", "םלוע abc 123 םולש"),
        ("אב (גד) 1.5", "1.5 (דג) בא"),
        ("ראה p. 142, שם", "םש ,p. 142 האר"),
        ("the word שלום means peace", "the word םולש means peace"),
    ],
)
def test_text_stands_on_the_page_as_a_typesetter_puts_it(logical, printed):
    assert as_printed(logical) == printed


@given(st.text("abé\u0301אבسل\u064e12١ .,:()-"), st.booleans())
def test_turning_the_runs_twice_restores_any_text(text, right_to_left):
    turned, origins = turn_runs(text, right_to_left)
    assert turn_runs(turned, right_to_left)[0] == text
    assert sorted(origins) == list(range(len(text)))
