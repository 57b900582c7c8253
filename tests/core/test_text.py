import pytest

from unshelve_core.error_rates import confusions, error_rates
from unshelve_core.errors import UnreadableFile
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import decode, nfd, split_lines, tidy, words, writing_of


def test_compatibility_forms_are_never_folded():
    assert tidy("kʷa tʰa ma⁵⁵ 1½ ſ") == "kʷa tʰa ma⁵⁵ 1½ ſ"


def test_composed_and_decomposed_text_differ_by_no_error():
    assert error_rates([("aṇṇi ẹ́", nfd("aṇṇi ẹ́"))]).character_errors == 0


@pytest.mark.parametrize("word", ["t̕sa", "tʼsa", "t’sa", "t'sa", "q!âla", "g·îl", "हिन्दी", "ma⁵⁵"])
def test_a_word_with_marks_and_apostrophes_is_one_word(word):
    assert words(f"({word}), 12") == [word]


def test_error_rates_are_shares_of_the_truth():
    rates = error_rates([("ab cx", "ab cd"), ("", "ef gh")])
    assert (rates.cer, rates.wer) == (60, 75)


def test_a_confusion_is_a_run_of_whole_graphemes():
    found = confusions([("to rna", "tɔ̃ ma"), ("ko", "kɔ̃")], most=5)
    assert [(each.truth, each.output, each.count) for each in found] == [("ɔ̃", "o", 2), ("m", "rn", 1)]


def test_a_windows_file_reads_as_a_clean_one():
    assert split_lines(decode("\ufeffŋa\r\n\r\nb\fc\r\n".encode(), "a.txt")) == ["ŋa", "", "b\fc"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_by_name(encoding):
    with pytest.raises(UnreadableFile, match=r"a\.txt is not UTF-8"):
        decode("one\ncafé".encode(encoding), "a.txt")


def test_signs_are_letters_at_a_words_edge_only_where_the_orthography_says_so():
    text = "'nika k·!ā, 'ma' ts'"
    assert writing_of(Orthography()).words(text) == words(text) == ["nika", "k", "ā", "ma", "ts"]
    assert writing_of(Orthography(apostrophes=("'", "·", "!"))).words(text) == ["'nika", "k·!ā", "'ma'", "ts'"]
    assert writing_of(Orthography(alphabet=("ts'",))).words(text) == ["nika", "k", "ā", "ma", "ts'"]


def test_equal_spellings_have_one_key_in_any_order_of_marks():
    writing = writing_of(Orthography(equivalents=(("\u0332", "\u0320"), ("\u0331", "\u0320"))))
    assert len({writing.key(word) for word in ("Ṯá\u0332", "t\u0320a\u0331\u0301", "t\u0332a\u0301\u0320")}) == 1
    assert len({writing.key(word) for word in ("ſ", "s", "ß", "ss", "kʷ", "kw")}) == 6


def test_capitals_can_be_letters_of_their_own():
    assert writing_of(Orthography(case_matters=True)).key("ɔrI") == "ɔrI" != writing_of(Orthography()).key("ɔrI")


def test_a_marked_letter_of_the_alphabet_sorts_as_its_own_and_other_marks_last():
    ordered = ["oko", "óko", "oto", "ọka", "ọ́kọ", "ọta"]
    assert sorted(set(ordered), key=writing_of(Orthography(alphabet=tuple("akoọt"))).sort_key) == ordered
