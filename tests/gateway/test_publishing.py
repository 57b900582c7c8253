import io
import json
import re

import httpx
import jsonschema
import pytest
from PIL import Image

from tests.library import SHARED
from tests.read_pages import SIZE, add_read_document
from unshelve.choices import Layer, Match

RIGHTS = "https://creativecommons.org/licenses/by/4.0/"


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


@pytest.fixture
def document(server, project):
    pages = "the rivér runs\nnorth <b>&", "a river is anti-\ncipated"
    described = {"title": "Tales", "creator": "<img src=x>", "rights": RIGHTS}
    return add_read_document(server, project, *pages, name="secret.zip", identifier="MS 12", **described)


def links(stranger, manifest_url):
    """Every address on this server in a manifest that a viewer fetches."""
    base = re.escape(manifest_url.removesuffix("manifest.json"))
    return set(re.findall(rf'"({base}[^"]*(?:\.jpg|\.txt|\.json|search|search/2))"', stranger.get(manifest_url).text))


def test_a_document_is_public_only_while_it_is_published_and_always_at_the_same_addresses(server, document, stranger):
    unknown = stranger.get(f"/public/{'0' * 32}/manifest.json")
    assert stranger.get(f"/public/{document.id}/manifest.json").json() == unknown.json()
    urls = links(stranger, server.client.publishing.publish(document.id).manifest)
    assert len(urls) == 10
    for _ in range(2):
        for reply in map(stranger.get, urls):
            assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, "*"), reply.url
            assert reply.headers["cache-control"] == "no-cache"
            assert "secret" not in str(reply.headers) + reply.text
        server.client.publishing.withdraw(document.id)
        assert all(stranger.get(url).json() == unknown.json() for url in urls)
        server.client.publishing.publish(document.id)


def test_nothing_else_becomes_public(server, project, document, stranger):
    private = add_read_document(server, project, "the private river")
    base = server.client.publishing.publish(document.id).manifest.removesuffix("/manifest.json")
    page_id = server.client.page(private.id, 1).id
    for part in (
        f"pages/{page_id}/image/full/max/0/default.jpg",
        f"pages/{page_id}/text.json",
        "original",
        "export/json",
        "%2e%2e/x",
    ):
        assert stranger.get(f"{base}/{part}").status_code == 404
    assert stranger.get(f"{base}/search", params={"q": "private"}).json()["hits"] == []
    assert stranger.get(f"/v1/documents/{document.id}/iiif/manifest.json").status_code == 401
    assert {stranger.request(method, f"{base}/manifest.json").status_code for method in ("PUT", "DELETE")} == {405}
    assert [each.document_id for each in server.client.publishing.of_project(project)] == [document.id]


def test_a_browser_on_another_site_may_ask(server, document, stranger):
    url = server.client.publishing.publish(document.id).manifest
    preflight, head = stranger.options(url, headers={"Origin": "https://viewer.example"}), stranger.head(url)
    assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (204, "*")
    assert (head.status_code, head.content) == (200, b"")


def test_the_manifest_has_the_description_the_images_and_the_text(server, document, stranger):
    manifest = stranger.get(server.client.publishing.publish(document.id).manifest).json()
    metadata = {each["label"]["en"][0]: each["value"]["none"] for each in manifest["metadata"]}
    assert (manifest["label"], metadata["Identifier"]) == ({"none": ["Tales"]}, ["MS 12"])
    assert metadata["Creator"] == ["<span>&lt;img src=x&gt;</span>"]
    assert manifest["requiredStatement"]["value"]["none"] == [RIGHTS]
    assert server.client.page(document.id, 1).engine in metadata["Text made by"][0]
    canvas = manifest["items"][0]
    for body, size in ((canvas["items"][0]["items"][0]["body"], SIZE), (canvas["thumbnail"][0], (256, 171))):
        reply = stranger.get(body["id"])
        image = Image.open(io.BytesIO(reply.content))
        assert (image.format, image.size) == ("JPEG", size) and size == (body["width"], body["height"])
        assert stranger.get(body["id"], headers={"If-None-Match": reply.headers["etag"]}).status_code == 304
    lines = [
        (each["body"]["value"], each["target"]) for each in stranger.get(canvas["annotations"][0]["id"]).json()["items"]
    ]
    assert lines == [
        ("the rivér runs", f"{canvas['id']}#xywh=20,20,280,40"),
        ("north <b>&", f"{canvas['id']}#xywh=20,70,180,40"),
    ]


