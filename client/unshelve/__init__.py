"""The typed client of Unshelve's HTTP API, and the `unshelve` command."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unshelve.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `unshelve --help` and the launcher start without httpx and Pydantic.
    if name != "Client":
        raise AttributeError(f"module 'unshelve' has no attribute {name!r}")
    from unshelve.client import Client

    return Client
