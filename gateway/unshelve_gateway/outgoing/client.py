"""Requests to other people's servers, with caps on bytes and time."""

import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.metadata import version
from typing import IO

import httpcore
from httpx import URL, Headers, InvalidURL

from unshelve_core.errors import FetchFailed, InvalidInput, TooLarge
from unshelve_gateway.outgoing.addresses import Policy
from unshelve_gateway.outgoing.sockets import CheckedSockets, until
from unshelve_gateway.settings import settings

_MOST_REDIRECTS = 8
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 429, 500, 502, 503, 504)
_PAUSES_BETWEEN_TRIES = (0.5, 2.0)
_MOST_TRIES_ON_REQUEST = 10
_LONGEST_WAIT = 24 * 3600
_TIMEOUTS = {"connect": 10, "read": 60, "write": 60}
_AGENT = f"Unshelve/{version('unshelve')}"


@dataclass(frozen=True)
class Limits:
    most_bytes: int
    seconds: float
    """For everything: redirects, further tries and the waits between them."""


@dataclass(frozen=True)
class Answer:
    url: URL
    status: int
    headers: Headers

    @property
    def seconds_to_wait(self) -> float | None:
        """What `Retry-After` asks for, in seconds or as a date, up to a day."""
        given = self.headers.get("retry-after", "")[:40]
        with suppress(ValueError, OverflowError):
            seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(given)) else int(given)
            return min(max(seconds, 0), _LONGEST_WAIT)
        return None


class _Broken(FetchFailed):
    """The connection failed, which may pass."""


class Outgoing:
    """It sends no cookie or credential, and uses no proxy, whose connections it could not check."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._pool = httpcore.ConnectionPool(
            max_connections=None, keepalive_expiry=4, network_backend=CheckedSockets(policy)
        )
        self._quiet_until: dict[bytes, float] = {}
        self._failing: set[bytes] = set()

    def check(self, url: str) -> None:
        """Raise what a request to this URL would, before it connects."""
        self._policy.addresses(parse_url(url).raw_host.decode())

    def get(self, url: str, file: IO[bytes], limits: Limits, accept: str = "*/*") -> Answer:
        """Write the body to `file`. Anything but success, after redirects and further tries, raises `FetchFailed`."""
        deadline, target = time.monotonic() + limits.seconds, parse_url(url)
        for _ in range(_MOST_REDIRECTS + 1):
            answer = self._get_patiently(target, file, limits, accept, deadline)
            if answer.status == 200:
                return answer
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                raise FetchFailed(f"{answer.url} answered with the status {answer.status}.")
            target = parse_url(answer.headers["location"], base=target)
        raise FetchFailed(f"{url} redirects more than {_MOST_REDIRECTS} times.")

    def post(self, url: str, content: bytes, headers: Mapping[str, str], seconds: float) -> Answer:
        """One try, which follows no redirect and reads no body."""
        with self._request("POST", parse_url(url), headers, time.monotonic() + seconds, content) as (answer, _):
            return answer

    def _get_patiently(self, url: URL, file: IO[bytes], limits: Limits, accept: str, deadline: float) -> Answer:
        """A server that has outlasted the pauses gets none until it answers again, or a book would take hours."""
        pauses = [] if url.netloc in self._failing else list(_PAUSES_BETWEEN_TRIES)
        for _ in range(_MOST_TRIES_ON_REQUEST):
            self._wait_for(url, deadline)
            try:
                answer = self._get_once(url, file, limits, accept, deadline)
            except _Broken:
                if not pauses:
                    self._failing.add(url.netloc)
                    raise
            else:
                if answer.status in _PASSING and answer.seconds_to_wait is not None:
                    self._quiet_until[url.netloc] = time.monotonic() + answer.seconds_to_wait
                    continue
                if answer.status not in _PASSING or not pauses:
                    (self._failing.add if answer.status in _PASSING else self._failing.discard)(url.netloc)
                    return answer
            time.sleep(pauses.pop(0))
        raise FetchFailed(f"{url} is still busy after {_MOST_TRIES_ON_REQUEST} tries. Retry later.")

    def _wait_for(self, url: URL, deadline: float) -> None:
        """A server that asked one request to wait is left alone by all."""
        while (seconds := self._quiet_until.get(url.netloc, 0) - time.monotonic()) > 0:
            if time.monotonic() + seconds > deadline:
                raise FetchFailed(f"{url.host} asks to be left alone for {seconds:,.0f} more seconds. Retry then.")
            time.sleep(seconds)

    def _get_once(self, url: URL, file: IO[bytes], limits: Limits, accept: str, deadline: float) -> Answer:
        with self._request("GET", url, {"Accept": accept, "Accept-Encoding": "gzip"}, deadline) as (answer, chunks):
            if answer.status == 200:
                file.seek(0)
                file.truncate()
                file.writelines(_body(answer, chunks, limits.most_bytes))
            return answer

    @contextmanager
    def _request(
        self, method: str, url: URL, headers: Mapping[str, str], deadline: float, content: bytes | None = None
    ) -> Iterator[tuple[Answer, Iterator[bytes]]]:
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        sent = Headers({"Host": url.netloc.decode(), "User-Agent": _AGENT, **headers}).raw
        try:
            with (
                until(deadline),
                self._pool.stream(
                    method, target, headers=sent, content=content, extensions={"timeout": _TIMEOUTS}
                ) as got,
            ):
                yield Answer(url, got.status, Headers(got.headers)), got.iter_stream()
        except httpcore.TimeoutException as error:
            raise FetchFailed(f"{url} did not answer in time.") from error
        except (httpcore.NetworkError, httpcore.ProtocolError, zlib.error) as error:
            # A protocol error quotes what the other end sent, which may be no web server.
            cause = error if isinstance(error, httpcore.NetworkError) else "the answer is cut or garbled"
            raise _Broken(f"{url} could not be reached: {cause}.") from error


def _body(answer: Answer, chunks: Iterator[bytes], most_bytes: int) -> Iterator[bytes]:
    too_large = TooLarge(f"{answer.url} is larger than the limit of {most_bytes / 2**20:,.0f} MiB.")
    if int(answer.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    packed = zlib.decompressobj(wbits=31) if answer.headers.get("content-encoding") == "gzip" else None
    received = unpacked = 0
    for chunk in chunks:
        part = packed.decompress(chunk, most_bytes + 1 - unpacked) if packed else chunk
        received, unpacked = received + len(chunk), unpacked + len(part)
        if max(received, unpacked) > most_bytes:
            raise too_large
        yield part


def parse_url(text: str, base: URL | None = None) -> URL:
    try:
        url = base.join(text) if base else URL(text)
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
            raise InvalidURL(text)
    except (InvalidURL, ValueError) as error:
        raise InvalidInput(f"{text[:200]!r} is no http or https URL.") from error
    if url.userinfo:
        raise InvalidInput(f"The URL at {url.host} holds a user name or password, and none is ever sent. Leave it out.")
    return url


@cache
def outgoing() -> Outgoing:
    return Outgoing(Policy(settings().outgoing_hosts.split(","), public=settings().outgoing_public))
