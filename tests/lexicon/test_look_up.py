import random

import pytest
from rapidfuzz.distance import OSA

from unshelve_core.errors import InvalidInput, NotFound
from unshelve_core.text import nfd
from unshelve_lexicon.fuzzy.costs import Costs
from unshelve_lexicon.fuzzy.trie import Trie


def headwords(dictionary):
    return [entry["headword"] for entry in dictionary.entries()]


def test_both_unicode_forms_are_one_entry(dictionary):
    assert dictionary.take("a.csv", f"aṇṇi ẹ́,aunt\n{nfd('aṇṇi ẹ́')},aunt\n")["entries"] == 1
    assert dictionary.find("aṇṇi ẹ́") == dictionary.find(nfd("Aṇṇi  ẹ́")) == ["aṇṇi ẹ́"]


def test_look_alikes_and_tones_are_kept_apart(dictionary):
    words = ["ka", "kɑ", "ọkọ́", "ọkọ̀", "t̕sa", "tʼsa", "t’sa", "t'sa", "q!âla", "g·îl", "हिन्दी", "kʷa", "kwa"]
    dictionary.take("a.txt", "\n".join(words))
    assert [dictionary.find(word) for word in words] == [[word] for word in words]


def test_look_alikes_merge_by_the_projects_own_table_and_only_while_it_says_so(dictionary):
    dictionary.take("a.txt", "t̕sa\ntʼsa\nt’sa\nsu\u0332\n")
    dictionary.orthography = {"equivalents": [["ʼ", "’", "'", "\u0315"], ["\u0332", "\u0320", "\u0331"]]}
    assert sorted(dictionary.find("t'sa")) == sorted(["t̕sa", "tʼsa", "t’sa"])
    assert dictionary.find("su\u0331") == dictionary.find("su\u0320", "fuzzy", distance=0.01) == ["su\u0332"]
    dictionary.orthography = {}
    assert dictionary.find("t'sa") == dictionary.find("su\u0331") == []


def test_entries_sort_in_the_projects_order(dictionary):
    ordered = ["ʼa", "aka", "ka", "ká", "-kaa", "kya", "kwa", "Kwaa", "ta", "tya", "tlʼa", "tla", "xa"]
    dictionary.take("a.txt", "\n".join(sorted(ordered)))
    dictionary.orthography = {"alphabet": ["ʼ", "a", "k", "kw", "l", "t", "tl", "w", "y"]}
    assert headwords(dictionary) == ordered
    assert dictionary.find("t", "prefix") == ["ta", "tya", "tlʼa", "tla"]


def test_a_blind_look_up_disregards_diacritics_but_no_vowel_signs(dictionary):
    dictionary.take("a.txt", "ọkọ́\nọkọ̀\noko\nłá\nकिम\nकम\nkɑ\n")
    assert dictionary.find("ọkọ̀", "blind") == ["ọkọ̀", "oko", "ọkọ́"]
    assert [dictionary.find(word, "blind") for word in ("la", "कम", "ka")] == [["łá"], ["कम"], []]


def test_a_gloss_leads_to_its_headwords_whole_glosses_first(dictionary):
    dictionary.take("a.csv", 'headword,English,French\na,nettle of the sea,\nb,Sea,mer\nc,"lake, sea",\nd,season,été\n')
    assert dictionary.find("sea", "gloss") == ["b", "c", "a"]
    assert dictionary.find("sea nettle", "gloss") == ["a"]
    assert (dictionary.find("ete", "gloss"), dictionary.find("mer", "gloss", language="en")) == (["d"], [])


def test_the_projects_ocr_errors_cost_less(dictionary):
    dictionary.take("a.txt", "ŋɔŋɔ\nnoni\nmara\nrnaro\n")
    assert (dictionary.find("nono", "fuzzy"), dictionary.find("rnara", "fuzzy")) == (["noni"], ["rnaro", "mara"])
    errors = [("ŋ", "n", 0.9), ("ɔ", "o", 0.9), ("m", "rn", 0.2)]
    assert dictionary.find("nono", "fuzzy", errors) == ["ŋɔŋɔ", "noni"]
    assert dictionary.find("rnara", "fuzzy", errors) == ["mara", "rnaro"]


def test_the_walk_finds_what_comparing_with_every_word_finds():
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("abkŋ", k=rng.randint(1, 7))) for _ in range(1500)})
    trie = Trie(words)
    for query in ("".join(rng.choices("abkŋx", k=rng.randint(1, 8))) for _ in range(100)):
        expected = sorted((cost, word) for word in words if (cost := OSA.distance(query, word)) <= 2)
        assert trie.near(query, Costs(), 2, len(words)) == expected
        assert [cost for cost, _ in trie.near(query, Costs(), 2, 5)] == [cost for cost, _ in expected[:5]]


def test_every_look_up_follows_an_edit(dictionary):
    dictionary.take("a.csv", "kala,fish\n")
    assert dictionary.find("kalo", "fuzzy") == ["kala"]
    edited = dictionary.call("entries/1", {"headword": "mútu", "senses": [{"glosses": {"en": ["head"]}}]}, "PUT")
    assert edited["source"]["name"] == "a.csv"
    queries = [("mútu", "exact"), ("m", "prefix"), ("mutu", "blind"), ("mutus", "fuzzy"), ("head", "gloss")]
    assert [dictionary.find(*query) for query in queries] == [["mútu"]] * 5
    assert dictionary.find("kalo", "fuzzy") == dictionary.find("fish", "gloss") == []
    dictionary.call("entries/1", {}, "DELETE")
    assert [dictionary.find(*query) for query in queries] == [[]] * 5
    with pytest.raises(NotFound):
        dictionary.call("entries/1", {"headword": "a"}, "PUT")


def test_an_import_brings_back_neither_form_of_an_edited_entry(dictionary):
    dictionary.take("a.csv", "kala,fsih\n")
    dictionary.call("entries/1", {"headword": "kala", "senses": [{"glosses": {"und": ["fish"]}}]}, "PUT")
    assert dictionary.take("a.csv", "kala,fsih\nkala,fish\n")["added"] == 0


def test_an_entry_is_added_once_and_needs_a_headword(dictionary):
    assert dictionary.call("entries", {"headword": "ka"}) == dictionary.call("entries", {"headword": " ka "})
    with pytest.raises(InvalidInput, match="no headword"):
        dictionary.call("entries", {"headword": " \x00"})
