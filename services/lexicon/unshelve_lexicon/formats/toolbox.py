r"""Toolbox and Shoebox files with the markers of MDF. A language for which MDF has no letter is written `\g_pt`."""

import re
from collections.abc import Iterator
from pathlib import Path

from unshelve_core.messages.entries import Entry
from unshelve_core.text import split_lines
from unshelve_lexicon.dictionary.drafts import Draft, ExampleDraft, SenseDraft
from unshelve_lexicon.formats.files import Entries, Reading

_LANGUAGES = {"e": "en", "n": "x-national", "r": "x-regional"}
_LETTERS = {language: letter for letter, language in _LANGUAGES.items()}
_IN_A_LANGUAGE = re.compile(r"([gdx])(?:([enr])|_(\S+))")
_FIELD = re.compile(r"\s*\\(\S+)\s?(.*)", re.DOTALL)


def read(reading: Reading) -> Iterator[Draft]:
    r"""A subentry (`\se`) is an entry of its own."""
    draft = None
    for line, marker, text in _fields(reading.file.text(reading.options.encoding)):
        if marker in ("lx", "se"):
            yield from [draft] if draft else []
            draft = Draft(reading.file.source(line), text, senses=[SenseDraft()])
        elif (text.strip() or marker == "ps") and marker[0] != "_" and not (draft and _take(draft, marker, text)):
            reading.pass_over([f"\\{marker}"])
    yield from [draft] if draft else []


def _fields(text: str) -> Iterator[tuple[int, str, str]]:
    """A field runs on until the next marker."""
    start, marker, parts = 0, "_", list[str]()
    for number, line in enumerate(split_lines(text), 1):
        if field := _FIELD.match(line):
            yield start, marker, " ".join(parts)
            start, marker, parts = number, field[1], [field[2]]
        else:
            parts.append(line)
    yield start, marker, " ".join(parts)


def _take(draft: Draft, marker: str, text: str) -> bool:
    """Whether an entry has a place for the field."""
    match marker:
        case "lc" | "va" | "a":
            draft.variants.append(text)
        case "ph" if not draft.pronunciation:
            draft.pronunciation = text
        case "ps" if not draft.part_of_speech and len(draft.senses) == 1:
            draft.part_of_speech = text
        case "ps":
            _fresh_sense(draft).part_of_speech = text
        case "sn":
            _fresh_sense(draft)
        case "xv":
            draft.senses[-1].examples.append(ExampleDraft(text))
        case _:
            return _take_translated(draft.senses[-1], marker, text)
    return True


def _fresh_sense(draft: Draft) -> SenseDraft:
    """A part of speech holds for the senses that follow it."""
    last = draft.senses[-1]
    if last.glosses or last.definitions or last.examples:
        draft.senses.append(SenseDraft(part_of_speech=last.part_of_speech))
    return draft.senses[-1]


def _take_translated(sense: SenseDraft, marker: str, text: str) -> bool:
    parts = _IN_A_LANGUAGE.fullmatch(marker)
    if parts is None or (parts[1] == "x" and not sense.examples):
        return False
    texts = (
        sense.glosses if parts[1] == "g" else sense.definitions if parts[1] == "d" else sense.examples[-1].translations
    )
    texts.append((parts[3] or _LANGUAGES[parts[2]], text))
    return True


def write(entries: Entries, path: Path, _language: str) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("\\_sh v3.0  400  MDF 4.0\n")
        for entry in entries():
            file.write("\n" + "".join(f"\\{marker} {text}\n" for marker, text in _entry_fields(entry)))


def _entry_fields(entry: Entry) -> Iterator[tuple[str, str]]:
    variants, part = (("va", each) for each in entry.variants), entry.part_of_speech
    yield from (
        field for field in (("lx", entry.headword), ("ph", entry.pronunciation), *variants, ("ps", part)) if field[1]
    )
    for number, sense in enumerate(entry.senses, 1):
        yield from [("sn", str(number))] * (len(entry.senses) > 1)
        if part != (sense.part_of_speech or entry.part_of_speech):
            yield "ps", (part := sense.part_of_speech or entry.part_of_speech)
        yield from ((_marker("g", language), "; ".join(glosses)) for language, glosses in sense.glosses.items())
        yield from ((_marker("d", language), text) for language, text in sense.definitions.items())
        for example in sense.examples:
            yield "xv", example.text
            yield from ((_marker("x", language), text) for language, text in example.translations.items())


def _marker(kind: str, language: str) -> str:
    return kind + _LETTERS.get(language, f"_{language}")
