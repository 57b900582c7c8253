import json
import unicodedata
import uuid

import pytest

from tests.postgres import find_postgres, running_postgres
from tests.read_pages import add_read_document, box
from tests.suite import serving
from unshelve.choices import Layer, Match

PAGES = [
    "The river runs north, and the boats\ncome home. Rivers are anti-\ncipated by a well-\nknown fact of 1906.",
    "aṇṇi ẹ́ ọkọ́ ọkọ̀ oko bɑ\nt̕sa tʼsa q!âla g·îl kʷa ma⁵⁵ ſo\nहिन्दी भाषा שָׁלוֹם سلام ภาษาไทยง่าย",
    'the modern schoolmaster <b>&amp; ni-ka-soma 1SG\nthe old river and NEAR "AND" ΟΔΟΣ',
]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def suite(request, server, tmp_path_factory):
    if request.param == "sqlite":
        yield server
        return
    if not find_postgres():
        pytest.skip("PostgreSQL is not installed.")
    with running_postgres() as url, serving(tmp_path_factory.mktemp("home"), UNSHELVE_DATABASE_URL=url) as running:
        yield running


@pytest.fixture
def project(suite):
    return suite.client.open_project(uuid.uuid4().hex).name


@pytest.fixture(scope="module")
def find(suite):
    """Another project holds the same pages, whose hits must stay out."""
    for name in ("elsewhere", "searched"):
        add_read_document(suite, suite.client.open_project(name).name, *PAGES)
    return lambda query, match=Match.EXACT: list(suite.client.search("searched", query, match))


def matches(hits):
    return [hit.match for hit in hits]


def test_a_hit_has_its_page_its_snippet_and_its_box(find):
    first, second = find("RIVER")
    assert (first.page, first.before, first.match, first.boxes) == (1, "The ", "river", [box(0, 1)])
    assert first.after == " runs north, and the boats come home. Rivers are anti-"
    assert (second.page, second.line, second.boxes) == (3, 'the old river and NEAR "AND" ΟΔΟΣ', [box(1, 2)])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("north and", ["north, and"]),
        ('"river runs"', ["river runs"]),
        ("runs river", []),
        ("river north", []),
        ('"river" "north"', ["river", "north"]),
        ("riv", []),
        ("r*", ["river", "runs", "Rivers", "river"]),
        ("river*", ["river", "Rivers", "river"]),
        ("the o*", ["the old"]),
        ("the mod* school*", ["the modern schoolmaster"]),
        ("1906", ["1906"]),
        ("1sg", ["1SG"]),
        ("ni-ka-soma", ["ni-ka-soma"]),
        ("οδος", ["ΟΔΟΣ"]),
        ("ไทย", ["ไทย"]),
    ],
)
def test_words_phrases_and_prefixes(find, query, found):
    assert matches(find(query)) == found


def test_a_phrase_has_a_box_on_each_of_its_lines(find):
    (hit,) = find("the boats come")
    assert hit.boxes == [box(0, 5, 6), box(1, 0)]


@pytest.mark.parametrize("query", ["anticipated", "antici*", "are anticipated by", "well-known", "a well known fact"])
def test_a_word_that_a_lines_end_cuts_is_found_whole_and_a_compound_with_its_hyphen(find, query):
    (hit,) = find(query)
    assert len(hit.boxes) == 2
    if query == "anticipated":
        assert (hit.match, hit.boxes) == ("anticipated", [box(1, 4), box(2, 0)])


@pytest.mark.parametrize("query_form", ["NFC", "NFD"])
def test_either_unicode_form_finds_both(suite, project, query_form):
    """Case 2."""
    document = add_read_document(
        suite, project, *(unicodedata.normalize(form, "aṇṇi ẹ́") for form in ("NFC", "NFD")), "x"
    )
    line = suite.client.page(document.id, 3).lines[0].line
    suite.client.correct_line(document.id, 3, line, unicodedata.normalize("NFD", "aṇṇi ẹ́"))
    hits = list(suite.client.search(project, unicodedata.normalize(query_form, "aṇṇi ẹ́")))
    assert [(hit.page, hit.match) for hit in hits] == [(n, unicodedata.normalize("NFC", "aṇṇi ẹ́")) for n in (1, 2, 3)]


@pytest.mark.parametrize("word", PAGES[1].split()[:-1])
def test_by_default_a_word_finds_itself_alone(find, word):
    assert matches(find(word)) == [unicodedata.normalize("NFC", word)]


@pytest.mark.parametrize("query", ["ba", "sa", "t'sa", "kwa", "ma55", "so", "anni", "שלום", "an*i", "rivor", "हन्द"])
def test_by_default_nothing_is_folded(find, query):
    assert find(query) == []


def test_on_request_diacritics_are_overlooked(find):
    assert matches(find("oko", Match.PLAIN)) == matches(find("ọkọ́", Match.PLAIN)) == ["ọkọ́", "ọkọ̀", "oko"]
    assert matches(find("anni e", Match.PLAIN)) == ["aṇṇi ẹ́"]
    assert [len(find(query, Match.PLAIN)) for query in ("שלום", "ok*", "anni*", "हन्द", "rivor")] == [1, 3, 1, 0, 0]
    assert matches(find("ok*")) == ["oko"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("boots", ["boats"]),
        ("modem", ["modern"]),
        ("schoo1mastcr", ["schoolmaster"]),
        ("tbe rivor runs", ["The river runs"]),
        ("anticlpated", ["anticipated"]),
        ("bxxts", []),
        ("1907", []),
    ],
)
def test_on_request_ocr_errors_are_tolerated(find, query, found):
    assert matches(find(query, Match.FUZZY)) == found


