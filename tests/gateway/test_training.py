import os
import shutil
import signal

import pytest

from tests.suite import processes_of, program_of, until
from unshelve.choices import Engine, Layer, PageFormat
from unshelve.schemas.jobs import TrainRequest
from unshelve.sources import Source, find_transcribed
from unshelve_core.errors import TooFewLines
from unshelve_synth.sample_book import write_book


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    write_book(folder, train=8, test=1)
    return folder


@pytest.fixture(scope="module")
def trained(server, book, tmp_path_factory):
    """The command's output, after it has trained the project `learned` on the book and on two faulty pages."""
    faulty = tmp_path_factory.mktemp("faulty")
    for name in ("bare.png", "windows.png"):
        shutil.copy(next(book.glob("train/*.png")), faulty / name)
    (faulty / "windows.txt").write_text("text", encoding="utf-16")
    result = server.command("train", book / "train", faulty, "--project", "learned", "--minutes", "0.9")
    assert result.returncode == 0, result.stderr
    return result


def errors(server, book, **options):
    (page,) = book.glob("test/*.png")
    truth = (book / "truth" / f"{page.stem}.txt").read_text(encoding="utf-8")
    return server.client.evaluate(server.client.read(page, project="learned", **options).text, truth).cer


def test_a_trained_project_reads_its_book_far_better_than_tesseract(server, book, trained):
    assert errors(server, book) < errors(server, book, engine=Engine.TESSERACT) / 2


def test_the_command_prints_each_stage_and_keeps_the_best(server, trained):
    job = server.client.job(server.client.pipelines("learned")[0].job_id)
    scores = {stage.name: stage.cer for stage in job.report.stages}
    assert {"tesseract Latin", "recognizer"} <= set(scores)
    assert scores[job.report.kept] == min(scores.values())
    assert all(f"{name} " in trained.stdout and f"{cer:.2f}" in trained.stdout for name, cer in scores.items())
    assert trained.stdout.endswith(f"Kept: {job.report.kept}\n")
    assert any("corrector" in text for text in [*scores, *job.notes])


def test_whatever_is_left_out_is_named_with_its_reason(trained):
    assert "bare.png: It has no transcription" in trained.stderr
    assert "windows.txt is not UTF-8" in trained.stderr


def test_a_model_has_a_card_and_the_project_learns_its_alphabet(server, trained):
    model = next(model for model in server.client.models("learned") if model.kind == "recognizer")
    assert server.http.get(f"/v1/projects/learned/models/{model.id}").json()["held_out"]
    assert set("ŋɛɔ") <= set(server.client.project("learned").alphabet)


def test_a_user_can_go_back_to_another_pipeline(server, trained, scan):
    kept = server.client.project("learned").pipeline_id
    stock = next(each for each in server.client.pipelines("learned") if each.reader.engine == "tesseract")
    assert f"* {stock.id}" in server.command("pipelines", "--project", "learned", "--use", stock.id).stdout
    reading = server.client.read(scan, project="learned")
    server.client.use_pipeline("learned", kept)
    assert reading.engine.startswith("tesseract") and "ŋ" in reading.notes[0]


def test_too_few_lines_are_refused_at_once(server, project, scan):
    scan.with_suffix(".txt").write_text("The river runs north\nand the boats come home\n")
    (document,) = server.client.upload(project, find_transcribed([scan]).scans)
    with pytest.raises(TooFewLines, match="there are 2"):
        server.client.train(project, TrainRequest(documents=[document.id]))


def test_alto_that_comes_with_a_scan_is_its_human_layer(server, project, scan):
    (read,), _ = server.digitize(project, [scan], language="Latin")
    alto = scan.with_suffix(".xml")
    alto.write_bytes(server.client.export_page(read.id, 1, PageFormat.ALTO).replace(b'"boats"', '"ɓoats"'.encode()))
    (document,), _ = server.digitize(project, [Source(scan, scan.name, alto)], language="Latin")
    page = server.client.page(document.id, 1)
    assert (page.text, page.layers) == ("The river runs north\nand the ɓoats come home", [Layer.HUMAN] * 2)


def test_a_training_outlasts_a_crash_and_really_stops_when_cancelled(server, project, book):
    documents = [document.id for document in server.client.upload(project, find_transcribed([book / "train"]).scans)]
    job = server.client.train(project, TrainRequest(documents=documents, minutes=1))
    until(lambda: server.client.job(job.id).stage.startswith("Training the recognizer"))
    os.kill(program_of(server.home, "gateway"), signal.SIGKILL)
    progress = server.client.job(job.id).progress
    until(lambda: server.client.job(job.id).progress > progress)
    assert server.client.job(job.id).stage.startswith("Training the recognizer")
    running = set(processes_of(server.home))

    assert server.client.cancel(job.id).status == "cancelled"
    until(lambda: running - set(processes_of(server.home)) and not list(server.home.glob(f"store/runs/{job.id}*")), 10)
    assert (server.client.models(project), server.client.project(project).pipeline_id) == ([], None)
