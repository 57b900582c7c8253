import textwrap

import pytest

from tests.lexicon.service import glosses
from unshelve_core.errors import InvalidInput

PATTERN = "{headword} {pos} [{pronunciation}] {gloss}."
ENTRIES = [
    ("anagba", "n", "HHH", "anklet; bracelet"),
    ("ani ne tes", "n", "", "a fish of the reef which the old people caught at night. It is not eaten in the rains"),
    ("aro", "v.tr", "HL", "to carry on the head"),
    ("bala", "v.tr", "LL", "to split wood along the grain with a wedge or with an axe of stone"),
    ("bele", "adv", "", "soon"),
    ("bi kala", "v.tr", "HLL", "to see off"),
    ("boro", "n", "LH", "the house of the young men at the edge of a village"),
    ("bu", "adv", "H", "again"),
] * 3
EXPECTED = sorted((headword, part, tones, gloss.split("; ")) for headword, part, tones, gloss in ENTRIES)


def printed(style, skew=0.0, turn=0):
    """Pages of two columns with guide words and numbers, on which entries run from one column to the next."""
    rows = []
    for headword, part, tones, gloss in ENTRIES:
        lines = textwrap.wrap(f"{headword} {part} {f'[{tones}] ' * bool(tones)}{gloss}.", 34)
        rows += [(line, 30 * {"hanging": at > 0, "indented": at == 0}.get(style, 0)) for at, line in enumerate(lines)]
    for number, start in enumerate(range(0, len(rows), 22), 1):
        own = enumerate(rows[start : start + 22])
        placed = [(text, 100 + at // 11 * 700 + indent, 200 + at % 11 * 40) for at, (text, indent) in own]
        placed = [("anagba", 100, 100), ("bu", 1350, 100), *placed, (str(number), 700, 720)]
        lines = [
            _line(f"l{at}", text, left + int(skew * top), top, turn) for at, (text, left, top) in enumerate(placed)
        ]
        yield {"id": f"p{number}", "number": number, "turn": turn, "lines": lines}


def _line(line_id, text, left, top, turn):
    right, bottom = left + 17 * len(text), top + 32
    return {
        "id": line_id,
        "text": text,
        "box": (top, 2000 - right, bottom, 2000 - left) if turn else (left, top, right, bottom),
    }


def extract(dictionary, pages, **options):
    return dictionary.call(
        "extract", {"document_id": "d", "name": "book.pdf", "pages": list(pages), "options": options}
    )


def parts(entries):
    return sorted((each["headword"], each["part_of_speech"], each["pronunciation"], glosses(each)) for each in entries)


@pytest.mark.parametrize(
    "layout", [("hanging",), ("indented",), ("flush",), ("hanging", 0.04), ("hanging", -0.02, 90)], ids=str
)
def test_entries_are_split_by_layout_and_read_by_a_pattern(dictionary, layout):
    report = extract(dictionary, printed(*layout), pattern=PATTERN)
    assert (parts(dictionary.entries()), report["rejected"]) == (EXPECTED, [])


def test_one_example_serves_for_a_pattern_and_a_preview_adds_nothing(dictionary):
    example = {"text": "anagba n [HHH] anklet; bracelet.", "headword": "anagba", "part_of_speech": "n"}
    report = extract(dictionary, printed("hanging"), examples=[example | {"gloss": "anklet; bracelet"}], preview=True)
    assert parts(report["preview"]) == sorted((headword, part, "", gloss) for headword, part, _, gloss in EXPECTED)
    assert dictionary.entries() == []


def test_an_entry_links_to_each_column_in_which_it_stands(dictionary):
    extract(dictionary, printed("hanging"), pattern=PATTERN)
    (place,) = dictionary.entries()[0]["source"]["places"]
    assert place == {"document_id": "d", "page_id": "p1", "page": 1, "lines": ["l2"], "box": [100, 200, 644, 232]}
    assert any(len(entry["source"]["places"]) == 2 for entry in dictionary.entries())


def test_reading_again_replaces_all_but_the_edited_entries(dictionary):
    pages = list(printed("hanging"))
    extract(dictionary, pages, pattern=PATTERN)
    dictionary.call("entries/3", {"headword": "áro"}, "PUT")
    pages[0]["lines"][2]["text"] = "anágba n [HHH] anklet; bracelet."
    report = extract(dictionary, pages, pattern=PATTERN)
    assert (report["added"], report["removed"], report["entries"]) == (1, 1, len(ENTRIES))
    assert (dictionary.find("anágba"), dictionary.find("áro")) == (["anágba"], ["áro"])


def test_reading_other_pages_keeps_the_entries_of_these(dictionary):
    first, *rest = printed("hanging")
    before = extract(dictionary, [first], pattern=PATTERN)["entries"]
    report = extract(dictionary, rest, pattern=PATTERN)
    assert (report["removed"], report["entries"]) == (0, before + report["added"])


def test_broken_words_numbered_senses_and_misfits(dictionary):
    texts = [
        ("ka: 1. a brace-", 0),
        ("let. 2. a ring.", 30),
        ("nothing here", 0),
        ("ki: well-made; well-", 0),
        ("made", 30),
    ]
    lines = [_line(f"l{at}", text, 100 + indent, 40 * at, 0) for at, (text, indent) in enumerate(texts)]
    report = extract(dictionary, [{"id": "p", "number": 7, "turn": 0, "lines": lines}], pattern="{headword}: {gloss}.")
    assert dictionary.pairs() == [("ka", "a bracelet", "a ring"), ("ki", "well-made")]
    assert [(each["where"], each["text"]) for each in report["rejected"]] == [("book.pdf, page 7", "nothing here")]


@pytest.mark.parametrize("pattern", [None, "{headword}", "{headword} {glos}", "{headword} {gloss} {gloss}"])
def test_a_wrong_pattern_is_refused(dictionary, pattern):
    with pytest.raises(InvalidInput, match="pattern"):
        extract(dictionary, printed("hanging"), pattern=pattern)
