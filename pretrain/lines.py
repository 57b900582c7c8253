"""Made-up lines of text in every script, each with a typeface that can draw it."""

from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

from pretrain.languages import SCRIPTS, Script, WordLists, Words
from unshelve_core.strips import Pixels
from unshelve_core.text import graphemes, nfc, nfd, tidy
from unshelve_synth.lines.fonts import Font, font_weights, installed_fonts
from unshelve_synth.lines.typeset import Typeface

_PAIRS = ["()"] * 5 + ["[]", "[]", "“”", "“”", '""', '""', "«»", "«»", "‘’", "''", "„“", "<>", "{}", "‹›", "//", "**"]
_SIGNS = "—————–--==++&&**§§%/|†°$£×…#@_~½¿¡•¶©"
_TYPEWRITERS = ("Courier", "Typewriter", "Mono", "Cursor", "Compagnon")


class Compositor:
    def __init__(self, materials: Path, seed: int) -> None:
        self.rng = Random(seed)
        self._lists = WordLists(materials / "words")
        self._all_fonts = installed_fonts([materials / "fonts"])
        self._fonts = cache(self._fonts_for)
        self._typeface = cache(self._measure)

    def alphabet(self) -> str:
        """The code points that come up often enough to be learned."""
        counts: Counter[str] = Counter()
        for _ in range(60_000):
            script = self._script(only_read=True)
            words = script.language(self.rng, self._lists)
            counts.update(nfd(" ".join(self._token(script, words) for _ in range(8))))
            if self.rng.random() < 0.1:
                counts.update(nfd(words().upper()))
        return "".join(sorted(character for character, count in counts.items() if count >= 8))

    def tokens(self, count: int, only_read: bool) -> tuple[Typeface, list[str]]:
        """Words of one made-up language, with their punctuation, and a typeface that draws them all."""
        while True:
            script = self._script(only_read)
            words = script.language(self.rng, self._lists)
            tokens = [self._token(script, words) for _ in range(count)]
            if self.rng.random() < 0.06 and script.probe[0] != "ა":
                tokens = [token.upper() for token in tokens]
            for font in self.rng.choices(*self._fonts(script), k=4):
                drawn = [nfc(token) for token in tokens if font.draws(token)]
                if len(drawn) >= 0.7 * count:
                    return self._typeface(font, script), drawn

    def line(self, characters: int) -> tuple[Pixels, str]:
        """A line of about so many characters, with its text."""
        typeface, tokens = self.tokens(characters // 3 + 1, only_read=True)
        while len(tokens) > 1 and len(" ".join(tokens)) > characters:
            tokens.pop()
        if tokens[-1].isalpha() and self.rng.random() < 0.15 and typeface.font.draws("-"):
            tokens[-1] += "-"
        text = tidy(" ".join(tokens))
        space = self.rng.choice([" "] * 6 + [" \u2009", "  ", "   ", "\u2005"])
        if text[0] < "\u0590" and self.rng.random() < 0.04:  # Letter-spacing, the emphasis of older print.
            tokens, space = ["\u2009".join(graphemes(token)) for token in tokens], "   "
        insular = "Junicode" in typeface.font.family and text.isascii() and self.rng.random() < 0.7
        features = ["ss02"] if insular else self.rng.choice([None, None, None, ["onum"], ["-liga"]])
        return typeface.set(space.join(tokens), features), text

    def _script(self, only_read: bool) -> Script:
        return self.rng.choices(SCRIPTS, [script.share * (script.is_read or not only_read) for script in SCRIPTS])[0]

    def _fonts_for(self, script: Script) -> tuple[list[Font], list[float]]:
        fonts = [font for font in self._all_fonts if font.draws(script.probe)]
        typewriters = [any(name in font.family for name in _TYPEWRITERS) for font in fonts]
        return fonts, [weight * (1 + typed) for weight, typed in zip(font_weights(fonts), typewriters, strict=True)]

    def _measure(self, font: Font, script: Script) -> Typeface:
        words = (script.language(self.rng, self._lists)() for _ in range(40))
        return Typeface.measure(font, " ".join(filter(font.draws, words)) or script.probe)

    def _token(self, script: Script, words: Words) -> str:
        rng = self.rng
        kind, token = rng.random(), words()
        if kind < 0.045:
            digits = script.digits if rng.random() < 0.8 else "0123456789"
            numbers = ("".join(rng.choices(digits, k=rng.randint(1, 4))) for _ in range(rng.choice((1, 1, 1, 2))))
            token = rng.choice(".,/:" + "-–" * (script.probe[0] < "\u0590")).join(numbers)
        elif kind < 0.06:
            return rng.choice(_SIGNS)
        elif kind < 0.07:
            token = rng.choice(["".join(rng.choices("IIIVXLC", k=rng.randint(1, 4))), self._lists.of("en", rng)()])
        elif kind < 0.1:
            token += rng.choice("----'’’/=.") + words()
        elif kind < 0.25 and script.probe[0] < "\u0590":
            token = rng.choice([token.capitalize()] * 7 + [token.upper(), token[0].upper() + "."])
        if rng.random() < 0.04:
            token = token.join(rng.choice(_PAIRS))
        if rng.random() < 0.17:
            token += " " * (rng.random() < (0.5 if script.probe[0] > "\u0590" else 0.05)) + rng.choice(script.stops)
        return token
