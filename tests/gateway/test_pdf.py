import io
import random
import shutil

import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image

from tests.exported import by_pdfium, by_pdftotext
from tests.read_pages import add_read_document
from tests.suite import page_image, write_scan
from unshelve.choices import DocumentFormat
from unshelve.schemas.documents import Description
from unshelve.sources import Source
from unshelve_core.images import picture
from unshelve_core.text import tidy

RIVER = ["The river runs north", "and the boats come home"]
HEBREW, LATIN = "בראשית ברא אלהים את השמים ואת הארץ", "In the beginning were the heavens and the earth"
LINES = [
    "kʷa tʰa ma⁵⁵ 1½ ſ",
    "שלום 123 abc",
    "Æſop œuvre Ꜳ ĳ ß",
    "ᐃᓄᒃᑎᑐᑦ ᓀᐦᐃᔭᐍᐏᐣ",
    "𐐷𐐯𐑅 𐓏𐓘𐓻𐓘𐓻𐓟 𞤀𞤣𞤤𞤢𞤥",
    "हिन्दी क्षत्रिय कि",
    "قال (ابن سينا) «نعم»، ص 12.5 “هنا”…",
    "שָׁלוֹם עֲלֵיכֶם",
    "the word שלום עליכם means peace.",
    "a line that is hyphen-",
    "ated (and bracketed).",
]
READERS = [
    by_pdfium,
    pytest.param(by_pdftotext, marks=pytest.mark.skipif(not shutil.which("pdftotext"), reason="No Poppler.")),
]


@pytest.fixture(scope="module")
def hard_texts(server):
    """Each line alone, on a page of either direction, and random mixtures of all that makes order hard."""
    chance, letters = random.Random(5), "אבגדהוזח" * 2 + "abcdef12.,-()!:«\u05b0\u05bc      "
    mixtures = [[tidy("א" + "".join(chance.choices(letters, k=16)))] for _ in range(60)]
    pages = [[line] for line in LINES] + [LINES + [HEBREW] * 5, LINES + [LATIN] * 3] + mixtures
    pages = [list(map(tidy, lines)) for lines in pages]
    document = add_read_document(server, server.client.open_project("pdf").name, *map("\n".join, pages))
    return pages, server.client.export(document.id, DocumentFormat.PDF)


@pytest.mark.parametrize("read", READERS)
def test_text_taken_from_the_pdf_equals_the_stored_text(hard_texts, read):
    pages, pdf = hard_texts
    assert read(pdf) == pages


def test_a_long_pdf_is_well_formed_and_numbered_throughout(hard_texts):
    pages, content = hard_texts
    with pikepdf.open(io.BytesIO(content)) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert [page.label for page in pdf.pages] == [str(number + 1) for number in range(len(pages))]
        assert "Unshelve" in pdf.open_metadata()["xmp:CreatorTool"]


@pytest.mark.parametrize("read", READERS)
def test_ligatures_are_stored_as_they_are_though_pdfium_spells_out_the_latin_ones(server, project, read):
    document = add_read_document(server, project, "ﬁne ﬄy")
    assert read(server.client.export(document.id, "pdf")) == [["fine ffly" if read is by_pdfium else "ﬁne ﬄy"]]


def test_the_pdf_has_the_record_and_the_printed_labels(server, project):
    document = add_read_document(server, project, "one", "two")
    fields = {"title": ["Tales <ŋ>"], "creator": ["Hunt", "Boas"], "date": ["c. 1900"], "subject": ["myth"]}
    server.client.archive.describe(document.id, Description(identifier="MS 1", dublin_core=fields))
    server.client.archive.label(document.id, {next(server.client.archive.pages(document.id)).id: "xii ŋ"})
    with pikepdf.open(io.BytesIO(server.client.export(document.id, "pdf"))) as pdf:
        record = pdf.open_metadata()
        assert (str(pdf.docinfo.Title), record["dc:creator"], record["dc:identifier"]) == (
            "Tales <ŋ>",
            ["Hunt", "Boas"],
            "MS 1",
        )
        assert [page.label for page in pdf.pages] == ["xii ŋ", "2"]


def export_unread(server, project, scan, size):
    """The PDF of a scan that comes with an empty first pass."""
    alto = scan.with_suffix(".xml")
    line = '<TextLine HPOS="0" VPOS="0" WIDTH="{}" HEIGHT="{}"/>'.format(*size)
    alto.write_text(f"<alto><Layout><Page><TextBlock>{line}</TextBlock></Page></Layout></alto>")
    (document,) = server.client.upload(project, [Source(scan, scan.name, alto)])
    return server.client.export(document.id, "pdf")


def rendered(pdf, width, index=0):
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[index]
        return np.array(page.render(width / page.get_width() * (1 - 1e-6)).to_pil().convert("RGB"), int)


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return {"exif": exif}


