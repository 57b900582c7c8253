from pathlib import Path

import lxml.html
import pytest
from lxml import etree

from unshelve.choices import Layer, PageFormat
from unshelve.schemas.documents import Document
from unshelve_core.page import Box, Layout, Line, LineText, Word
from unshelve_gateway.database import now
from unshelve_gateway.documents.layers import overlay
from unshelve_gateway.formats.exports import PAGE_WRITERS
from unshelve_gateway.formats.transcriptions import read_transcription

SCHEMAS = Path(__file__).parents[3] / "shared/data/formats/schemas"
DOCUMENT = Document(id="d", name='a <"&> ŋ.png', sha256="0", size=1, pages=1, problem=None, created=now())
TEXTS = ["kʷa tʰa ma⁵⁵ 1½ ſ", '<b>&amp; "it\'s" 𐐷', "שלום 123 abc", "typed by a person", ""]


def sample(texts):
    boxes = [Box(0, 50 * number, 800, 50 * number + 40) for number in range(len(texts))]
    lines = [
        Line(id=str(number), region=str(number // 2), polygon=box.corners(), baseline=box.corners()[:2])
        for number, box in enumerate(boxes)
    ]
    read = [
        LineText(line=line.id, text=text, confidence=0.5, words=words(text, line.box) if "person" not in text else [])
        for line, text in zip(lines, texts, strict=True)
    ]
    return overlay(1, Layout(width=800, height=600, turn=270, lines=lines), {Layer.FIRST_PASS: read}, "tesseract")


def words(text, box):
    return [Word(text=word, box=box, confidence=0.5) for word in text.split(" ") if word]


def export(format, texts):
    page = sample(texts)
    return PAGE_WRITERS[format](DOCUMENT, page, page.layout)


class LocalXlink(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(SCHEMAS / "xlink.xsd"), context) if "xlink" in url else None


@pytest.mark.skipif(not SCHEMAS.exists(), reason="The ALTO and PAGE schemas are not beside the checkout.")
@pytest.mark.parametrize("texts", [TEXTS, [], ["a form\ffeed"]])
@pytest.mark.parametrize(
    ("format", "schema"), [(PageFormat.ALTO, "alto/alto-4-4.xsd"), (PageFormat.PAGE, "page/2019-07-15/pagecontent.xsd")]
)
def test_exports_pass_their_schemas(format, schema, texts):
    parser = etree.XMLParser()
    parser.resolvers.add(LocalXlink())
    etree.XMLSchema(etree.parse(SCHEMAS / schema, parser)).assertValid(etree.fromstring(export(format, texts)))


@pytest.mark.parametrize("format", [PageFormat.ALTO, PageFormat.PAGE])
def test_text_and_lines_survive_export_and_import(format):
    (again,) = read_transcription(export(format, TEXTS), "page.xml", [(800, 600)])
    assert again.lines == TEXTS
    shapes = [[(line.polygon, line.baseline) for line in page.layout.lines] for page in (again, sample(TEXTS))]
    assert shapes[0] == shapes[1]


@pytest.mark.parametrize("parse", [etree.fromstring, lxml.html.fromstring])
def test_hocr_holds_the_stored_text_as_xml_and_as_html(parse):
    lines = parse(export(PageFormat.HOCR, TEXTS)).xpath("//*[@class='ocr_line']")
    assert ["".join(line.itertext()).strip() for line in lines] == TEXTS
    assert (lines[1].get("title"), lines[2].get("dir")) == ("bbox 0 50 800 90", "rtl")
