"""LIFT 0.13, as FLEx and WeSay write it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lxml import etree

from unshelve_core.messages.entries import Entry, Sense
from unshelve_lexicon.dictionary.drafts import Draft, ExampleDraft, SenseDraft, Translated
from unshelve_lexicon.formats import xml
from unshelve_lexicon.formats.files import Entries, Reading
from unshelve_lexicon.formats.xml import Element, add

_KEPT = {"lexical-unit", "citation", "variant", "pronunciation", "sense", "subsense"}
_KEPT |= {"grammatical-info", "gloss", "definition", "example"}


def read(reading: Reading) -> Iterator[Draft]:
    deleted = 0
    for entry in xml.entries_in(reading.file, "entry"):
        if entry.get("dateDeleted"):
            deleted += 1
        else:
            parts = (part for holder in entry.iter("entry", "sense", "subsense") for part in holder)
            reading.pass_over(str(part.tag) for part in parts if part.tag not in _KEPT)
            yield _draft(reading, entry)
    if deleted:
        reading.notes.append(f"{deleted:,} entries are marked as deleted, and were left out.")


def _draft(reading: Reading, entry: Element) -> Draft:
    """The headword is the citation form, as in FLEx; or the lexeme form, in a script before IPA."""
    forms = _texts(entry, "citation/form") + _texts(entry, "lexical-unit/form")
    forms = sorted(((tag, text) for tag, text in forms if "audio" not in tag), key=lambda form: "fonipa" in form[0])
    (language, headword), *others = forms or [("", "")]
    own = [(tag, text) for tag, text in others if tag.split("-")[0] == language.split("-")[0]]
    reading.pass_over(["a headword in another language"] * (len(others) - len(own)))
    sounds = [text for _, text in _texts(entry, "pronunciation/form") + [each for each in own if "fonipa" in each[0]]]
    variants = [
        text for tag, text in own + _texts(entry, "variant/form") if text not in sounds[:1] or "fonipa" not in tag
    ]
    senses = [_sense(sense) for sense in entry.iter("sense", "subsense")]
    return Draft(reading.file.source(entry.sourceline), headword, variants, "", next(iter(sounds), ""), senses)


def _sense(sense: Element) -> SenseDraft:
    examples = [
        ExampleDraft(forms[0][1], _texts(example, "translation/form"))
        for example in sense.iterfind("example")
        if (forms := _texts(example, "form"))
    ]
    part = sense.find("grammatical-info")
    part_of_speech = "" if part is None else part.get("value", "")
    return SenseDraft(_texts(sense, "gloss"), _texts(sense, "definition/form"), part_of_speech, examples)


def _texts(parent: Element, path: str) -> list[Translated]:
    texts = ((form.get("lang", ""), xml.text_of(form.find("text"))) for form in parent.iterfind(path))
    return [(language, text) for language, text in texts if text.strip()]


def write(entries: Entries, path: Path, language: str) -> None:
    elements = (_entry(entry, language) for entry in entries())
    xml.write(path, '<lift version="0.13" producer="Unshelve">', elements, "</lift>")


def _entry(entry: Entry, language: str) -> Element:
    element = etree.Element("entry", id=f"{entry.headword}_{entry.id}")
    _add_forms(element, "lexical-unit", {language: entry.headword})
    for variant in entry.variants:
        _add_forms(element, "variant", {language: variant})
    _add_forms(element, "pronunciation", {f"{language}-fonipa": entry.pronunciation} if entry.pronunciation else {})
    # LIFT gives parts of speech to senses alone, and the first one's is read as the entry's.
    needs_own = entry.part_of_speech and (not entry.senses or entry.senses[0].part_of_speech)
    for sense in [Sense()] * bool(needs_own) + entry.senses:
        _add_sense(add(element, "sense"), sense, sense.part_of_speech or entry.part_of_speech, language)
    return element


def _add_sense(element: Element, sense: Sense, part_of_speech: str, language: str) -> None:
    if part_of_speech:
        add(element, "grammatical-info", None, {"value": part_of_speech})
    for tag, glosses in sense.glosses.items():
        add(add(element, "gloss", None, {"lang": tag}), "text", "; ".join(glosses))
    _add_forms(element, "definition", sense.definitions)
    for example in sense.examples:
        _add_forms(_add_forms(element, "example", {language: example.text}), "translation", example.translations)


def _add_forms(parent: Element, tag: str, texts: Mapping[str, str]) -> Element:
    element = add(parent, tag) if texts else parent
    for language, text in texts.items():
        add(add(element, "form", None, {"lang": language}), "text", text)
    return element
