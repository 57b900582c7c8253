"""`unshelve train-corrector` and `unshelve correct`."""

import sys
from pathlib import Path
from typing import Any

from unshelve.commands.progress import progress_bar
from unshelve.commands.server import connect
from unshelve.commands.train import TimeLimit, finish


def train_corrector(source: Path, target: Path, *, project: str, minutes: float, **options: Any) -> None:
    """`options` are those of `Correction.train`."""
    limit = TimeLimit(minutes)
    with connect("postcorrect", "lexicon", "synth") as client:
        client.open_project(project)
        finish(client, client.correction.train(project, source, target, minutes=limit.minutes_left, **options))


def correct(file: Path, *, project: str, second_source: Path | None) -> None:
    with connect("postcorrect") as client, progress_bar("Correcting") as bar:
        client.open_project(project)
        corrected = client.correction.correct_file(project, file, second_source=second_source)
        bar.show("Correcting", 1)
    sys.stdout.buffer.write(corrected)
