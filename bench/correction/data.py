"""The data sets, as lines."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import nfc, nfd, split_lines


@dataclass(frozen=True)
class DataSet:
    labeled: list[Pair]
    unlabeled: list[str]
    test: list[Pair]

    def score(self, outputs: list[str]) -> ErrorRates:
        return error_rates(zip(outputs, (pair.target for pair in self.test), strict=True))

    def without_second_sources(self) -> "DataSet":
        labeled, test = ([pair._replace(second_source="") for pair in part] for part in (self.labeled, self.test))
        return replace(self, labeled=labeled, test=test)


def load(data: Path, name: str) -> DataSet:
    """A folder of `pairs/`, `icelandic-500`, `bribri` or `bribri-read-twice`."""
    if name.startswith("bribri"):
        return _bribri(data / "bribri", is_read_twice=name == "bribri-read-twice")
    folder = data / "pairs" / name.removesuffix("-500")
    labeled, test = (
        [Pair(*texts) for texts in zip(_lines(folder / f"{part}.src"), _lines(folder / f"{part}.tgt"), strict=True)]
        for part in ("train", "test")
    )
    if name.endswith("-500"):
        drawn = Random(0).sample([pair for pair in labeled if pair.source.strip() and pair.target.strip()], 20_500)
        return DataSet(drawn[:500], [pair.source for pair in drawn[500:]], test)
    return DataSet(labeled, _lines(folder / "raw.src") if (folder / "raw.src").exists() else [], test)


def english(data: Path) -> dict[str, list[str]]:
    """Clean English, which a corrector of another language must leave alone."""
    treebank = _lines(data / "treebanks" / "en_ewt-ud-test.conllu")
    return {
        "sentences": [line.removeprefix("# text = ") for line in treebank if line.startswith("# text = ")],
        "lone glosses": [line.split("\t")[0] for line in _lines(data / "lexicons" / "en_gv.tsv")],
    }


def _lines(file: Path) -> list[str]:
    return split_lines(file.read_text(encoding="utf-8"))


def _bribri(folder: Path, is_read_twice: bool) -> DataSet:
    """Bribri with simulated OCR noise, and its Spanish or a second noisy reading. A tenth of it is for the test."""
    rng = Random(0)
    lines = zip(_lines(folder / "train.bzd"), _lines(folder / "train.es"), strict=True)
    translations = {nfc(bribri): spanish for bribri, spanish in lines}
    pairs = [Pair(_simulate_ocr(bribri, rng), bribri, spanish) for bribri, spanish in translations.items()]
    rng.shuffle(pairs)
    if is_read_twice:
        pairs = [pair._replace(second_source=_simulate_ocr(pair.target, rng)) for pair in pairs]
    return DataSet(pairs[len(pairs) // 10 :], [], pairs[: len(pairs) // 10])


_MARKS = "\u0300\u0301\u0302\u0303\u0308"
_LOOK_ALIKES = {"e": "c", "k": "h", "l": "1", "i": "l", "m": "rn", "n": "u", "t": "f", "b": "h", "'": ""}


def _simulate_ocr(line: str, rng: Random) -> str:
    """An engine that loses 30% of the tone and nasal marks, mistakes 10%, and misreads 4% of some letters."""

    def read(character: str) -> str:
        draw = rng.random()
        if character in _MARKS:
            return "" if draw < 0.3 else rng.choice(_MARKS) if draw < 0.4 else character
        return _LOOK_ALIKES.get(character, character) if draw < 0.04 else character

    return nfc("".join(map(read, nfd(line))))
