"""Gathers fonts and words from the Debian packages in packages.txt into the one folder that training reads."""

import random
import shutil
import subprocess
from pathlib import Path

import regex

from unshelve_core.text import nfc
from unshelve_synth.lines.fonts import installed_fonts

_WORDS_A_LIST = 20_000
# Two families come in dozens of near-identical cuts, and most of Noto is for scripts that no line here uses.
_PASSED_OVER = regex.compile(
    r"Elstob(?!-(Regular|Italic|Bold)\.)|JunicodeTwoBeta-(?!(Regular|Italic|Bold|Condensed)\.)|GentiumBook|NotoLooped"
    r"|Noto(Sans|Serif)(?!-|Mono-|Arabic|Armenian|Bengali|Canadian|Cherokee|Devanagari|Ethiopic|Georgian|Hebrew|Khmer"
    r"|Myanmar|Syriac|Tamil-|Telugu|Thai|Tibetan)"
)


def gather(folder: Path) -> None:
    packages = [line for line in Path(__file__).with_name("packages.txt").read_text().splitlines() if line[0] != "#"]
    subprocess.run(["apt-get", "install", "-y", "--no-install-recommends", *packages], check=True)
    listing = subprocess.run(["dpkg", "-L", *packages], check=True, capture_output=True, text=True).stdout
    files = {Path(name) for name in listing.splitlines() if not Path(name).is_symlink()}
    for part in ("fonts", "words"):
        (folder / part).mkdir(parents=True)
    for font in installed_fonts():
        if font.path in files and not _PASSED_OVER.search(font.path.name):
            shutil.copy(font.path, folder / "fonts")
    for path in files:
        if path.suffix == ".dic" or path.parent == Path("/usr/share/dict"):
            (folder / "words" / path.stem[:2]).write_text("\n".join(_sample_words(path)))


def _sample_words(path: Path) -> list[str]:
    """Short words most, since a list holds each word once and a page repeats the short ones."""
    affixes = path.with_suffix(".aff")
    declared = regex.search(rb"(?m)^SET\s+(\S+)", affixes.read_bytes()) if affixes.exists() else None
    text = path.read_text(declared[1].decode() if declared else "utf-8", errors="replace")
    words = sorted(set(regex.findall(r"(?m)^[\p{L}\p{M}\u200c]+(?=[/\s])", nfc(text))))
    rng = random.Random(0)
    return sorted(words, key=lambda word: rng.random() * len(word) ** 3)[:_WORDS_A_LIST]
