import io
import json
import unicodedata
import zipfile

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from tests.suite import page_image, write_scan
from unshelve.choices import Layer, TextRole
from unshelve.schemas.documents import Description
from unshelve.schemas.jobs import DigitizeRequest
from unshelve.sources import Source, find_scans
from unshelve_core.errors import Conflict

RIVER = "The river runs north\nand the boats come home"


def png(text="A page"):
    page_image(text).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def alto(text):
    words = "".join(
        f'<String CONTENT="{word}" WC="0.4" HPOS="{60 + 70 * at}" VPOS="60" WIDTH="60" HEIGHT="44"/>'
        for at, word in enumerate(text.split())
    )
    return f"""<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#"><Description><OCRProcessing><ocrProcessingStep>
        <processingSoftware><softwareName>OldReader</softwareName></processingSoftware></ocrProcessingStep></OCRProcessing>
        </Description><Layout><Page WIDTH="900" HEIGHT="300"><TextBlock>
        <TextLine HPOS="50" VPOS="55" WIDTH="400" HEIGHT="55">{words}</TextLine></TextBlock></Page></Layout></alto>"""


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_every_encoding_reads_as_8_bit_grey_does(server, project, tmp_path):
    grey = page_image(*RIVER.splitlines())
    pixels = np.asarray(grey)
    images = {
        "16-bit.tif": Image.fromarray(pixels.astype(np.uint16) * 257),
        "cmyk.jpg": grey.convert("CMYK"),
        "palette.png": grey.convert("RGB").quantize(16),
        "alpha.png": Image.fromarray(np.dstack([0 * pixels, 255 - pixels])),
    }
    for name, image in images.items():
        image.save(tmp_path / name)
    documents, _ = server.digitize(project, [tmp_path / name for name in images], language="Latin")
    assert [server.client.page(document.id, 1).text for document in documents] == [RIVER] * len(images)


def test_each_frame_of_a_tiff_has_an_outcome_whatever_its_mode(server, project, tmp_path):
    grain = Image.fromarray(np.random.default_rng(0).normal(60_000, 300, (300, 900)).astype(np.uint16))
    frames = [grain, page_image("The third page").convert("RGB")]
    page_image("The first page").convert("1", dither=0).save(tmp_path / "book.tif", save_all=True, append_images=frames)
    (document,), job = server.digitize(project, [tmp_path / "book.tif"], language="Latin")
    assert [outcome.status for outcome in server.client.outcomes(job.id)] == ["text", "blank", "text"]
    assert server.client.export(document.id) == b"The first page\n\f\fThe third page\n"


def test_a_poster_in_a_pdf_is_scaled_down_and_the_other_pages_are_read(server, project, tmp_path):
    with pypdfium2.PdfDocument(write_scan(tmp_path / "plain.pdf", RIVER)) as pdf:
        pdf.new_page(14_000, 14_000, index=0)
        pdf.save(tmp_path / "poster.pdf")
    (document,), job = server.digitize(project, [tmp_path / "poster.pdf"], language="Latin")
    assert [outcome.status for outcome in server.client.outcomes(job.id)] == ["blank", "text"]
    assert (server.client.page(document.id, 1).layout.width, server.client.page(document.id, 2).text) == (7746, RIVER)


def test_a_zip_file_is_one_document_in_natural_order_without_its_litter(server, project, tmp_path):
    litter = dict.fromkeys(["b/.DS_Store", "b/Thumbs.db", "__MACOSX/b/._2.png", "b/"], "")
    pages = {"b/10.png": png("10"), "b/2a.png": png("2a"), "b/2.PNG": png("2"), "../é.png": png("é")}
    (document,) = server.client.upload(project, [write_zip(tmp_path / "b.zip", {**pages, **litter, "b/a.doc": "x"})])
    assert [page.scan_name for page in server.client.archive.pages(document.id)] == [
        "../é.png",
        "b/2.PNG",
        "b/2a.png",
        "b/10.png",
    ]
    assert document.notes == ["Kept, but used for no page: b/a.doc"]
    assert {each.name for each in server.client.archive.originals(document.id)} == {"b.zip", "b/a.doc", *pages}


