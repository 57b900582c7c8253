"""`unshelve search`."""

import sys
import time
from itertools import islice

from unshelve.choices import Layer, Match
from unshelve.client import Client
from unshelve.commands import lookup
from unshelve.commands.progress import progress_bar, say
from unshelve.commands.server import connect
from unshelve.schemas.search import Hit
from unshelve.uploads import printable
from unshelve_core.errors import Unavailable

_SECONDS_WITHOUT_PROGRESS = 60


def search(
    query: str, project: str, *, document: str | None, match: Match, layer: Layer, limit: int | None, as_json: bool
) -> None:
    with connect() as client:
        document_id = document and lookup.document_id(client, project, document)
        _wait_for_index(client, project)
        count = 0
        for hit in islice(client.search(project, printable(query), match, layer=layer, document_id=document_id), limit):
            print(hit.model_dump_json() if as_json else _line(hit))
            count += 1
    if not count:
        say("No hits." + " --fuzzy overlooks diacritics and OCR errors." * (match is not Match.FUZZY))


def _line(hit: Hit) -> str:
    match = f"\x1b[1m{hit.match}\x1b[0m" if sys.stdout.isatty() else hit.match
    return f"{' '.join(hit.document_name.split())}\t{hit.page}\t{hit.before}{match}{hit.after}"


def _wait_for_index(client: Client, project: str) -> None:
    """After a change of orthography all pages are indexed anew, and hits that came sooner could be incomplete."""
    if not (most := client.pages_to_index(project)):
        return
    with progress_bar("Indexing") as bar:
        fewest, gained = most, time.monotonic()
        while waiting := client.pages_to_index(project):
            if waiting < fewest:
                fewest, gained = waiting, time.monotonic()
            if time.monotonic() - gained > _SECONDS_WITHOUT_PROGRESS:
                raise Unavailable(f"{waiting:,} pages wait to be indexed, and get no fewer. See the server's log.")
            bar.show("Indexing", 1 - fewest / most)
            time.sleep(0.5)
