"""The run that renders training lines in a book's alphabet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

import cv2
import numpy as np

from unshelve_core.messages.synth import RenderedLines, RenderRun
from unshelve_core.runs.state import Run
from unshelve_core.strips import Sample, line_set_key, save_samples
from unshelve_core.text import tidy
from unshelve_synth.lines.compose import Composer
from unshelve_synth.lines.fonts import Font, font_weights, installed_fonts
from unshelve_synth.lines.typeset import Typeface
from unshelve_synth.lines.wear import worn_strip

_MOST_FONTS = 150


def render_lines(spec: RenderRun, run: Run) -> RenderedLines:
    cv2.setNumThreads(0)
    texts = [text for text in map(tidy, spec.texts) if text]
    rng, all_fonts = Random(spec.seed), installed_fonts()
    composer = Composer(texts, rng)
    fonts = _suitable(all_fonts, texts, rng)
    samples: list[Sample] = []
    for sample in _samples(composer, fonts, rng) if fonts else ():
        samples += filter(None, [sample])
        run.report(max(len(samples) / spec.count, run.seconds / spec.seconds), "rendering lines")
        if len(samples) == spec.count or run.seconds > spec.seconds:
            break
    save_samples(run.store, line_set_key(run.id), samples)
    missing = [part for part in composer.graphemes if not any(font.draws(part) for font in (*fonts, *all_fonts))]
    return RenderedLines(id=run.id, count=len(samples), fonts=sorted({font.family for font in fonts}), missing=missing)


def _suitable(fonts: list[Font], texts: Sequence[str], rng: Random) -> list[Font]:
    """Fonts that have the book's commonest letters."""
    letters = Counter(character for text in texts for character in text if character.isalpha())
    common = "".join(letter for letter, _ in letters.most_common(12))
    suitable = [font for font in fonts if font.draws(common)]
    return rng.sample(suitable, min(len(suitable), _MOST_FONTS))


def _samples(composer: Composer, fonts: list[Font], rng: Random) -> Iterator[Sample | None]:
    """Each line takes the best of a few fonts, and loses the words that this font cannot draw."""
    weights, wear = font_weights(fonts), np.random.default_rng(rng.getrandbits(32))

    @cache
    def typeface(font: Font) -> Typeface:
        return Typeface.measure(font, " ".join(filter(font.draws, composer.sample())) or "x")

    while True:
        tokens = composer.tokens()
        font = max(rng.choices(fonts, weights, k=3), key=lambda font: sum(map(font.draws, tokens)))
        drawn = list(filter(font.draws, tokens))
        space = rng.choice((" ", " ", " ", "  "))
        yield Sample(worn_strip(typeface(font).set(space.join(drawn)), wear), " ".join(drawn)) if drawn else None
