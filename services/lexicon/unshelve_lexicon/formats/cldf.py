"""CLDF Dictionary data sets, through pycldf."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from unshelve_core.errors import UnreadableFile
from unshelve_core.messages.entries import Entry
from unshelve_lexicon.dictionary.drafts import Draft, ExampleDraft, SenseDraft, Translated
from unshelve_lexicon.formats.columns import column_named
from unshelve_lexicon.formats.files import Entries, Reading

Row = Mapping[str, Any]
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_USED = {
    "EntryTable": ("id", "languageReference", "headword", "partOfSpeech"),
    "SenseTable": ("id", "entryReference", "description"),
    "ExampleTable": ("id", "languageReference", "primaryText", "translatedText"),
}
_SENSE_IDS = "Sense_IDs"
"""Dictionaria's link from an example to its senses."""


def read(reading: Reading) -> Iterator[Draft]:
    try:
        tables = _tables(reading)
        examples, senses = _examples(reading, tables["ExampleTable"]), defaultdict(list)
        for row in tables["SenseTable"]:
            senses[row["entryReference"]].append(_sense(reading, row, examples[row["id"]]))
        drafts = [_entry(reading, row, senses.pop(row["id"], [])) for row in tables["EntryTable"]]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UnreadableFile(f"{reading.file.name} is no valid CLDF dictionary: {error}") from error
    yield from drafts
    for entry_id, own in senses.items():
        yield Draft(reading.file.source(), senses=own, fault=f"These senses belong to {entry_id}, which is no entry.")


def _tables(reading: Reading) -> dict[str, list[Row]]:
    """The rows of each table, whose columns go by their CLDF terms where they have one."""
    from pycldf import Dataset

    with tempfile.TemporaryDirectory() as folder:
        dataset, tables = Dataset.from_metadata(_local_copy(reading, Path(folder))), defaultdict[str, list[Row]](list)
        for table in dataset.tables:
            kind = dataset.get_tabletype(table)
            terms = {
                each.header: str(each.propertyUrl or "").removeprefix(_TERMS) for each in table.tableSchema.columns
            }
            names = {name: term for name, term in terms.items() if term in _USED[kind]}
            for _, line, row in table.iterdicts(with_metadata=True):
                tables[kind].append({names.get(name, name): value for name, value in row.items()} | {"": line})
    if "EntryTable" not in tables:
        raise ValueError("it has no EntryTable with rows")
    return tables


def _local_copy(reading: Reading, folder: Path) -> Path:
    """Metadata that names only files that were sent. pycldf would follow any path or address in it."""
    metadata, tables = json.loads(reading.file.text()), list[Row]()
    for table in metadata["tables"]:
        kind = table.get("dc:conformsTo", "").removeprefix(_TERMS)
        if kind in _USED:
            if (file := reading.beside(Path(table["url"]).name)) is None:
                raise UnreadableFile(f"{reading.file.name} names {table['url']}, which was not sent with it.")
            file.copy_to(folder / f"{kind}.csv")
            own = {"tableSchema": {"columns": table["tableSchema"]["columns"]}, "url": f"{kind}.csv"}
            dialect = {**metadata.get("dialect", {}), **table.get("dialect", {})}
            tables.append({**own, "dc:conformsTo": _TERMS + kind, "dialect": {"commentPrefix": None, **dialect}})
    path = folder / "metadata.json"
    path.write_text(json.dumps({"dc:conformsTo": f"{_TERMS}Generic", "tables": tables}))
    return path


def _text(value: Any) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _further(reading: Reading, table: str, row: Row, *fields: str) -> dict[str, list[Translated]]:
    """The cells for which CLDF has no term, by their names. Dictionaria's `alt_translation` is of the first field."""
    found: dict[str, list[Translated]] = {field: [] for field in fields}
    for name, value in row.items():
        if value and name and name not in (*_USED[table], _SENSE_IDS):
            column = column_named(name.replace("alt_translation", f"{fields[0]}:x-alt").replace("Dialectal_", ""))
            if column.field in found:
                found[column.field].append((column.language or reading.gloss_language, _text(value)))
            else:
                reading.pass_over([name])
    return found


