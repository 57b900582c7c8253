import numpy as np
import pypdfium2
import pytest
from PIL import Image

from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.images import decode_page, page_sizes

GREY = np.kron(np.array([[0, 255, 128], [255, 64, 255]], np.uint8), np.ones((80, 80), np.uint8))


def assert_decodes_to(path, expected, index=0):
    assert page_sizes(path, "scan")[index] == expected.shape[::-1]
    assert np.abs(decode_page(path, index, "scan").astype(int) - expected).mean() < 2


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("16-bit.png", Image.fromarray(GREY.astype(np.uint16) * 257)),
        ("12-bit.tif", Image.fromarray(GREY.astype(np.uint16) * 16)),
        ("cmyk.jpg", Image.fromarray(GREY).convert("CMYK")),
        ("colour.jpg", Image.fromarray(GREY).convert("RGB")),
        ("palette.png", Image.fromarray(GREY).convert("P")),
        ("alpha.png", Image.fromarray(np.dstack([0 * GREY, 255 - GREY]))),
        ("scan.jp2", Image.fromarray(GREY)),
        ("scan.webp", Image.fromarray(GREY)),
        ("scan.pdf", Image.fromarray(GREY)),
    ],
)
def test_every_encoding_gives_the_same_grey_page(tmp_path, name, image):
    image.save(tmp_path / name)
    assert_decodes_to(tmp_path / name, GREY)


@pytest.mark.parametrize("name", ["turned.jpg", "turned.png", "turned.tif"])
def test_exif_orientation_is_applied(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(GREY)).save(tmp_path / name, exif=exif)
    assert_decodes_to(tmp_path / name, GREY)


def test_a_pdf_pages_rotation_is_applied_at_the_scans_own_resolution(tmp_path):
    Image.fromarray(np.rot90(GREY)).save(tmp_path / "plain.pdf", resolution=150)
    document = pypdfium2.PdfDocument(tmp_path / "plain.pdf")
    document[0].set_rotation(90)
    document.save(tmp_path / "turned.pdf")
    assert_decodes_to(tmp_path / "turned.pdf", GREY)


def test_the_frames_of_a_tiff_may_differ_in_mode_and_size(tmp_path):
    others = [Image.new("1", (30, 20), 1), Image.fromarray(GREY.T).convert("RGB")]
    Image.fromarray(GREY).save(tmp_path / "book.tif", save_all=True, append_images=others)
    for index, expected in enumerate([GREY, np.full((20, 30), 255), GREY.T]):
        assert_decodes_to(tmp_path / "book.tif", expected, index)


def test_a_poster_in_a_pdf_is_scaled_down(tmp_path):
    document = pypdfium2.PdfDocument.new()
    document.new_page(14_000, 14_000)
    document.save(tmp_path / "poster.pdf")
    assert page_sizes(tmp_path / "poster.pdf", "poster.pdf") == [(7746, 7746)]


def test_a_page_past_the_pixel_limit_is_refused_before_it_is_decoded(tmp_path):
    (tmp_path / "huge.pgm").write_bytes(b"P5 20000 15001 255\n")
    with pytest.raises(TooLarge, match="300,000,000 pixels"):
        decode_page(tmp_path / "huge.pgm", 0, "huge.pgm")


@pytest.mark.parametrize(("name", "cause"), [("cut.pdf", "cut PDF"), ("cut.png", "cut image")])
def test_a_cut_file_is_refused_by_name(tmp_path, name, cause):
    Image.effect_noise((200, 200), 60).save(tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:2000])
    with pytest.raises(UnreadableFile, match=f"{name}.*{cause}"):
        decode_page(tmp_path / name, 0, name)


def test_a_blank_16_bit_pages_grain_does_not_become_ink(tmp_path):
    Image.fromarray(np.random.default_rng(0).normal(60_000, 300, (50, 50)).astype(np.uint16)).save(tmp_path / "a.tif")
    assert_decodes_to(tmp_path / "a.tif", np.full((50, 50), 233))


def test_a_tiffs_thumbnails_are_no_pages(tmp_path):
    small, page = Image.new("L", (8, 8)), Image.fromarray(GREY.T)
    small.encoderinfo = {"tiffinfo": {254: 1}}
    Image.fromarray(GREY).save(tmp_path / "book.tif", save_all=True, append_images=[small, page])
    assert len(page_sizes(tmp_path / "book.tif", "book.tif")) == 2
    assert_decodes_to(tmp_path / "book.tif", GREY.T, 1)


def test_where_a_tiff_is_cut_a_page_fails(tmp_path):
    page = Image.fromarray(GREY)
    page.save(tmp_path / "cut.tif", save_all=True, append_images=[page, page])
    (tmp_path / "cut.tif").write_bytes((tmp_path / "cut.tif").read_bytes()[: GREY.size + 1000])
    assert page_sizes(tmp_path / "cut.tif", "cut.tif") == [(240, 160), (240, 160), (0, 0)]
    assert_decodes_to(tmp_path / "cut.tif", GREY)
    with pytest.raises(UnreadableFile, match=r"Page 3 of cut\.tif"):
        decode_page(tmp_path / "cut.tif", 2, "cut.tif")


def test_a_scan_inside_a_form_on_a_larger_page_keeps_its_resolution(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "plain.pdf", resolution=72)
    with pypdfium2.PdfDocument.new() as document:
        form = pypdfium2.PdfDocument(tmp_path / "plain.pdf").page_as_xobject(0, document).as_pageobject()
        form.transform(pypdfium2.PdfMatrix().scale(0.5, 0.5))
        page = document.new_page(300, 300)
        page.insert_obj(form)
        page.gen_content()
        document.save(tmp_path / "placed.pdf")
    assert page_sizes(tmp_path / "placed.pdf", "placed.pdf") == [(600, 600)]
