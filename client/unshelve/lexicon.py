"""The client's calls about a project's dictionary and orthography."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from unshelve.connection import Connection, path
from unshelve.schemas.lexicon import ExtractRequest, LookUpBatch, Removed
from unshelve.uploads import printable
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.dictionary import (
    DictionarySummary,
    ExportFormat,
    Extraction,
    Found,
    ImportOptions,
    ImportReport,
    Match,
)
from unshelve_core.messages.entries import UNDETERMINED, Entry
from unshelve_core.messages.orthography import Orthography

_PANLEX = ("langvar.csv", "expr.csv", "denotation.csv")


class Lexicon:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._call = connection, connection.call

    def import_file(self, project: str, file: Path, **options: Any) -> ImportReport:
        """`options` are the fields of `ImportOptions`. The other files of CLDF, Hunspell or PanLex go along."""
        data = ImportOptions(**options).model_dump(exclude_none=True)
        with ExitStack() as stack:
            parts = [("files", (printable(each.name), stack.enter_context(each.open("rb")))) for each in _set_of(file)]
            return self._call("POST", _address(project, "import"), ImportReport, files=parts, data=data, timeout=None)

    def export(self, project: str, format: ExportFormat, language: str = UNDETERMINED) -> Iterator[bytes]:
        """The file, bit by bit. `language` is the tag of the headwords."""
        with self._connection.stream(_address(project, "export", format), params={"language": language}) as response:
            yield from response.iter_bytes()

    def extract(self, project: str, request: ExtractRequest) -> Extraction:
        """Take the entries of a digitized dictionary."""
        return self._call("POST", _address(project, "extract"), Extraction, request)

    def look_up(self, project: str, word: str, **settings: Any) -> list[Match]:
        """`settings` are the fields of `LookUpSettings`, such as `mode="fuzzy"`."""
        params = {name: value for name, value in settings.items() if value is not None}
        return self._call("GET", _address(project, "lookup"), Found, params={"word": word, **params}).matches

    def look_up_many(self, project: str, words: Sequence[str], **settings: Any) -> list[Found]:
        return self._call("POST", _address(project, "lookup"), list[Found], LookUpBatch(words=list(words), **settings))

    def summary(self, project: str) -> DictionarySummary:
        return self._call("GET", _address(project), DictionarySummary)

    def entries(self, project: str) -> Iterator[Entry]:
        """In the orthography's order, fetched as they are iterated."""
        return self._connection.each(_address(project, "entries"), Entry)

    def entry(self, project: str, entry_id: int) -> Entry:
        return self._call("GET", _address(project, "entries", entry_id), Entry)

    def add(self, project: str, entry: Entry) -> Entry:
        return self._call("POST", _address(project, "entries"), Entry, entry)

    def edit(self, project: str, entry_id: int, entry: Entry) -> Entry:
        return self._call("PUT", _address(project, "entries", entry_id), Entry, entry)

    def remove(self, project: str, entry_id: int) -> None:
        self._connection.send("DELETE", _address(project, "entries", entry_id))

    def remove_source(self, project: str, source: str) -> int:
        """Undo the import of a file, or the extraction from a document, and say how many entries went."""
        return self._call("DELETE", _address(project, "entries"), Removed, params={"source": source}).removed

    def orthography(self, project: str) -> Orthography:
        return self._call("GET", path("projects", project, "orthography"), Orthography)

    def propose_orthography(self, project: str) -> Orthography:
        return self._call("GET", path("projects", project, "orthography", "proposal"), Orthography)

    def set_orthography(self, project: str, orthography: Orthography) -> Orthography:
        return self._call("PUT", path("projects", project, "orthography"), Orthography, orthography)


def _address(project: str, *parts: str | int) -> str:
    return path("projects", project, "lexicon", *parts)


def _set_of(file: Path) -> list[Path]:
    """The files that make one dictionary with this one, or those of the one dictionary in a folder."""
    folder = file if file.is_dir() else file.parent
    if (file == folder or file.name in _PANLEX) and (folder / _PANLEX[-1]).exists():
        return [folder / name for name in _PANLEX]
    for metadata in sorted(folder.glob("*metadata.json")):
        text = metadata.read_text(encoding="utf-8", errors="replace")
        tables = [each for each in sorted(folder.glob("*.csv")) if f'"{each.name}"' in text]
        if "#EntryTable" in text and file in (folder, metadata, *tables):
            return [metadata, *tables]
    stems = sorted(folder.glob("*.dic")) if file == folder else [file.with_suffix(".dic")] * (file.suffix == ".aff")
    if file == folder and len(stems) != 1:
        raise InvalidInput(f"{file} is a folder that holds no one CLDF, Hunspell or PanLex dictionary. Name a file.")
    file = stems[0] if stems else file
    return [file, *filter(Path.exists, [file.with_suffix(".aff")] * (file.suffix == ".dic"))]
