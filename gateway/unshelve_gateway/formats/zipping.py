"""A ZIP file that is sent as it is written."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Member:
    name: str
    chunks: Iterable[bytes]
    size: int = 0
    """Needed past 2 GiB, where a member's header takes another form."""
    is_text: bool = True


class _Sink(list[bytes]):
    def write(self, data: bytes) -> int:
        self.append(data)
        return len(data)

    def flush(self) -> None:
        """`drain` does that."""

    def drain(self) -> bytes:
        written = b"".join(self)
        self.clear()
        return written


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:  # type: ignore[call-overload]
        for member in members:
            with archive.open(_header(member), "w") as file:
                for chunk in member.chunks:
                    file.write(chunk)
                    yield sink.drain()
    yield sink.drain()


def _header(member: Member) -> zipfile.ZipInfo:
    """Images are deflated at level 0 and not stored, as readers that stream cannot find a stored member's end."""
    header = zipfile.ZipInfo(member.name, time.gmtime()[:6])
    header.file_size, header.external_attr, header.compress_type = member.size, 0o644 << 16, zipfile.ZIP_DEFLATED
    header._compresslevel = int(member.is_text)  # type: ignore[attr-defined]  # Public from Python 3.13 on.
    return header
