"""Finding the scans in the paths that a user names, and the transcriptions beside them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from unshelve_core.errors import InvalidInput, NotFound

_SCAN_SUFFIXES = {".bmp", ".gif", ".j2k", ".jp2", ".jpeg", ".jpg", ".pbm", ".pdf", ".pgm", ".png", ".pnm", ".ppm"}
_SCAN_SUFFIXES |= {".tif", ".tiff", ".webp"}
_TRANSCRIPTION_SUFFIXES = (".gt.txt", ".xml", ".txt")
_LITTER = {"Thumbs.db", "desktop.ini", "__MACOSX"}


@dataclass(frozen=True)
class Source:
    """A scan to upload."""

    path: Path
    name: str
    """Its path below the folder that the user named."""
    transcription: Path | None = None

    @property
    def stem(self) -> str:
        return os.path.splitext(self.name)[0]  # noqa: PTH122


@dataclass(frozen=True)
class Found:
    scans: list[Source]
    passed_over: list[Path]
    """The other files in the folders, but for hidden ones and what file browsers leave behind."""


def find_scans(paths: Iterable[Path]) -> Found:
    """The scans in `paths`, those of a folder in natural order. A file that is named outright counts as a scan."""
    scans: dict[Path, Source] = {}
    passed_over = []
    for path in paths:
        if not path.exists():
            raise NotFound(f"There is no file or folder {path}.")
        root, files = (path, sorted(_walk(path), key=_natural_order)) if path.is_dir() else (path.parent, [path])
        for file in files:
            if file == path or file.suffix.lower() in _SCAN_SUFFIXES:
                scans.setdefault(file.absolute(), Source(file, file.relative_to(root).as_posix()))
            else:
                passed_over.append(file)
    if not scans:
        raise InvalidInput(f"There is no image or PDF in {', '.join(map(str, paths))}.")
    return Found(list(scans.values()), passed_over)


def find_transcribed(paths: Iterable[Path]) -> Found:
    """As `find_scans`, with the first of `NAME.gt.txt`, `NAME.xml` and `NAME.txt` that lies beside each scan."""
    found = find_scans(paths)
    scans = [scan for scan in found.scans if not scan.name.lower().endswith(_TRANSCRIPTION_SUFFIXES)]
    folders = {scan.path.parent for scan in scans}
    files = {_key(file.parent, file.stem, file.suffix): file for folder in folders for file in folder.iterdir()}
    paired = [replace(scan, transcription=_transcription_of(scan.path, files)) for scan in scans]
    used = {scan.transcription for scan in paired}
    named_outright = [scan.path for scan in found.scans if scan.name.lower().endswith(_TRANSCRIPTION_SUFFIXES)]
    return Found(paired, [file for file in found.passed_over + named_outright if file not in used])


def _transcription_of(scan: Path, files: dict[tuple[Path, str], Path]) -> Path | None:
    keys = (_key(scan.parent, scan.stem, suffix) for suffix in _TRANSCRIPTION_SUFFIXES)
    return next((files[key] for key in keys if key in files), None)


def _key(folder: Path, stem: str, suffix: str) -> tuple[Path, str]:
    """Blind to the case of suffixes, and to the Unicode form in which a file system keeps names."""
    return folder, unicodedata.normalize("NFC", re.sub(r"(?i)\.gt$", ".gt", stem)) + suffix.lower()


def _walk(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if not entry.name.startswith(".") and entry.name not in _LITTER:
            yield from _walk(entry) if entry.is_dir() else [entry]


def _natural_order(file: Path) -> tuple[list[list[str | int]], Path]:
    """Page 2 before page 10."""
    runs = (re.split(r"([0-9]+)", part.casefold()) for part in file.parts)
    return [[int(run) if place % 2 else run for place, run in enumerate(part)] for part in runs], file
