import uuid

import pytest

from tests.suite import serving, write_scan


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """All five programs behind `unshelve serve`. Tests share it, and each works in a project of its own."""
    with serving(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def project(server):
    return server.client.open_project(uuid.uuid4().hex).name


@pytest.fixture
def scan(tmp_path):
    return write_scan(tmp_path / "river.png", "The river runs north\nand the boats come home")
