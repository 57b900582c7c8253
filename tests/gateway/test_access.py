import re
import sqlite3
import stat
from contextlib import closing

import httpx
import pytest

from tests.suite import serving


def routes(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    return [(method, path, operation) for path, methods in paths.items() for method, operation in methods.items()]


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xff"}])
def test_every_route_under_v1_needs_a_key(server, headers):
    guarded = [(method, re.sub(r"{\w+}", "1", path)) for method, path, _ in routes(server) if path.startswith("/v1")]
    assert len(guarded) > 20
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as stranger:
        for method, path in guarded:
            reply = stranger.request(method, path)
            assert (reply.status_code, reply.json()["code"]) == (401, "unauthorized"), path
            assert reply.headers["content-type"] == "application/problem+json"


def test_health_and_the_openapi_page_need_no_key(server):
    with httpx.Client(base_url=server.url, trust_env=False, follow_redirects=True) as stranger:
        assert [stranger.get(path).status_code for path in ("/", "/healthz", "/openapi.json", "/docs")] == [200] * 4


def test_the_openapi_page_declares_the_key_and_the_problems(server):
    for _, path, operation in routes(server):
        if path.startswith("/v1"):
            assert operation["security"] and operation["tags"], path
            assert "application/problem+json" in operation["responses"]["4XX"]["content"]


def test_the_key_is_in_a_private_file_and_only_its_hash_in_the_database(server):
    assert stat.S_IMODE((server.home / "key").stat().st_mode) == 0o600
    with closing(sqlite3.connect(server.home / "unshelve.db")) as database:
        assert server.key not in "".join(database.iterdump())


def test_deleting_the_key_file_replaces_the_key(tmp_path):
    with serving(tmp_path) as first:
        first.client.open_project("kept")
    (tmp_path / "key").unlink()
    with serving(tmp_path) as second:
        assert second.client.project("kept").name == "kept"
        assert second.http.get("/v1/projects", headers={"Authorization": f"Bearer {first.key}"}).status_code == 401


@pytest.mark.parametrize("declared", [True, False])
def test_a_body_past_the_limit_is_refused(server, declared):
    chunks = [b" " * 2**20] * 33
    content = b"".join(chunks) if declared else iter(chunks)
    reply = server.http.post("/v1/evaluate", content=content, headers={"Content-Type": "application/json"})
    assert reply.status_code == 413 and "32 MiB" in reply.json()["detail"]
