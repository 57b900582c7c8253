"""Entries as a dictionary prints them, on pages that are then degraded as an old scan is."""

import io
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unshelve_synth.lines.fonts import installed_fonts
from unshelve_synth.lines.wear import blotches

# Pixels at 300 to the inch: 9 point type on A5.
_SIZE, _TYPE, _PITCH, _TOP = (1748, 2480), 38, 48, 220
_COLUMNS, _WIDTH, _ROWS, _HANG = (130, 900), 720, 44, 42

Word = tuple[str, str]
"""Its text and its style."""


class PrintedEntry(NamedTuple):
    headword: str
    part_of_speech: str
    gloss: str


class Page(NamedTuple):
    image: Image.Image
    lines: list[str]
    entries: int
    """How many begin on it."""


class _Row(NamedTuple):
    words: list[Word]
    indent: int
    headword: str


def print_dictionary(entries: Sequence[PrintedEntry], seed: int) -> list[Page]:
    """Bold headwords, italic labels, hanging indents, guide words and page numbers."""
    rows, rng = [row for entry in entries for row in _rows(entry)], np.random.default_rng(seed)
    size = _ROWS * len(_COLUMNS)
    return [_page(rows[at : at + size], at // size + 1, rng) for at in range(0, len(rows), size)]


@cache
def _font(style: str) -> ImageFont.FreeTypeFont:
    path = next(font.path for font in installed_fonts() if font.family.startswith("Charis") and font.style == style)
    return ImageFont.truetype(path, _TYPE)


def _width(words: list[Word]) -> float:
    return sum(_font(style).getlength(f"{text} ") for text, style in words)


def _rows(entry: PrintedEntry) -> Iterator[_Row]:
    parts = zip((entry.headword, entry.part_of_speech, f"{entry.gloss}."), ("Bold", "Italic", "Regular"), strict=True)
    row = _Row([], 0, entry.headword)
    for word in ((text, style) for part, style in parts for text in part.split()):
        if row.words and row.indent + _width([*row.words, word]) > _WIDTH:
            yield row
            row = _Row([], _HANG, entry.headword)
        row.words.append(word)
    yield row


def _page(rows: list[_Row], number: int, rng: np.random.Generator) -> Page:
    image = Image.new("L", _SIZE)
    first, last = ([(row.headword, "Bold")] for row in (rows[0], rows[-1]))
    placed = [(_COLUMNS[0], _TOP - 100, first), (_COLUMNS[1] + _WIDTH - _width(last), _TOP - 100, last)]
    placed += [
        (_COLUMNS[at // _ROWS] + row.indent, _TOP + at % _ROWS * _PITCH, row.words) for at, row in enumerate(rows)
    ]
    placed.append((_SIZE[0] / 2 - 20, _TOP + _ROWS * _PITCH + 45, [(str(number), "Regular")]))
    for left, top, words in placed:
        for at, (text, style) in enumerate(words):
            ImageDraw.Draw(image).text((left + _width(words[:at]), top), text, 255, _font(style))
    lines = [" ".join(text for text, _ in words) for _, _, words in placed]
    return Page(_degraded(image, rng), lines, sum(not row.indent for row in rows))


def _degraded(ink: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Askew by up to a degree, blurred, unevenly inked, on stained paper, with specks, noise and JPEG's artefacts."""
    tones = np.asarray(ink.rotate(rng.uniform(-1, 1), Image.Resampling.BICUBIC), np.float32)
    tones += 2500 * (rng.random(tones.shape) < 4e-5)
    tones = cv2.GaussianBlur(tones, (0, 0), 1.1) * (0.75 + 0.08 * blotches(tones.shape, 4, rng))
    scan = 225 + 6 * blotches(tones.shape, 150, rng) - tones + rng.normal(0, 8, tones.shape)
    Image.fromarray(scan.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=50)
    return Image.open(file).copy()
