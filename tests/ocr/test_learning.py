import json

import cv2
import pytest

from unshelve_core.errors import TooFewLines
from unshelve_core.messages.ocr import AlignRun, Reader, RecognizerRun, Scan, ScanPage, TranscribedPage
from unshelve_core.models import load_card, model_key
from unshelve_core.runs.state import Run
from unshelve_core.settings import Settings
from unshelve_core.store import new_id
from unshelve_ocr.align.page import AlignedPage
from unshelve_ocr.align.run import align_pages
from unshelve_ocr.pages import PageReader
from unshelve_ocr.train.run import train_recognizer
from unshelve_synth.sample_book import print_page, typeface_for

LINES = [f"{word} ра́зум kɔ̃ ʠa {number}" for number, word in enumerate(["one", "river", "boats", "fish"] * 3, 20)]


@pytest.fixture
def start(tmp_path):
    return lambda: Run(new_id(), Settings(home=tmp_path, service_token="t" * 16, cores=1))


def scan_of(run, name, lines):
    scan = Scan(id=new_id(), name=name)
    image = cv2.imencode(".png", print_page(lines, typeface_for(" ".join(LINES))))[1].tobytes() if lines else b"no"
    run.store.put(scan.key, image)
    return ScanPage(scan=scan)


def test_the_alphabet_grows_and_whatever_is_left_out_is_listed_with_its_reason(start):
    run = start()
    pages = [
        TranscribedPage(page=scan_of(run, "page.png", ["A RUNNING HEAD", *LINES]), lines=[*LINES, "not printed"]),
        TranscribedPage(page=scan_of(run, "word.png", ["river"]), lines=["river " * 12]),
        TranscribedPage(page=scan_of(run, "broken.png", []), lines=["text"]),
    ]
    truth = align_pages(AlignRun(pages=pages, seconds=5), run)
    assert sorted(truth.training + truth.held_out) == sorted(LINES)
    causes = ["No line that was found", "not in the transcription", "too long for the image", "not a PDF or an image"]
    assert [each.file for each in truth.left_out] == ["page.png", "page.png", "word.png", "broken.png"]
    assert all(cause in each.reason for cause, each in zip(causes, truth.left_out, strict=True))

    unlabeled = [pages[0].page, pages[2].page]
    trained = train_recognizer(RecognizerRun(ground_truth=truth.id, unlabeled=unlabeled, seconds=4), start())
    assert set("а\u0301ɔ\u0303ʠ") <= set(
        json.loads(run.store.get(model_key(trained.model, "recognizer.json")))["alphabet"]
    )
    assert [each.file for each in trained.left_out] == ["broken.png"]
    assert load_card(run.store, trained.model).data["lines"]["self_labelled"] > 0


def test_a_transcription_of_another_page_is_refused(start):
    run = start()
    page = TranscribedPage(page=scan_of(run, "page.png", LINES), lines=["something else entirely"] * 12)
    with pytest.raises(TooFewLines, match=r"Only 0 .* page\.png"):
        align_pages(AlignRun(pages=[page], seconds=1), run)


@pytest.mark.parametrize("slip", [0, 1])
def test_texts_that_have_slipped_onto_other_given_lines_go_back_to_their_own(start, slip):
    lines = ["the river runs north", "boats come home again", "children wait ashore", "nobody sleeps at night"]
    run = start()
    reader, page = PageReader(run.store, 1), scan_of(run, "page.png", lines)
    given = page.model_copy(update={"layout": reader.read(page, Reader(engine="recognizer")).layout})
    aligned = AlignedPage.cut(TranscribedPage(page=given, lines=lines[slip:] + lines[:slip]), reader)
    aligned.read(reader.engines.base)
    assert [sample.text for sample in aligned.samples()] == lines
    assert aligned.settled == (not slip)
