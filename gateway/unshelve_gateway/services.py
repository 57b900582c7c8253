"""Calls to the other four programs."""

import time
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import httpx
from pydantic import BaseModel

from unshelve.connection import parse, raise_problem
from unshelve_core.errors import Unavailable
from unshelve_gateway.settings import settings

T = TypeVar("T")
_MOST_DROPPED_CALLS = 3
_SECONDS_TO_COME_BACK = 60


@cache
def _http() -> httpx.Client:
    return httpx.Client(
        headers={
            "Authorization": f"Bearer {settings().service_token.get_secret_value()}",
            "Content-Type": "application/json",
        },
        timeout=httpx.Timeout(900, connect=10),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        trust_env=False,
    )


@dataclass(frozen=True)
class Service:
    name: str

    def call(self, method: str, address: str, reply: type[T], body: BaseModel | None = None) -> T:
        return parse(self.send(method, address, body), reply)

    def send(self, method: str, address: str, body: BaseModel | None = None) -> httpx.Response:
        """Every call to a service is idempotent, so one that meets a dead or restarting service is made again."""
        url = getattr(settings(), f"{self.name}_url").rstrip("/") + address
        content = body.model_dump_json() if body else None
        dropped, give_up = 0, time.monotonic() + _SECONDS_TO_COME_BACK
        while True:
            try:
                response = _http().request(method, url, content=content)
            except httpx.TransportError as error:
                # A call that keeps breaking off may be what kills the service.
                reached = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                dropped += reached
                if dropped > _MOST_DROPPED_CALLS or (not reached and time.monotonic() > give_up):
                    raise Unavailable(f"The {self.name} service does not answer: {error}") from error
                time.sleep(0.5)
            else:
                raise_problem(response)
                return response


OCR = Service("ocr")
POSTCORRECT = Service("postcorrect")
LEXICON = Service("lexicon")
SYNTH = Service("synth")
