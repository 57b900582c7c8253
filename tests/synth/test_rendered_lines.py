import numpy as np
import pytest

from unshelve_core.messages.synth import RenderRun
from unshelve_core.runs.state import Run
from unshelve_core.settings import Settings
from unshelve_core.strips import STRIP_HEIGHT, line_set_key, load_samples
from unshelve_synth.lines.fonts import installed_fonts
from unshelve_synth.lines.run import render_lines
from unshelve_synth.sample_book import typeface_for


def render(home, texts):
    run = Run("lines", Settings(home=home, service_token="t" * 16))
    rendered = render_lines(RenderRun(texts=texts, count=60, seconds=60), run)
    return rendered, load_samples(run.store, line_set_key(rendered.id))


def test_lines_have_the_books_letters_and_the_digits_that_it_lacks(tmp_path):
    rendered, samples = render(tmp_path, ["Ŋa ɓɔ̃ kɛ́lɛ ƛ̓a wuŋ tɔ́ ɓe ŋɛ ɓɔ̃ kɛ́lɛ wuŋ"])
    text = " ".join(sample.text for sample in samples)
    assert rendered.count == len(samples) == 60
    assert "ƛ̓" in text and "ɔ̃" in text and any(map(str.isdigit, text))
    assert all(len(sample.strip) == STRIP_HEIGHT and sample.strip.max() == 255 for sample in samples)


def test_a_letter_that_no_font_has_is_reported_and_never_drawn_as_a_box(tmp_path):
    rendered, samples = render(tmp_path, ["the quick brown fox jumps over the lazy dog " * 2 + "\U0010fff0"])
    assert rendered.missing == ["\U0010fff0"]
    assert not any("\U0010fff0" in sample.text for sample in samples)


@pytest.mark.parametrize("text", ["سلام", "ƛ̓"])
def test_a_font_knows_what_it_lacks(text):
    hebrew = next(font for font in installed_fonts() if font.family == "Noto Sans Hebrew")
    assert hebrew.draws("שלום") and not hebrew.draws(text)


def test_arabic_letters_join_unless_a_non_joiner_parts_them():
    typeface = typeface_for("سلم")

    def gaps(text):
        return np.count_nonzero(np.diff(typeface.set(text).any(axis=0).astype(int)) == 1)

    assert (gaps("سلم"), gaps("سل\u200cم")) == (0, 1)
