import sys

import pytest
from fastapi.testclient import TestClient

from unshelve_core.text import nfd
from unshelve_lexicon.app import create_app

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def lexicon(tmp_path, monkeypatch):
    monkeypatch.setenv("UNSHELVE_HOME", str(tmp_path))
    monkeypatch.setenv("UNSHELVE_SERVICE_TOKEN", TOKEN)
    return TestClient(create_app(), headers={"Authorization": f"Bearer {TOKEN}"})


def counts(lexicon, texts, words, word_list=()):
    lexicon.put("/v1/automata/one", json={"texts": texts, "word_list": word_list}).raise_for_status()
    return [entry["count"] for entry in lexicon.post("/v1/automata/one/look-up", json={"words": words}).json()]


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