@pytest.mark.parametrize("match", list(Match))
def test_a_query_is_only_text(find, match):
    assert matches(find("near AND", match)) == ['NEAR "AND']
    assert matches(find("<b>&amp;", match)) == ["b>&amp"]
    for query in [
        "",
        "*",
        '"',
        "'; DROP TABLE pages; --",
        "terms:x OR (y",
        "zz\\':* | !&",
        "\0",
        "%_",
        "\u0301",
        "y" * 999,
    ]:
        assert find(query, match) == []


def test_a_correction_is_found_at_once_and_the_first_pass_only_on_request(suite, project):
    document = add_read_document(suite, project, "bana nko\nbana again")
    assert len(list(suite.client.search(project, "bana"))) == 2
    suite.client.correct_line(document.id, 1, suite.client.page(document.id, 1).lines[0].line, "ɓana ŋkɔ")

    def found(query, **options):
        return [(hit.layer, hit.boxes) for hit in suite.client.search(project, query, **options)]

    assert found("ŋkɔ") == [(Layer.HUMAN, [box(0, 1)])]
    assert found("nko") == found("ŋkɔ", layer=Layer.CORRECTED) == []
    assert found("bana nko", layer=Layer.FIRST_PASS) == [(Layer.FIRST_PASS, [box(0, 0, 1)])]
    assert len(found("nk*", layer=Layer.CORRECTED)) == 1


def test_the_projects_equal_spellings_and_letters_apply_to_pages_that_were_indexed_before(suite, project):
    add_read_document(suite, project, "ka\u0331 ka\u0332 ka 'ma ma")

    def found(query):
        return matches(suite.client.search(project, query))

    assert (found("ka\u0332"), found("ma")) == (["ka\u0332"], ["ma", "ma"])
    orthography = {"equivalents": [["\u0332", "\u0320", "\u0331"]], "apostrophes": ["'"]}
    suite.http.put(f"/v1/projects/{project}/orthography", json=orthography).raise_for_status()
    assert (found("ka\u0320"), found("ma"), found("'m*")) == (["ka\u0331", "ka\u0332"], ["ma"], ["'ma"])


def test_a_standard_spelling_finds_the_old_one(server):
    project = server.client.open_project(uuid.uuid4().hex).name
    add_read_document(server, project, "an (Gaedhilge) bheo\nan Gaeilge")
    reply = server.http.post(f"/v1/projects/{project}/jobs/standardize", files={"rules": ("a.csv", "aedhi,aei\n")})
    assert server.client.wait(reply.json()["id"]).status == "finished"
    assert [(hit.match, hit.layer, hit.boxes) for hit in server.client.search(project, "Gaeilge")] == [
        ("Gaedhilge", Layer.STANDARDIZED, [box(0, 1)]),
        ("Gaeilge", Layer.FIRST_PASS, [box(1, 1)]),
    ]
    assert matches(server.client.search(project, "Gaeilge bheo")) == ["Gaedhilge) bheo"]
    assert matches(server.client.search(project, "Gaedhilge")) == ["Gaedhilge"]
    assert matches(server.client.search(project, "Gaeilge", layer=Layer.HUMAN)) == ["Gaeilge"]


def test_hits_follow_pages_that_move_and_go(suite, project):
    document = add_read_document(suite, project, "page one", "page two", "page three")

    def found():
        return [(hit.page, hit.line) for hit in suite.client.search(project, "page")]

    assert found() == [(1, "page one"), (2, "page two"), (3, "page three")]
    suite.client.archive.reorder(document.id, [page.id for page in suite.client.archive.pages(document.id)][::-1])
    assert found() == [(1, "page three"), (2, "page two"), (3, "page one")]
    suite.client.archive.remove(document.id, 1)
    assert found() == [(1, "page two"), (2, "page one")]


def test_cursors_give_each_hit_once_in_reading_order(suite, project):
    documents = [add_read_document(suite, project, "a a b a", "b", "a\na", name=f"{n}.zip") for n in range(3)]
    parameters, places = {"q": "a", "limit": 2}, []
    while True:
        reply = suite.http.get(f"/v1/projects/{project}/search", params=parameters).json()
        places += [(hit["document_id"], hit["page"], hit["start"]) for hit in reply["items"]]
        if not (cursor := reply["next"]):
            break
        parameters["cursor"] = cursor
    assert places == [(each.id, *place) for each in documents for place in [(1, 0), (1, 2), (1, 6), (3, 0), (3, 2)]]
    assert {hit.document_id for hit in suite.client.search(project, "a", document_id=documents[1].id)} == {
        documents[1].id
    }


def test_the_command_prints_one_hit_a_line(server):
    project = server.client.open_project(uuid.uuid4().hex).name
    add_read_document(server, project, "the old river", "no water", "a rivér\nagain", name="a.zip")
    add_read_document(server, project, "one more river", name="b.zip", identifier="MS 12")
    result = server.command("search", "river", "--project", project, "--ignore-diacritics")
    assert result.stdout == "a.zip\t1\tthe old river\na.zip\t3\ta rivér again\nb.zip\t1\tone more river\n"
    result = server.command("search", "riv*", "--project", project, "--document", "MS 12", "--json")
    assert json.loads(result.stdout)["boxes"] == [list(box(0, 2))]
