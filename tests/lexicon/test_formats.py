import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.lexicon.service import zipped
from unshelve_core.errors import InvalidInput, UnreadableFile

LIFT = """<lift version="0.13">
<entry><lexical-unit><form lang="seh-fonipa"><text>zuŋ</text></form>
<form lang="seh"><text>zung</text></form></lexical-unit><citation><form lang="seh"><text>zunga</text></form>
  </citation><sense><grammatical-info value="Verb"/><gloss lang="en"><text>go <span>round</span></text></gloss>
    <gloss lang="pt"><text>rodear</text></gloss><note/>
    <example><form lang="seh"><text>azunga</text></form>
      <translation><form lang="en"><text>he goes round</text></form></translation></example></sense></entry>
<entry dateDeleted="2008-12-11T09:09:41Z"/>
<entry><sense><gloss lang="en"><text>lost</text></gloss></sense></entry>
</lift>"""
TOOLBOX = r"""\_sh v3.0  400  MDF 4.0
\lx aa
\ps n
\sn 1
\ge nettle; weed
\de a plant which
stings
\sn 2
\gn posen
\ps v
\ge sting
\xv aa mwe aa
\xe the nettle stings
\dt 08/Feb/2017
\se aa ne tes
\ge jellyfish
"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<entry><form><orth>baat</orth><gramGrp><pos>n.</pos></gramGrp></form>
  <sense><cit type="trans" xml:lang="fr"><quote>voix</quote></cit></sense><sense><def>cou</def></sense>
  <re><form><orth>baatukaay</orth></form><sense><trans><tr>dictionnaire</tr></trans></sense></re></entry>
</body></text></TEI>"""


def test_lift_gives_forms_senses_examples_and_the_source(dictionary):
    report = dictionary.take("a.lift", LIFT)
    (entry,) = dictionary.entries()
    assert (entry["headword"], entry["variants"], entry["pronunciation"]) == ("zunga", ["zung"], "zuŋ")
    assert (entry["part_of_speech"], entry["source"]["name"], entry["source"]["line"]) == ("Verb", "a.lift", 2)
    assert entry["senses"][0]["glosses"] == {"en": ["go round"], "pt": ["rodear"]}
    assert entry["senses"][0]["examples"] == [{"text": "azunga", "translations": {"en": "he goes round"}}]
    assert report["rejected"] == [{"where": "a.lift, line 9", "text": "lost", "reason": "It has no headword."}]
    assert "deleted" in report["notes"][0] and "note (1)" in report["notes"][1]


def test_broken_xml_is_refused_with_its_line_and_adds_nothing(dictionary):
    with pytest.raises(UnreadableFile, match="line 8"):
        dictionary.take("a.lift", LIFT.replace('41Z"/>', '41Z" <'))
    assert dictionary.entries() == []


