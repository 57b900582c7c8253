"""Words for each script: from word lists, respelled from word lists, and invented."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import regex

from unshelve_core.text import nfc, nfd

Words = Callable[[], str]

_LATIN_VOWELS = "ɛɛɛɛɔɔɔɔəəəɨɨɨʉʉɩɩʊɪɑæøœʌɤɯɐıʋy"
_LATIN_CONSONANTS = "ŋŋŋŋɓɓɓɗɗɗƴɲɣʒʃʔʔʕɖƒʋƙðþßłɬƛđħŧʈɾɽɡɦɟʂʐɕʑɸβθχλƀǀǁǂƣƶƨьꞑꞩⱱẅſ"
_VOWEL_MARKS = (
    "\u0301" * 7
    + "\u0300" * 6
    + "\u0302\u030c\u0304" * 3
    + "\u0303\u0308" * 2
    + "\u0306\u030a\u030b\u030d\u030f\u0307\u1dc4\u1dc5\u1dc6\u1dc7"
)
_MARKS_BELOW = "\u0323\u0323\u0327\u0327\u0328\u0330\u0330\u0331\u0331\u0324\u0325"
_CONSONANT_MARKS = "\u0323\u0323\u030c\u030c\u0331\u0327\u0307\u0301\u0303\u0313\u0315\u0326\u032d\u032e\u0304ʷʰʸʲⁿ'’ː·"
_CYRILLIC = "әөүұңғқһҗҕҥӈӄӆӎӊҳҷҹҫҙҡӏӕӡԓԥԛԝѣѳѵіїєґјљњћђџѕ"
_DEVANAGARI = "कखगघचछजझटठडढणतथदधनपफबभमयरलवशषसह" + "कतनमयरवसपद" * 3 + "ङञळ"


def _block(first: int, last: int, categories: str = "L") -> str:
    return "".join(c for c in map(chr, range(first, last + 1)) if unicodedata.category(c)[0] in categories)


@dataclass(frozen=True)
class Script:
    share: float
    probe: str
    """What a font must have to be used."""
    language: Callable[[Random, "WordLists"], Words]
    """Makes up one language's source of words."""
    digits: str = "0123456789"
    stops: str = ",,,,,,....;:!?"
    is_read: bool = True
    """False where only the line finder learns the script."""


class WordLists:
    def __init__(self, folder: Path) -> None:
        self._lists = {path.name: path.read_text().split() for path in folder.iterdir()}

    def of(self, names: str, rng: Random) -> Words:
        """One of the named lists, drawn so that its first, shorter words come most."""
        words = self._lists[rng.choice(names.split())]
        return lambda: words[int(len(words) * rng.random() ** 2.5)]


def _latin(rng: Random, lists: WordLists) -> Words:
    words = lists.of("en en en fr fr de es pt it da is pl cs ro tr vi sw id gd gu lt hu ir", rng)
    if rng.random() < 0.05:
        return lambda: regex.sub(r"s\B", "ſ", words())
    return words


def _invented_latin(rng: Random, lists: WordLists) -> Words:
    """An orthography with a few letters and marks beyond a to z, as field linguists make them."""
    vowels = [*"aaaeiou", *rng.sample(_LATIN_VOWELS, rng.randint(0, 4))]
    consonants = [*"bdfgklmnpstwy", *rng.sample("chjqrvxzrh", 5), *rng.sample(_LATIN_CONSONANTS, rng.randint(0, 5))]
    consonants += [
        rng.choice("cdghklmnqrstxz") + mark for mark in rng.sample(_CONSONANT_MARKS, rng.choice((0, 0, 1, 3)))
    ]
    above, below = rng.sample(_VOWEL_MARKS, rng.randint(1, 4)), rng.choice(_MARKS_BELOW)
    above_share, below_share = rng.choice((0, 0.15, 0.4, 0.7)), rng.choice((0, 0, 0.15))
    stacked, tones = rng.choice(("",) * 9 + ("\u0303", "\u0304", "\u0308")), rng.random() < 0.02

    def syllable() -> str:
        onset = "".join(rng.choices(consonants, k=rng.choice((0, 1, 1, 1, 1, 1, 2))))
        vowel = rng.choice(vowels) + below * (rng.random() < below_share) + stacked * (rng.random() < 0.2)
        tone = rng.choice(above) * (rng.random() < above_share)
        nucleus = (vowel + tone * (tone not in vowel)) * rng.choice((1,) * 7 + (2,))
        return onset + nucleus + rng.choice(consonants) * (rng.random() < 0.2) + rng.choice("¹²³⁴⁵") * tones

    return lambda: "".join(syllable() for _ in range(rng.choice((1, 1, 2, 2, 2, 3, 4))))


def _cyrillic(rng: Random, lists: WordLists) -> Words:
    words = lists.of("ru ru ru uk kk mn sr", rng)
    added = [*rng.sample(_CYRILLIC, 3), rng.choice("аеиоуыэя") + rng.choice("\u0301\u0301\u0304\u0308\u0306")]
    share = rng.choice((0, 0.08, 0.15))
    return lambda: "".join(rng.choice(added) if rng.random() < share else letter for letter in words())


