import os
import signal
import sqlite3
from contextlib import closing, suppress

from tests.suite import numbered_pages, processes_of, program_of, serving, until, write_scan


def test_after_sigkill_of_the_whole_suite_every_page_has_exactly_one_result(tmp_path):
    home, pages = tmp_path / "home", numbered_pages(20)
    with serving(home) as server:
        server.client.open_project("book")
        (document,), job = server.start_digitizing("book", [write_scan(tmp_path / "b.tif", *pages)], language="Latin")
        until(lambda: server.client.job(job.id).pages_done >= 5)
        for pid in [*processes_of(home), server.process.pid]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    until(lambda: not processes_of(home))
    assert 5 <= len(results(home)) < 20

    with serving(home) as server:
        job = server.client.wait(job.id)
        assert (job.status, job.pages_done, job.pages_failed) == ("finished", 20, 0)
        assert [(each.page, each.status) for each in server.client.outcomes(job.id)] == [
            (n, "text") for n in range(1, 21)
        ]
        assert server.client.export(document.id).decode() == "\f".join(f"{page}\n" for page in pages)
    assert results(home) == [(number, 1) for number in range(1, 21)]


def results(home):
    query = "SELECT number, count(*) FROM machine_layers JOIN pages ON pages.id = page_id GROUP BY number"
    with closing(sqlite3.connect(home / "unshelve.db")) as database:
        return sorted(database.execute(query))


def test_a_job_and_the_client_that_follows_it_outlast_the_death_of_single_programs(server, project, tmp_path):
    pages = numbered_pages(12)
    (document,), job = server.start_digitizing(project, [write_scan(tmp_path / "b.tif", *pages)], language="Latin")
    for done, name in ((1, "ocr"), (4, "gateway")):
        until(lambda done=done: server.client.job(job.id).pages_done >= done)
        os.kill(program_of(server.home, name), signal.SIGKILL)
    assert server.client.wait(job.id).pages_done == 12
    assert server.client.export(document.id).decode() == "\f".join(f"{page}\n" for page in pages)
