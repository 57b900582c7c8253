"""One project's share of the lexicon service, as the gateway calls it."""

import io
import zipfile

from unshelve.connection import raise_problem
from unshelve_core.messages.dictionary import file_key
from unshelve_core.store import new_id


class Dictionary:
    def __init__(self, service, store):
        self.id, self.orthography = new_id(), {}
        self._service, self._store = service, store

    def send(self, address, body, method="POST"):
        reply = self._service.request(method, f"/v1/{address}", json=body)
        raise_problem(reply)
        return reply.json() if reply.content else None

    def call(self, address, request, method="POST"):
        body = {"orthography": self.orthography, "request": request}
        return self.send(f"dictionaries/{self.id}/{address}", body, method)

    def stored(self, name, content):
        file_id = new_id()
        self._store.put(file_key(file_id), content.encode() if isinstance(content, str) else content)
        return {"id": file_id, "name": name}

    def fetched(self, file):
        return self._store.get(file_key(file["id"]))

    def take(self, name, content, **options):
        return self.call("import", {"files": [self.stored(name, content)], "options": options})

    def entries(self):
        return self.call("list", {"after": None, "limit": 10_000})

    def pairs(self):
        """Each entry's headword, with all its glosses."""
        return [(entry["headword"], *glosses(entry)) for entry in self.entries()]

    def find(self, word, mode="exact", misreadings=(), **options):
        request = {"words": [word], "options": {"mode": mode, **options}, "misreadings": misreadings}
        return [match["entry"]["headword"] for match in self.call("look-up", request)[0]["matches"]]


def glosses(entry):
    return [gloss for sense in entry["senses"] for own in sense["glosses"].values() for gloss in own]


def zipped(**files):
    """A name's last underscore stands for the dot."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr("folder/" + ".".join(name.rsplit("_", 1)), text)
    return content.getvalue()
