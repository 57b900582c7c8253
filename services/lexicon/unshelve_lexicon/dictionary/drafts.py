"""Entries as readers collect them, and the one clean form in which they are kept.

That form is what lets an entry come back unchanged from every export: text is tidy, lists hold nothing empty or
repeated, and no item of a list holds a semicolon outside brackets.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from unshelve_core.messages.dictionary import LONGEST_HEADWORD
from unshelve_core.messages.entries import LANGUAGE_TAG, UNDETERMINED, Entry, Example, Sense, Source
from unshelve_core.text import tidy

Translated = tuple[str, str]
"""A language and a text."""
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_ITEM = re.compile(r"(?:\([^()]*\)|[^;])+")
_LANGUAGE = re.compile(LANGUAGE_TAG)
_LONGEST_TEXT = 30_000
"""A spreadsheet's cell holds little more."""


@dataclass(slots=True)
class ExampleDraft:
    text: str
    translations: list[Translated] = field(default_factory=list)


@dataclass(slots=True)
class SenseDraft:
    glosses: list[Translated] = field(default_factory=list)
    definitions: list[Translated] = field(default_factory=list)
    part_of_speech: str = ""
    examples: list[ExampleDraft] = field(default_factory=list)


@dataclass(slots=True)
class Draft:
    """One record of a file."""

    source: Source
    headword: str = ""
    variants: list[str] = field(default_factory=list)
    part_of_speech: str = ""
    pronunciation: str = ""
    senses: list[SenseDraft] = field(default_factory=list)
    fault: str = ""
    """Why the reader could not take it."""
    is_distinct: bool = True
    """Whether the file sets it apart from its like, as it does two homonyms. A repeated row of a list is not."""

    @property
    def excerpt(self) -> str:
        texts = [text for sense in self.senses for _, text in (*sense.glosses, *sense.definitions)]
        return tidy(_CONTROLS.sub("", " ".join([self.headword, *texts])[:100]))


class Unusable(Exception):
    """The message says why a draft cannot be an entry."""


def draft_of(entry: Entry) -> Draft:
    senses = [
        SenseDraft(
            [(language, gloss) for language, glosses in sense.glosses.items() for gloss in glosses],
            list(sense.definitions.items()),
            sense.part_of_speech,
            [ExampleDraft(example.text, list(example.translations.items())) for example in sense.examples],
        )
        for sense in entry.senses
    ]
    return Draft(entry.source, entry.headword, entry.variants, entry.part_of_speech, entry.pronunciation, senses)


def finish(draft: Draft) -> Entry:
    if draft.fault:
        raise Unusable(draft.fault)
    headword = _clean(draft.headword)
    variants = [variant for variant in _items(draft.variants) if variant != headword] if draft.variants else []
    if not headword:
        raise Unusable("It has no headword.")
    if max(map(len, (headword, *variants))) > LONGEST_HEADWORD:
        raise Unusable(f"Its headword or a variant is longer than the limit of {LONGEST_HEADWORD} characters.")
    senses = [sense for each in draft.senses if (sense := _sense(each))]
    part = _clean(draft.part_of_speech) or _clean(draft.senses[0].part_of_speech if draft.senses else "")
    part = part or (senses[0].part_of_speech if senses else "")
    for place, sense in enumerate(senses):
        if part and sense.part_of_speech == part:
            senses[place] = sense.model_copy(update={"part_of_speech": ""})
    pronunciation = _clean(draft.pronunciation)
    return Entry(
        headword=headword,
        variants=variants,
        part_of_speech=part,
        pronunciation=pronunciation,
        senses=senses,
        source=draft.source,
    )


def _sense(draft: SenseDraft) -> Sense | None:
    glosses, definitions = _by_language(draft.glosses), _joined(draft.definitions)
    examples = [
        Example(text=text, translations=_joined(each.translations))
        for each in draft.examples
        if (text := _clean(each.text))
    ]
    if glosses or definitions or examples:
        part = _clean(draft.part_of_speech)
        return Sense(glosses=glosses, definitions=definitions, part_of_speech=part, examples=examples)
    return None


def _clean(text: str) -> str:
    if not text or (text.isascii() and text.isalpha() and len(text) < _LONGEST_TEXT):
        return text
    if len(text) > _LONGEST_TEXT:
        raise Unusable(f"A field is longer than the limit of {_LONGEST_TEXT:,} characters.")
    return tidy(text if text.isprintable() else _CONTROLS.sub(" ", text))


def _items(texts: Iterable[str]) -> list[str]:
    text = "; ".join(texts)
    return list(dict.fromkeys(filter(None, map(_clean, _ITEM.findall(text) if ";" in text else (text,)))))


def _grouped(texts: list[Translated]) -> list[tuple[str, list[str]]]:
    groups: dict[str, list[str]] = {}
    for language, text in texts:
        groups.setdefault(language if _LANGUAGE.fullmatch(language) else UNDETERMINED, []).append(text)
    return sorted(groups.items())


def _by_language(texts: list[Translated]) -> dict[str, list[str]]:
    return {language: items for language, group in _grouped(texts) if (items := _items(group))}


def _joined(texts: list[Translated]) -> dict[str, str]:
    if not texts:
        return {}
    joined = {language: "; ".join(filter(None, map(_clean, group))) for language, group in _grouped(texts)}
    return {language: text for language, text in joined.items() if text}
