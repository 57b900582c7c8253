"""Each command's time on a small and a large input, with the suite running already."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bench.lexicon.setting import Setting

_WORDS_A_LINE = 12


def small_and_large(setting: Setting) -> Iterator[str]:
    """The dictionary is Irish words, and the text is Slovene's standard words over again."""
    spelling = setting.data / "spelling"
    rows = list(dict.fromkeys((spelling / "irish-pairs.txt").read_text().replace(" ", "\t").splitlines()))
    running = [
        line.split("\t")[-1] for line in (spelling / "slovene-goo300k-bohoric.train.txt").read_text().splitlines()
    ]
    for entries, words in ((1000, 1000), (50_000, 100_000)):
        project, tokens = setting.another_project(str(entries)), (running * 10)[:words]
        text = "\n".join(" ".join(tokens[at : at + _WORDS_A_LINE]) for at in range(0, words, _WORDS_A_LINE))
        files = setting.file("words.tsv", "\n".join(rows[:entries])), setting.file("text.txt", text)
        times = (
            f"{name} {_seconds(project, *arguments):.1f}" for name, arguments in _commands(spelling, *files).items()
        )
        yield f"{entries:,} entries and {words:,} words, in seconds: {', '.join(times)}"


def _commands(spelling: Path, dictionary: Path, text: Path) -> dict[str, list[str | Path]]:
    return {
        "import": ["lexicon", "import", dictionary],
        "lookup": ["lexicon", "lookup", "1", "--mode", "prefix"],
        **{f"export {name}": ["lexicon", "export", "--format", name] for name in ("csv", "xlsx", "lift", "cldf")},
        "rules": ["spelling", "rules", spelling / "kwk_boas_to_umista.csv"],
        "convert": ["spelling", "convert", text],
        "train": ["language-model", "train", text, "--mutations", "irish"],
        "score": ["language-model", "score", text],
        "predict": ["language-model", "predict", "in "],
        "check": ["language-model", "check", text],
    }


def _seconds(project: str, *arguments: str | Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "unshelve", *arguments, "--project", project]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started
