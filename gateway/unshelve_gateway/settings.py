"""The gateway's settings, and the store that they name."""

from functools import cache

from pydantic import Field

from unshelve_core.settings import Settings
from unshelve_core.store import Store


class GatewaySettings(Settings):
    database_url: str | None = Field(default=None, description="Unset, SQLite files in the home.")
    public_url: str | None = Field(default=None, pattern="^https?://", description="Unset, that of each request.")
    outgoing_hosts: str = Field(default="", description="Names, addresses and networks that need not be public.")
    outgoing_public: bool = Field(default=True, description="If false, requests go to the listed hosts alone.")
    ocr_url: str
    postcorrect_url: str
    lexicon_url: str
    synth_url: str


@cache
def settings() -> GatewaySettings:
    """One for the process, like DBOS itself: a recovered task is given nothing but ids."""
    return GatewaySettings()


@cache
def store() -> Store:
    return Store.of(settings())