def test_xml_reads_no_other_file(dictionary, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE lift [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(UnreadableFile):
        dictionary.take("a.lift", doctype + LIFT.replace("zunga<", "&x;<"))


def test_toolbox_gives_senses_with_their_parts_of_speech_and_subentries(dictionary):
    dictionary.take("words.dic", TOOLBOX)
    assert dictionary.pairs() == [("aa", "nettle", "weed", "posen", "sting"), ("aa ne tes", "jellyfish")]
    first, _, third = dictionary.entries()[0]["senses"]
    assert first["definitions"] == {"en": "a plant which stings"}
    assert (third["part_of_speech"], third["examples"][0]["translations"]) == ("v", {"en": "the nettle stings"})


def test_tei_gives_translations_definitions_and_related_entries(dictionary):
    dictionary.take("a.xml", TEI)
    assert dictionary.pairs() == [("baat", "voix"), ("baatukaay", "dictionnaire")]
    assert (dictionary.entries()[0]["part_of_speech"], dictionary.find("cou", "gloss")) == ("n.", ["baat"])


def test_hunspell_is_read_in_its_own_encoding_with_its_affixes(dictionary):
    rules = "SET ISO8859-1\nSFX S Y 2\nSFX S 0 yn [^y]\nSFX S y ee y\nPFX P Y 1\nPFX P 0 aa .\n"
    dictionary.take("gv.zip", zipped(gv_aff=rules, gv_dic="2\nçhiass/SP po:noun\nbaatey/S\n".encode("latin-1")))
    assert {each["headword"]: each["variants"] for each in dictionary.entries()} == {
        "baatey": ["baateee"],
        "çhiass": ["çhiassyn", "aaçhiass", "aaçhiassyn"],
    }


def test_panlex_pairs_the_expressions_that_share_a_meaning(dictionary):
    snapshot = zipped(
        langvar_csv="id,lang_code,var_code\n1,wol,0\n2,eng,0\n3,fra,0\n",
        expr_csv="id,langvar,txt\n10,1,xaj\n20,2,hound\n21,2,dog\n22,2,cat\n30,3,chien\n",
        denotation_csv="id,meaning,expr\n1,7,20\n2,7,21\n3,7,10\n4,7,30\n5,8,10\n6,8,21\n7,9,22\n",
    )
    with pytest.raises(InvalidInput, match="--language"):
        dictionary.take("panlex.zip", snapshot)
    dictionary.take("panlex.zip", snapshot, language="wol-000")
    assert dictionary.pairs() == [("xaj", "dog", "hound")]


def test_cldf_reads_only_the_files_that_were_sent(dictionary, tmp_path):
    (tmp_path / "entries.csv").write_text("ID,Headword\n1,private\n")
    kind = "http://cldf.clld.org/v1.0/terms.rdf#EntryTable"
    metadata = {"tables": [{"url": str(tmp_path / "entries.csv"), "dc:conformsTo": kind}]}
    with pytest.raises(UnreadableFile, match="not sent"):
        dictionary.take("cldf-metadata.json", json.dumps(metadata))


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx", "a.json", "a.pdf", "a.lift", "a.sfm", "a.csv"])
def test_a_file_with_no_entries_is_refused_by_name(dictionary, name):
    with pytest.raises(UnreadableFile, match=r"a\.|ZIP"):
        dictionary.take(name, "\n")


def test_repeating_an_import_adds_nothing_and_keeps_identical_homonyms(dictionary):
    twins = "\\lx ka\n\\ge go\n\n\\lx ka\n\\ge go\n"
    reports = [dictionary.take(name, twins) for name in ("a.sfm", "renamed.sfm")]
    assert [(each["added"], each["already_there"], each["entries"]) for each in reports] == [(2, 0, 2), (0, 2, 2)]


texts = st.text("aŋe\u0301ʷ '\"=-;,()<&\\/#\t𐐨", max_size=6)
languages = st.sampled_from(["en", "pt-BR", "und", "x-national"])
translations = st.dictionaries(languages, texts, max_size=2)
senses = st.fixed_dictionaries(
    {
        "glosses": st.dictionaries(languages, st.lists(texts, max_size=2), max_size=2),
        "definitions": translations,
        "part_of_speech": st.sampled_from(["", "n", "v"]),
        "examples": st.lists(st.fixed_dictionaries({"text": texts, "translations": translations}), max_size=2),
    }
)
entries = st.fixed_dictionaries(
    {
        "headword": texts.filter(str.strip),
        "variants": st.lists(texts, max_size=2),
        "part_of_speech": st.sampled_from(["", "n"]),
        "pronunciation": texts,
        "senses": st.lists(senses, max_size=3),
    }
)


@settings(max_examples=8, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.lists(entries, min_size=6, max_size=12))
def test_every_export_imports_to_the_same_entries(new_dictionary, given):
    original = new_dictionary()
    original.take("a.jsonl", "\n".join(map(json.dumps, given)))
    for format in ("csv", "tsv", "xlsx", "lift", "toolbox", "tei", "cldf", "jsonl"):
        file, copy = original.call("export", {"format": format}), new_dictionary()
        copy.take(f"export{file['name']}", original.fetched(file))
        before, after = ([entry | {"id": 0, "source": 0} for entry in each.entries()] for each in (original, copy))
        for got, wanted in zip(after, before, strict=True):
            assert got == wanted, (format, json.dumps(got), json.dumps(wanted))


@pytest.mark.parametrize("format", ["hunspell", "words"])
def test_word_lists_keep_the_headwords(dictionary, new_dictionary, format):
    dictionary.take("a.tsv", "1/2\thalf\naa ne tes\tjellyfish\nkʷa\tone\nkʷa\ttwo\n")
    file, copy = dictionary.call("export", {"format": format}), new_dictionary()
    copy.take(f"export{file['name']}", dictionary.fetched(file))
    assert copy.pairs() == [("1/2",), ("aa ne tes",), ("kʷa",)]
