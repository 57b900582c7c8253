"""Self-training's material: the untranscribed pages, labelled by the recognizer itself."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.messages.ocr import LeftOut, Reader, ScanPage
from unshelve_core.runs.state import Run
from unshelve_core.strips import Pixels, Sample
from unshelve_ocr.pages import PageReader
from unshelve_ocr.recognize.reading import Engine, legibility

_KEPT_SHARE = 0.8
_LEAST_CHARACTERS = 8


def cut_unlabeled(pages: Sequence[ScanPage], run: Run, until_seconds: float) -> tuple[list[Pixels], list[LeftOut]]:
    """The strips of as many pages as there is time for, taken from all through the book."""
    if not pages:
        return [], []
    reader = PageReader(run.store, run.cores)

    def cut(index: int) -> list[Pixels] | LeftOut | None:
        try:
            return reader.cut(pages[index], Reader()).strips if run.seconds < until_seconds else None
        except (UnreadableFile, TooLarge) as error:
            return LeftOut(file=pages[index].scan.name, text="", reason=str(error))

    with ThreadPoolExecutor(run.cores) as threads:
        outcomes = list(threads.map(cut, np.random.default_rng(0).permutation(len(pages)).tolist()))
    left_out = [outcome for outcome in outcomes if isinstance(outcome, LeftOut)]
    if late := outcomes.count(None):
        left_out.append(LeftOut(file=f"{late} untranscribed pages", text="", reason="There was no time to read them."))
    return [strip for outcome in outcomes if isinstance(outcome, list) for strip in outcome], left_out


def label(strips: list[Pixels], engine: Engine) -> list[Sample]:
    """The lines that the engine is surest of, character for character, with its reading as their text."""
    read = [(reading, strip) for reading, strip in zip(engine.read(strips), strips, strict=True)]
    read = [(reading, strip) for reading, strip in read if len(reading.text) >= _LEAST_CHARACTERS]
    read.sort(key=lambda pair: -legibility([pair[0]]))
    return [Sample(strip, reading.text) for reading, strip in read[: int(_KEPT_SHARE * len(read))]]
