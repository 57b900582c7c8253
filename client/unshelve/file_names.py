"""What the names in a folder or a ZIP file mean. The commands and the gateway both go by these rules."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath, PurePosixPath
from typing import Generic, TypeVar

from unshelve.choices import TextRole

P = TypeVar("P", bound=PurePath)

FAILED_SUFFIX = "failed.txt"
"""In a ZIP file of pages, the note that stands for a page that could not be written."""
_SCAN_SUFFIXES = {".bmp", ".gif", ".j2k", ".jp2", ".jpeg", ".jpg", ".jpf", ".jpx", ".pbm", ".pdf", ".pgm", ".png"}
_SCAN_SUFFIXES |= {".pnm", ".ppm", ".tif", ".tiff", ".webp"}
_TEXT_SUFFIXES = (".gt.txt", ".xml", ".page.xml", ".alto.xml", ".0001.page.xml", ".0001.alto.xml", ".txt")
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


def is_scan(path: PurePath) -> bool:
    return path.suffix.lower() in _SCAN_SUFFIXES


def is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def is_text(path: PurePath) -> bool:
    return path.name.lower().endswith(_TEXT_SUFFIXES)


def is_mets(path: PurePath) -> bool:
    return re.search(r"(^|[._ -])mets([._ -].*)?\.xml$", path.name.lower()) is not None


def is_litter(name: str) -> bool:
    """A hidden file or folder, or one that a file browser left behind."""
    return (name.startswith(".") and name != "..") or name.lower() in _LITTER


def stem_of(name: str) -> str:
    """Without the suffix of a scan or a ZIP file. Any other dot is part of the name, as in a folder `MS.12`."""
    path = PurePosixPath(name)
    return name.removesuffix(path.suffix) if is_scan(path) or is_zip(path) else name


def safe_name(name: str) -> str:
    """The last part of a name, such that any file system takes it and it leads to no other folder."""
    last = re.sub(r'[\x00-\x1f\\:*?"<>|]', "_", name.rpartition("/")[2])
    return last.encode()[-200:].decode(errors="ignore").strip(". ") or "unnamed"


def safe_path(name: str) -> str:
    return "/".join(safe_name(part) for part in name.split("/") if part.strip(".")) or "unnamed"


def natural_order(path: PurePath) -> tuple[list[list[str | int]], str]:
    """Page 2 before page 10, and `2.tif` before `2a.tif` and `2-back.tif`."""
    parts = (unicodedata.normalize("NFC", part).casefold() for part in (*path.parent.parts, path.stem))
    runs = (re.split(r"(\d+)", part) for part in parts)
    return [[int(run) if place % 2 else run for place, run in enumerate(part)] for part in runs], str(path)


class TextFiles(Generic[P]):
    """Finds the text beside a scan, blind to the case of suffixes and to the Unicode form of names."""

    def __init__(self, files: Iterable[P]) -> None:
        self._files = {
            _key(file.parent, file.name[: -len(suffix)], suffix): file
            for file in files
            for suffix in _TEXT_SUFFIXES
            if file.name.lower().endswith(suffix)
        }

    def beside(self, scan: P, role: TextRole | None = None) -> P | None:
        """Plain text has no positions, so it cannot be a first pass."""
        suffixes = (each for each in _TEXT_SUFFIXES if role is not TextRole.FIRST_PASS or each.endswith(".xml"))
        keys = (_key(scan.parent, scan.stem, suffix) for suffix in suffixes)
        return next((self._files[key] for key in keys if key in self._files), None)


def _key(folder: PurePath, stem: str, suffix: str) -> tuple[PurePath, str]:
    return folder, unicodedata.normalize("NFC", stem) + suffix
