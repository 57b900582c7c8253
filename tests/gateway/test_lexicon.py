import json

import pytest

from tests.read_pages import add_read_document
from tests.suite import until
from unshelve.choices import Layer
from unshelve.schemas.lexicon import ExtractRequest
from unshelve_core.errors import Conflict, NotFound, TooLarge
from unshelve_core.messages.entries import Entry
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import nfd
from unshelve_gateway.projects.proposal import propose


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def hits(server, project, query):
    reply = server.http.get(f"/v1/projects/{project}/search", params={"q": query}).raise_for_status()
    return [hit["match"] for hit in reply.json()["items"]]


def correct(server, document, line, text):
    server.client.correct_line(document.id, 1, server.client.page(document.id, 1).lines[line].line, text)


def test_the_commands_import_look_up_and_export(server, project, write, tmp_path):
    add_read_document(server, project, f"an {nfd('aṇṇi')} here\nAṇṇi, aṇṇi")
    file = write("words.tsv", "aunt\taṇṇi\nsea\t\n")
    imported = server.command("lexicon", "import", file, "--project", project, "--columns", "gloss,headword")
    assert "1 added, 0 already there, 1 not taken" in imported.stdout
    assert "words.tsv, line 2: It has no headword." in imported.stderr
    found = server.command("lexicon", "lookup", nfd("aṇṇi"), "--project", project, "--examples", "1")
    assert found.stdout == "aṇṇi\t\taunt\t#1\t3 in the books\n\tpage 1: an aṇṇi here\n"
    missing = server.command("lexicon", "lookup", "anni", "--project", project)
    assert (missing.returncode, missing.stdout, "--mode blind" in missing.stderr) == (1, "", True)
    server.command("lexicon", "export", "--project", project, "--out", tmp_path / "out.sfm")
    assert "\\lx aṇṇi\n\\g_und aunt\n" in (tmp_path / "out.sfm").read_text()
    assert not list(server.home.glob("store/lexicon-files/*"))


def test_entries_are_listed_in_the_projects_order_page_after_page(server, project, write):
    lexicon, words = (
        server.client.lexicon,
        [f"{first}{'a' * count}" for first in ("k", "ky", "kw") for count in range(1, 16)],
    )
    lexicon.import_file(project, write("a.txt", "\n".join(sorted(words))))
    server.http.patch(f"/v1/projects/{project}", json={"alphabet": ["a", "k", "kw", "y"]}).raise_for_status()
    assert [entry.headword for entry in lexicon.entries(project)] == words


def test_entries_are_added_edited_and_removed_within_their_project(server, project, write):
    lexicon, other = server.client.lexicon, server.client.open_project(f"{project}-other").name
    lexicon.import_file(project, write("a.txt", "ka\nki\n"))
    entry = lexicon.edit(project, lexicon.add(project, Entry(headword="ku")).id, Entry(headword="kú"))
    assert [each.matches[0].entry for each in lexicon.look_up_many(project, ["ku", "kù"], mode="blind")] == [entry] * 2
    with pytest.raises(NotFound):
        lexicon.remove(other, entry.id)
    assert (lexicon.remove_source(project, "a.txt"), list(lexicon.entries(project))) == (2, [entry])
    with pytest.raises(TooLarge):
        lexicon.look_up_many(project, ["a"] * 101, limit=1000)


def test_a_hunspell_dictionary_is_sent_with_its_affixes(server, project, write):
    write("gv.aff", "SET UTF-8\nSFX S Y 1\nSFX S 0 yn .\n")
    server.client.lexicon.import_file(project, write("gv.dic", "1\nçhiass/S\n"))
    assert [match.entry.headword for match in server.client.lexicon.look_up(project, "çhiassyn")] == ["çhiass"]


def test_corrected_lines_teach_the_fuzzy_look_up(server, project, write):
    server.client.lexicon.import_file(project, write("a.txt", "ŋɔŋɔ\nnoni\n"))
    correct(server, add_read_document(server, project, "na ko no"), 0, "ŋa kɔ ŋɔ")
    assert [match.form for match in server.client.lexicon.look_up(project, "nono", mode="fuzzy")] == ["ŋɔŋɔ", "noni"]


