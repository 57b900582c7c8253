"""A call to the lexicon service for a look-up, where httpx alone would take a quarter of the time."""

from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from pydantic import BaseModel

from unshelve_gateway.services import LEXICON
from unshelve_gateway.settings import settings

_SECONDS = 900
_idle: list[HTTPConnection] = []


def quick_post(address: str, body: BaseModel) -> bytes:
    """Anything but success is left to the ordinary call, which tries again and raises the service's problem."""
    url = urlsplit(settings().lexicon_url)
    if url.scheme == "http":
        connection = _connection(url.netloc)
        token = settings().service_token.get_secret_value()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with suppress(OSError, HTTPException):
            connection.request("POST", url.path.rstrip("/") + address, body.model_dump_json().encode(), headers)
            response = connection.getresponse()
            if response.status == 200:
                content = response.read()
                _idle.append(connection)
                return content
        connection.close()
    return LEXICON.send("POST", address, body).content


def _connection(host: str) -> HTTPConnection:
    try:
        return _idle.pop()
    except IndexError:
        return HTTPConnection(host, timeout=_SECONDS)
