import hashlib
import json
import os
import signal
import threading

import pytest
from PIL import Image
from rapidfuzz.distance import Levenshtein

from tests.library import canvas, image_of, jpeg, manifest
from tests.mock_server import Answer, redirect
from tests.suite import page_image, program_of, until
from unshelve.choices import Engine, Match
from unshelve.schemas.jobs import ImportRequest, Outcome
from unshelve.schemas.webhooks import NewWebhook
from unshelve_core.errors import FetchFailed, RefusedAddress, UnreadableFile


@pytest.fixture
def imported(server, project):
    def run(url):
        job = server.client.import_iiif(project, ImportRequest(url=url, engine=Engine.RECOGNIZER))
        return server.client.wait(job.id), list(server.client.outcomes(job.id))

    return run


class Reading(str):
    """These tests ask which image was read, so they forgive the base model a slip."""

    def __eq__(self, other):
        return Levenshtein.distance(self, other) <= 1


def texts(server, document_id):
    return [Reading(page.strip()) for page in server.client.export(document_id).decode().split("\f")]


def xywh(target):
    return [int(number) for number in target.partition("#xywh=")[2].split(",")]


def found_on(server, document_id, word):
    reply = server.http.get(f"/v1/documents/{document_id}/iiif/search", params={"q": word, "match": "fuzzy"}).json()
    return reply["resources"][0]["on"]


def test_a_version_3_manifest_becomes_a_described_document_with_labelled_pages(server, mock, imported):
    choice = {"type": "Choice", "items": [image_of(mock, "the second page"), image_of(mock, "under ultraviolet")]}
    metadata = [{"label": {"en": ["Author"]}, "value": {"none": ["<p>Ada <i>Obi</i></p>"]}}]
    pages = canvas(image_of(mock, "the first page"), label="3v"), canvas(choice)
    url = manifest(mock, *pages, metadata=metadata, rights="http://rightsstatements.org/vocab/InC/1.0/")
    job, (first, _) = imported(url)
    document = server.client.document(first.document_id)
    assert (job.status, job.pages_failed, job.notes) == ("finished", 0, [])
    assert texts(server, document.id) == ["the first page", "the second page"]
    assert [server.client.page(document.id, number).label for number in (1, 2)] == ["3v", None]
    assert (document.name, document.identifier, document.dublin_core["creator"]) == ("Tales", url, ["Ada Obi"])
    assert document.dublin_core["rights"] == ["http://rightsstatements.org/vocab/InC/1.0/"]
    kept = {each["sha256"] for each in server.http.get(f"/v1/documents/{document.id}/originals").json()["items"]}
    sent = json.dumps(mock.routes["/manifest.json"]).encode(), mock.routes["/0.jpg"].body
    assert kept > {hashlib.sha256(content).hexdigest() for content in sent}


def test_a_sloppy_version_2_manifest_is_read_from_its_image_service(server, mock, imported):
    mock.serve("/image/a/full/full/0/default.jpg", Answer(status=403))
    mock.serve("/image/a/info.json", {"sizes": [{"width": 90, "height": 30}, {"width": 900, "height": 300}]})
    mock.serve("/image/a/full/900,/0/default.jpg", jpeg(page_image("from the service")))
    service = {"@id": "image/a/", "profile": ["http://iiif.io/api/image/2/level0.json"]}
    resource = {"@id": "small.jpg", "format": "", "service": service}
    page = {"label": 7, "width": "900", "height": 300.0, "images": [{"motivation": "", "resource": resource}]}
    label = [{"@value": "Yr\tardd \ud83d", "@language": "cy"}]
    sloppy = b"\xef\xbb\xbf" + json.dumps({"label": label, "sequences": {"canvases": [page, None]}}).encode()
    _, (outcome,) = imported(mock.serve("/moved", redirect(mock.serve("/manifest", sloppy))))
    assert (outcome.name, texts(server, outcome.document_id)) == ("Yr ardd", ["from the service"])
    assert "/small.jpg" not in mock.paths


