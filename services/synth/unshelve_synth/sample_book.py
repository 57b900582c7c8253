"""A small book in an invented language, for the demonstration and the tests.

python -m unshelve_synth.sample_book FOLDER [--train PAGES] [--test PAGES]
"""

from pathlib import Path
from random import Random

import cv2
import numpy as np
import typer

from unshelve_core.errors import NotInstalled
from unshelve_core.strips import Pixels
from unshelve_core.text import nfc
from unshelve_synth.lines.fonts import installed_fonts
from unshelve_synth.lines.typeset import Typeface
from unshelve_synth.lines.wear import blotches

# Stock Tesseract has none of ŋ ɛ ɔ ɓ, and the base model lacks ɞ and ʠ as well.
_CONSONANTS = "bdfgkklmmnnpsttwyŋŋɓʠ"
_VOWELS = "aaaeiiouɛɛɔɔɞ"
_TONES = ("", "", "", "", "\u0301", "\u0300")
_LINES_A_PAGE, _LINE_CHARACTERS, _MARGIN = 12, 40, 70


def write_book(folder: Path, train: int = 6, test: int = 3) -> None:
    """Write `train/` (images with NAME.gt.txt), `test/` (images) and `truth/` (the text of `test/`)."""
    rng = Random(0)
    words = [_word(rng) for _ in range(400)]
    typeface = typeface_for(" ".join(words[:60]))
    for part in ("train", "test", "truth"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number in range(1, train + test + 1):
        lines, name = [_line(words, rng) for _ in range(_LINES_A_PAGE)], f"page-{number:03}"
        part, text = ("train", f"train/{name}.gt.txt") if number <= train else ("test", f"truth/{name}.txt")
        cv2.imencode(".png", print_page(lines, typeface, seed=number))[1].tofile(folder / part / f"{name}.png")
        (folder / text).write_text("\n".join(lines) + "\n", encoding="utf-8")


def typeface_for(sample: str) -> Typeface:
    """An upright book face that draws all of the sample."""
    plain = [font for font in installed_fonts() if font.style in ("Regular", "Book")]
    plain.sort(key=lambda font: not font.family.startswith(("Charis", "Noto Serif", "Noto Naskh")))
    font = next((font for font in plain if font.draws(sample)), None)
    if font is None:
        raise NotInstalled("No installed font has these letters. On Debian: apt-get install fonts-noto-core")
    return Typeface.measure(font, sample)


def print_page(lines: list[str], typeface: Typeface, seed: int = 0) -> Pixels:
    """The lines, flush left, in slightly worn ink on grey paper."""
    inks, pitch = [typeface.set(line) for line in lines], int(1.1 * typeface.height)
    page = np.zeros((2 * _MARGIN + (len(lines) + 1) * pitch, 2 * _MARGIN + max(ink.shape[1] for ink in inks)), np.uint8)
    for row, ink in enumerate(inks):
        place = page[_MARGIN + row * pitch :, _MARGIN:][: ink.shape[0], : ink.shape[1]]
        np.maximum(place, ink, out=place)
    rng = np.random.default_rng(seed)
    worn = cv2.GaussianBlur(page, (0, 0), 0.9) * (0.8 + 0.06 * blotches(page.shape, 5, rng))
    return np.asarray(np.clip(235 - worn + 3 * blotches(page.shape, 60, rng), 0, 255), np.uint8)


def _word(rng: Random) -> str:
    syllables = (rng.choice(_CONSONANTS) + rng.choice(_VOWELS) + rng.choice(_TONES) for _ in range(rng.randint(1, 3)))
    return nfc("".join(syllables))


def _line(words: list[str], rng: Random) -> str:
    line = ""
    while len(line) < _LINE_CHARACTERS:
        word = words[int(len(words) * rng.random() ** 2)]
        line += (word.capitalize() if line.endswith(". ") else word) + rng.choice([" "] * 10 + [", ", ". "])
    return nfc(line.strip())


if __name__ == "__main__":
    typer.run(write_book)
