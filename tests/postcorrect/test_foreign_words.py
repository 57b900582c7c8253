from random import Random

import pytest

from tests.postcorrect.language import WORDS, misread, pairs
from unshelve_core.glosses import word_frequencies
from unshelve_core.messages.postcorrect import Pair
from unshelve_postcorrect.correction.foreign import ForeignWords
from unshelve_postcorrect.training.examples import examples_of
from unshelve_postcorrect.training.languages import languages_of

ENGLISH = [word for word in list(word_frequencies("en"))[:3000] if word.isalpha()]
OWN = misread(WORDS[0], Random(0))


def kept(real, line):
    guard = ForeignWords(languages_of(list(examples_of(real))))
    return [line[max(start, 0) : end].strip() for start, end in guard.spans(line)]


def english_pairs(read):
    rng = Random(0)
    return [Pair(read(line), line) for line in (" ".join(rng.choices(ENGLISH, k=4)) for _ in range(150))]


@pytest.mark.parametrize(
    ("line", "foreign"),
    [
        ("{0} boy", "boy"),
        ("{0} n. oar; {0} v. to row", "n. oar; v. to row"),
        ("{0} ‘собака’ {0}", "‘собака’"),
        ("the {0} is a boat", "the {0} is a boat"),
        ("{0} {0}", ""),
    ],
)
def test_glosses_are_told_from_headwords(line, foreign):
    assert kept(pairs(150), line.format(OWN)) == foreign.format(OWN).split()


def test_a_book_in_english_gets_its_misread_words_corrected():
    book = english_pairs(lambda line: line.replace("h", "b"))
    assert "notbing" not in kept(book, "we found notbing under water")


def test_a_book_whose_truth_changes_english_words_is_not_guarded_at_all():
    book = english_pairs(lambda line: " ".join(ENGLISH[ENGLISH.index(word) - 1] for word in line.split()))
    assert "en" not in languages_of(list(examples_of(book))).foreign


def test_glosses_stay_guarded_in_a_dictionary_that_is_mostly_english():
    glosses = english_pairs(str)
    entries = [
        Pair(f"{own[0]} {gloss[0]}", f"{own[1]} {gloss[1]}") for own, gloss in zip(pairs(150), glosses, strict=True)
    ]
    assert kept(entries, f"{OWN} borrowed oars") == ["borrowed", "oars"]
