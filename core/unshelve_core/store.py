"""The one store of scans, models and everything else that is too large for a message."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from obstore.store import LocalStore, from_url

from unshelve_core.errors import NotFound
from unshelve_core.settings import Settings


def new_id() -> str:
    return uuid.uuid4().hex


class Store:
    """Files by key, such as `models/ID/card.json`. A write is atomic: readers see all of it or none."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self._remote = url is not None
        self._folder = home / ("cache" if url else "store")
        self._files = from_url(url) if url else LocalStore(self._folder, mkdir=True)

    @classmethod
    def of(cls, settings: Settings) -> "Store":
        return cls(settings.home, settings.store_url)

    def put(self, key: str, content: bytes | Path | IO[bytes]) -> None:
        self._files.put(key, content)

    def put_durably(self, key: str, content: IO[bytes]) -> None:
        """As `put`, and the file outlasts a power cut."""
        self.put(key, content)
        for path in () if self._remote else (self._folder / key, (self._folder / key).parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def chunks(self, key: str) -> Iterator[bytes]:
        """The content as the store itself has it now, never from the cache."""
        with _found(key):
            yield from map(bytes, self._files.get(key).stream(min_chunk_size=2**20))

    def get(self, key: str) -> bytes:
        with _found(key):
            return self._files.get(key).bytes().to_bytes()

    def exists(self, key: str) -> bool:
        try:
            self._files.head(key)
        except FileNotFoundError:
            return False
        return True

    def path(self, key: str) -> Path:
        """A local file to read, for a key whose content never changes."""
        path = self._folder / key
        with _found(key):
            self._files.head(key)
        if self._remote and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as download:
                download.writelines(self._files.get(key).stream())
            Path(download.name).replace(path)
        return path

    def keys(self, folder: str) -> list[str]:
        return sorted(entry["path"] for batch in self._files.list(folder) for entry in batch)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            self._files.delete(key)

    def delete_folder(self, folder: str) -> None:
        for key in self.keys(folder):
            self.delete(key)
        shutil.rmtree(self._folder / folder, ignore_errors=True)


@contextmanager
def _found(key: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise NotFound(f"The store holds no {key}.") from error
