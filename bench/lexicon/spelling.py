"""Old spelling to standard: by rules, and learned."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench.lexicon.setting import Setting
from unshelve_core.text import nfc


def rules(setting: Setting) -> Iterator[str]:
    spelling = setting.client.spelling
    setting.client.wait(spelling.set_rules(setting.project, setting.data / "spelling/kwk_boas_to_umista.csv").id)
    text = re.sub(r"\\u(\w{4})", lambda at: chr(int(at[1], 16)), (setting.data / "spelling/kwk.psv").read_text())
    olds, news = zip(*(line.split("|")[2:] for line in text.splitlines() if line.startswith("kwk-boas|")), strict=True)
    right = sum(got == nfc(new) for got, new in zip(spelling.convert(setting.project, olds), news, strict=True))
    yield f"{right} of {len(olds)} Kwak'wala lines are converted exactly"


def slovene(setting: Setting) -> Iterator[str]:
    return _historical(setting, "slovene-goo300k-bohoric")


def icelandic(setting: Setting) -> Iterator[str]:
    return _historical(setting, "icelandic-icepahc")


def irish(setting: Setting) -> Iterator[str]:
    """A random tenth of the pairs is the test, and the next tenth serves for development."""
    lines = (setting.data / "spelling/irish-pairs.txt").read_text().splitlines()
    Random(0).shuffle(lines)
    tenth = len(lines) // 10
    end = tenth * (1 + setting.develop)
    training = setting.file("irish.txt", "\n".join(sorted(lines[end:])))
    return _learned(setting, training, [line.split(" ", 1) for line in lines[end - tenth : end]])


def _historical(setting: Setting, name: str) -> Iterator[str]:
    test = (setting.data / f"spelling/{name}.{'dev' if setting.develop else 'test'}.txt").read_text()
    pairs = [line.split("\t") for line in test.splitlines() if line.strip()]
    return _learned(setting, setting.data / f"spelling/{name}.train.txt", pairs)


def _learned(setting: Setting, training: Path, test: list[list[str]]) -> Iterator[str]:
    client = setting.client
    job = client.wait(client.spelling.learn(setting.project, training, minutes=setting.minutes).id)
    assert job.report, job.problem
    yield "held out by the job: " + ", ".join(f"{each.name} {100 - each.wer:.1f}" for each in job.report.stages)
    olds, news = zip(*test, strict=True)
    results = list(zip(client.spelling.convert(setting.project, olds), map(nfc, news), strict=True))
    exact, caseless = (sum(fold(got) == fold(new) for got, new in results) / len(test) for fold in (str, str.lower))
    yield f"{exact:.2%} of {len(test):,} words are right, and {caseless:.2%} but for capitals"
