"""Hunspell dictionaries, through spylls. A stem is an entry, and the forms that its affixes make are its variants."""

import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from unshelve_core.errors import UnreadableFile
from unshelve_lexicon.dictionary.drafts import Draft
from unshelve_lexicon.dictionary.terms import forms
from unshelve_lexicon.formats.files import Entries, Reading

_MOST_FORMS = 500
_UNDECODED = re.compile("[\ud800-\udfff]")


def read(reading: Reading) -> Iterator[Draft]:
    affixes, stems = _parse(reading)
    for stem in stems.words:
        variants = list(islice(_inflected(affixes, stem), _MOST_FORMS + 1))
        reading.pass_over([f"a stem's forms beyond the first {_MOST_FORMS}"] * (len(variants) > _MOST_FORMS))
        part = ", ".join(stem.data.get("po", ()))
        draft = Draft(reading.file.source(), stem.stem, variants[:_MOST_FORMS], part)
        if affixes.FORBIDDENWORD in stem.flags:
            draft.fault = "It is marked as a forbidden word."
        elif _UNDECODED.search("".join([stem.stem, part, *variants])):
            draft.headword, draft.fault = _UNDECODED.sub("?", stem.stem), f"It is not in {affixes.SET}, as declared."
        yield draft


def _parse(reading: Reading) -> tuple[Any, Any]:
    from spylls.hunspell import readers

    name = f"{Path(reading.file.base_name).stem}.aff"
    with tempfile.TemporaryDirectory() as folder:
        rules, stems = Path(folder, "aff"), reading.file.copy_to(Path(folder, "dic"))
        if file := reading.beside(name):
            file.copy_to(rules)
        else:
            rules.write_text(f"SET {reading.options.encoding or 'UTF-8'}\n")
            reading.notes.append(f"{name} was not sent, so no affix was applied.")
        try:
            affixes, context = readers.read_aff(readers.FileReader(str(rules)))
            encoding = "utf-8-sig" if context.encoding.upper() == "UTF-8" else context.encoding
            return affixes, readers.read_dic(readers.FileReader(str(stems), encoding), aff=affixes, context=context)
        except (LookupError, ValueError, TypeError, StopIteration, re.error) as error:
            raise UnreadableFile(f"{reading.file.name} or {name} is not valid for Hunspell: {error}") from error


def _inflected(affixes: Any, stem: Any) -> Iterator[str]:
    """With a suffix or two, a prefix, or both where both allow it. Compounds are not made."""
    suffixed = list(_suffixed(affixes, stem.stem, stem.flags))
    for form, suffix in suffixed:
        yield from [] if affixes.NEEDAFFIX in suffix.flags else [form]
        yield from (twice for twice, _ in _suffixed(affixes, form, suffix.flags))
    for prefix in (each for flag in sorted(stem.flags) for each in affixes.PFX.get(flag, ())):
        if prefix.cond_regexp.search(stem.stem) and stem.stem.startswith(prefix.strip):
            crossed = [form for form, suffix in suffixed if prefix.crossproduct and suffix.crossproduct]
            yield from (prefix.add + form.removeprefix(prefix.strip) for form in (stem.stem, *crossed))


def _suffixed(affixes: Any, word: str, flags: set[str]) -> Iterator[tuple[str, Any]]:
    for suffix in (each for flag in sorted(flags) for each in affixes.SFX.get(flag, ())):
        if suffix.cond_regexp.search(word) and word.endswith(suffix.strip):
            yield word.removesuffix(suffix.strip) + suffix.add, suffix


def write(entries: Entries, path: Path, language: str) -> None:
    """Every headword and variant, with no affix rules."""
    words = dict.fromkeys(form for entry in entries() for form in forms(entry))
    characters = sorted(set("".join(words)) - set(" /\\"))
    signs = "".join(character for character in characters if not character.isalpha())
    rules = ["SET UTF-8", f"TRY {''.join(characters)}" * bool(characters), f"WORDCHARS {signs}" * bool(signs)]
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"{language}.aff", "".join(f"{rule}\n" for rule in rules if rule))
        lines = (word.replace("/", "\\/") for word in words)
        archive.writestr(f"{language}.dic", "".join(f"{line}\n" for line in (len(words), *lines)))
