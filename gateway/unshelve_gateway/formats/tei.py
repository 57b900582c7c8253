"""TEI P5: the description as its header, the lines' outlines as its facsimile, and the text with its breaks."""

from collections.abc import Iterator
from importlib.metadata import version
from urllib.parse import quote

from unshelve.choices import Layer
from unshelve_gateway.documents.tables import PageRow, pages_of
from unshelve_gateway.formats.edition import Edition
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.xml import DECLARATION, DUBLIN_CORE, attribute, elements, escape, write_points


def write(edition: Edition) -> Iterator[bytes]:
    yield f'{DECLARATION}<TEI xmlns="http://www.tei-c.org/ns/1.0">\n{_header(edition)}<facsimile>\n'.encode()
    yield from (_surface(row).encode() for row in pages_of(edition.db, edition.row))
    yield b"</facsimile>\n<text><body>\n"
    yield from ("".join(_text(edition.leaf(row, text), row.id)).encode() for row, text in edition.pages())
    yield b"</body></text>\n</TEI>\n"


def _header(edition: Edition) -> str:
    """The source is cited in TEI's own terms, and `xenoData` has the whole Dublin Core record."""
    fields = edition.document.catalogue_record
    cited = {"title": "title", "creator": "author", "publisher": "publisher", "date": "date", "identifier": "idno"}
    source = "".join(elements(tag, fields.get(element, [])) for element, tag in cited.items())
    record = "".join(elements(f"dc:{element}", values) for element, values in fields.items())
    return f"""<teiHeader>
<fileDesc>
<titleStmt>{elements("title", fields["title"])}{elements("author", fields.get("creator", []))}</titleStmt>
<publicationStmt>{elements("p", fields.get("rights", ["No statement of rights was given."]))}</publicationStmt>
<sourceDesc><bibl>{source}</bibl></sourceDesc>
</fileDesc>
<encodingDesc><appInfo><application ident="Unshelve" version="{version("unshelve")}">
<label>{escape(edition.provenance)}</label>
</application></appInfo></encodingDesc>
<xenoData xmlns:dc="{DUBLIN_CORE}">{record}</xenoData>
</teiHeader>
"""


def _surface(row: PageRow) -> str:
    address = quote(row.scan_name) + f"#page={row.index + 1}" * bool(row.index)
    zones = "".join(
        f'<zone xml:id="p{row.id[:12]}_{line.id}" points="{write_points(line.polygon)}"/>\n'
        for line in (row.layout.lines if row.layout else [])
    )
    corners = f'ulx="0" uly="0" lrx="{row.width}" lry="{row.height}"'
    return f'<surface xml:id="p{row.id[:12]}" {corners}>\n<graphic url="{address}"/>\n{zones}</surface>\n'


def _text(leaf: Leaf, page_id: str) -> Iterator[str]:
    """A line's text is all that stands between its `lb` and the line feed."""
    layers = dict(zip((line.line for line in leaf.page.lines), leaf.page.layers, strict=True))
    yield f'<pb facs="#p{page_id[:12]}"{attribute("n", leaf.page.label)}/>\n'
    for region in leaf.regions():
        yield "<ab>\n"
        for line, text in region.lines:
            kind = ' type="human"' * (layers[line.id] is Layer.HUMAN)
            yield f'<lb facs="#p{page_id[:12]}_{line.id}"{kind}/>{escape(text.text)}\n'
        yield "</ab>\n"
    if not leaf.layout.lines:
        yield "<ab/>\n" if leaf.page.layout else '<ab><gap reason="unread"/></ab>\n'
