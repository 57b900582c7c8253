import hashlib

import pytest

from tests.suite import numbered_pages, until, write_scan
from unshelve.choices import DocumentFormat, Engine, Layer
from unshelve.schemas.documents import DocumentText
from unshelve.schemas.jobs import DigitizeRequest
from unshelve.schemas.projects import ProjectSettings
from unshelve_core.errors import Conflict, InvalidInput, NotFound, UnknownLanguage, UnreadableFile

RIVER = "The river runs north\nand the boats come home"


def test_one_page_comes_back_in_the_reply_and_is_not_kept(server, scan):
    kept = set((server.home / "store").glob("scans/*"))
    reading = server.client.read(scan, language="Latin")
    assert reading.text == RIVER
    assert [word.text for word in reading.lines[0].words] == ["The", "river", "runs", "north"]
    assert reading.lines[0].words[0].box.left == pytest.approx(60, abs=10)
    assert set((server.home / "store").glob("scans/*")) == kept


def test_of_several_pages_one_must_be_named(server, tmp_path):
    book = write_scan(tmp_path / "book.tif", *numbered_pages(2))
    with pytest.raises(InvalidInput, match=r"book\.tif has 2 pages"):
        server.client.read(book)
    reply = server.http.post("/v1/read", files={"file": book.read_bytes()}, data={"page": 2, "language": "Latin"})
    assert reply.json()["text"] == numbered_pages(2)[1]


def test_a_file_that_is_no_image_is_refused_by_name(server, tmp_path):
    (tmp_path / "letter.png").write_text("Dear reader")
    with pytest.raises(UnreadableFile, match=r"letter\.png"):
        server.client.read(tmp_path / "letter.png")


def test_the_original_is_kept_byte_for_byte(server, project, scan):
    (document,) = server.client.upload(project, [scan])
    assert (document.sha256, document.size) == (hashlib.sha256(scan.read_bytes()).hexdigest(), scan.stat().st_size)
    assert server.http.get(f"/v1/documents/{document.id}/original").content == scan.read_bytes()


def test_an_upload_from_the_openapi_page_may_leave_its_transcriptions_empty(server, project, scan):
    files = {"files": (scan.name, scan.read_bytes())}
    reply = server.http.post(f"/v1/projects/{project}/documents", files=files, data={"transcriptions": ""})
    assert [document["pages"] for document in reply.json()] == [1]


def test_every_page_has_an_outcome_and_bad_files_stop_no_others(server, project, scan, tmp_path):
    book = write_scan(tmp_path / "book.tif", "The first page", "", "The third page")
    cut = write_scan(tmp_path / "cut.pdf", "A page that is lost")
    cut.write_bytes(cut.read_bytes()[:400])
    (tmp_path / "empty.jpg").touch()
    documents, job = server.digitize(project, [book, cut, tmp_path / "empty.jpg", scan], language="Latin")
    outcomes = list(server.client.outcomes(job.id))
    assert [(each.name, each.page, each.status) for each in outcomes] == [
        ("book.tif", 1, "text"),
        ("book.tif", 2, "blank"),
        ("book.tif", 3, "text"),
        ("cut.pdf", None, "failed"),
        ("empty.jpg", None, "failed"),
        ("river.png", 1, "text"),
    ]
    assert all(each.name in each.problem.detail for each in outcomes if each.status == "failed")
    assert (job.status, job.progress, job.pages, job.pages_done, job.pages_failed) == ("finished", 1, 6, 6, 2)
    assert server.client.export(documents[0].id) == b"The first page\n\f\fThe third page\n"
    exported = DocumentText.model_validate_json(server.client.export(documents[0].id, DocumentFormat.JSON))
    assert exported.pages == [server.client.page(documents[0].id, number) for number in (1, 2, 3)]


def test_a_page_that_breaks_off_fails_with_its_name(server, project, scan):
    scan.write_bytes(scan.read_bytes()[:2000])
    _, job = server.digitize(project, [scan], language="Latin")
    (outcome,) = server.client.outcomes(job.id)
    assert (outcome.status, outcome.problem.code) == ("failed", "unreadable_file")
    assert "river.png" in outcome.problem.detail


def test_a_job_is_refused_for_an_unknown_language_or_another_projects_document(server, project, scan):
    (document,) = server.client.upload(project, [scan])
    with pytest.raises(UnknownLanguage, match="klingon"):
        server.client.digitize(project, DigitizeRequest(documents=[document.id], language="klingon"))
    with pytest.raises(NotFound, match=document.id):
        server.client.digitize(server.client.open_project("other").name, DigitizeRequest(documents=[document.id]))
    with pytest.raises(Conflict, match="has been read"):
        server.client.export(document.id)
    assert server.http.get(f"/v1/projects/{project}/jobs").json()["items"] == []


def test_reading_again_keeps_the_lines_and_a_persons_correction(server, project, scan):
    (document,), _ = server.digitize(project, [scan], language="Latin")
    layout = server.client.page(document.id, 1).layout
    server.client.correct_line(document.id, 1, layout.lines[0].id, "kʷa tʰa ma⁵⁵ 1½ ſ <&")
    again = server.client.digitize(project, DigitizeRequest(documents=[document.id], engine=Engine.TESSERACT))
    assert server.client.wait(again.id).pages_failed == 0
    page = server.client.page(document.id, 1)
    assert (page.layout, page.layers) == (layout, [Layer.HUMAN, Layer.FIRST_PASS])
    assert server.client.export(document.id).decode() == "kʷa tʰa ma⁵⁵ 1½ ſ <&\nand the boats come home\n"
    assert server.client.page(document.id, 1, Layer.FIRST_PASS).text == RIVER


def test_the_job_names_the_letters_that_a_stock_model_lacks(server, project, scan):
    server.client.change_project(project, ProjectSettings(language="Latin", alphabet=list("abéŋɛɔʔ")))
    _, job = server.digitize(project, [scan])
    (note,) = job.notes
    assert ": ŋ ɛ ɔ ʔ." in note and "unshelve train" in note
    assert server.client.read(scan, project=project).notes == [note]


def test_a_cancelled_job_really_stops(server, project, scan, tmp_path):
    book = write_scan(tmp_path / "long.tif", *numbered_pages(40))
    (document,), job = server.start_digitizing(project, [book], language="Latin")
    until(lambda: server.client.job(job.id).pages_done)
    cancelled = server.client.cancel(job.id)
    server.digitize(project, [scan], language="Latin")  # It is read after whatever was under way.
    statuses = [outcome.status for outcome in server.client.outcomes(job.id)]
    assert server.client.job(job.id) == server.client.cancel(job.id) == cancelled
    assert (cancelled.status, set(statuses)) == ("cancelled", {"text", "cancelled"})
    assert statuses.count("text") == cancelled.pages_done < 20
    assert [bool(text) for text in server.client.export(document.id).split(b"\f")] == [s == "text" for s in statuses]
