"""A METS package: a ZIP file of the original scans, an ALTO file for each page, and `mets.xml`, which ties them."""

import hashlib
import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from sqlmodel import select

from unshelve.choices import PageFormat
from unshelve.file_names import safe_name
from unshelve_core.images import may_have_several_pages
from unshelve_gateway.database import now
from unshelve_gateway.documents.tables import OriginalRow, PageRow
from unshelve_gateway.formats import alto
from unshelve_gateway.formats.edition import Edition
from unshelve_gateway.formats.xml import DECLARATION, DUBLIN_CORE, XLINK, attribute, elements, escape
from unshelve_gateway.formats.zipping import Member, zipped
from unshelve_gateway.settings import store


@dataclass
class _Contents:
    """The elements of `mets.xml`, gathered while the files are sent."""

    scans: dict[str, str] = field(default_factory=dict)
    """Each file's name in the package, by its checksum."""
    masters: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)


def write(edition: Edition) -> Iterator[bytes]:
    return zipped(_members(edition))


def _members(edition: Edition) -> Iterator[Member]:
    db, document, contents = edition.db, edition.row.id, _Contents()
    sizes = dict(db.exec(select(OriginalRow.sha256, OriginalRow.size).where(OriginalRow.document_id == document)).all())
    for number, (row, text) in enumerate(edition.pages(), 1):
        if row.scan_id not in contents.scans:
            yield _original(contents, row, sizes[row.scan_id])
        image = contents.scans[row.scan_id].rpartition("/")[2]
        content, name = alto.write(edition.leaf(row, text, image)), PageFormat.ALTO.file_name("alto/page", number)
        checksum = hashlib.sha256(content).hexdigest()
        contents.texts.append(_file(f"alto_{number}", name, "application/alto+xml", len(content), checksum))
        contents.pages.append(_page(number, row))
        yield Member(name, [content])
    yield Member("mets.xml", [_mets(edition, contents).encode()])


def _original(contents: _Contents, row: PageRow, size: int) -> Member:
    name = contents.scans[row.scan_id] = f"originals/{len(contents.scans) + 1:04}_{safe_name(row.scan_name)}"
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    contents.masters.append(_file(f"scan_{row.scan_id}", name, kind, size, row.scan_id))
    return Member(name, store().chunks(row.scan.key), size, is_text=False)


def _file(file_id: str, name: str, kind: str, size: int, sha256: str) -> str:
    return (
        f'<file ID="{file_id}" MIMETYPE="{kind}" SIZE="{size}" CHECKSUMTYPE="SHA-256" CHECKSUM="{sha256}">'
        f'<FLocat LOCTYPE="URL" xlink:href="{quote(name)}"/></file>\n'
    )


def _page(number: int, row: PageRow) -> str:
    shares_file = row.index > 0 or may_have_several_pages(store().path(row.scan.key))
    scan = f'FILEID="scan_{row.scan_id}"'
    pointer = f'<fptr><area {scan} BEGIN="page={row.index + 1}"/></fptr>' if shares_file else f"<fptr {scan}/>"
    order = f'ORDER="{number}"' + attribute("ORDERLABEL", row.label)
    return f'<div ID="page_{number}" TYPE="page" {order}>{pointer}<fptr FILEID="alto_{number}"/></div>\n'


def _mets(edition: Edition, contents: _Contents) -> str:
    fields = edition.document.catalogue_record
    names = attribute("OBJID", edition.row.identifier) + attribute("LABEL", fields["title"][0])
    record = "".join(elements(f"dc:{element}", values) for element, values in fields.items())
    spaces = f'xmlns="http://www.loc.gov/METS/" xmlns:xlink="{XLINK}" xmlns:dc="{DUBLIN_CORE}"'
    return f"""{DECLARATION}<mets {spaces}{names}>
<metsHdr CREATEDATE="{now().isoformat(timespec="seconds")}">
<agent ROLE="CREATOR" TYPE="OTHER" OTHERTYPE="SOFTWARE"><name>{escape(edition.provenance)}</name></agent>
</metsHdr>
<dmdSec ID="description"><mdWrap MDTYPE="DC"><xmlData>{record}</xmlData></mdWrap></dmdSec>
<fileSec>
<fileGrp USE="MASTER">\n{"".join(contents.masters)}</fileGrp>
<fileGrp USE="FULLTEXT">\n{"".join(contents.texts)}</fileGrp>
</fileSec>
<structMap TYPE="PHYSICAL">
<div ID="pages" TYPE="physSequence" DMDID="description">\n{"".join(contents.pages)}</div>
</structMap>
</mets>
"""
