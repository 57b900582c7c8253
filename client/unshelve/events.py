"""A job's server-sent events."""

from collections.abc import Iterable, Iterator

from unshelve.connection import Connection, path
from unshelve.schemas.jobs import Job, Outcome
from unshelve_core.errors import Unavailable


def job_events(connection: Connection, job_id: str, start: int) -> Iterator[Job | Outcome]:
    """A stream that breaks off is taken up again where it was, for as long as the server comes back."""
    while True:
        headers, heard = {"Last-Event-ID": str(start - 1)}, False
        try:
            with connection.stream(path("jobs", job_id, "events"), headers=headers) as response:
                for name, data in _parse(response.iter_bytes()):
                    heard, start = True, start + (name == b"page")
                    yield (Outcome if name == b"page" else Job).model_validate_json(data)
                    if name == b"end":
                        return
        except Unavailable:
            if not heard:
                raise
        connection.send("GET", "/readyz")


def _parse(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Bytes, since httpx would also end a line at a U+2028 in a document's name."""
    rest = b""
    for chunk in chunks:
        *blocks, rest = (rest + chunk).split(b"\n\n")
        for block in blocks:
            fields = {name: value for name, _, value in (line.partition(b": ") for line in block.split(b"\n"))}
            if b"data" in fields:
                yield fields[b"event"], fields[b"data"]
