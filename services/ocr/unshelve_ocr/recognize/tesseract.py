"""Stock Tesseract, through pytesseract: as an engine for strips, and as a second opinion on a page's layout."""

import math
import os
import struct
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytesseract
import regex
from PIL import Image

from unshelve_core.errors import NotInstalled, UnknownLanguage, UnreadableFile
from unshelve_core.page import Box, Line
from unshelve_core.strips import ASPECT, Pixels
from unshelve_core.text import nfd, tidy
from unshelve_ocr.recognize.reading import Reading, Span

# For Tesseract alone: in this process's own environment, the limit would reach torch in a training.
pytesseract.pytesseract.environ = {**os.environ, "OMP_THREAD_LIMIT": "1"}

_SECONDS_A_CALL = 600
_ZOOM, _BORDER = 1.5, 10
_PAGE, _LINE, _RAW_LINE = 3, 7, 13
_LINE_LEVEL, _WORD_LEVEL = "4", "5"
_LSTM_ALPHABET_ENTRY = 21


class Tesseract:
    def __init__(self, language: str) -> None:
        self._files = [_model_file(part) for part in language.split("+")]
        self._language = "+".join(str(path.relative_to(_data_folder()).with_suffix("")) for path in self._files)
        self.name = f"tesseract {_version()} {language}"

    def alphabet(self) -> str:
        return "".join(sorted({character for path in self._files for character in nfd(_units(path))}))

    def read(self, strips: Sequence[Pixels]) -> list[Reading]:
        """All in one call, since each call loads the model. Lines that the usual mode drops are read again raw."""
        readings = self._read(strips, _LINE)
        dropped = [
            index for index, reading in enumerate(readings) if not reading.words and strips[index].shape[1] > 150
        ]
        for index, reading in zip(dropped, self._read([strips[index] for index in dropped], _RAW_LINE), strict=True):
            readings[index] = reading
        return readings

    def find_lines(self, grey: Pixels) -> list[Line]:
        rows = self._run([grey], _PAGE)
        worded = {(row["block_num"], row["par_num"], row["line_num"]) for row in rows if row["text"].strip()}
        return [
            Line(id=f"l{number}", region=f"r{row['block_num']}", polygon=_box(row).corners())
            for number, row in enumerate(rows)
            if row["level"] == _LINE_LEVEL and (row["block_num"], row["par_num"], row["line_num"]) in worded
        ]

    def _read(self, strips: Sequence[Pixels], mode: int) -> list[Reading]:
        zoomed = (
            cv2.resize(strip, None, fx=_ZOOM / ASPECT, fy=_ZOOM, interpolation=cv2.INTER_CUBIC) for strip in strips
        )
        words: defaultdict[int, list[Span]] = defaultdict(list)
        for row in self._run([~np.pad(strip, _BORDER).astype(np.uint8) for strip in zoomed], mode):
            if row["level"] == _WORD_LEVEL:
                start, _, end, _ = (np.array(_box(row)) - _BORDER) * ASPECT / _ZOOM
                confidence = max(float(row["conf"]), 0) / 100
                words[int(row["page_num"]) - 1] += [
                    Span(text, start, end, confidence) for text in tidy(row["text"]).split()
                ]
        return [Reading(words[line], math.prod(word.confidence for word in words[line])) for line in range(len(strips))]

    def _run(self, pages: list[Pixels], mode: int) -> list[dict[str, str]]:
        if not pages:
            return []
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pages.tif")
            Image.fromarray(pages[0]).save(path, save_all=True, append_images=map(Image.fromarray, pages[1:]))
            try:
                options = f"--psm {mode} -c tessedit_do_invert=0"
                table = pytesseract.image_to_data(str(path), self._language, options, timeout=_SECONDS_A_CALL)
            except RuntimeError as error:
                raise UnreadableFile(f"Tesseract failed on this page: {error}") from error
        header, *rows = (line.split("\t") for line in table.split("\n") if line)
        return [dict(zip(header, row, strict=True)) for row in rows]


def _box(row: dict[str, str]) -> Box:
    left, top = int(row["left"]), int(row["top"])
    return Box(left, top, left + int(row["width"]), top + int(row["height"]))


@cache
def _version() -> str:
    return str(pytesseract.get_tesseract_version())


@cache
def _data_folder() -> Path:
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout
    except FileNotFoundError as error:
        raise NotInstalled("Tesseract is not installed. On Debian: apt-get install tesseract-ocr") from error
    return Path(listing.partition('"')[2].partition('"')[0])


def _model_file(name: str) -> Path:
    """Some installations keep the script models in a subfolder, `script/`. A name means the same with or without it."""
    models = {path.stem: path for path in _data_folder().rglob("*.traineddata")}
    name = name.removeprefix("script/")
    if name not in models or name == "osd":
        package = "script-XXXX" if name[:1].isupper() else regex.sub(r"[^a-z]", "-", name)
        raise UnknownLanguage(
            f"Tesseract has no model {name!r} here. It has: {', '.join(sorted(models.keys() - {'osd'}))}. "
            f"On Debian, more come as packages: apt-get install tesseract-ocr-{package}"
        )
    return models[name]


@cache
def _units(model: Path) -> str:
    """All that a model can output. A model file starts with the offsets of its entries, and one entry lists these."""
    with model.open("rb") as file:
        file.seek(4 + 8 * _LSTM_ALPHABET_ENTRY)
        file.seek(max(struct.unpack("<q", file.read(8))[0], 0))
        count = file.readline().strip()
        units = [file.readline().decode().partition(" ")[0] for _ in range(int(count) if count.isdigit() else 0)]
    return " " + "".join(units[3:])  # The first three are markers.