def test_boxes_are_scaled_to_a_canvas_that_is_larger_than_its_image(server, project, mock, imported):
    """Case 23. On the second canvas the image covers only a part."""
    whole = canvas(image_of(mock, "the river runs"), size=(2700, 900))
    part = canvas(image_of(mock, "the stream runs"), size=(2700, 900), target="c#xywh=500,200,1800,600")
    job, (outcome, _) = imported(url := manifest(mock, whole, part))
    assert (texts(server, outcome.document_id), job.notes) == (["the river runs", "the stream runs"], [])
    for number, (word, scale, x, y) in enumerate([("river", 3, 0, 0), ("stream", 2, 500, 200)], 1):
        (left, top, right, bottom), on = (
            next(server.client.search(project, word, Match.FUZZY)).boxes[0],
            found_on(server, outcome.document_id, word),
        )
        assert 110 < left < 130 and on.startswith(f"{url}/{number}#")
        assert xywh(on) == [x + scale * left, y + scale * top, scale * (right - left), scale * (bottom - top)]


def test_a_crop_is_honoured_however_it_is_stated(server, mock, imported):
    """Case 23."""
    sheet = page_image("the ruler", "", "the wanted line")
    url, cut = mock.serve("/sheet.jpg", jpeg(sheet)), jpeg(sheet.crop((0, 150, 900, 300)))
    plain = {"id": url, "type": "Image", "width": 900, "height": 300}
    service = {"service": [{"id": f"{mock.url}/sheet", "type": "ImageService3"}]}
    mock.serve("/sheet/0,150,900,150/max/0/default.jpg", cut)
    selector = {"type": "ImageApiSelector", "region": "0,150,900,150"}
    bodies = [
        {"type": "SpecificResource", "source": plain | service, "selector": selector},
        {"@type": "oa:SpecificResource", "full": plain, "selector": selector | {"region": "pct:0,50,100,50"}},
        {"id": f"{mock.url}/sheet/0,150,900,150/300,/0/default.jpg", "type": "Image"} | service,
        plain | {"id": f"{url}#xywh=0,150,900,150"},
    ]
    job, outcomes = imported(manifest(mock, *(canvas(body, size=(900, 150)) for body in bodies)))
    assert (texts(server, outcomes[0].document_id), job.notes) == (["the wanted line"] * 4, [])
    assert 20 < xywh(found_on(server, outcomes[0].document_id, "wanted"))[1] < 50


def test_a_thumbnail_that_comes_by_redirect_is_reported(mock, imported):
    """Case 23."""
    thumbnail = mock.serve("/thumbnail.jpg", jpeg(Image.new("L", (180, 60), 255)))
    body = {"id": mock.serve("/full.jpg", redirect(thumbnail)), "type": "Image", "width": 900, "height": 300}
    job, (small, large) = imported(manifest(mock, canvas(body), canvas(image_of(mock, "large enough"))))
    assert "180 × 60" in small.note and large.note is None
    assert "low resolution" in job.notes[0]


def test_each_address_inside_a_manifest_is_checked(server, project, mock, unlisted, imported):
    bodies = [
        {"id": f"{unlisted.url}/a.jpg"},
        {"id": mock.serve("/b.jpg", redirect(f"{unlisted.url}/b.jpg"))},
        {"service": {"@id": f"{unlisted.url}/c", "@type": "ImageService2"}},
        image_of(mock, "the allowed page"),
    ]
    member = {"id": f"{unlisted.url}/manifest", "type": "Manifest"}
    items = [{"id": manifest(mock, *map(canvas, bodies))}, member]
    _, outcomes = imported(mock.serve("/collection", {"type": "Collection", "items": items}))
    codes = [outcome.problem.code if outcome.problem else outcome.status for outcome in outcomes]
    assert codes == ["refused_address"] * 3 + ["text", "refused_address"]
    with pytest.raises(RefusedAddress):
        imported(member["id"])
    assert not unlisted.seen


