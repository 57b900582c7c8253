"""Training and correcting as a user does, through the whole suite."""

import os
import subprocess
import sys
import time
from pathlib import Path

from bench.correction.data import DataSet
from unshelve_core.error_rates import error_rates
from unshelve_core.text import words


def project_of(name: str, architecture: str) -> str:
    return f"{name}-{architecture}"


def accuracy(data: DataSet, home: Path, project: str, architecture: str, minutes: float) -> str:
    sources, targets, seconds = zip(*data.labeled, strict=True)
    test_sources, _, test_seconds = zip(*data.test, strict=True)
    options = ["--source", _file(home, "train.src", sources), "--target", _file(home, "train.tgt", targets)]
    options += ["--architecture", architecture, "--minutes", str(minutes)]
    options += ["--unlabeled", _file(home, "raw.src", data.unlabeled)] if data.unlabeled else []
    options += ["--second-source", _file(home, "train.second", seconds)] if any(seconds) else []
    started = time.monotonic()
    print(_unshelve(home, "train-corrector", "--project", project, *options), file=sys.stderr)
    elapsed = time.monotonic() - started
    second = ["--second-source", _file(home, "test.second", test_seconds)] if any(seconds) else []
    output = _unshelve(home, "correct", _file(home, "test.src", test_sources), "--project", project, *second)
    before, after = data.score(list(test_sources)), data.score(output.split("\n")[:-1])
    return (
        f"CER {before.cer:.2f} -> {after.cer:.2f}, WER {before.wer:.2f} -> {after.wer:.2f}, trained in {elapsed:.0f} s"
    )


def english_changed(texts: dict[str, list[str]], home: Path, project: str) -> str:
    results = []
    for kind, lines in texts.items():
        output = _unshelve(home, "correct", _file(home, "english.txt", lines), "--project", project).split("\n")[:-1]
        changed = error_rates(
            (" ".join(words(new)), " ".join(words(old))) for new, old in zip(output, lines, strict=True)
        )
        results.append(f"{kind}: {changed.wer:.2f}% of the words changed")
    return "; ".join(results)


def _file(home: Path, name: str, lines: tuple[str, ...] | list[str]) -> str:
    (home / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(home / name)


def _unshelve(home: Path, *arguments: str) -> str:
    environment = {**os.environ, "UNSHELVE_HOME": str(home), "UNSHELVE_URL": ""}
    command = [sys.executable, "-m", "unshelve", *arguments]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
