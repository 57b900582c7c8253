import uuid

import pytest

from tests.mock_server import mock_server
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
def mock():
    with mock_server() as running:
        yield running


@pytest.fixture
def unlisted():
    """A mock at an address to which the tests' suites may not connect."""
    with mock_server("127.0.0.2") as running:
        yield running


@pytest.fixture
def scan(tmp_path):
    return write_scan(tmp_path / "river.png", "The river runs north\nand the boats come home")
