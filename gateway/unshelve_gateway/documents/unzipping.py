"""The files of a ZIP file. Each is stored under its checksum, so its name never becomes a path."""

import shutil
import tempfile
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import PurePosixPath

from unshelve.file_names import is_litter
from unshelve.schemas.custody import MOST_FILES_A_DOCUMENT
from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_gateway.documents.originals import Stored, keep
from unshelve_gateway.settings import store

_MOST_BYTES = 64 * 2**30
_MOST_GROWTH = 200
"""Times the ZIP file's own size. Uncompressed TIFFs of nearly empty pages grow about half as much."""
_ALWAYS_ALLOWED_BYTES = 2**30
_BYTES_IN_MEMORY = 8 * 2**20
_FILES_AT_ONCE = 4
"""Most of the time goes in waiting for the disk."""


def is_zip(file: Stored) -> bool:
    with store().path(file.scan.key).open("rb") as content:
        return content.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def unzip(file: Stored) -> list[Stored]:
    try:
        with zipfile.ZipFile(store().path(file.scan.key)) as archive:
            members = [member for member in archive.infolist() if _is_content(member)]
            _check(file, members)
            with ThreadPoolExecutor(_FILES_AT_ONCE) as threads:
                return list(threads.map(partial(_keep, archive), members))
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise UnreadableFile(f"{file.name} is a damaged or cut ZIP file: {error}") from error


def _name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without saying so, and `zipfile` then takes them for DOS's code page."""
    name = member.filename
    if not member.flag_bits & 0x800:
        as_utf_8 = name.encode("cp437", errors="replace").decode(errors="replace")
        name = name if "\ufffd" in as_utf_8 else as_utf_8
    return name.replace("\\", "/")


def _is_content(member: zipfile.ZipInfo) -> bool:
    return not _name(member).endswith("/") and not any(map(is_litter, PurePosixPath(_name(member)).parts))


def _check(file: Stored, members: list[zipfile.ZipInfo]) -> None:
    """`zipfile` never gives more bytes than a member declares."""
    if len(members) > MOST_FILES_A_DOCUMENT:
        raise TooLarge(f"{file.name} holds {len(members):,} files, and the limit is {MOST_FILES_A_DOCUMENT:,}.")
    most = min(max(_MOST_GROWTH * file.size, _ALWAYS_ALLOWED_BYTES), _MOST_BYTES)
    if (size := sum(member.file_size for member in members)) > most:
        raise TooLarge(f"{file.name} unpacks to {size:,} bytes, and its limit is {most:,}. Send its files as a folder.")
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableFile(f"{file.name} is a ZIP file that needs a password.")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UnreadableFile(f"{file.name} is packed by another method than Deflate. Send its files as a folder.")


def _keep(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Stored:
    with archive.open(member) as packed, tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as unpacked:
        shutil.copyfileobj(packed, unpacked)
        return keep(_name(member), unpacked)
