import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.mock_server import Answer
from tests.read_pages import add_read_document
from tests.suite import numbered_pages, until, write_scan
from unshelve.choices import Engine, Priority
from unshelve.schemas.jobs import DigitizeRequest, Job, Outcome
from unshelve.schemas.webhooks import NewWebhook
from unshelve_core.errors import Conflict, InvalidInput, RefusedAddress

FAST = {"engine": Engine.RECOGNIZER}


@pytest.fixture
def unreadable(server, project, tmp_path):
    """A request whose job ends as it starts."""
    (tmp_path / "bad.png").write_bytes(b"no image")
    return DigitizeRequest(documents=[server.client.upload(project, [tmp_path / "bad.png"])[0].id], **FAST)


def test_every_post_that_starts_work_takes_an_idempotency_key(server):
    posts = {
        path: each["post"] for path, each in server.http.get("/openapi.json").json()["paths"].items() if "post" in each
    }
    starting = {path: post for path, post in posts.items() if "202" in post["responses"] or path.endswith("/documents")}
    assert len(starting) >= 6
    for path, post in starting.items():
        assert "Idempotency-Key" in [parameter["name"] for parameter in post["parameters"]], path


def test_requests_with_one_key_start_one_job_even_when_they_race(server, project, scan):
    request, key = DigitizeRequest(documents=[server.client.upload(project, [scan])[0].id], **FAST), uuid.uuid4().hex
    with ThreadPoolExecutor(8) as threads:
        jobs = list(threads.map(lambda _: server.client.digitize(project, request, key), range(8)))
    assert jobs == [jobs[0]] * 8 and [job.id for job in server.client.jobs(project)] == [jobs[0].id]
    with pytest.raises(InvalidInput, match="different request"):
        server.client.digitize(project, request.model_copy(update={"priority": Priority.LOW}), key)
    assert server.client.wait(jobs[0].id).pages_done == 1


def test_an_upload_is_recognized_by_its_content_and_a_refusal_does_not_use_up_a_key(server, project, scan):
    def post(content, **form):
        address, headers = f"/v1/projects/{project}/documents", {"Idempotency-Key": project}
        return server.http.post(address, files={"files": ("a.png", content)}, data=form, headers=headers)

    assert post(scan.read_bytes(), text_as="nonsense").status_code == 422
    first, again = post(scan.read_bytes()), post(scan.read_bytes())
    assert (again.status_code, again.json(), again.headers["idempotent-replayed"]) == (201, first.json(), "true")
    assert first.json()[0]["pages"] == 1 and post(scan.read_bytes() + b"\0").status_code == 422
    assert len(list(server.client.documents(project))) == 1


def test_a_cursor_neither_skips_nor_repeats_while_jobs_are_added(server, project, unreadable):
    newest_first = [server.client.digitize(project, unreadable).id for _ in range(5)][::-1]
    parameters, listed = {"limit": 2}, []
    while parameters.get("cursor", "") is not None:
        reply = server.http.get(f"/v1/projects/{project}/jobs", params=parameters).json()
        listed += [job["id"] for job in reply["items"]]
        parameters["cursor"] = reply["next"]
        server.client.digitize(project, unreadable)
    assert listed == newest_first


@pytest.mark.parametrize("cursor", ["x", "ü", "WzFd", "WyIwMDAxLTAxLTAxVDAwOjAwKzIzOjAwIiwiYSJd"])
def test_a_made_up_cursor_is_refused(server, project, cursor):
    for part in ("jobs?", "search?q=a&"):
        assert server.http.get(f"/v1/projects/{project}/{part}cursor={cursor}").json()["code"] == "invalid_input"


def test_pages_of_a_higher_priority_go_first(server, project, tmp_path):
    """At equal priority the job that came first would end first. Tesseract is slow enough for a queue to form."""
    (book,) = server.client.upload(project, [write_scan(tmp_path / "book.tif", *numbered_pages(16))])
    low, high = (
        server.client.digitize(project, DigitizeRequest(documents=[book.id], priority=priority, engine="tesseract"))
        for priority in (Priority.LOW, Priority.HIGH)
    )
    assert server.client.wait(high.id).ended < server.client.wait(low.id).ended


def test_events_tell_each_page_once_and_go_on_after_a_break(server, project, tmp_path):
    _, job = server.start_digitizing(project, [write_scan(tmp_path / "a\u2028b.tif", *numbered_pages(4))], **FAST)
    *events, last = server.client.events(job.id)
    assert [(each.position, each.status) for each in events if isinstance(each, Outcome)] == [
        (n, "text") for n in range(4)
    ]
    assert isinstance(last, Job) and last == server.client.job(job.id) and last.status == "finished"
    reply = server.http.get(f"/v1/jobs/{job.id}/events", headers={"Last-Event-ID": "2"})
    assert reply.headers["content-type"].startswith("text/event-stream")
    assert [line for line in reply.text.split("\n") if line.startswith(("event", "id"))] == [
        "event: page",
        "id: 3",
        "event: end",
    ]
    assert server.http.get("/v1/jobs/nothing/events").status_code == 404


