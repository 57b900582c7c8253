"""METS 1 and 2, read: which scan and text make each page, the pages' labels, and the description."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from lxml import etree
from pydantic import ValidationError

from unshelve.choices import TextRole
from unshelve.file_names import is_scan
from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, Description
from unshelve_core.errors import UnreadableFile
from unshelve_core.text import nfc, tidy
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import DUBLIN_CORE, XLINK, Element

# The Library of Congress's mapping from MODS to Dublin Core, for the elements that hold plain text.
_MODS = {
    "titleInfo/title": "title",
    "name/displayForm": "creator",
    "subject/topic": "subject",
    "abstract": "description",
    "originInfo/publisher": "publisher",
    "originInfo/dateIssued": "date",
    "originInfo/dateCreated": "date",
    "genre": "type",
    "identifier": "identifier",
    "language/languageTerm": "language",
    "subject/geographic": "coverage",
    "accessCondition": "rights",
}
_DERIVED = re.compile(r"THUMB|PREVIEW|\bMIN\b|BIN|CROP|DESKEW|DEWARP|SEG|DOWNLOAD")
_MASTER = re.compile(r"MASTER|ORIGINAL|ARCHIV|PRESERV|\bMAX\b")
_GROUND_TRUTH = re.compile(r"\bGT\b|GROUND.?TRUTH")


@dataclass(frozen=True)
class Entry:
    """A scan in its place in a document."""

    scan: PurePosixPath
    index: int | None = None
    """Where only one of the file's pages is meant."""
    label: str | None = None
    text: PurePosixPath | None = None
    is_ground_truth: bool = False


@dataclass(frozen=True)
class _File:
    path: PurePosixPath | None
    """None where it did not come with the METS file. Nothing is ever fetched."""
    address: str
    use: str


def read_mets(
    content: bytes, path: PurePosixPath, present: Collection[PurePosixPath], role: TextRole | None
) -> tuple[Description, list[Entry]]:
    root = xml.parse(content, str(path), remove_comments=True)
    if etree.QName(root).localname != "mets":
        raise UnreadableFile(f"{path} is named as a METS file, but its root is <{etree.QName(root).localname}>.")
    files = {file.get("ID"): _file(file, path, present) for file in root.iterfind("{*}fileSec//{*}file")}
    entries = [_entry(page, files, path, role) for page in _page_divisions(root, files)]
    return _description(root, path), entries


def _file(file: Element, mets: PurePosixPath, present: Collection[PurePosixPath]) -> _File:
    addresses = [nfc(place.get(f"{{{XLINK}}}href") or place.get("LOCREF", "")) for place in file.iterfind("{*}FLocat")]
    relative = [re.sub(r"^file:/*", "", each).replace("\\", "/") for each in addresses]
    paths = (
        PurePosixPath(posixpath.normpath(mets.parent / name))
        for each in relative
        for name in (nfc(unquote(each)), each)
    )
    use = " ".join(each.get("USE", "") for each in (file, *file.iterancestors())).upper().replace("_", " ")
    return _File(next((path for path in paths if path in present), None), "".join(addresses[:1]), use)


def _pointers(division: Element) -> Iterator[Element]:
    return (each for pointer in division.iterfind("{*}fptr") for each in pointer.iter() if each.get("FILEID"))


def _page_divisions(root: Element, files: dict[str | None, _File]) -> list[Element]:
    """The innermost divisions that point to files, in the physical map where there is one."""
    maps = sorted(root.iter("{*}structMap"), key=lambda each: each.get("TYPE", "").lower() != "physical")
    pages = [
        division
        for division in (maps[0].iter("{*}div") if maps else ())
        if any(each.get("FILEID") in files for each in _pointers(division)) and division.find("{*}div//{*}fptr") is None
    ]
    orders = [page.get("ORDER", "") for page in pages]
    ordered = len(set(orders)) == len(orders) and all(order.isdecimal() for order in orders)
    return sorted(pages, key=lambda page: int(page.get("ORDER", 0))) if ordered else pages


def _entry(page: Element, files: dict[str | None, _File], mets: PurePosixPath, role: TextRole | None) -> Entry:
    own = [(files[each.get("FILEID")], each) for each in _pointers(page) if each.get("FILEID") in files]
    scans = [(file.path, file.use, pointer) for file, pointer in own if file.path and _is_image(file.path, file.use)]
    if not scans:
        raise UnreadableFile(
            f"{mets} has a page whose image did not come with it; it names {own[0][0].address}. "
            "Send the files together, in a folder or a ZIP file."
        )
    scan, _, pointer = min(scans, key=lambda each: (bool(_DERIVED.search(each[1])), not _MASTER.search(each[1])))
    texts = [(file.path, file.use) for file, _ in own if file.path and file.path.suffix.lower() == ".xml"]
    marked = [(path, bool(_GROUND_TRUTH.search(use))) for path, use in texts if "TEI" not in use]
    text, is_truth = min(marked, key=lambda each: each[1] == (role is TextRole.FIRST_PASS), default=(None, False))
    number = re.fullmatch(r"page=([1-9][0-9]{0,5})", pointer.get("BEGIN", ""))
    label = tidy(page.get("ORDERLABEL", ""))[:500].strip("- ")
    return Entry(scan, int(number[1]) - 1 if number else None, label or None, text, is_truth)


def _is_image(path: PurePosixPath, use: str) -> bool:
    return is_scan(path) or (path.suffix.lower() not in (".xml", ".txt") and bool(_MASTER.search(use)))


def _description(root: Element, mets: PurePosixPath) -> Description:
    """That of the first descriptive section. Later ones describe chapters."""
    section = root.find(".//{*}xmlData") if root.find("{*}dmdSec") is None else root.find("{*}dmdSec")
    fields = defaultdict(list)
    for element, text in _fields(section) if section is not None else ():
        if text.strip():
            fields[element].append(text.strip())
    try:
        return Description.model_validate({"identifier": tidy(root.get("OBJID", "")) or None, "dublin_core": fields})
    except ValidationError as error:
        fault = error.errors()[0]
        raise UnreadableFile(f"{mets} has a field that cannot be kept: {fault['loc']}: {fault['msg']}") from error


def _fields(section: Element) -> Iterator[tuple[str, str]]:
    for element in section.iter(f"{{{DUBLIN_CORE}}}*", "{http://purl.org/dc/terms/}*"):
        if (name := etree.QName(element).localname) in DUBLIN_CORE_ELEMENTS:
            yield name, element.text or ""
    for mods in section.findall(".//{*}mods")[:1]:
        for path, name in _MODS.items():
            yield from ((name, each.text or "") for each in mods.iterfind("{*}" + path.replace("/", "/{*}")))
        for person in mods.iterfind("{*}name"):
            if person.find("{*}displayForm") is None:
                yield "creator", ", ".join(part.text or "" for part in person.iterfind("{*}namePart"))
