import pytest

from unshelve_core.messages.postcorrect import Correction, Edit
from unshelve_core.page import Box, LineText, Word
from unshelve_core.word_boxes import follow_edits
from unshelve_postcorrect.correction.line import apply_edits

ACROSS = [Box(0, 0, 20, 10), Box(30, 0, 50, 12), Box(60, 0, 80, 10)]


def follow(text, boxes, *edits, turn=0):
    words = [Word(text=word, box=box, confidence=0.9) for word, box in zip(text.split(), boxes, strict=False)]
    edits = [Edit(start=start, end=end, replacement=new, confidence=0.8) for start, end, new in edits]
    source = LineText(line="l", text=text, confidence=0.9, words=words)
    line = follow_edits(source, Correction(text=apply_edits(text, edits), edits=edits), turn)
    assert not boxes or line.text == " ".join(word.text for word in line.words)
    return [(word.text, tuple(word.box)) for word in line.words] or line.text


def test_boxes_join_and_split_with_their_words():
    expected = [("abcd", (0, 0, 50, 12)), ("e", (60, 0, 65, 10)), ("f", (70, 0, 80, 10))]
    assert follow("ab cd ef", ACROSS, (2, 3, ""), (6, 7, "e ")) == expected


@pytest.mark.parametrize(
    ("text", "box", "turn", "first_half"),
    [
        ("ab", (0, 0, 20, 10), 0, (0, 0, 10, 10)),
        ("אב", (0, 0, 20, 10), 0, (10, 0, 20, 10)),
        ("ab", (0, 0, 20, 10), 180, (10, 0, 20, 10)),
        ("ab", (0, 0, 10, 20), 90, (0, 10, 10, 20)),
        ("ab", (0, 0, 10, 20), 270, (0, 0, 10, 10)),
    ],
)
def test_a_word_is_split_along_its_direction(text, box, turn, first_half):
    assert follow(text, [Box(*box)], (1, 2, f" {text[1]}"), turn=turn)[0] == (text[0], first_half)


def test_a_deleted_word_takes_its_box_along():
    assert follow("ab | ef", ACROSS, (3, 4, "")) == [("ab", ACROSS[0]), ("ef", ACROSS[2])]


def test_a_word_that_the_engine_missed_gets_the_gap():
    assert follow("ab cd", ACROSS, (2, 3, " - "))[1] == ("-", (20, 0, 30, 12))


def test_a_line_without_words_gets_none():
    assert follow("ab cd", [], (0, 1, "ɔ")) == "ɔb cd"
