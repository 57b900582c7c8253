"""HTTP to the gateway: the key, typed replies, and problems raised as errors."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel

from unshelve.schemas import adapter
from unshelve.schemas.listing import Listing
from unshelve_core.errors import Problem, Unavailable, UnshelveError

T = TypeVar("T")
_PAUSES_BETWEEN_TRIES = (0.2, 1.0, 3.0)


def path(*parts: str | int) -> str:
    """An address under `/v1`. Whatever a part holds, it stays one part."""
    return "/v1/" + "/".join(quote(str(part), safe="") for part in parts)


def raise_problem(response: httpx.Response) -> None:
    """Raise the error that a reply reports, if any, as the class that the other program raised."""
    if response.is_success:
        return
    if response.headers.get("content-type") == "application/problem+json":
        raise UnshelveError.from_problem(Problem.model_validate_json(response.content))
    raise Unavailable(f"{response.url} answered {response.status_code} {response.reason_phrase}. Is it Unshelve?")


def parse(response: httpx.Response, reply: type[T]) -> T:
    parsed: T = adapter(reply).validate_json(response.content)
    return parsed


class Connection:
    def __init__(self, url: str, key: str) -> None:
        self.url = url
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx.Timeout(900, connect=30),
            # A proxy from the environment cannot reach this machine's loopback, and must not see its scans.
            trust_env=httpx.URL(url).host not in ("127.0.0.1", "localhost", "::1"),
        )

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, address: str, reply: type[T], body: BaseModel | None = None, **options: Any) -> T:
        if body is not None:
            options["json"] = body.model_dump(mode="json", exclude_unset=True)
        return parse(self.send(method, address, **options), reply)

    def start(
        self, address: str, reply: type[T], body: BaseModel | None = None, key: str | None = None, **options: Any
    ) -> T:
        """A `POST` that starts work. However often it is sent with one idempotency `key`, the work starts once."""
        headers = {"Idempotency-Key": (key or uuid.uuid4().hex).encode()}
        return self.call("POST", address, reply, body, headers=headers, **options)

    def each(self, address: str, item: type[T], **params: Any) -> Iterator[T]:
        """The items of a list, fetched as they are iterated. Parameters that are None are left out."""
        params = {"limit": 32} | {name: value for name, value in params.items() if value is not None}
        while True:
            listing = self.call("GET", address, Listing[item], params=params)  # type: ignore[valid-type]
            yield from listing.items
            if listing.next is None:
                return
            params |= {"cursor": listing.next, "limit": min(2 * params["limit"], 1000)}

    @contextmanager
    def stream(self, address: str, **options: Any) -> Iterator[httpx.Response]:
        """The reply to a `GET`, to be read bit by bit."""
        try:
            with self._http.stream("GET", address, **options) as response:
                if not response.is_success:
                    response.read()
                    raise_problem(response)
                yield response
        except httpx.TransportError as error:
            raise self._silence(error) from error

    def send(self, method: str, address: str, **options: Any) -> httpx.Response:
        """`options` go to httpx. What is safe to repeat is repeated, and so outlasts a restart of the gateway."""
        repeatable = method == "GET" or "Idempotency-Key" in options.get("headers", ())
        pauses = list(_PAUSES_BETWEEN_TRIES if repeatable else ())
        while True:
            try:
                response = self._http.request(method, address, **options)
            except httpx.TransportError as error:
                if not pauses:
                    raise self._silence(error) from error
                time.sleep(pauses.pop(0))
            else:
                raise_problem(response)
                return response

    def _silence(self, error: Exception) -> Unavailable:
        return Unavailable(f"The server at {self.url} does not answer: {error}")
