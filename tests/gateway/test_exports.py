import hashlib
import io
import unicodedata
import zipfile
from pathlib import Path

import lxml.html
import pytest
from lxml import etree
from PIL import Image

from tests.exported import by_pdfium, lines_in, schema
from tests.read_pages import add_read_document
from tests.suite import write_scan
from unshelve.choices import DocumentFormat, Layer, PageFormat
from unshelve.schemas.documents import Description, Document, DocumentText
from unshelve.sources import Source
from unshelve_core.errors import Conflict
from unshelve_core.messages.ocr import Scan, ScanPage
from unshelve_core.page import Box, Layout, Line, LineText, Word
from unshelve_gateway.database import now
from unshelve_gateway.documents.layers import overlay
from unshelve_gateway.formats.exports import PAGE_WRITERS
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.transcriptions import read_transcription

SCHEMAS = Path(__file__).parents[3] / "shared/data/formats/schemas"
needs_schemas = pytest.mark.skipif(not SCHEMAS.exists(), reason="The schemas are not beside the checkout.")
NAME = 'a <"&>; ŋ.png'
DOCUMENT = Document(id="d", name=NAME, identifier="MS <1>", sha256="0", size=1, pages=1, problem=None, created=now())
TEXTS = ["kʷa tʰa ma⁵⁵ 1½ ſ", '<b>&amp; "it\'s" 𐐷', "שלום 123 abc", "aṇṇi ẹ́", ""]
RECORD = Description(identifier="MS 12/<3>", dublin_core={"title": ["Tales & <songs>"], "creator": ["Hunt", "Boas"]})