def test_a_retry_reads_the_failed_pages_alone(server, project, tmp_path):
    scans = [write_scan(tmp_path / f"{name}.png", f"the {name} page {project[:6]}") for name in ("good", "lost")]
    documents = server.client.upload(project, scans)
    (stored,) = (server.home / "store").rglob(f"{documents[1].sha256}*")
    stored.rename(tmp_path / "away")
    job = server.client.wait(server.client.digitize(project, DigitizeRequest(**FAST)).id)
    assert [each.name for each in server.client.outcomes(job.id, status="failed")] == ["lost.png"]
    (tmp_path / "away").rename(stored)
    result = server.command("retry", job.id)
    assert (result.returncode, result.stdout) == (0, f"{documents[1].id}\tlost.png\n")
    with pytest.raises(Conflict, match="No page"):
        server.client.retry(next(server.client.jobs(project)).id)


def test_rereading_takes_the_pages_that_another_model_read_and_keeps_corrections(server, project, scan, tmp_path):
    def read(pages, **options):
        job = server.client.wait(server.client.digitize(project, DigitizeRequest(pages=pages, **options)).id)
        return [outcome.name for outcome in server.client.outcomes(job.id)]

    (old,), _ = server.digitize(project, [scan], engine=Engine.TESSERACT)
    server.client.correct_line(old.id, 1, server.client.page(old.id, 1).lines[0].line, "Ŋa river")
    server.client.upload(project, [write_scan(tmp_path / "new.png", "a new page")])
    assert read("unread", **FAST) == ["new.png"]
    assert read("outdated", **FAST) == ["river.png"]
    assert read("outdated", **FAST) == []
    page = server.client.page(old.id, 1)
    assert page.text.startswith("Ŋa river\nand the") and "tesseract" not in page.engine


def test_a_job_that_resumes_another_reads_only_what_that_left(server, project, scan, tmp_path):
    def resume(**options):
        return server.client.digitize(project, DigitizeRequest(resumes=first.id, **options))

    _, first = server.digitize(project, [scan], **FAST)
    server.client.upload(project, [write_scan(tmp_path / "new.png", "a new page")])
    job = resume(**FAST)
    assert (job.pages, job.pages_done) == (2, 1) and server.client.wait(job.id).pages_done == 2
    assert resume(new_lines=True, **FAST).pages_done == 0


def test_a_webhook_is_signed_holds_only_ids_and_is_sent_again_until_it_is_taken(server, project, mock, unreadable):
    url = mock.serve("/hook", [Answer(status=503, headers={"Retry-After": "1"}), Answer(status=204)])
    webhook = server.client.webhooks.add(project, NewWebhook(url=url, events=["job.finished"]))
    server.client.publishing.publish(add_read_document(server, project, "not asked for").id)
    job = server.client.digitize(project, unreadable)
    until(lambda: next(server.client.webhooks.deliveries(project, webhook.id)).status == "delivered")
    first, second = mock.seen
    assert first.headers["webhook-id"] == second.headers["webhook-id"] and second.time - first.time >= 1
    for seen in mock.seen:
        message = Webhook(webhook.secret).verify(seen.body, seen.headers)
        assert message == {"type": "job.finished", "timestamp": message["timestamp"], "data": {"job_id": job.id}}
    with pytest.raises(WebhookVerificationError):
        Webhook(webhook.secret).verify(first.body + b" ", first.headers)
    assert webhook.secret not in server.http.get(f"/v1/projects/{project}/webhooks").text


def test_a_receiver_that_fails_is_put_off_and_one_that_is_gone_is_dropped(server, project, mock, unlisted):
    moved = mock.serve("/moved", Answer(status=307, headers={"Location": mock.serve("/elsewhere", b"")}))
    failing, gone = (
        server.client.webhooks.add(project, NewWebhook(url=url))
        for url in (moved, mock.serve("/gone", Answer(status=410)))
    )
    document = add_read_document(server, project, "a page")
    server.client.publishing.publish(document.id)
    until(lambda: all(next(server.client.webhooks.deliveries(project, each.id)).attempts for each in (failing, gone)))
    (waiting,) = server.client.webhooks.deliveries(project, failing.id)
    assert (waiting.status, waiting.last_answer) == ("pending", "307") and "/elsewhere" not in mock.paths
    assert (waiting.next_attempt - waiting.created).total_seconds() > 4
    assert json.loads(mock.seen[0].body)["data"] == {"document_id": document.id}
    server.client.webhooks.delete(project, failing.id)
    assert [each.active for each in server.client.webhooks.of_project(project)] == [False]
    with pytest.raises(RefusedAddress):
        server.client.webhooks.add(project, NewWebhook(url=unlisted.url))