@pytest.mark.parametrize(
    ("files", "cut", "cause"),
    [
        ({"1.png": png()}, 300, "damaged or cut ZIP"),
        ({"notes.txt": "x"}, None, "holds no image"),
        ({"mets.xml": "<mets>"}, None, "not well-formed"),
        ({f"{number}.png": "" for number in range(20_001)}, None, "limit is 20,000"),
    ],
)
def test_an_unusable_zip_file_is_kept_with_the_cause(server, project, tmp_path, files, cut, cause):
    file = write_zip(tmp_path / "bad.zip", files)
    file.write_bytes(file.read_bytes()[:cut])
    (document,) = server.client.upload(project, [file])
    assert document.pages == 0 and "bad.zip" in document.problem.detail and cause in document.problem.detail


def test_a_zip_file_that_declares_too_much_is_refused_before_it_is_unpacked(server, project, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("1.png", "x")
        archive.infolist()[0].file_size = 2**30 + 1
    (document,) = server.client.upload(project, [tmp_path / "bomb.zip"])
    assert document.problem.code == "too_large"


@pytest.mark.parametrize(("role", "after"), [(TextRole.FIRST_PASS, "The river runs north"), (None, "Tbe rlver")])
def test_a_reading_replaces_an_imported_first_pass_and_never_ground_truth(server, project, scan, tmp_path, role, after):
    (tmp_path / "river.xml").write_text(alto("Tbe rlver"))
    (document,) = server.client.upload(project, [Source(scan, scan.name, tmp_path / "river.xml", text_as=role)])
    before = server.client.page(document.id, 1)
    assert (before.text, before.layers) == ("Tbe rlver", [Layer.FIRST_PASS if role else Layer.HUMAN])
    assert (before.lines[0].words[1].box, "OldReader" in (before.engine or "")) == ((130, 60, 190, 104), bool(role))
    request = DigitizeRequest(documents=[document.id], language="Latin", new_lines=True)
    server.client.wait(server.client.digitize(project, request).id)
    assert (server.client.page(document.id, 1).text, server.client.page(document.id, 1).layout) == (
        after,
        before.layout,
    )


def test_plain_text_cannot_be_a_first_pass(server, project, scan, tmp_path):
    (tmp_path / "river.txt").write_text(RIVER)
    (document,) = server.client.upload(
        project, [Source(scan, scan.name, tmp_path / "river.txt", text_as=TextRole.FIRST_PASS)]
    )
    assert "river.txt cannot be a first pass" in document.problem.detail


METS = """<mets:mets xmlns:mets="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink" OBJID="MS 7">
  <mets:dmdSec ID="d"><mets:mdWrap MDTYPE="MODS"><mets:xmlData><mods xmlns="http://www.loc.gov/mods/v3">
    <titleInfo><title>Tales</title></titleInfo><name><namePart>Hunt</namePart><namePart>George</namePart></name>
  </mods></mets:xmlData></mets:mdWrap></mets:dmdSec>
  <mets:fileSec>
    <mets:fileGrp USE="THUMBS"><mets:file ID="t"><mets:FLocat xlink:href="small.png"/></mets:file></mets:fileGrp>
    <mets:fileGrp USE="DEFAULT"><mets:file ID="a"><mets:FLocat xlink:href="file://./img/a%20b.png"/></mets:file>
      <mets:file ID="z"><mets:FLocat xlink:href="img\\z.png"/></mets:file></mets:fileGrp>
    <mets:fileGrp USE="FULLTEXT"><mets:file ID="o"><mets:FLocat xlink:href="ocr.xml"/></mets:file></mets:fileGrp>
    <mets:fileGrp USE="OCR-D-GT-ALTO"><mets:file ID="g"><mets:FLocat xlink:href="gt.xml"/></mets:file></mets:fileGrp>
  </mets:fileSec>
  <mets:structMap TYPE="LOGICAL"><mets:div/></mets:structMap>
  <mets:structMap TYPE="physical"><mets:div>
    <mets:div ORDER="2" ORDERLABEL="iv"><mets:fptr FILEID="t"/><mets:fptr FILEID="a"/><mets:fptr FILEID="o"/></mets:div>
    <mets:div ORDER="1" ORDERLABEL=" - "><mets:fptr FILEID="z"/><mets:fptr FILEID="g"/></mets:div>
  </mets:div></mets:structMap></mets:mets>"""
WORKSPACE = {"mets.xml": METS, "small.png": png("s"), "img/a b.png": png("a"), "img/z.png": png("z")}
WORKSPACE |= {"ocr.xml": alto("rnachine"), "gt.xml": alto("typed")}


@pytest.mark.parametrize("packed", [True, False])
def test_mets_gives_the_order_the_labels_the_text_and_the_record(server, project, tmp_path, packed):
    file = write_zip(tmp_path / "book.zip", {f"book/{name}": content for name, content in WORKSPACE.items()})
    if not packed:
        zipfile.ZipFile(file).extractall(tmp_path)
    (document,) = server.client.upload(project, find_scans([file if packed else tmp_path / "book/mets.xml"]).scans)
    assert (document.identifier, document.dublin_core) == ("MS 7", {"title": ["Tales"], "creator": ["Hunt, George"]})
    assert [page.scan_name.rpartition("/")[2] for page in server.client.archive.pages(document.id)] == [
        "z.png",
        "a b.png",
    ]
    pages = [server.client.page(document.id, number) for number in (1, 2)]
    assert [(page.label, page.text, *page.layers) for page in pages] == [
        (None, "typed", "human"),
        ("iv", "rnachine", "first_pass"),
    ]


def test_mets_whose_images_are_elsewhere_is_refused_and_nothing_is_fetched(server, project, mock, tmp_path):
    files = {**WORKSPACE, "mets.xml": METS.replace("img\\z.png", f"{mock.url}/z.png")}
    (document,) = server.client.upload(project, [write_zip(tmp_path / "book.zip", files)])
    assert f"did not come with it; it names {mock.url}/z.png" in document.problem.detail and not mock.seen


def test_a_project_cannot_bind_another_projects_original(server, project, scan):
    (theirs,) = server.client.upload(server.client.open_project("theirs").name, [scan])
    binding = {"name": "mine", "files": [{"name": "1.png", "sha256": theirs.sha256}]}
    assert server.http.post(f"/v1/projects/{project}/documents/bind", json=binding).status_code == 404


def test_a_document_is_found_by_its_identifier_and_its_fields(server, project, scan):
    fields = {"title": unicodedata.normalize("NFD", "Àwọn Ìtàn 100%"), "creator": ["Hunt", "Boas"]}
    form = {"identifier": "MS 12/3", "dublin_core": json.dumps(fields)}
    server.http.post(
        f"/v1/projects/{project}/documents", files={"files": ("a.png", png())}, data=form
    ).raise_for_status()
    (other,) = server.client.upload(project, [scan])
    server.client.archive.describe(other.id, Description(identifier="MS 12", dublin_core={"subject": ["Boas"]}))

    def found(**query):
        return [document.name for document in server.client.documents(project, **query)]

    assert found(identifier="MS 12") == found(q="RIVER") == found(q="boas", element="subject") == ["river.png"]
    assert found(q="àwọn ìtàn") == found(q="%") == found(q="12/3", element="identifier") == ["a.png"]
    assert (found(q="boas"), found(q="awon"), found(q="_")) == (["a.png", "river.png"], [], [])
    with pytest.raises(Conflict, match="MS 12/3"):
        server.client.archive.describe(other.id, Description(identifier="MS 12/3"))
    assert server.client.document(other.id).dublin_core == {"subject": ["Boas"]}
