"""A digitized document's entries, into the dictionary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import regex

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.dictionary import ExtractEntries, Extraction
from unshelve_core.messages.entries import Entry, Place, Source
from unshelve_core.page import Box
from unshelve_lexicon.dictionary.changes import Import
from unshelve_lexicon.dictionary.drafts import Draft, SenseDraft, Unusable, finish
from unshelve_lexicon.dictionary.tables import Tables
from unshelve_lexicon.scanned.layout import SetLine, entries_of, set_lines
from unshelve_lexicon.scanned.pattern import Pattern, parts, template_of
from unshelve_lexicon.scanned.tags import learn_tags, odd_tags, usual_spellings

_BROKEN_WORD = regex.compile(r"([\p{L}\p{M}]+)[-‐¬\u00ad]\n(\p{Ll}[\p{L}\p{M}]*)")
_SENSE_NUMBER = regex.compile(r"(?:^| )[1-9][.)] ")
_SPECKS = ".,: "
_MOST_FURNITURE_NAMED = 12


def extract(tables: Tables, request: ExtractEntries) -> Extraction:
    """Reading a document again replaces its entries, except those that a person has edited."""
    drafts, notes = _read(request)
    taking = Import(tables, request.document_id)
    taking.take(drafts)
    taking.remove_the_rest({page.id for page in request.pages})
    report = taking.report("scan", notes)
    if request.options.preview:
        tables.undo()
    return Extraction(**dict(report), preview=list(_finished(drafts)) if request.options.preview else [])


def _finished(drafts: list[Draft]) -> Iterator[Entry]:
    for draft in drafts:
        with suppress(Unusable):
            yield finish(draft)


def _read(request: ExtractEntries) -> tuple[list[Draft], list[str]]:
    options = request.options
    templates = [*filter(None, [options.pattern]), *map(template_of, options.examples)]
    if not templates:
        raise InvalidInput("Give a pattern, such as `{headword} {pos} {gloss}.`, or an example of an entry.")
    patterns = sorted(map(Pattern, dict.fromkeys(templates)), key=lambda pattern: -len(pattern.template))
    given = {*options.parts_of_speech, *(each.part_of_speech for each in options.examples if each.part_of_speech)}
    lines, furniture = set_lines(request.pages)
    whole = "\n".join(line.printed.text for line in lines)
    # The entries that the layout alone sets apart teach the labels, which then show where the others begin.
    rough = _Grammar(patterns, given, [entry[0].printed.text for entry in entries_of(lines, lambda *_: False)])
    entries = entries_of(lines, rough.is_start)
    texts = [_text(entry, whole) for entry in entries]
    grammar = _Grammar(patterns, given, texts)
    drafts = [_draft(request, entry, text, grammar.parts(text)) for entry, text in zip(entries, texts, strict=True)]
    usual = usual_spellings(draft.part_of_speech for draft in drafts)
    for draft in drafts:
        draft.part_of_speech = usual[draft.part_of_speech]
    return drafts, _notes(patterns, drafts, furniture)


class _Grammar:
    def __init__(self, patterns: list[Pattern], given: set[str], texts: Sequence[str]) -> None:
        self._closings = tuple(pattern.closing for pattern in patterns)
        tagged = [pattern for pattern in patterns if "pos" in pattern.fields]
        loose = [pattern.compile(None) for pattern in tagged]
        found = (next(filter(None, (parts(each, text) for each in loose)), None) for text in texts)
        entries = [[each["pos"], *each["gloss"].split()] for each in found if each]
        tags = learn_tags(entries, given)
        self._sure = [pattern.compile(tags) for pattern in tagged if tags]
        odd = odd_tags(entries, tags)
        self._expressions = [*self._sure, *(pattern.compile(odd) for pattern in tagged if odd)]
        self._expressions += [pattern.compile(()) for pattern in patterns]

    def parts(self, text: str) -> dict[str, str] | None:
        return next(filter(None, (parts(expression, text) for expression in self._expressions)), None)

    def is_start(self, before: str, line: str) -> bool:
        expressions = self._sure or (self._expressions if all(self._closings) else [])
        return before.endswith(self._closings) and any(parts(expression, line) for expression in expressions)


def _text(entry: list[SetLine], whole: str) -> str:
    """A word that is broken at a line's end keeps its hyphen if the book has it so elsewhere."""
    text = "\n".join(line.printed.text for line in entry)
    joined = _BROKEN_WORD.sub(lambda at: at[1] + "-" * (f"{at[1]}-{at[2]}" in whole) + at[2], text)
    return joined.replace("\n", " ")


def _draft(request: ExtractEntries, lines: list[SetLine], text: str, found: dict[str, str] | None) -> Draft:
    source = Source(name=request.name, places=list(_places(request.document_id, lines)))
    if found is None:
        return Draft(source, text, fault="It does not fit the pattern.")
    numbered = _SENSE_NUMBER.split(found["gloss"]) if _SENSE_NUMBER.match(found["gloss"]) else None
    glosses = [gloss.rstrip(".") for gloss in numbered] if numbered else [found["gloss"]]
    senses = [SenseDraft([(request.options.gloss_language, gloss.removesuffix(":"))]) for gloss in glosses]
    variants, sound = found.get("variant", "").split(","), found.get("pronunciation", "")
    return Draft(source, found["headword"].lstrip(_SPECKS), variants, found.get("pos", ""), sound, senses)


def _places(document_id: str, lines: list[SetLine]) -> Iterator[Place]:
    for _, group in groupby(lines, lambda line: (line.page.id, line.column)):
        own = list(group)
        box = Box.around([corner for line in own for corner in line.printed.box.corners()])
        page, ids = own[0].page, [line.printed.id for line in own]
        yield Place(document_id=document_id, page_id=page.id, page=page.number, lines=ids, box=box)


def _notes(patterns: list[Pattern], drafts: list[Draft], furniture: list[SetLine]) -> list[str]:
    notes = [f"Entries were read as: {pattern.template}" for pattern in patterns]
    tags = Counter(draft.part_of_speech or "none" for draft in drafts if not draft.fault)
    if set(tags) - {"none"}:
        notes.append(f"Parts of speech: {', '.join(f'{tag} ({count:,})' for tag, count in tags.most_common(60))}.")
    if furniture:
        shown = "; ".join(line.printed.text for line in furniture[:_MOST_FURNITURE_NAMED])
        notes.append(f"{len(furniture):,} lines were left out as running heads, page numbers or headings: {shown}")
    return notes
