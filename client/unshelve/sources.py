"""Finding the scans in the paths that a user names, and the transcriptions beside them."""

import html
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from unshelve.choices import TextRole
from unshelve.file_names import TextFiles, is_litter, is_mets, is_scan, is_text, is_zip, natural_order
from unshelve_core.errors import InvalidInput, NotFound


@dataclass(frozen=True)
class Source:
    """What becomes one document: a scan, a ZIP file, or a folder whose files are bound together."""

    path: Path
    name: str
    """Its path below the folder that the user named."""
    transcription: Path | None = None
    members: tuple[Path, ...] = ()
    """A folder's files."""
    text_as: TextRole | None = None

    @property
    def may_have_text(self) -> bool:
        return bool(self.transcription or self.members or is_zip(self.path))

    @property
    def files(self) -> tuple[Path, ...]:
        return self.members or tuple(filter(None, (self.path, self.transcription)))

    @property
    def stem(self) -> str:
        return self.name if self.members else os.path.splitext(self.name)[0]  # noqa: PTH122


@dataclass(frozen=True)
class Found:
    scans: list[Source]
    passed_over: list[Path]
    """The other files in the folders, but for hidden ones and what file browsers leave behind."""


def find_scans(paths: Iterable[Path], bind: bool = False, leaving_out: Path | None = None) -> Found:
    """The scans in `paths`, those of a folder in natural order. A file that is named outright counts as a scan.

    A METS file that is named brings the files that it lists. With `bind`, every folder of images is one source.
    `leaving_out` is a subfolder that is not searched.
    """
    scans: dict[Path, Source] = {}
    passed_over = []
    for path in paths:
        sources, others = _sources_in(path, bind, leaving_out)
        passed_over += others
        for source in sources:
            scans.setdefault(source.path.absolute(), source)
    if not scans:
        raise InvalidInput(f"There is no image or PDF in {', '.join(map(str, paths))}.")
    return Found(list(scans.values()), passed_over)


def find_transcribed(
    paths: Iterable[Path], bind: bool = False, text_as: TextRole | None = TextRole.GROUND_TRUTH
) -> Found:
    """As `find_scans`, with the first of `NAME.gt.txt`, `NAME.xml` and `NAME.txt` that lies beside each scan."""
    found = find_scans(paths, bind)
    named_outright = [scan.path for scan in found.scans if is_text(scan.path) and not scan.members]
    scans = [scan for scan in found.scans if scan.members or not is_text(scan.path)]
    texts = TextFiles(file for folder in {scan.path.parent for scan in scans} for file in folder.iterdir())
    paired = [
        replace(scan, transcription=None if scan.members else texts.beside(scan.path, text_as), text_as=text_as)
        for scan in scans
    ]
    used = {scan.transcription for scan in paired}
    return Found(paired, [file for file in found.passed_over + named_outright if file not in used])


def _sources_in(path: Path, bind: bool, leaving_out: Path | None) -> tuple[list[Source], list[Path]]:
    if not path.exists():
        raise NotFound(f"There is no file or folder {path}.")
    if path.is_dir():
        return _sources_in_folder(path, bind, leaving_out)
    return [_book(path.parent, _named_in(path), path.parent) if is_mets(path) else Source(path, path.name)], []


def _named_in(mets: Path) -> list[Path]:
    """The METS file, and the files below its folder that it mentions. It may lie among others that are private."""
    addresses = re.findall(r"""(?:href|LOCREF)\s*=\s*(["'])(.*?)\1""", mets.read_text("utf-8", errors="replace"))
    last_parts = [re.split(r"[/\\]", html.unescape(address))[-1] for _, address in addresses]
    names = {unicodedata.normalize("NFC", form) for name in last_parts for form in (name, unquote(name))}
    mentioned = (file for file in _walk(mets.parent, None) if unicodedata.normalize("NFC", file.name) in names)
    return [mets, *(file for file in mentioned if not is_mets(file))]


def _sources_in_folder(path: Path, bind: bool, leaving_out: Path | None) -> tuple[list[Source], list[Path]]:
    files = sorted(_walk(path, leaving_out), key=natural_order)
    described = {file.parent for file in files if bind and is_mets(file)}
    books = described | {
        file.parent for file in files if bind and _is_page(file) and described.isdisjoint(file.parents)
    }
    members: dict[Path, list[Path]] = {}
    for file in files:
        book = next((folder for folder in file.parents if folder in books), None)
        stands_alone = book not in described and _is_source(file) and not _is_page(file)
        members.setdefault(file if book is None or stands_alone else book, []).append(file)
    sources = [
        _book(key, own, path) if key in books else Source(key, key.relative_to(path).as_posix())
        for key, own in members.items()
        if key in books or _is_source(key)
    ]
    return sources, [key for key in members if key not in books and not _is_source(key)]


def _is_source(file: Path) -> bool:
    return is_scan(file) or is_zip(file)


def _is_page(file: Path) -> bool:
    return is_scan(file) and file.suffix.lower() != ".pdf"


def _book(folder: Path, files: Iterable[Path], root: Path) -> Source:
    name = folder.resolve().name if folder == root else folder.relative_to(root).as_posix()
    return Source(folder, name, members=tuple(sorted(files, key=natural_order)))


def _walk(folder: Path, leaving_out: Path | None) -> Iterator[Path]:
    for entry in folder.iterdir():
        if is_litter(entry.name):
            continue
        if not entry.is_dir():
            yield entry
        elif not (leaving_out and entry.resolve() == leaving_out.resolve()):
            yield from _walk(entry, leaving_out)
