from dataclasses import replace

import cv2
import numpy as np
import pytest

from unshelve_core.error_rates import error_rates
from unshelve_core.messages.ocr import Reader, Scan, ScanPage
from unshelve_core.page import Box, Layout, Line
from unshelve_core.store import Store, new_id
from unshelve_ocr.layout.finder import Finder
from unshelve_ocr.pages import PageReader
from unshelve_synth.sample_book import print_page, typeface_for

FIRST = [
    "The river runs north in the spring,",
    "and all the boats come home again",
    "loaded with salted fish and timber.",
    "Children wait for them on the shore",
    "until the evening bell has sounded,",
    "and nobody sleeps before midnight.",
]
SECOND = [
    "In autumn the herds leave the hills",
    "and follow the old road to the lake,",
    "where twenty families spend winter",
    "mending their nets and their sledges",
    "while the elders tell the long stories",
    "that were never written in any book.",
]
HEBREW = [
    "הנהר זורם צפונה בכל אביב ושוב",
    "וכל הסירות חוזרות הביתה בערב",
    "עמוסות דגים מלוחים וגם עצים",
    "הילדים מחכים להן על החוף שם",
    "בסתיו העדרים עוזבים את ההר",
    "והולכים בדרך הישנה אל האגם",
    "שם עשרים משפחות גרות בחורף",
    "ומתקנות את הרשתות והמזחלות",
]
BASE = Reader(engine="recognizer")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("home"))
    pages = PageReader(store, cores=1)

    def read(grey, reader=BASE, layout=None):
        scan = Scan(id=new_id(), name="page.png")
        store.put(scan.key, cv2.imencode(".png", np.ascontiguousarray(grey))[1].tobytes())
        return pages.read(ScanPage(scan=scan, layout=layout), reader)

    return read


def printed(lines):
    return print_page(lines, typeface_for(" ".join(lines)))


def assert_reads(reading, lines):
    assert len(reading.texts) == len(lines)
    assert error_rates(zip((line.text for line in reading.texts), lines, strict=True)).cer < 4


@pytest.mark.parametrize("engine", ["recognizer", "tesseract", "auto"])
def test_every_engine_gives_lines_and_words_whose_boxes_hold_their_ink(read, engine):
    page = printed(FIRST)
    reading = read(page, Reader(engine=engine))
    assert_reads(reading, FIRST)
    covered = np.zeros(page.shape, bool)
    for line in reading.texts:
        assert [word.box.left for word in line.words] == sorted(word.box.left for word in line.words)
        for left, top, right, bottom in (word.box for word in line.words):
            covered[top:bottom, left:right] = True
    assert covered[page < 128].mean() > 0.97


def test_two_columns_with_a_narrow_gutter_are_read_one_after_the_other(read):
    left, right = (print_page(lines, typeface_for(" ".join(FIRST))) for lines in (FIRST, SECOND))
    assert_reads(read(np.hstack([left[:, :-52], right[:, 52:]])), FIRST + SECOND)


def test_a_spread_in_a_right_to_left_script_starts_with_its_right_page(read):
    right, left = (print_page(lines, typeface_for(" ".join(HEBREW))) for lines in (HEBREW[:4], HEBREW[4:]))
    assert_reads(read(np.hstack([left, np.full((len(left), 12), 40, np.uint8), right])), HEBREW)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_page_gives_the_same_text_with_boxes_that_fit_the_scan(read, quarters):
    page = np.rot90(printed(FIRST), quarters)
    reading = read(page)
    assert_reads(reading, FIRST)
    assert (reading.layout.height, reading.layout.width, reading.layout.turn) == (*page.shape, 90 * quarters)
    for left, top, right, bottom in (word.box for line in reading.texts for word in line.words):
        assert (page[top:bottom, left:right] < 128).mean() > 0.03


def test_skewed_and_curved_lines_inside_a_dark_border_are_followed(read):
    page = np.pad(printed(FIRST + SECOND), 40, mode="edge")
    rows, columns = np.indices(page.shape, np.float32)
    bent = cv2.remap(
        page, columns, rows + 0.06 * (columns - 400) + 14 * np.sin(columns / 220), cv2.INTER_LINEAR, borderValue=235
    )
    assert_reads(read(np.pad(bent, 60, constant_values=15)), FIRST + SECOND)


@pytest.mark.parametrize("scale", [0.45, 4])
def test_the_size_of_the_scan_does_not_matter(read, scale):
    assert_reads(read(cv2.resize(printed(FIRST), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)), FIRST)


def test_an_image_of_one_line_is_a_page_with_one_line(read):
    assert_reads(read(255 - typeface_for(FIRST[0]).set("Children       wait")[22:-22]), ["Children wait"])


@pytest.mark.parametrize("shape", [(900, 600), (1, 1), (3, 5000)])
def test_a_blank_page_has_no_lines(read, shape):
    assert read(np.full(shape, 230, np.uint8)).texts == []


def test_given_lines_are_used_as_given(read):
    page = printed(FIRST)
    found = read(page).layout
    boxes = [found.lines[3].box, found.lines[0].box, Box(0, 0, 300, 30), Box(9000, 9000, 9100, 9020)]
    lines = [Line(id=f"mine{n}", region="r", polygon=box.corners()) for n, box in enumerate(boxes)]
    layout = Layout(width=found.width, height=found.height, lines=lines)
    reading = read(page, layout=layout)
    assert reading.layout == layout
    assert error_rates(zip((line.text for line in reading.texts), [FIRST[3], FIRST[0], "", ""], strict=True)).cer < 4


def test_reading_a_page_again_with_its_lines_gives_the_same_result(read):
    first = read(printed(FIRST))
    assert read(printed(FIRST), layout=first.layout) == first


def test_a_smudged_line_is_the_least_confident(read):
    page = printed(FIRST)
    left, top, _, bottom = read(page).layout.lines[2].box
    page[top:bottom, left + 200 : left + 300] = cv2.blur(page[top:bottom, left + 200 : left + 300], (17, 9))
    assert np.argmin([line.confidence for line in read(page).texts]) == 2


@pytest.mark.parametrize("border", [0, 400])
@pytest.mark.parametrize("negative", [False, True])
def test_a_negative_reads_like_its_print_and_a_wide_black_border_makes_no_negative(read, negative, border):
    page = printed(FIRST)
    assert_reads(read(np.pad(~page if negative else page, border, constant_values=10)), FIRST)


def test_where_the_finder_is_unsure_tesseract_lays_the_page_out(read, monkeypatch):
    find = Finder.find

    def find_too_little(*arguments):
        found = find(*arguments)
        return replace(found, fragments=found.fragments[:2], unsure=True)

    monkeypatch.setattr(Finder, "find", find_too_little)
    assert_reads(read(printed(FIRST)), FIRST)