def _is_exported(row: Row) -> bool:
    """Whether it has a column for each language, and CLDF's own column merely repeats one of them."""
    return any(name.startswith(("Gloss_", "Example_Translation_")) and column_named(name).language for name in row)


def _examples(reading: Reading, rows: list[Row]) -> dict[str, list[ExampleDraft]]:
    examples = defaultdict(list)
    for row in rows:
        translations = _further(reading, "ExampleTable", row, "example translation")["example translation"]
        if not _is_exported(row):
            translations.append((reading.gloss_language, _text(row.get("translatedText"))))
        senses = [each.strip() for each in _text(row.get(_SENSE_IDS)).split(";") if each.strip()]
        reading.pass_over([] if senses else ["an example of no sense"])
        for sense in senses:
            examples[sense].append(ExampleDraft(_text(row["primaryText"]), translations))
    return examples


def _sense(reading: Reading, row: Row, examples: list[ExampleDraft]) -> SenseDraft:
    cells = _further(reading, "SenseTable", row, "definition", "gloss", "part of speech")
    definitions, description = cells["definition"], _text(row["description"])
    if not _is_exported(row):
        definitions = [(reading.gloss_language, description), *definitions]
    return SenseDraft(cells["gloss"], definitions, ", ".join(text for _, text in cells["part of speech"]), examples)


def _entry(reading: Reading, row: Row, senses: list[SenseDraft]) -> Draft:
    cells = _further(reading, "EntryTable", row, "variants", "pronunciation")
    variants, sounds = ([text for _, text in cells[field]] for field in ("variants", "pronunciation"))
    source, part = reading.file.source(row[""]), _text(row.get("partOfSpeech"))
    return Draft(source, _text(row["headword"]), variants, part, next(iter(sounds), ""), senses)


def write(entries: Entries, path: Path, language: str) -> None:
    from pycldf import Dictionary

    tables: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _USED}
    for entry in entries():
        for kind, row in _rows(entry, language):
            tables[kind].append(row)
    with tempfile.TemporaryDirectory() as folder, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        dataset = Dictionary.in_dir(folder)
        dataset.add_component("ExampleTable", {"name": _SENSE_IDS, "separator": " ; "})
        for kind, rows in tables.items():
            standard = {column.name for column in dataset[kind].tableSchema.columns}
            further = {"Gloss_und"} if kind == "SenseTable" else set()
            dataset.add_columns(kind, *sorted(further.union(*rows) - standard))
        dataset.write(**tables)
        for file in sorted(Path(folder).iterdir()):
            archive.write(file, file.name)


def _rows(entry: Entry, language: str) -> Iterator[tuple[str, dict[str, Any]]]:
    own = {"Headword": entry.headword, "Part_Of_Speech": entry.part_of_speech, "Pronunciation": entry.pronunciation}
    yield "EntryTable", {"ID": str(entry.id), "Language_ID": language, "Variants": "; ".join(entry.variants), **own}
    for number, sense in enumerate(entry.senses, 1):
        sense_id = f"{entry.id}-{number}"
        texts = {f"Definition_{tag}": text for tag, text in sense.definitions.items()}
        texts |= {f"Gloss_{tag}": "; ".join(glosses) for tag, glosses in sense.glosses.items()}
        own = {"Description": next(iter(texts.values()), "?"), "Part_Of_Speech": sense.part_of_speech}
        yield "SenseTable", {"ID": sense_id, "Entry_ID": str(entry.id), **own, **texts}
        for place, example in enumerate(sense.examples, 1):
            texts = {f"Example_Translation_{tag}": text for tag, text in example.translations.items()}
            own = {"Primary_Text": example.text, "Translated_Text": next(iter(texts.values()), "")}
            ids = {"ID": f"{sense_id}-{place}", "Language_ID": language, _SENSE_IDS: [sense_id]}
            yield "ExampleTable", {**ids, **own, **texts}
