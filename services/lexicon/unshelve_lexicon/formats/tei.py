"""TEI dictionaries: P5 as FreeDict writes it, and Lex-0."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from unshelve_core.messages.entries import Entry, Sense
from unshelve_lexicon.dictionary.drafts import Draft, ExampleDraft, SenseDraft, Translated
from unshelve_lexicon.formats import xml
from unshelve_lexicon.formats.files import Entries, Reading
from unshelve_lexicon.formats.xml import LANG, Element, add

_ENTRIES = ("entry", "entryFree", "re")
_KEPT = {"form", "gramGrp", "pos", "sense", "hom", "def", "cit", "trans", "eg", *_ENTRIES}
_POS = "(. | form | gramGrp | form/gramGrp)/*[self::pos or self::gram[@type = 'pos']]"
_OF_TRANSLATION = "cit[starts-with(@type, 'trans')]"
_START = """<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc>
  <titleStmt><title>Dictionary</title></titleStmt>
  <publicationStmt><p>Unpublished</p></publicationStmt>
  <sourceDesc><p>Exported from Unshelve</p></sourceDesc>
</fileDesc></teiHeader>
<text><body>"""


def read(reading: Reading) -> Iterator[Draft]:
    for entry in xml.entries_in(reading.file, *_ENTRIES):
        holders = list(entry.iter(str(entry.tag), "hom", "sense"))
        reading.pass_over(str(part.tag) for holder in holders for part in holder if part.tag not in _KEPT)
        forms = entry.xpath("form[@type = 'lemma']/orth") + entry.xpath("orth | form//orth")
        headword, *variants = map(xml.text_of, dict.fromkeys(forms)) if forms else [""]
        senses = [_sense(holder, reading.gloss_language) for holder in holders]
        pronunciation = xml.text_of(entry.find("form//pron"))
        yield Draft(
            reading.file.source(entry.sourceline), headword, variants, _pos(entry), pronunciation, _used(senses)
        )


def _used(senses: list[SenseDraft]) -> list[SenseDraft]:
    """The first is the entry itself, which mostly holds no meaning."""
    return senses if senses[0].glosses or senses[0].definitions or senses[0].examples else senses[1:]


def _pos(holder: Element) -> str:
    return ", ".join(map(xml.text_of, holder.xpath(_POS)))


def _sense(holder: Element, default: str) -> SenseDraft:
    examples = [
        ExampleDraft(xml.text_of(quote), _translations(example, default))
        for example in holder.xpath("cit[starts-with(@type, 'example') or @type = 'colloc'] | eg")
        for quote in example.xpath("(quote | q)[1]")
    ]
    definitions = [(each.get(LANG, default), xml.text_of(each)) for each in holder.iterfind("def")]
    inherited = next((_pos(group) for group in holder.iterancestors("hom")), "")
    part = "" if holder.tag == "hom" and holder.find("sense") is not None else _pos(holder) or inherited
    return SenseDraft(_translations(holder, default), definitions, part, examples)


def _translations(holder: Element, default: str) -> list[Translated]:
    return [
        (text.get(LANG) or citation.get(LANG, default), xml.text_of(text))
        for citation in holder.xpath(f"{_OF_TRANSLATION} | trans")
        for text in citation.xpath("quote | form/orth | tr")
    ]


def write(entries: Entries, path: Path, language: str) -> None:
    xml.write(path, _START, (_entry(entry, language) for entry in entries()), "</body></text></TEI>")


def _entry(entry: Entry, language: str) -> Element:
    element = etree.Element("entry", {"{http://www.w3.org/XML/1998/namespace}id": f"e{entry.id}", LANG: language})
    lemma = add(element, "form", None, {"type": "lemma"})
    add(lemma, "orth", entry.headword)
    if entry.pronunciation:
        add(lemma, "pron", entry.pronunciation)
    for variant in entry.variants:
        add(add(element, "form", None, {"type": "variant"}), "orth", variant)
    _add_pos(element, entry.part_of_speech)
    for sense in entry.senses:
        _add_sense(add(element, "sense"), sense)
    return element


def _add_pos(parent: Element, part_of_speech: str) -> None:
    if part_of_speech:
        add(add(parent, "gramGrp"), "gram", part_of_speech, {"type": "pos"})


def _add_sense(element: Element, sense: Sense) -> None:
    _add_pos(element, sense.part_of_speech)
    for language, text in sense.definitions.items():
        add(element, "def", text, {LANG: language})
    for language, glosses in sense.glosses.items():
        for gloss in glosses:
            add(add(element, "cit", None, {"type": "trans", LANG: language}), "quote", gloss)
    for example in sense.examples:
        citation = add(element, "cit", None, {"type": "example"})
        add(citation, "quote", example.text)
        for language, text in example.translations.items():
            add(add(citation, "cit", None, {"type": "trans", LANG: language}), "quote", text)