def test_the_image_service_cuts_tiles_from_a_large_scan(server, project, stranger, tmp_path):
    scan = Image.new("L", (5000, 3000), 255)
    scan.paste(0, (4096, 1024, 4548, 2048))
    scan.save(tmp_path / "map.png")
    publication = server.client.publishing.publish(server.client.upload(project, [tmp_path / "map.png"])[0].id)
    canvas = stranger.get(publication.manifest).json()["items"][0]
    service = canvas["items"][0]["items"][0]["body"]["service"][0]["id"]
    information = stranger.get(service, follow_redirects=True).json()
    assert (information["width"], information["height"]) == (canvas["width"], canvas["height"]) == scan.size

    def get(request):
        return stranger.get(f"{service}/{request}/0/default.jpg")

    tile = Image.open(io.BytesIO(get("4096,1024,1024,1024/452,").content))
    assert tile.size == (452, 512) and tile.getpixel((220, 250)) < 30 and tile.getpixel((232, 250)) > 225
    assert Image.open(io.BytesIO(get("full/max").content)).size == (4096, 2458)
    assert {get(request).status_code for request in ("full/5000,", "full/,", "5000,0,1,1/max", "0,0,0,0/max")} == {422}


@pytest.mark.skipif(not SHARED.exists(), reason="The IIIF schema is not here.")
def test_the_manifest_and_its_annotations_pass_the_iiif_schema(server, document, stranger):
    schema = jsonschema.Draft7Validator(json.loads((SHARED / "schemas/iiif/iiif_3_0.json").read_text()))
    manifest = stranger.get(server.client.publishing.publish(document.id).manifest).json()
    schema.validate(manifest)
    schema.validate(stranger.get(manifest["items"][0]["annotations"][0]["id"]).json())


def test_content_search_in_both_versions(server, document, stranger):
    publication = server.client.publishing.publish(document.id)
    second = stranger.get(publication.manifest).json()["items"][1]["id"]
    one, two = (stranger.get(publication.search + end, params={"q": "anticipated"}).json() for end in ("", "/2"))
    targets = [f"{second}#xywh=320,20,80,40", f"{second}#xywh=20,70,80,40"]
    assert [each["on"] for each in one["resources"]] == [each["target"] for each in two["items"]] == targets
    names = [each["@id"] for each in one["resources"]]
    assert one["hits"] == [
        {"@type": "search:Hit", "annotations": names, "before": "a river is ", "match": "anticipated", "after": ""}
    ]
    assert len(stranger.get(publication.search, params={"q": "river"}).json()["hits"]) == 1
    server.client.publishing.publish(document.id, match=Match.PLAIN)
    assert len(stranger.get(publication.search, params={"q": "river"}).json()["hits"]) == 2


def test_only_the_published_layer_is_shown_and_searched(server, document, stranger):
    server.client.correct_line(document.id, 1, server.client.page(document.id, 1).lines[0].line, "the NAME runs")
    for layer, shown, hidden in ((Layer.HUMAN, "NAME", "rivér"), (Layer.FIRST_PASS, "rivér", "NAME")):
        publication = server.client.publishing.publish(document.id, layer)
        text = stranger.get(publication.text, params={"layer": "corrected"}).text
        assert shown in text and hidden not in text
        hits = [
            stranger.get(publication.search, params={"q": q, "layer": "corrected"}).json()["hits"]
            for q in (shown, hidden)
        ]
        assert list(map(len, hits)) == [1, 0]


def test_a_book_in_a_right_to_left_script_is_paged_that_way(server, project):
    document = add_read_document(server, project, "سلام عليكم")
    manifest = json.loads(server.client.publishing.manifest(document.id))
    assert manifest["viewingDirection"] == "right-to-left"


def test_the_commands_publish_and_withdraw(server, project, document, stranger):
    url = server.command("publish", "MS 12", "--project", project).stdout.strip()
    assert stranger.get(url).status_code == 200
    assert server.command("withdraw", "secret.zip", "--project", project).returncode == 0
    assert stranger.get(url).status_code == 404
