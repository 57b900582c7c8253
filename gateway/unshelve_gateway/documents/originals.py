"""Keeping files byte for byte."""

import hashlib
import re
from dataclasses import dataclass
from typing import IO

from unshelve_core.errors import TooLarge
from unshelve_core.messages.ocr import Scan
from unshelve_core.text import nfc
from unshelve_gateway.settings import store

_MOST_TEXT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Stored:
    """A file in the store. It lies there under its SHA-256, so one that comes twice is kept once."""

    name: str
    sha256: str
    size: int

    @property
    def scan(self) -> Scan:
        return Scan(id=self.sha256, name=self.name)

    def small_content(self) -> bytes:
        with store().path(self.scan.key).open("rb") as file:
            return read_small(self.name, file)


def clean_name(name: str | None) -> str:
    return nfc(re.sub(r"[\x00-\x1f\x7f]", " ", name or "unnamed"))[-1000:]


def read_small(name: str, file: IO[bytes]) -> bytes:
    """For a text file, which is read whole."""
    content = file.read(_MOST_TEXT_BYTES + 1)
    if len(content) > _MOST_TEXT_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {_MOST_TEXT_BYTES // 2**20} MiB for a text file.")
    return content


def keep(name: str | None, file: IO[bytes]) -> Stored:
    """It is written even where the store has it, so that sending a file again mends a damaged copy."""
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    stored = Stored(clean_name(name), digest, file.tell())
    file.seek(0)
    store().put_durably(stored.scan.key, file)
    return stored
