"""What each measurement is given."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from unshelve import Client


@dataclass(frozen=True)
class Setting:
    client: Client
    project: str
    data: Path
    develop: bool
    minutes: float
    _scratch: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)

    def file(self, name: str, content: str | bytes = b"") -> Path:
        path = Path(self._scratch.name, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def another_project(self, name: str) -> str:
        return self.client.open_project(f"{self.project}-{name}").name
