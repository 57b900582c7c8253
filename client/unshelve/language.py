"""The client's calls about a project's standard spelling and its language model."""

import json
from collections.abc import Sequence
from pathlib import Path

from unshelve.choices import Layer
from unshelve.connection import Connection, path
from unshelve.schemas.jobs import Job
from unshelve.schemas.lexicon import MOST_LINES_TO_STANDARDIZE, Standardizer, StandardizeRequest
from unshelve.uploads import printable
from unshelve_core.messages.language_models import (
    LanguageModel,
    Misspelling,
    ModelFormat,
    Mutations,
    Prediction,
    Score,
    Text,
    Typed,
    Unit,
)


class Spelling:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def set_rules(self, project: str, rules: Path, columns: str | None = None) -> Job:
        """The rules apply at once. The job converts the pages that the project has already."""
        address = path("projects", project, "jobs", "standardize")
        return self._connection.start(address, Job, files={"rules": _part(rules)}, data={"columns": columns})

    def learn(self, project: str, pairs: Path, columns: str | None = None, minutes: float = 5) -> Job:
        address, data = (
            path("projects", project, "jobs", "train-standardizer"),
            {"columns": columns, "minutes": minutes},
        )
        return self._connection.start(address, Job, files={"pairs": _part(pairs)}, data=data)

    def convert(self, project: str, lines: Sequence[str]) -> list[str]:
        address, size = path("projects", project, "standardize"), MOST_LINES_TO_STANDARDIZE
        requests = (StandardizeRequest(lines=list(lines[at : at + size])) for at in range(0, len(lines) or 1, size))
        return [line for request in requests for line in self._connection.call("POST", address, list[str], request)]

    def standardizer(self, project: str) -> Standardizer:
        return self._connection.call("GET", path("projects", project, "standardizer"), Standardizer)

    def remove(self, project: str) -> None:
        self._connection.send("DELETE", path("projects", project, "standardizer"))


class LanguageModels:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._call = connection, connection.call

    def train(
        self,
        project: str,
        texts: Sequence[Path] = (),
        *,
        order: int = 3,
        mutations: str | Mutations | None = None,
        books: Layer = Layer.HUMAN,
        checked_only: bool = False,
    ) -> LanguageModel:
        """From the project's pages, its dictionary and these files. `mutations` is a language's name, or a table."""
        table = json.dumps(mutations) if isinstance(mutations, dict) else mutations
        data = {"order": order, "mutations": table, "books": books.value, "checked_only": checked_only}
        return self._call(
            "PUT", _address(project), LanguageModel, files=[("texts", _part(each)) for each in texts], data=data
        )

    def score(self, project: str, text: str) -> Score:
        return self._call("POST", _address(project, "score"), Score, Text(text=text))

    def predict(self, project: str, text: str, limit: int = 3) -> list[Prediction]:
        return self._call("POST", _address(project, "predict"), list[Prediction], Typed(text=text, limit=limit))

    def check(self, project: str, text: str) -> list[Misspelling]:
        return self._call("POST", _address(project, "check"), list[Misspelling], Text(text=text))

    def export(self, project: str, format: ModelFormat, unit: Unit = "words") -> bytes:
        return self._connection.send("GET", _address(project, "export", format), params={"unit": unit}).content


def _address(project: str, *parts: str) -> str:
    return path("projects", project, "language-model", *parts)


def _part(file: Path) -> tuple[str, bytes]:
    return printable(file.name), file.read_bytes()
