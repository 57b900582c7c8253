"""How long each feature takes, through HTTP and through its command."""

import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from tests.library import canvas, jpeg, manifest
from tests.mock_server import MockServer
from tests.read_pages import add_read_document
from tests.suite import Server, page_image, until
from unshelve.choices import Engine
from unshelve.schemas.jobs import DigitizeRequest, ImportRequest
from unshelve.schemas.webhooks import NewWebhook

_PAGE = "\n".join(["the river runs north and the boats come home"] * 14)


def timed(name: str, action: Callable[[], object]) -> None:
    started = time.perf_counter()
    action()
    print(f"  {name:48} {1000 * (time.perf_counter() - started):8,.0f} ms", flush=True)


def of_a_document(server: Server, pages: int) -> None:
    print(f"A document of {pages:,} pages")
    client, project = server.client, server.client.open_project(f"{pages} pages").name
    document = add_read_document(server, project, *[_PAGE] * pages)
    timed("indexed, after its upload", lambda: until(lambda: not client.pages_to_index(project)))
    timed("command: search, 20 hits", lambda: server.command("search", "boats", "--project", project, "--limit", 20))
    timed(f"command: search, all {14 * pages:,} hits", lambda: server.command("search", "boats", "--project", project))
    timed("command: publish", lambda: server.command("publish", document.id, "--project", project))
    for part in ("manifest.json", "text.txt", "search?q=boats", f"pages/{client.page(document.id, 1).id}/text.json"):
        timed(
            part.rpartition("/")[2],
            lambda part=part: server.http.get(f"/public/{document.id}/{part}").raise_for_status(),
        )
    request, jobs = DigitizeRequest(engine=Engine.RECOGNIZER, pages="outdated"), []
    timed("start re-reading", lambda: jobs.append(client.digitize(project, request, project)))
    timed("the same request again", lambda: client.digitize(project, request, project))
    timed("cancel", lambda: client.cancel(jobs[0].id))
    timed("all outcomes, by cursor", lambda: list(client.outcomes(jobs[0].id)))
    timed("all outcomes, as events", lambda: list(client.events(jobs[0].id)))
    timed("retry", lambda: jobs.append(client.retry(jobs[0].id)))
    client.cancel(jobs[1].id)


def of_a_scan(server: Server, size: tuple[int, int], folder: Path) -> None:
    print(f"A colour scan of {size[0]:,} × {size[1]:,} pixels")
    page_image(*_PAGE.splitlines()).convert("RGB").resize(size, Image.Resampling.BILINEAR).save(folder / "scan.jpg")
    (document,) = server.client.upload(server.client.open_project("scans").name, [folder / "scan.jpg"])
    server.client.publishing.publish(document.id)
    service = f"/public/{document.id}/pages/{server.client.page(document.id, 1).id}/image"
    for name, request in (
        ("thumbnail", "full/,256"),
        ("first tile", "0,0,1024,1024/max"),
        ("next tile", "1024,0,1024,1024/max"),
    ):
        timed(name, lambda request=request: server.http.get(f"{service}/{request}/0/default.jpg").raise_for_status())


def of_an_import(server: Server, mock: MockServer, pages: int) -> None:
    print(f"A manifest of {pages:,} one-line images")
    client, project = server.client, server.client.open_project(f"{pages} images").name
    image = {"id": mock.serve("/page.jpg", jpeg(page_image("the river runs north"))), "type": "Image"}
    request = ImportRequest(url=manifest(mock, *[canvas(image)] * pages), engine=Engine.RECOGNIZER)
    client.webhooks.add(project, NewWebhook(url=mock.serve(f"/hook{pages}", b"")))
    timed("fetched and read", lambda: client.wait(client.import_iiif(project, request).id))
    timed("webhook, after the job's end", lambda: until(lambda: f"/hook{pages}" in mock.paths))
    timed(
        "command: import-iiif, with nothing to do",
        lambda: server.command("import-iiif", request.url, "--project", project),
    )
    timed(
        "read again, without fetching",
        lambda: client.wait(client.digitize(project, DigitizeRequest(engine=request.engine)).id),
    )