def _greek(rng: Random, lists: WordLists) -> Words:
    words = lists.of("el", rng)

    def accent(match: regex.Match[str]) -> str:
        return match[1] + rng.choice("\u0301\u0301\u0300" + "\u0342\u0342" * (match[1][0] not in "εοΕΟ"))

    def polytonic() -> str:
        word = nfd(words())
        word = regex.sub(r"(?i)^([αεο][ιυ]|[αεηιουω])", lambda m: m[1] + rng.choice("\u0313\u0313\u0314"), word)
        word = regex.sub(r"(\p{L}[\u0313\u0314]?)\u0301", accent, regex.sub("^ρ", "ρ\u0314", word))
        return regex.sub(r"[αηω]\p{M}*", lambda m: m[0] + "\u0345" * (rng.random() < 0.07), word)

    return polytonic if rng.random() < 0.8 else words


def _devanagari(rng: Random, lists: WordLists) -> Words:
    words, others = lists.of("hi ne", rng), lists.of("hi ne", rng)
    clusters = "क्ष त्र ज्ञ श्च द्ध द्व द्य त्त ष्ट ङ्क ङ्ग ञ्च ण्ड न्त न्द म्ब स्त स्य श्र ह्म क्त प्र ग्र त्य त्व र्य न्त्र स्त्र द्भ च्छ".split()  # noqa: SIM905

    def syllable() -> str:
        first, second = rng.choices(_DEVANAGARI, k=2)
        onset = rng.choice([first] * 7 + [rng.choice(clusters)] * 2 + [f"{first}्{second}", f"र्{first}"])
        return onset + rng.choice([""] * 12 + [*"ाााााििििीुुूृेेेैोोौ"]) + "ं" * (rng.random() < 0.07)

    def compound() -> str:
        stem = words() + "ऽ" * (rng.random() < 0.04) if rng.random() < 0.5 else ""
        stem += "".join(syllable() for _ in range(rng.randint(1, 4))) + others() * (rng.random() < 0.2)
        return stem + rng.choice(["", "", "", "", "म्", "त्", "स्य", "नः", "ताः"])

    return compound if rng.random() < 0.55 else words


def _pointed(names: str, points: str, prefixes: list[str], rng: Random, lists: WordLists) -> Words:
    """Arabic or Hebrew, with no vowel points, a few or many."""
    words, share = lists.of(names, rng), rng.choice((0, 0, 0, 0.08, 0.6))
    return lambda: regex.sub(
        r"\p{L}(?!\p{M})",
        lambda letter: letter[0] + rng.choice(points) * (rng.random() < share),
        rng.choice(prefixes + [""] * len(prefixes)) + words(),
    )


def _syllables(letters: str, marks: str, rng: Random, lists: WordLists) -> Words:
    endings = [*marks, *[""] * max(len(marks), 1)]
    return lambda: nfc("".join(rng.choice(letters) + rng.choice(endings) for _ in range(rng.randint(2, 7))))


def _other(share: float, letters: str, marks: str = "", is_read: bool = False) -> Script:
    return Script(share, letters[:8], partial(_syllables, letters, marks), is_read=is_read)


_ARABIC = partial(_pointed, "ar ar ar fa", "ًٌٍَََُِّْ", ["ال", "ال", "ال", "و", "وال", "ب", "ل", "ف", "بال"])
_HEBREW = partial(_pointed, "he", "ְִֵֶַָֹֻּ", ["ה", "ו"])
SCRIPTS = [
    Script(24, "aegzQ", _latin),
    Script(30, "aegzQɛɔŋə", _invented_latin),
    Script(9, "абжяЩ", _cyrillic),
    Script(9, "αβξωΩἄῷ", _greek, stops=",,,,,..··;’"),
    Script(11, "कखि्श", _devanagari, "०१२३४५६७८९", "।।।।॥॥,,-"),
    Script(10, "ابعكيه", _ARABIC, "٠١٢٣٤٥٦٧٨٩", "،،،،،...::؛؟!"),
    Script(4, "אבגשם", _HEBREW),
    _other(0.6, _block(0x561, 0x586) * 9 + _block(0x531, 0x556), is_read=True),
    _other(0.5, _block(0x10D0, 0x10F0), is_read=True),
    _other(0.7, _block(0x995, 0x9B9) * 4 + _block(0x985, 0x994), "ািীুূৃেৈোং্্", is_read=True),
    _other(0.5, _block(0xB95, 0xBB9) * 4 + _block(0xB85, 0xB93), "ாிீுூெேைொோ்்", is_read=True),
    _other(0.5, _block(0xE01, 0xE2E) + "าาาะเเแโใไ", "ัิีึืุู่้็์", is_read=True),
    _other(0.5, _block(0x712, 0x72C) + "ܐܐܐ", is_read=True),
    _other(1, _block(0x1200, 0x1357)),
    _other(1, _block(0x1401, 0x1552)),
    _other(0.5, _block(0x13A0, 0x13F4)),
    _other(0.7, _block(0xC15, 0xC33), "ాిీుూెేొ్ం"),
    _other(0.5, _block(0xF40, 0xF66), "ིེོུ་་་"),
    _other(0.5, _block(0x1000, 0x1021), "ာိီုူေ်ြ"),
    _other(0.5, _block(0x1780, 0x17A2), "ាិីុូេែ្"),
]
