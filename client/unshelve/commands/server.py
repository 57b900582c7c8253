"""The server that a command talks to: the one in the environment, or the suite of its home."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from unshelve.client import Client
from unshelve.connection import Connection
from unshelve.suite.home import Home
from unshelve.suite.lease import LOOPBACK, Suite, lease
from unshelve_core.errors import InvalidInput, NotInstalled


@contextmanager
def connect(*services: str) -> Iterator[Client]:
    """`services` are those that the command is about to need."""
    if url := os.environ.get("UNSHELVE_URL"):
        key = os.environ.get("UNSHELVE_KEY", "").strip()
        if not key or not key.isascii():
            raise InvalidInput("UNSHELVE_URL is set, so UNSHELVE_KEY must hold that server's key.")
        with Client(url, key) as client:
            yield client
    else:
        with local_suite(*services) as suite, Client(suite.url, suite.home.key.read_text().strip()) as client:
            yield client


@contextmanager
def local_suite(*services: str, host: str = LOOPBACK, port: int = 0) -> Iterator[Suite]:
    """The home's suite, once its gateway answers."""
    if find_spec("dbos") is None:
        raise NotInstalled("Only the client is installed. Install unshelve[all], or set UNSHELVE_URL and UNSHELVE_KEY.")
    with lease(Home.from_environment(), host, port) as suite:
        suite.wake("gateway", *services)
        gateway = Connection(suite.url, key="none")
        gateway.send("GET", "/readyz")
        gateway.close()
        yield suite