def test_a_proposed_orthography_applies_to_search_and_error_rates_once_it_is_set(server, project):
    with pytest.raises(Conflict):
        server.client.lexicon.propose_orthography(project)
    correct(server, add_read_document(server, project, "a b c"), 0, "su\u0332 ku\u0332 su\u0331")
    proposal = server.client.lexicon.propose_orthography(project)
    assert (proposal.equivalents, hits(server, project, "su\u0331")) == ((("\u0332", "\u0331"),), ["su\u0331"])
    server.client.lexicon.set_orthography(project, proposal)
    assert hits(server, project, "su\u0331") == ["su\u0332", "su\u0331"]
    request = {"output": "u\u0331", "truth": "u\u0332", "project": project}
    assert server.http.post("/v1/evaluate", json=request).json()["cer"] == 0


def test_a_proposal_has_letter_groups_and_apostrophes_but_no_tones():
    assert propose(["Kwála kwaŋ kwi tla tlì atla t'a k'i ñ'a ta kʷa zɛ e"]) == Orthography(
        alphabet=("a", "e", "ɛ", "i", "k", "kw", "kʷ", "l", "ñ", "ŋ", "t", "tl", "w", "z", "'"), apostrophes=("'",)
    )


def test_the_standardized_layer_follows_the_faithful_one_and_search_reads_it(server, project, write):
    client, document = server.client, add_read_document(server, project, "an Gaedhilge mhaith\nGaed-\nhilge eile")
    client.wait(client.spelling.set_rules(project, write("rules.csv", "edhi,ei\nmh,v\n")).id)
    faithful, standard = (client.page(document.id, 1, layer) for layer in (Layer.HUMAN, Layer.STANDARDIZED))
    assert (faithful.lines[0].text, standard.lines[0].text) == ("an Gaedhilge mhaith", "an Gaeilge vaith")
    assert [word.box for word in standard.lines[0].words] == [word.box for word in faithful.lines[0].words]
    assert hits(server, project, "Gaeilge") == ["Gaedhilge", "Gaedhilge"]
    correct(server, document, 0, "mo mhac")
    later = add_read_document(server, project, "Gaedhilg", name="later.zip")
    assert [client.page(each.id, 1, Layer.STANDARDIZED).lines[0].text for each in (document, later)] == [
        "mo vac",
        "Gaeilg",
    ]
    assert client.spelling.convert(project, ["  Mhac\tmhór ", ""]) == ["  Vac\tvór ", ""]
    client.spelling.remove(project)
    assert until(lambda: hits(server, project, "vac") == [])


def test_a_learned_spelling_reaches_words_that_it_has_not_seen(server, project, write):
    stems = [first + vowel + last for first in "bcdfglmnrst" for vowel in "aeou" for last in "blmnrst"]
    pairs = "".join(f"{stem}y\t{stem}i\n" for stem in stems[1:]) + "Gaedhilge\tGaeilge\n" * 2
    add_read_document(server, project, f"Gaedhilge {stems[0]}y.")
    job = server.client.wait(server.client.spelling.learn(project, write("pairs.tsv", pairs), minutes=0.13).id)
    assert (job.status, job.report.stages[-1].wer < job.report.stages[-2].wer) == ("finished", True)
    assert hits(server, project, f"Gaeilge {stems[0]}i") == [f"Gaedhilge {stems[0]}y"]


def test_a_digitized_dictionary_becomes_entries(server, project):
    document = add_read_document(server, project, "Preface", "anagba n anklet; bracelet.\naro n head.")
    request = ExtractRequest(document_id=document.id, pattern="{headword} {pos} {gloss}.", first_page=2)
    assert server.client.lexicon.extract(project, request).added == 2
    (match,) = server.client.lexicon.look_up(project, "bracelet", mode="gloss")
    assert (match.entry.headword, match.entry.source.places[0].page) == ("anagba", 2)


def test_the_language_model_learns_from_the_books_the_dictionary_and_more_text(server, project, write):
    models = server.client.language_model
    with pytest.raises(Conflict, match="train"):
        models.score(project, "a")
    document = add_read_document(server, project, "the river runs to the har-\nbour. the river runs north")
    server.client.lexicon.import_file(project, write("a.txt", "boat\n"))
    model = models.train(project, [write("more.txt", "the boats come home")], mutations={"soft": {"b": "v"}})
    assert (model.tokens, model.documents, models.predict(project, "the river ")[0].word) == (14, [document.id], "runs")
    checked = server.command(
        "language-model", "check", write("b.txt", "the harbour\nthe rievr voat"), "--project", project
    )
    assert checked.stdout.startswith("2:5\trievr\tunknown\triver") and checked.stdout.count("unknown") == 1
    assert b"river\t2\n" in models.export(project, "keyman")
    refused = server.http.put(f"/v1/projects/{project}/language-model", data={"mutations": json.dumps({"a": 1})})
    assert refused.json()["code"] == "invalid_input"
