"""The client's calls that correct OCR text without images."""

from pathlib import Path

from unshelve.connection import Connection, path
from unshelve.schemas.correction import CorrectedLine, CorrectRequest
from unshelve.schemas.jobs import Job
from unshelve.uploads import printable


class Correction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def train(self, project: str, source: Path, target: Path, *, minutes: float = 5) -> Job:
        """Start training a corrector from a file of OCR lines and a file of the same lines corrected."""
        files = {"source": _part(source), "target": _part(target)}
        address = path("projects", project, "jobs", "train-corrector")
        return self._connection.call("POST", address, Job, files=files, data={"minutes": minutes})

    def correct(self, project: str, lines: list[str]) -> list[CorrectedLine]:
        address = path("projects", project, "correct")
        return self._connection.call("POST", address, list[CorrectedLine], CorrectRequest(lines=lines))

    def correct_file(self, project: str, file: Path) -> bytes:
        """The corrected file, with one line out for each line in."""
        address = path("projects", project, "correct", "file")
        return self._connection.send("POST", address, files={"file": _part(file)}).content


def _part(file: Path) -> tuple[str, bytes]:
    return printable(file.name), file.read_bytes()
