"""The files through which commands and the launcher find each other."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

PROGRAMS = ("gateway", "ocr", "postcorrect", "lexicon", "synth")


@dataclass(frozen=True)
class Home:
    folder: Path

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get("UNSHELVE_HOME") or "~/.local/share/unshelve").expanduser().absolute())

    @property
    def key(self) -> Path:
        """The gateway writes it at its first start."""
        return self.folder / "key"

    @property
    def log(self) -> Path:
        return self.folder / "suite.log"

    @property
    def state(self) -> Path:
        """The launcher's process id and the programs' addresses, as JSON."""
        return self.folder / "suite" / "state.json"

    def lock_file(self, name: str) -> IO[bytes]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.state.parent.mkdir(exist_ok=True)
        return (self.state.parent / f"{name}.lock").open("ab")