def test_a_collection_gives_one_document_for_each_member(server, project, mock, imported):
    first, second = (manifest(mock, canvas(image_of(mock, f"the {n} book")), path=f"/{n}") for n in ("first", "second"))
    inner = {"@type": "sc:Collection", "manifests": [{"@id": second}, {"@id": first}], "collections": ["/all"]}
    items = [{"id": first}, {"id": mock.serve("/inner", inner)}, {"id": "/gone", "label": {"en": ["Lost"]}}]
    job, outcomes = imported(mock.serve("/all", {"type": "Collection", "items": items}))
    assert [(each.name, each.status) for each in outcomes] == [("Tales", "text"), ("Tales", "text"), ("Lost", "failed")]
    assert texts(server, outcomes[1].document_id) == ["the second book"]

    manifest(mock, canvas(image_of(mock, "the found book")), path="/gone")
    (again,) = server.client.outcomes(server.client.wait(server.client.retry(job.id).id).id)
    assert texts(server, again.document_id) == ["the found book"]
    assert [each.problem for each in server.client.documents(project)] == [None] * 3


def test_a_retry_fetches_only_the_failed_image_and_puts_it_in_its_place(server, project, mock, imported):
    bodies = [image_of(mock, f"the {word} page") for word in ("first", "second", "third")]
    mock.routes["/1.jpg"] = [Answer(b"<html>Log in</html>"), mock.routes["/1.jpg"]]
    job, outcomes = imported(url := manifest(mock, *map(canvas, bodies)))
    assert [each.status for each in outcomes] == ["text", "failed", "text"]
    assert "page 2" in outcomes[1].problem.detail and "/1.jpg" in outcomes[1].problem.detail
    assert next(server.client.search(project, "third", Match.FUZZY)).page == 2

    mock.seen.clear()
    assert server.client.wait(server.client.retry(job.id).id).pages == 1
    assert texts(server, outcomes[0].document_id) == ["the first page", "the second page", "the third page"]
    assert [hit.page for hit in server.client.search(project, "page", Match.FUZZY)] == [1, 2, 3]

    result = server.command("import-iiif", url, "--project", project)
    assert (result.returncode, result.stdout) == (0, f"{outcomes[0].document_id}\tTales\n")
    assert mock.paths == ["/1.jpg", "/manifest.json"]


def test_what_is_no_manifest_of_images_is_refused_at_once_and_by_name(server, project, mock, imported):
    sound = canvas({"type": "Choice", "items": [{"id": f"{mock.url}/a.mp3", "type": "Sound"}]})
    for url, error, message in [
        (manifest(mock, sound), UnreadableFile, "“Tales” .* holds audio"),
        (mock.serve("/viewer", b"<html>"), UnreadableFile, "not JSON"),
        (mock.serve("/latin", '{"label": "é"}'.encode("latin-1")), UnreadableFile, "not UTF-8"),
        (mock.serve("/deep", b"[" * 100_000), UnreadableFile, "not JSON"),
        (mock.serve("/info.json", {"width": 1}), UnreadableFile, "no IIIF"),
        (f"{mock.url}/nothing", FetchFailed, "404"),
    ]:
        with pytest.raises(error, match=message):
            imported(url)
    assert list(server.client.documents(project)) == list(server.client.jobs(project)) == []


def test_an_import_and_its_webhook_outlast_the_gateways_death(server, project, mock):
    """The gateway is killed while it waits for the second image."""
    bodies, released = [image_of(mock, f"the {word} page") for word in ("first", "second")], threading.Event()
    mock.routes["/1.jpg"] = [Answer(released.wait(60) and b"" for _ in "."), mock.routes["/1.jpg"]]
    server.client.webhooks.add(project, NewWebhook(url=mock.serve("/hook", b"")))
    request = ImportRequest(url=manifest(mock, *map(canvas, bodies)), engine=Engine.RECOGNIZER)
    events = server.client.events(server.client.import_iiif(project, request).id)
    first = next(event for event in events if isinstance(event, Outcome))
    os.kill(program_of(server.home, "gateway"), signal.SIGKILL)
    released.set()
    assert [event.position for event in events if isinstance(event, Outcome)] == [1]
    assert texts(server, first.document_id) == ["the first page", "the second page"]
    until(lambda: "/hook" in mock.paths)
    assert sorted(mock.paths) == ["/0.jpg", "/1.jpg", "/1.jpg", "/hook", "/manifest.json"]
