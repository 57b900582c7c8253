"""The installed fonts, and what each can really draw."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import regex
from PIL import ImageFont, features

from unshelve_core.errors import NotInstalled
from unshelve_core.text import graphemes, nfc, nfd

EM_PIXELS = 44
_FOLDERS = ("/usr/share/fonts", "/usr/share/texmf/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts",
            "/Library/Fonts", "/System/Library/Fonts", "~/Library/Fonts")  # fmt: skip
# These draw something other than the letter that is asked for: symbols, key caps, or capitals for small letters.
_MISLEADING = regex.compile(
    r"(?i)D050000L|symbol|dings|dingbat|math|keyboard|initials|emoji|resort|because we|style std|\bSC\b|caps|rashi"
)


class Font:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unshaped = ImageFont.truetype(path, 24, layout_engine=ImageFont.Layout.BASIC)
        self.family, self.style = (name or "" for name in self._unshaped.getname())
        self._drawable: dict[str, bool] = {}

    @cached_property
    def shaped(self) -> ImageFont.FreeTypeFont:
        if not features.check("raqm"):
            raise NotInstalled("Rendering text needs the FriBiDi library. On Debian: apt-get install libfribidi0")
        return ImageFont.truetype(self.path, EM_PIXELS, layout_engine=ImageFont.Layout.RAQM)

    def draws(self, text: str) -> bool:
        """Whether all of the text comes out as itself, and nothing as a blank or a box."""
        if all(map(self._has, nfc(text))):
            return True
        return all(all(map(self._has, nfc(part))) or all(map(self._has, nfd(part))) for part in graphemes(text))

    def _has(self, character: str) -> bool:
        if character not in self._drawable:
            unseen = unicodedata.category(character) in ("Cf", "Zs")  # The shaper handles these without a glyph.
            self._drawable[character] = unseen or (any(glyph := self._glyph(character)) and glyph != self._box)
        return self._drawable[character]

    @cached_property
    def _box(self) -> bytes:
        return self._glyph("\U0010ffff")

    def _glyph(self, character: str) -> bytes:
        try:
            return bytes(self._unshaped.getmask(character))
        except OSError:  # A damaged glyph.
            return b""


def installed_fonts(folders: Iterable[str | Path] = _FOLDERS) -> list[Font]:
    fonts = []
    for path in sorted(path for folder in folders for path in Path(folder).expanduser().rglob("*.[oOtT][tT][fF]")):
        with suppress(OSError):  # Bitmap and damaged fonts do not open.
            fonts.append(Font(path))
    return [font for font in fonts if not _MISLEADING.search(f"{font.family} {font.style}")]


def font_weights(fonts: Sequence[Font]) -> list[float]:
    """How often to use each font: plain styles most, and a family of fifty files not fifty times as often."""
    clans = Counter(font.family.partition(" ")[0] for font in fonts)
    return [
        (0.3 if regex.search(r"(?i)bold|italic|oblique|light|black|thin", font.style) else 1)
        / clans[font.family.partition(" ")[0]] ** 0.5
        for font in fonts
    ]
