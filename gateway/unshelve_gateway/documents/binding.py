"""Many files as one document: in the order of their METS file, or else of their names."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import zip_longest
from pathlib import PurePosixPath

from unshelve.choices import TextRole
from unshelve.file_names import TextFiles, is_mets, is_scan, natural_order
from unshelve.schemas.documents import Description
from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_gateway.documents.drafts import Draft, NewPage, pages_in
from unshelve_gateway.documents.originals import Stored
from unshelve_gateway.formats.mets_reading import Entry, read_mets
from unshelve_gateway.formats.transcriptions import read_transcription
from unshelve_gateway.settings import settings

_MOST_NAMED = 20


def bind(name: str, files: Sequence[Stored], role: TextRole | None) -> Draft:
    """Without a `role`, only text that is marked as ground truth is taken for it, and the rest for a first pass."""
    by_path = {PurePosixPath(file.name): file for file in files}
    if len(by_path) < len(files):
        raise UnreadableFile(f"{name} holds two files of one name. Rename one.")
    mets = _the_mets(name, list(by_path))
    if mets:
        description, entries = read_mets(by_path[mets].small_content(), mets, set(by_path), role)
    else:
        description, entries = Description(), _by_names(list(by_path), role)
    if not entries:
        raise UnreadableFile(f"{name} holds no image or PDF.")
    pages, notes = _pages(entries, by_path, role)
    used = {mets, *(path for entry in entries for path in (entry.scan, entry.text))}
    return Draft(name, list(files), pages, description, notes + _passed_over([p for p in by_path if p not in used]))


def with_text(pages: Sequence[NewPage], file: Stored, role: TextRole) -> list[NewPage]:
    """The pages with the text that this file holds for the first of them."""
    texts = read_transcription(file.small_content(), file.name, [page.size for page in pages])
    if role is TextRole.FIRST_PASS and any(text.lines and not text.layout for text in texts):
        raise UnreadableFile(
            f"{file.name} cannot be a first pass: it must be ALTO or PAGE that has its scan's shape "
            "and a position for each line."
        )
    return [page.with_text(text, role) if text else page for page, text in zip_longest(pages, texts)]


def _the_mets(name: str, paths: Sequence[PurePosixPath]) -> PurePosixPath | None:
    found = [path for path in paths if is_mets(path)]
    if len(found) > 1:
        raise UnreadableFile(f"{name} holds {len(found)} METS files, such as {found[0]} and {found[1]}. Send one each.")
    return found[0] if found else None


def _by_names(paths: Sequence[PurePosixPath], role: TextRole | None) -> list[Entry]:
    texts, entries = TextFiles(paths), []
    for scan in sorted(filter(is_scan, paths), key=natural_order):
        text = texts.beside(scan, role)
        marked = text is not None and text.name.lower().endswith(".gt.txt")
        usable = text and (marked or role or text.suffix.lower() == ".xml")
        entries.append(Entry(scan, text=text if usable else None, is_ground_truth=marked))
    return entries


def _pages(
    entries: Sequence[Entry], files: dict[PurePosixPath, Stored], role: TextRole | None
) -> tuple[list[NewPage], list[str]]:
    """A damaged scan keeps its place, and a text that cannot be used leaves its page to be read."""
    scans = list(dict.fromkeys(entry.scan for entry in entries))
    with ThreadPoolExecutor(2 * settings().cores) as threads:
        inspected = dict(zip(scans, threads.map(_pages_or_one_damaged, (files[scan] for scan in scans)), strict=True))
    pages, notes = [], []
    for entry in entries:
        own = inspected[entry.scan]
        if entry.index is not None:
            own = own[entry.index : entry.index + 1] or [NewPage(files[entry.scan].scan, entry.index)]
        try:
            if entry.text:
                marked = TextRole.GROUND_TRUTH if entry.is_ground_truth else TextRole.FIRST_PASS
                own = with_text(own, files[entry.text], role or marked)
        except (UnreadableFile, TooLarge) as error:
            notes.append(f"Text passed over: {error}")
        pages += [replace(own[0], label=entry.label), *own[1:]]
    return pages, notes


def _pages_or_one_damaged(file: Stored) -> list[NewPage]:
    try:
        return pages_in(file) or [NewPage(file.scan)]
    except UnreadableFile:
        return [NewPage(file.scan)]


def _passed_over(paths: Sequence[PurePosixPath]) -> list[str]:
    more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
    return [f"Kept, but used for no page: {', '.join(map(str, paths[:_MOST_NAMED]))}{more}"] if paths else []
