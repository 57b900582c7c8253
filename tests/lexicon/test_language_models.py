import math
import random

import numpy as np
import pynini
import pytest

from unshelve_core.errors import TooFewLines
from unshelve_core.messages.language_models import ModelSettings
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import nfd, writing_of
from unshelve_lexicon.language.corpus import Corpus
from unshelve_lexicon.language.model import Model

NOUNS = {"bád": ("bhád", "mbád"), "cat": ("chat", "gcat"), "teach": ("theach", "dteach"), "peann": ("pheann", "bpeann")}
NOUNS |= {"doras": ("dhoras", "ndoras"), "fear": ("fhear", "bhfear")}


def irish(count):
    rng = random.Random(0)
    for noun in rng.choices(list(NOUNS), k=count):
        phrase = rng.choice([f"an {noun}", f"mo {NOUNS[noun][0]}", f"ár {NOUNS[noun][1]}"])
        yield f"{rng.choice(['Tá', 'Bhí'])} {phrase} {rng.choice(['anseo', 'ansin', 'go maith', 'in Éirinn'])}."


def train(dictionary, mutations, order=3):
    dictionary.take("a.txt", "\n".join(["bord", "mar", "mór", *NOUNS]))
    settings, address = {"mutations": mutations, "order": order}, f"language-models/{dictionary.id}"
    request = {"texts": list(irish(2000)), "dictionary": dictionary.id, "orthography": {}, "settings": settings}
    dictionary.send(address, request, "PUT")
    return lambda action, **body: dictionary.send(f"{address}/{action}", body)


@pytest.fixture(scope="module")
def plain(new_dictionary):
    return train(new_dictionary(), {})


@pytest.fixture(scope="module")
def factored(new_dictionary):
    return train(new_dictionary(), "irish")


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("before", ["", "tá mo", "xyz", "bhí ár mbord"])
def test_the_next_words_probabilities_add_up_to_one(order, before):
    writing = writing_of(Orthography())
    model = Model(Corpus.of(irish(40), ["bord"], writing), writing, ModelSettings(order=order, mutations="irish"), 0.6)
    grams = np.tile(model.grams([list(map(writing.key, before.split()))])[-1], (model.words.size, 1))
    grams[:, -1] = range(len(grams))
    assert [each.sum() for each in model.components(grams)] == pytest.approx([1, 1])


def test_the_mutation_factor_knows_forms_that_were_never_seen(plain, factored):
    without, with_factor = (model("score", text="Tá ár mbord anseo.") for model in (plain, factored))
    assert (without["unknown_words"], with_factor["unknown_words"]) == (1, 0)
    assert with_factor["bits"] < without["bits"]
    assert factored("score", text="Tá ár bhord anseo.")["bits"] > with_factor["bits"] + 4


def test_words_are_predicted_and_completed_in_context(factored):
    def first(text):
        return factored("predict", text=text, limit=1)[0]["word"]

    assert [first(text) for text in ("Tá an cat go ", "Tá an cat in ", "Tá mo p", "Tá ár mbo", "anseo. B")] == [
        *("maith", "Éirinn", "pheann", "mbord", "Bhí")
    ]
    assert factored("predict", text="zzz") == []


def test_the_checker_uses_context_and_catches_real_words(factored):
    text = nfd("Bhí ár cat anseo, 1906. Ta an doars ansin.\nTá mo bád gomaith.")
    found = [(text[each["start"] : each["end"]], each["suggestions"][0]) for each in factored("check", text=text)]
    assert found == [("cat", "gcat"), ("Ta", "Tá"), ("doars", "doras"), (nfd("bád"), "bhád"), ("gomaith", "go maith")]
    assert factored("check", text=" ".join(irish(20))) == factored("check", text="") == []


def test_arpa_gives_a_sentence_the_models_own_score(dictionary, plain):
    lines = [
        line.split("\t")
        for line in dictionary.fetched(plain("export", format="arpa", unit="words")).decode().split("\n")
    ]
    grams = {line[1]: [*map(float, [line[0], *line[2:]]), 0] for line in lines if len(line) > 1}

    def log10(words):
        known = grams.get(" ".join(words))
        return known[0] if known else grams.get(" ".join(words[:-1]), [0, 0])[1] + log10(words[1:])

    words = ["<s>", "tá", "cat", "an", "bord", "go", "maith", "</s>"]
    total = sum(log10(words[max(end - 3, 0) : end]) for end in range(2, len(words) + 1))
    assert -total / math.log10(2) == pytest.approx(plain("score", text=" ".join(words[1:-1]))["bits"], abs=1e-3)


def test_openfst_gives_a_sentence_the_models_own_score(dictionary, plain):
    fst = pynini.Fst.read_from_string(dictionary.fetched(plain("export", format="fst", unit="words")))
    path = pynini.accep("tá an cat go maith", token_type=fst.input_symbols()) @ fst
    nats = float(pynini.shortestdistance(path, reverse=True)[path.start()])
    assert nats / math.log(2) == pytest.approx(plain("score", text="tá an cat go maith")["bits"], abs=1e-2)


def test_the_character_model_and_keymans_word_list_are_exported(dictionary, plain):
    assert b"ngram 6=" in dictionary.fetched(plain("export", format="arpa", unit="characters"))
    counts = dict(
        line.split("\t")
        for line in dictionary.fetched(plain("export", format="keyman", unit="words")).decode().splitlines()
    )
    assert (counts["bord"], int(counts["tá"]) + int(counts["bhí"])) == ("1", 2000)


def test_a_dictionary_alone_makes_a_checker_and_nothing_makes_none(dictionary):
    address = f"language-models/{dictionary.id}"
    request = {"texts": [], "dictionary": dictionary.id, "orthography": {}, "settings": {"mutations": "irish"}}
    with pytest.raises(TooFewLines):
        dictionary.send(address, request, "PUT")
    dictionary.take("a.txt", "bord\ncat\n")
    dictionary.send(address, request, "PUT")
    assert [each["suggestions"][0] for each in dictionary.send(f"{address}/check", {"text": "cta mbord"})] == ["cat"]
