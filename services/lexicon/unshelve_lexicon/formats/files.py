"""The files of one import, and what a reader has to say about them."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.messages.dictionary import ImportOptions
from unshelve_core.messages.entries import UNDETERMINED, Entry, Source
from unshelve_core.text import decode

_MOST_BYTES = 2**30
_MOST_FIELDS_NAMED = 30
_ENCRYPTED = 1

Entries = Callable[[], Iterator[Entry]]
"""What a writer is given: it may go through the dictionary more than once."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    stream: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path, name: str) -> "File":
        return cls(name, path.stat().st_size, lambda: path.open("rb"))

    @property
    def base_name(self) -> str:
        return PurePosixPath(self.name.replace("\\", "/")).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        if self.size > _MOST_BYTES:
            raise TooLarge(f"{self.name} is larger than the limit of {_MOST_BYTES // 2**20:,} MiB. Send it in parts.")
        return self.stream()

    def head(self) -> bytes:
        with self.stream() as content:
            return content.read(8192)

    def text(self, encoding: str | None = None) -> str:
        with self.open() as content:
            return decode(content.read(), self.name, encoding)

    def copy_to(self, path: Path) -> Path:
        with self.open() as content, path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        return path

    def source(self, line: int | None = None) -> Source:
        return Source(name=self.name, line=line)


def members(archive: ZipFile) -> list[File]:
    """Without the folders, and the shadow files that macOS adds."""
    if any(each.flag_bits & _ENCRYPTED for each in archive.infolist()):
        raise UnreadableFile("The ZIP has a password. Unpack it, and import what it holds.")
    files = [File(each.filename, each.file_size, partial(archive.open, each)) for each in archive.infolist()]
    return [file for file in files if not file.name.endswith("/") and not file.base_name.startswith(".")]


@dataclass
class Reading:
    file: File
    """The one that holds the entries, or that names the others."""
    all_files: list[File]
    options: ImportOptions
    notes: list[str] = field(default_factory=list)
    _passed_over: Counter[str] = field(default_factory=Counter)

    @property
    def gloss_language(self) -> str:
        return self.options.gloss_language or UNDETERMINED

    def beside(self, name: str) -> File | None:
        return next((file for file in self.all_files if file.base_name.lower() == name.lower()), None)

    def pass_over(self, fields: Iterable[str]) -> None:
        """Count fields for which an entry has no place."""
        self._passed_over.update(fields)

    def all_notes(self) -> list[str]:
        fields = [f"{name} ({count:,})" for name, count in self._passed_over.most_common(_MOST_FIELDS_NAMED)]
        more = " and more" if len(self._passed_over) > len(fields) else ""
        return self.notes + ([f"These fields were not kept: {', '.join(fields)}{more}."] if fields else [])
