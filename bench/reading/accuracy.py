"""A book's errors after training, and how well confidence points to them."""

import shutil
import time
from operator import itemgetter
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from bench.reading.books import Bench
from unshelve.schemas.documents import DocumentText
from unshelve_core.error_rates import error_rates
from unshelve_core.text import tidy


def measure(bench: Bench, book: str, minutes: float, raw: bool, lines: int | None) -> str:
    folder, project = bench.books / book, f"{book}{lines or ''}"
    training = "with no training"
    if (pages := folder / "train").exists():
        pages = _first_lines(pages, lines, bench.work / f"{project}-train") if lines else pages
        unlabeled = ["--unlabeled", str(folder / "raw")] if raw and (folder / "raw").exists() else []
        started = time.monotonic()
        bench.unshelve("train", pages, "--project", project, "--minutes", str(minutes), *unlabeled)
        training = f"after {time.monotonic() - started:.0f} s of training"
    out = bench.work / project
    bench.unshelve("digitize", folder / "test", "--project", project, "--out", out, "--format", "txt,json")
    truths = {out / path.name: path.read_text() for path in sorted((folder / "truth").glob("*.txt"))}
    rates = error_rates((path.read_text(), truth) for path, truth in truths.items())
    scored = [line for path, truth in truths.items() for line in _scored_lines(path.with_suffix(".json"), truth)]
    scored.sort(key=itemgetter(0))
    shares = [errors / max(rates.character_errors, 1) for _, errors in scored]
    doubted, worst = (sum(order[: round(len(order) / 10)]) for order in (shares, sorted(shares, reverse=True)))
    confidence = f"{doubted:.0%} of errors in the least sure tenth, {worst:.0%} in the worst tenth"
    return f"CER {rates.cer:.2f} WER {rates.wer:.2f} {training}; {confidence}"


def _first_lines(pages: Path, count: int, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(pages.iterdir())[: 2 * count]:
        shutil.copyfile(path, folder / path.name)
    return folder


def _scored_lines(export: Path, truth: str) -> list[tuple[float, int]]:
    """Each line's confidence, with the errors that fall in it when the whole page is compared with its truth."""
    lines = [line for page in DocumentText.model_validate_json(export.read_bytes()).pages for line in page.lines]
    if not lines:
        return []
    ends = np.cumsum([len(line.text) + 1 for line in lines])
    places = [edit.src_pos for edit in Levenshtein.editops(" ".join(line.text for line in lines), tidy(truth))]
    errors = np.bincount(np.searchsorted(ends, places, "right"), minlength=len(lines))
    return [(line.confidence, int(count)) for line, count in zip(lines, errors, strict=True)]
