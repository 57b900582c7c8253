import sys

from unshelve_core.store import new_id
from unshelve_core.text import nfd


def counts(lexicon, texts, words, word_list=()):
    address = f"/v1/automata/{new_id()}"
    lexicon.put(address, json={"texts": texts, "word_list": word_list}).raise_for_status()
    return [entry["count"] for entry in lexicon.post(f"{address}/look-up", json={"words": words}).json()]


def test_unicode_forms_and_capitals_are_one_entry(lexicon):
    assert counts(lexicon, ["aṇṇi ẹ́", nfd("Aṇṇi, ẹ́!")], ["aṇṇi", nfd("ẹ́"), "anni"]) == [2, 2, 0]


def test_look_alikes_and_tones_are_kept_apart(lexicon):
    words = ["ka", "kɑ", "ọkọ́", "ọkọ̀", "t̕sa", "tʼsa", "t’sa", "t'sa", "q!âla", "g·îl", "हिन्दी", "kʷa", "kwa"]
    assert counts(lexicon, [" ".join(words)], words) == [1] * len(words)


def test_a_word_list_adds_one_to_each_of_its_words(lexicon):
    assert counts(lexicon, ["dog dog"], ["dog", "door"], word_list=["door", "door", "dog"]) == [3, 1]


def test_texts_without_words_are_refused(lexicon):
    assert lexicon.put("/v1/automata/one", json={"texts": ["", "142."]}).json()["code"] == "invalid_input"


def test_an_unknown_automaton_is_not_found(lexicon):
    assert lexicon.post("/v1/automata/other/look-up", json={"words": ["dog"]}).status_code == 404


def test_without_pynini_the_answer_says_where_to_get_it(lexicon, monkeypatch):
    monkeypatch.setitem(sys.modules, "pynini", None)
    problem = lexicon.put("/v1/automata/one", json={"texts": ["dog"]}).json()
    assert problem["code"] == "not_installed"
    assert "conda-forge" in problem["detail"]