def leaf(texts):
    """Its lines touch the edges of the page."""
    boxes = [Box(0, 150 * number, 800, min(150 * number + 40, 600)) for number in range(len(texts))]
    lines = [
        Line(id=str(number), region=str(number // 2), polygon=box.corners(), baseline=box.corners()[:2])
        for number, box in enumerate(boxes)
    ]
    read = [
        LineText(line=line.id, text=text, confidence=0.5, words=words(text, line.box))
        for line, text in zip(lines, texts, strict=True)
    ]
    layout = Layout(width=800, height=600, turn=270, lines=lines)
    page = overlay(1, layout, {Layer.FIRST_PASS: read}, "tesseract 5 Latin").model_copy(update={"label": "x<ii"})
    return Leaf(DOCUMENT, page, layout, NAME, ScanPage(scan=Scan(id="0" * 32, name=NAME)))


def words(text, line):
    boxes = (line._replace(left=100 * place, right=100 * place + 90) for place in range(8))
    return [Word(text=word, box=box, confidence=0.5) for word, box in zip(text.split(" "), boxes, strict=False) if word]


@needs_schemas
@pytest.mark.parametrize("texts", [TEXTS, [], ["a form\ffeed"]])
@pytest.mark.parametrize("format", [PageFormat.ALTO, PageFormat.PAGE])
def test_exports_pass_their_schemas(format, texts):
    schema(SCHEMAS, format).assertValid(etree.fromstring(PAGE_WRITERS[format](leaf(texts))))


@pytest.mark.parametrize("format", [PageFormat.ALTO, PageFormat.PAGE])
def test_a_page_survives_export_and_import(format):
    before = leaf(TEXTS)
    (again,) = read_transcription(PAGE_WRITERS[format](before), "page.xml", [(800, 600)])
    assert (again.lines, again.label, again.layout.turn) == (TEXTS, "x<ii", 270)
    assert [text.words for text in again.texts] == [text.words for text in before.page.lines]
    shapes = [[(line.id, line.polygon, line.baseline) for line in each.layout.lines] for each in (again, before)]
    assert shapes[0] == shapes[1]
    assert [line.region for line in again.layout.lines] == ["r1", "r1", "r2", "r2", "r3"]
    assert "tesseract 5 Latin" in again.engine


@pytest.mark.parametrize("parse", [etree.fromstring, lxml.html.fromstring])
def test_hocr_holds_the_stored_text_as_xml_and_as_html(parse):
    root = parse(PAGE_WRITERS[PageFormat.HOCR](leaf(TEXTS)))
    lines = root.xpath("//*[@class='ocr_line']")
    assert ["".join(line.itertext()) for line in lines] == TEXTS
    assert (lines[1].get("title"), lines[2].get("dir")) == ("bbox 0 150 800 190; textangle 270", "rtl")
    assert len(root.xpath("//*[@class='ocr_page']/@title")[0].split(";")) == 4


@pytest.fixture(scope="module")
def book(server):
    """Page 1 is a first pass with a corrected line, and page 2 is blank."""
    project = server.client.open_project("exports").name
    document = add_read_document(server, project, "kwa tha ma55 1l2 f\n" + "\n".join(TEXTS[1:3]) + "\nanni e", "")
    first, *_, last = server.client.page(document.id, 1).lines
    server.client.correct_line(document.id, 1, first.line, TEXTS[0])
    server.client.correct_line(document.id, 1, last.line, unicodedata.normalize("NFD", TEXTS[3]))
    server.client.archive.label(document.id, {next(server.client.archive.pages(document.id)).id: "xii"})
    return server.client.archive.describe(document.id, RECORD)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def first_page(content):
    return next(each for name, each in unzipped(content).items() if ".0001." in name)


def of_alto(content):
    lines = etree.fromstring(first_page(content)).iter("{*}TextLine")
    return [" ".join(word.get("CONTENT") for word in line.iter("{*}String")) for line in lines]


READERS = {
    "txt": lambda content: lines_in(content.decode()),
    "json": lambda content: lines_in(DocumentText.model_validate_json(content).pages[0].text),
    "tei": lambda content: [mark.tail[:-1] for mark in etree.fromstring(content).find(".//{*}ab").iter("{*}lb")],
    "pdf": lambda content: by_pdfium(content)[0],
    "mets": of_alto,
    "alto": of_alto,
    "page": lambda content: [
        line.findtext("{*}TextEquiv/{*}Unicode") for line in etree.fromstring(first_page(content)).iter("{*}TextLine")
    ],
    "hocr": lambda content: [
        line.text_content() for line in lxml.html.fromstring(first_page(content)).find_class("ocr_line")
    ],
    "page-txt": lambda content: lines_in(first_page(content).decode()),
}


@pytest.mark.parametrize("format", READERS)
def test_each_format_holds_the_stored_text_of_each_layer(server, book, format):
    def lines(layer):
        return READERS[format](server.http.get(f"/v1/documents/{book.id}/export/{format}?layer={layer}").content)

    assert lines(Layer.HUMAN) == lines(Layer.STANDARDIZED) == TEXTS[:4]
    assert lines(Layer.FIRST_PASS) == lines(Layer.CORRECTED) == ["kwa tha ma55 1l2 f", *TEXTS[1:3], "anni e"]


@pytest.mark.parametrize("format", READERS)
def test_each_format_records_what_made_it(server, book, format):
    engine = server.client.page(book.id, 1).engine
    reply = server.http.get(f"/v1/documents/{book.id}/export/{format}")
    assert engine in reply.headers["unshelve-engine"] and "typed by people" in reply.headers["unshelve-engine"]
    if "txt" not in format:
        assert engine.encode() in (first_page(reply.content) if reply.content[:2] == b"PK" else reply.content)


def test_a_corrected_line_keeps_the_boxes_of_its_words(server, book):
    read, typed = (server.client.page(book.id, 1, layer).lines[0] for layer in (Layer.FIRST_PASS, Layer.HUMAN))
    assert [word.box for word in typed.words] == [word.box for word in read.words]


def test_tei_has_the_record_and_ties_each_line_to_its_place(server, book):
    root = etree.fromstring(server.client.export(book.id, DocumentFormat.TEI))
    assert root.findtext(".//{*}titleStmt/{*}title") == "Tales & <songs>"
    assert root.findtext(".//{*}idno") == RECORD.identifier
    assert [mark.get("n") for mark in root.iter("{*}pb")] == ["xii", None]
    assert set(root.xpath("//@facs")) == {f"#{name}" for name in root.xpath("//@xml:id")}


def test_a_mets_package_lists_each_file_with_its_checksum(server, book):
    files = unzipped(server.client.export(book.id, DocumentFormat.METS))
    listed = {
        file[0].get("{http://www.w3.org/1999/xlink}href"): file.get("CHECKSUM")
        for file in etree.fromstring(files.pop("mets.xml")).iter("{*}file")
    }
    assert listed == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert next(server.client.archive.pages(book.id)).scan_id in listed.values()


@needs_schemas
def test_a_mets_package_passes_its_schema(server, book):
    schema(SCHEMAS, "mets").assertValid(etree.fromstring(unzipped(server.client.export(book.id, "mets"))["mets.xml"]))


def test_a_mets_package_comes_back_in_as_the_same_document(server, project, book, tmp_path):
    server.client.archive.save_export(book.id, DocumentFormat.METS, tmp_path / "book.zip")
    (again,) = server.client.upload(project, [tmp_path / "book.zip"])
    assert (again.identifier, again.catalogue_record, again.notes) == (book.identifier, book.catalogue_record, [])
    assert [page.label for page in server.client.archive.pages(again.id)] == ["xii", None]
    assert server.client.export(again.id) == server.client.export(book.id)


def test_a_pages_jpeg_has_the_size_that_its_boxes_refer_to(server, book):
    layout, image = server.client.page(book.id, 2).layout, server.client.export_page(book.id, 2, PageFormat.JPG)
    assert Image.open(io.BytesIO(image)).size == (layout.width, layout.height)


def test_ground_truth_holds_typed_lines_alone_with_baselines_inside_their_images(server, project, tmp_path):
    with pytest.raises(Conflict, match="no ground truth"):
        server.client.archive.save_ground_truth(project, tmp_path / "truth.zip")
    document = add_read_document(server, project, "not corrected", "one\ntwo")
    server.client.correct_line(document.id, 2, server.client.page(document.id, 2).lines[1].line, "ʈwo")
    page = write_scan(tmp_path / "page.tif", "The river runs north\nand the boats come home")
    (tmp_path / "page.gt.txt").write_text("The ɾiver runs north\nnot on the page at all\nand the ɓoats come home")
    Image.open(page).crop((50, 50, 450, 110)).save(tmp_path / "line.png")
    (tmp_path / "line.gt.txt").write_text("The ɾiver runs north")
    typed = [Source(tmp_path / name, name, tmp_path / f"{name[:4]}.gt.txt") for name in ("page.tif", "line.png")]
    server.client.upload(project, typed)
    server.client.archive.save_ground_truth(project, tmp_path / "truth.zip")
    files, found = unzipped((tmp_path / "truth.zip").read_bytes()), []
    assert b"page.tif, page 1: no line of the scan fits this: not on the page at all" in files["left-out.txt"]
    for name in (name for name in files if name.endswith(".xml")):
        width, height = Image.open(io.BytesIO(files[etree.fromstring(files[name]).findtext(".//{*}fileName")])).size
        (given,) = read_transcription(files[name], name, [(width, height)])
        assert all(x < width and y < height for line in given.layout.lines for x, y in line.polygon + line.baseline)
        found.append(given.lines)
    assert found == [["ʈwo"], ["The ɾiver runs north", "and the ɓoats come home"], ["The ɾiver runs north"]]