COLOURS = np.kron(
    np.array([[[200, 30, 30], [255] * 3, [0] * 3], [[255] * 3, [30, 30, 200], [255] * 3]], np.uint8),
    np.ones((64, 64, 1), np.uint8),
)
PICTURE = Image.fromarray(COLOURS)


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        *((f"exif-{each}.jpg", PICTURE, turned(each)) for each in range(1, 9)),
        ("cmyk.jpg", PICTURE.convert("CMYK"), {}),
        ("cmyk.tif", PICTURE.convert("CMYK"), {}),
        ("colour.jp2", PICTURE, {}),
        ("colour.png", PICTURE, {}),
        ("turned.png", PICTURE, turned(6)),
        ("turned.tif", PICTURE, turned(8)),
        ("palette.png", PICTURE.quantize(4), {}),
        ("bilevel.png", PICTURE.convert("1", dither=0), {}),
        ("bilevel.tif", PICTURE.convert("1", dither=0), {"compression": "group4"}),
        ("white-is-0.tif", PICTURE.convert("1", dither=0), {"compression": "group4", "tiffinfo": {262: 0}}),
        ("strips.tif", PICTURE.convert("1", dither=0), {"compression": "group4", "strip_size": 500}),
        ("alpha.png", Image.fromarray(np.dstack([COLOURS, 255 - COLOURS[..., 1]])), {}),
        ("16-bit.tif", Image.fromarray(COLOURS[..., 0].astype(np.uint16) * 257), {}),
        ("colour.webp", PICTURE, {}),
    ],
)
def test_the_pdf_looks_as_the_scan_does(server, project, tmp_path, name, image, options):
    image.save(tmp_path / name, **options)
    shown = picture(tmp_path / name, 0, name).convert("RGB")
    pdf = export_unread(server, project, tmp_path / name, shown.size)
    # PDFium shows CMYK as ink on paper, and Pillow does not.
    assert np.abs(rendered(pdf, shown.width) - np.array(shown)).mean() < (25 if "cmyk" in name else 2)
    if name.endswith((".jpg", ".jp2")):
        assert (tmp_path / name).read_bytes() in pdf


def with_text(path, operators):
    """Put text over the scan of a PDF, and turn the page."""
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        page = pdf.pages[0]
        font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
        resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        layer = pdf.make_stream(operators, Subtype=pikepdf.Name.Form, BBox=page.mediabox, Resources=resources)
        page.Resources.Font, page.Resources.XObject.Stale = resources.Font, layer
        page.contents_add(b"/Stale Do BT 3 Tr /F 9 Tf 9 9 Td (xq zzkj) Tj ET")
        pdf.save()
    return path


@pytest.mark.parametrize("read", READERS)
def test_hidden_gibberish_is_ignored_and_the_pdf_has_one_text_layer(server, project, tmp_path, read):
    scan = with_text(
        write_scan(tmp_path / "stale.pdf", "\n".join(RIVER)), b"BT 3 Tr /F 30 Tf 60 200 Td (Tbe rjvcr) Tj ET"
    )
    assert "rjvcr" in str(read(scan.read_bytes()))
    (document,), _ = server.digitize(project, [scan], language="Latin")
    pdf = server.client.export(document.id, "pdf")
    assert (read(pdf), server.client.page(document.id, 1).layout.width) == ([RIVER], 900)
    with pikepdf.open(scan) as original:
        assert original.pages[0].Resources.XObject.image.read_raw_bytes() in pdf


@pytest.mark.parametrize("painted", [b"BT %s ET", b"q BT 7 Tr %s ET 0 0 900 300 re f Q"])
def test_type_that_shows_is_still_seen_and_is_in_the_text_once(server, project, tmp_path, painted):
    scan = with_text(
        write_scan(tmp_path / "stamped.pdf", RIVER[0]), painted % b"/F 36 Tf 60 60 Td (Property of the library) Tj"
    )
    (document,), _ = server.digitize(project, [scan], language="Latin")
    pdf = server.client.export(document.id, "pdf")
    assert by_pdfium(pdf) == [[RIVER[0], "Property of the library"]]
    stamp, original = (rendered(each, 900)[200:] for each in (pdf, scan.read_bytes()))
    assert np.abs(stamp - original).mean() < (255 - original).mean() / 3


@pytest.mark.parametrize("how", ["pixels.png", "rotate.pdf"])
def test_a_turned_page_comes_out_upright_with_its_words_on_their_ink(server, project, tmp_path, how):
    upright = page_image(*RIVER, "before the winter comes")
    upright.rotate(90, expand=True).save(tmp_path / how)
    if how == "rotate.pdf":
        with pikepdf.open(tmp_path / how, allow_overwriting_input=True) as pdf:
            pdf.pages[0].Rotate = 90
            pdf.save()
    (document,), _ = server.digitize(project, [tmp_path / how], language="Latin")
    pdf = server.client.export(document.id, "pdf")
    assert np.abs(rendered(pdf, 900)[..., 0] - np.array(upright)).mean() < 2
    with pypdfium2.PdfDocument(pdf) as shown:
        text, scale = shown[0].get_textpage(), 900 / shown[0].get_width()
        left, _, _, top = text.get_charbox(text.search("and").get_next()[0])
        assert (left * scale, 300 - top * scale) == pytest.approx((60, 125), abs=12)


def test_a_damaged_page_keeps_its_place_in_the_pdf_with_the_cause(server, project, scan, tmp_path):
    (tmp_path / "0.png").write_text("no image")
    shutil.make_archive(tmp_path.parent / "damaged", "zip", tmp_path)
    (document,), job = server.digitize(project, [tmp_path.parent / "damaged.zip"], language="Latin")
    content = server.client.export(document.id, "pdf")
    assert (job.pages_failed, by_pdfium(content)) == (1, [[], RIVER])
    with pikepdf.open(io.BytesIO(content)) as pdf:
        assert "0.png is not a PDF or an image" in str(pdf.pages[0].Annots[0].Contents)
