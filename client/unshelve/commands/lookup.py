"""The document that a command's argument names."""

import re
import unicodedata
from contextlib import suppress

from unshelve.client import Client
from unshelve.uploads import printable
from unshelve_core.errors import InvalidInput, NotFound


def document_id(client: Client, project: str, given: str) -> str:
    """`given` is an id, the archive's identifier, or a name that only one document has."""
    given = unicodedata.normalize("NFC", printable(given))
    if re.fullmatch("[0-9a-f]{32}", given):
        with suppress(NotFound):
            return client.document(given).id
    found = list(client.documents(project, identifier=given)) or [
        each for each in client.documents(project, q=given) if each.name == given
    ]
    if not found:
        raise NotFound(f"The project {project} has no document with the id, identifier or name {given}.")
    if len(found) > 1:
        raise InvalidInput(
            f"{len(found)} documents are named {given}. Give one's id: {' '.join(e.id for e in found[:5])}"
        )
    return found[0].id
