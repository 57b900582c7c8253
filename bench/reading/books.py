"""The books, and the suite that reads them."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

MODELS = {
    "saami": "Latin",
    "nenets": "Latin",
    "arabic": "ara",
    "greek": "grc",
    "sanskrit": "Devanagari",
    "danish": "dan",
    "corsican": "cos",
    "portuguese": "por",
    "african": "Latin",
}
"""Each book's stock Tesseract model."""


@dataclass(frozen=True)
class Bench:
    books: Path
    work: Path

    @property
    def home(self) -> Path:
        return self.work / "home"

    def unshelve(self, *arguments: str | Path) -> None:
        """Run a command, with all that it prints on standard error."""
        environment = {**os.environ, "UNSHELVE_HOME": str(self.home), "UNSHELVE_URL": ""}
        subprocess.run([sys.executable, "-m", "unshelve", *arguments], env=environment, stdout=sys.stderr, check=True)
