"""Adding, editing and removing entries. Each function runs inside its caller's transaction."""

from collections import Counter
from collections.abc import Iterable, Set
from hashlib import blake2b

from unshelve_core.errors import InvalidInput, NotFound
from unshelve_core.messages.dictionary import MOST_REPORTED, ImportReport, Rejected
from unshelve_core.messages.entries import Entry, Source
from unshelve_lexicon.dictionary.drafts import Draft, Unusable, draft_of, finish
from unshelve_lexicon.dictionary.tables import Tables, content_of
from unshelve_lexicon.dictionary.terms import FORM

_TYPED_IN = ""


def _fingerprint(content: str) -> bytes:
    return blake2b(content.encode(), digest_size=12).digest()


class Import:
    """Takes in the records of one file or document."""

    def __init__(self, tables: Tables, origin: str) -> None:
        self._tables, self._origin = tables, origin
        self._edited = tables.edited()
        self._seen = Counter[bytes]()
        self._taken: set[bytes] = set()
        self._counts = Counter[str]()
        self._rejected: list[Rejected] = []

    def take(self, drafts: Iterable[Draft]) -> None:
        for draft in drafts:
            try:
                self._add(finish(draft), draft.is_distinct)
            except Unusable as error:
                self._counts["rejected"] += 1
                if len(self._rejected) < MOST_REPORTED:
                    self._rejected.append(Rejected(where=_where(draft.source), text=draft.excerpt, reason=str(error)))

    def remove_the_rest(self, page_ids: Set[str]) -> None:
        """Remove what these pages gave before and give no longer, unless a person has edited it."""
        for entry_id, came_as, is_edited in self._tables.from_origin(self._origin):
            entry = None if is_edited or came_as in self._taken else self._tables.get(entry_id)
            if entry and any(place.page_id in page_ids for place in entry.source.places[:1]):
                self._tables.remove(entry)
                self._counts["removed"] += 1

    def report(self, format: str, notes: list[str]) -> ImportReport:
        added, there, rejected = (self._counts[outcome] for outcome in ("added", "there", "rejected"))
        return ImportReport(
            format=format,
            records=added + there + rejected,
            added=added,
            already_there=there,
            rejected_count=rejected,
            rejected=self._rejected,
            removed=self._counts["removed"],
            notes=notes,
            entries=sum(self._tables.origins().values()),
        )

    def _add(self, entry: Entry, is_distinct: bool) -> None:
        """The second of two identical homonyms has a fingerprint of its own, which is the same at every import."""
        content = content_of(entry)
        mark = first = _fingerprint(content)
        if is_distinct:
            mark += str(self._seen[first] or "").encode()
            self._seen[first] += 1
            self._taken.add(mark)
        is_new = mark not in self._edited and self._tables.add(entry, content, mark, self._origin)
        self._counts["added" if is_new else "there"] += 1


def add(tables: Tables, given: Entry) -> Entry:
    """The entry as it is kept. One that is there already is returned, so the call may be repeated."""
    entry = _checked(given)
    mark = _fingerprint(content := content_of(entry))
    alike = map(tables.get, tables.under(FORM, tables.writing.key(entry.headword)))
    if same := next((other for other in alike if content_of(other) == content), None):
        return same
    while (entry_id := tables.add(entry, content, mark, _TYPED_IN)) is None:
        mark += b"+"  # An entry came in with this content, and has been edited since.
    return tables.get(entry_id)


def edit(tables: Tables, entry_id: int, given: Entry) -> Entry:
    """An entry keeps its source, unless another is given."""
    old = tables.get(entry_id)
    new = _checked(given if given.source != Source() else given.model_copy(update={"source": old.source}))
    tables.replace(old, new, _fingerprint(content_of(new)))
    return tables.get(entry_id)


def remove_origin(tables: Tables, origin: str) -> int:
    """Undo an import, and say how many entries went."""
    entries = tables.from_origin(origin)
    if not entries:
        raise NotFound(f"No entry came from {origin}. The dictionary's summary lists its sources.")
    for entry_id, _, _ in entries:
        tables.remove(tables.get(entry_id))
    return len(entries)


def _checked(given: Entry) -> Entry:
    try:
        return finish(draft_of(given))
    except Unusable as error:
        raise InvalidInput(f"The entry cannot be kept. {error}") from error


def _where(source: Source) -> str:
    if source.places:
        return f"{source.name}, page {source.places[0].page}"
    return f"{source.name}, line {source.line}" if source.line else source.name
