"""The client's calls that correct OCR text without images."""

from collections.abc import Sequence
from pathlib import Path

from unshelve.choices import Architecture
from unshelve.connection import Connection, path
from unshelve.schemas.correction import CorrectedLine, CorrectRequest
from unshelve.schemas.jobs import Job
from unshelve.uploads import printable


class Correction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def train(
        self,
        project: str,
        source: Path,
        target: Path,
        *,
        unlabeled: Path | None = None,
        word_list: Path | None = None,
        second_source: Path | None = None,
        architecture: Architecture | None = None,
        share_attention: bool = False,
        align: bool = False,
        minutes: float = 5,
    ) -> Job:
        """Start training a corrector from a file of OCR lines and a file of the same lines corrected."""
        files = _parts(
            source=source, target=target, unlabeled=unlabeled, word_list=word_list, second_source=second_source
        )
        fields = {"architecture": architecture, "share_attention": share_attention, "align": align, "minutes": minutes}
        data = {name: value for name, value in fields.items() if value is not None}
        return self._connection.start(path("projects", project, "jobs", "train-corrector"), Job, files=files, data=data)

    def correct(
        self, project: str, lines: list[str], *, second_sources: Sequence[str] = (), n_best: int = 0
    ) -> list[CorrectedLine]:
        request = CorrectRequest(lines=lines, second_sources=list(second_sources), n_best=n_best)
        return self._connection.call("POST", path("projects", project, "correct"), list[CorrectedLine], request)

    def correct_file(self, project: str, file: Path, *, second_source: Path | None = None) -> bytes:
        """The corrected file in its own format: text, ALTO, PAGE or hOCR."""
        files = _parts(file=file, second_source=second_source)
        return self._connection.send("POST", path("projects", project, "correct", "file"), files=files).content


def _parts(**files: Path | None) -> dict[str, tuple[str, bytes]]:
    return {field: (printable(file.name), file.read_bytes()) for field, file in files.items() if file}
