import random
import re

import pytest

from unshelve_core.errors import InvalidInput, TooFewLines

BOAS = [
    ("p!", "p̓"),
    ("ʟ", "tł"),
    ("ʟ!", "tʼł"),
    ("g·", "g"),
    ("x", "x̱"),
    ("x·", "x"),
    ("ē", "i"),
    ("e", "i"),
    ("ts", "ts"),
]
BOAS += [("ts!", "tʼs"), ("ā", "a"), ("aē", "aʼi")]


def by_rules(dictionary, pairs, words):
    dictionary.send(f"standardizers/{dictionary.id}/rules", {"pairs": pairs}, "PUT")
    return dictionary.send(f"standardizers/{dictionary.id}/rules/convert", {"words": words})


def test_rules_apply_longest_first_in_one_pass_and_keep_capitals(dictionary):
    words = {"Ts!exē": "Tʼsix̱i", "G·āx·a,": "Gaxa,", "ʟ!aē": "tʼłaʼi", "TAp!Aʟa": "TAp̓Atła", "[1½]": "[1½]"}
    assert by_rules(dictionary, BOAS, list(words)) == list(words.values())


def test_a_capital_that_the_rules_name_is_a_letter_of_its_own(dictionary):
    assert by_rules(dictionary, [("E", "ə"), ("e", "i"), ("Ph", "F")], ["mEne", "Phe", "phe", "PHA"]) == [
        "məni",
        "Fi",
        "fi",
        "FA",
    ]


def test_the_transducer_does_what_a_scan_from_the_left_does(dictionary):
    rng = random.Random(0)
    rules = {
        "".join(rng.choices("ab[\\", k=rng.randint(1, 4))): "".join(rng.choices("abx]", k=rng.randint(0, 3)))
        for _ in range(40)
    }
    words = ["".join(rng.choices("ab[\\z", k=12)) for _ in range(200)]
    scan = re.compile("|".join(map(re.escape, sorted(rules, key=len, reverse=True))))
    assert by_rules(dictionary, list(rules.items()), words) == [
        scan.sub(lambda at: rules[at[0]], word) for word in words
    ]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("ã,a̠\náx,á̠\n", None),
        ("\ufeffOld;New\r\nã;a\\u0320\r\n\r\náx;á̠;\r\n", None),
        ("Training,Jara,Constenla\nã,ã,a̠\náx,ã́,á̠\n", ["training", "Constenla"]),
        ("ã a̠\náx á̠\n", None),
        ("standard,old\na̠,ã\ná̠,áx\n", None),
    ],
)
def test_a_table_of_pairs_as_people_save_it(dictionary, content, columns):
    table = dictionary.send("pairs/read", {"file": dictionary.stored("a.csv", content), "columns": columns})
    assert table["pairs"] == [["ã", "a̠"], ["áx", "á̠"]]


def test_a_column_that_is_not_there_is_refused(dictionary):
    with pytest.raises(InvalidInput, match="no column Umista"):
        dictionary.send("pairs/read", {"file": dictionary.stored("a.csv", "Boas,U\na,b\n"), "columns": ["1", "Umista"]})


def learn(dictionary, pairs, word_list=()):
    address = f"standardizers/{dictionary.id}/learned"
    dictionary.send(address, {"pairs": pairs, "orthography": {}, "word_list": word_list}, "PUT")
    dictionary.send(f"{address}/tune", {})
    return lambda text, **guesses: dictionary.send(f"{address}/convert", {"words": text.split(), "guesses": guesses})


def test_examples_teach_words_and_their_context(dictionary):
    rng = random.Random(0)
    phrases = [[("hann", "hann"), ("sa", "sá")], [("sa", "sa"), ("uar", "var")], [("Gaedhilge", "Gaeilge")]]
    phrases += [[(f"u{letter}", f"v{letter}")] for letter in "bcdfghjklmnpqrstvwxz"]
    convert = learn(dictionary, [pair for _ in range(900) for pair in rng.choice(phrases)], ["vín"])
    assert convert("hann sa ub (Sa uar), Gaedhilge 12") == ["hann", "sá", "vb", "(Sa", "var),", "Gaeilge", "12"]
    assert convert("Uin", uin=[{"text": "vin", "score": -1}, {"text": "vín", "score": -1.5}]) == ["Vín"]


def test_too_few_examples_are_refused(dictionary):
    with pytest.raises(TooFewLines, match="there are 2"):
        learn(dictionary, [("a", "b"), ("c", "d")] * 20)
