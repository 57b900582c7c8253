"""Real libraries' manifests, imported from a mock on loopback. The suite may connect to nothing else."""

import time
from collections import Counter
from pathlib import Path

from tests.library import jpeg, rehosted
from tests.mock_server import Answer, MockServer
from tests.suite import Server, page_image
from unshelve.choices import Engine
from unshelve.schemas.jobs import ImportRequest
from unshelve_core.errors import UnshelveError


def import_all(folder: Path, server: Server, mock: MockServer) -> None:
    """Every image is the same small page, and every member of a collection the same short manifest."""
    image, member = jpeg(page_image("the river runs north")), rehosted(folder / "v2/villanova-manifest.json", mock)
    for file in sorted(folder.glob("v*/*.json")):
        name, content = f"{file.parent.name} {file.stem}", rehosted(file, mock)
        is_collection = "Collection" in content.get("type", content.get("@type"))
        listed = (
            content["sequences"][0]["canvases"]
            if "sequences" in content
            else content.get("items", content.get("manifests"))
        )
        mock.routes = {
            (each.get("id") or each["@id"]).removeprefix(mock.url): member for each in listed if is_collection
        }
        mock.otherwise = lambda path: (
            image if path.endswith(("/full/0/default.jpg", "/max/0/default.jpg")) else Answer(status=404)
        )
        print(f"{name:24} {len(listed):3} {'members' if is_collection else 'canvases':8} ", end="", flush=True)
        print(_import(server, server.client.open_project(name).name, mock.serve("/source.json", content)))


def _import(server: Server, project: str, url: str) -> str:
    started = time.perf_counter()
    try:
        job = server.client.import_iiif(project, ImportRequest(url=url, engine=Engine.RECOGNIZER))
    except UnshelveError as error:
        return f"refused: {error}"
    server.client.wait(job.id)
    seconds, documents = time.perf_counter() - started, list(server.client.documents(project))
    outcomes = Counter(each.problem.detail if each.problem else each.status for each in server.client.outcomes(job.id))
    return f"{len(documents)} documents, {dict(outcomes)}, {seconds:.1f} s, {sorted(documents[0].dublin_core)}"
