"""The one place that says what a character, a word and an equal spelling are.

Text is stored in NFC, and models read and write NFD code points. Compatibility forms (`kʷ`, `ſ`, `½`) are never folded.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

import regex

from unshelve_core.decoding import decode as decode
from unshelve_core.decoding import split_lines as split_lines
from unshelve_core.messages.orthography import Orthography

_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"))
_LETTER = r"[\p{L}\p{M}\p{No}\p{Co}\u200c\u200d]"
# Apostrophes, the click `!` and the middle dot are letters in many orthographies, when they stand inside a word.
_JOINER = "['’‘!·]"
_WORD = regex.compile(rf"{_LETTER}+(?:{_JOINER}{_LETTER}+)*")
# The vowel signs of Indic and Southeast Asian scripts are marks too, but no reader takes them for diacritics.
_DIACRITIC = regex.compile(r"(?=\p{Mn})[\p{Inherited}\p{Hebrew}\p{Arabic}\p{Syriac}\p{Cyrillic}\p{ccc=Nukta}]")
_FIRST_RANK, _UNRANKED = 0x100, 0x10000
_GRAPHEME = regex.compile(r"\X")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def tidy(text: str) -> str:
    """Text as it is compared and trained on: NFC, single spaces, no direction marks."""
    return nfc(" ".join((text if text.isprintable() else text.translate(_DIRECTION_MARKS)).split()))


def words(text: str) -> list[str]:
    """The words of a text, in NFC, without punctuation and numbers."""
    return [str(word) for word in _WORD.findall(nfc(text))]


def graphemes(text: str) -> list[str]:
    return [str(grapheme) for grapheme in _GRAPHEME.findall(text)]


def is_right_to_left(text: str) -> bool:
    """Whether most of the letters are of a script written from the right."""
    return len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def is_diacritic(character: str) -> bool:
    return _DIACRITIC.match(character) is not None


def lower(text: str) -> str:
    """Small letters, with one sigma. `str.casefold` would also merge `ſ` with `s`, and `ß` with `ss`."""
    return text.lower().replace("ς", "σ")


def cased_like(model: str, word: str) -> str:
    """`word` with the capitals of `model`: all of them, the first, or those that it has already."""
    cased = [character for character in model if character.isupper() or character.upper() != character]
    if not cased or not cased[0].isupper():
        return word
    if len(cased) > 1 and all(map(str.isupper, cased)):
        return word.upper()
    first = next((place for place, character in enumerate(word) if character.upper() != character.lower()), 0)
    return word[:first] + word[first : first + 1].title() + word[first + 1 :]


class Writing:
    """An orthography, applied: where words begin and end, which are equal, and how they sort."""

    def __init__(self, orthography: Orthography) -> None:
        self.orthography = orthography
        self._fold: Callable[[str], str] = nfd if orthography.case_matters else lambda text: nfd(lower(text))
        self._merge = _replacer(_first_equivalents(map(self._fold, group) for group in orthography.equivalents))
        self._word, self._token = _word_pattern(orthography, _LETTER), _word_pattern(orthography, _LETTER, r"\p{N}")
        letters = dict.fromkeys(map(self.key, orthography.alphabet))
        self._ranks = {letter: chr(_FIRST_RANK + rank) for rank, letter in enumerate(letters)}
        self._marks = {character for letter in letters for character in letter}
        self._letter = re.compile("|".join([*_longest_first(each for each in letters if len(each) > 1), "(?s:.)"]))
        self._significant = _Table(
            lambda code: "" if is_diacritic(chr(code)) and chr(code) not in self._marks else code
        )
        self._rank_of = lru_cache(maxsize=65536)(self._rank)
        self._has_groups = any(len(letter) > 1 for letter in letters)
        self._single_ranks = _Table(lambda code: self._rank(chr(code)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each word, in code points of `text` as it is."""
        return [word.span() for word in self._word.finditer(text)]

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        """As `spans`, with digits counted as letters: `1906`, `1SG` and `ma5` are one token each."""
        return [token.span() for token in self._token.finditer(text)]

    def words(self, text: str) -> list[str]:
        """The words of a text, in NFC, without punctuation and numbers."""
        return [str(word) for word in self._word.findall(nfc(text))]

    def key(self, text: str) -> str:
        """What is the same for all spellings that count as equal. It is in NFD, so a prefix's key is a prefix."""
        return self._merge(self._fold(text))

    def merged(self, text: str) -> str:
        """The text with one spelling for all that count as equal, and its capitals kept."""
        return nfc(self._merge(nfd(text)))

    def plain(self, text: str) -> str:
        """The key without diacritics, strokes and hooks."""
        return plain_key(self.key(text))

    def sort_key(self, text: str) -> str:
        """By letters in the alphabet's order, then by other marks, then by case. Code point order sorts it."""
        key = self.key(text)
        if self._has_groups:
            ranks = "".join(map(self._rank_of, self._letter.findall(key.translate(self._significant))))
        else:
            ranks = key.translate(self._single_ranks)
        return f"{ranks}\x01{key}\x01{text.swapcase()}"

    def _rank(self, letter: str) -> str:
        """Spaces and digits come first, letters that the alphabet lacks last, and other signs are passed over."""
        base = plain_key(letter)
        if rank := self._ranks.get(letter) or self._ranks.get(base):
            return rank
        if base and words(base):
            return chr(min(_UNRANKED + ord(base), 0x10FFFD))
        return letter if letter in " 0123456789" else ""


writing_of = lru_cache(maxsize=64)(Writing)


def plain_key(key: str) -> str:
    """`Writing.plain`, for what is a key already."""
    return key if key.isascii() else key.translate(_BARE)


class _Table(dict[int, int | str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, translate: Callable[[int], int | str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> int | str:
        return self.setdefault(code, self._translate(code))


def _bare(code: int) -> int | str:
    """Unicode does not decompose `ł`, `ø` and `ɓ`, but their names tell the letter."""
    if is_diacritic(chr(code)):
        return ""
    name = re.fullmatch(r"LATIN (SMALL|CAPITAL) LETTER ([A-Z]) (?:WITH .*|BAR)", unicodedata.name(chr(code), ""))
    return code if name is None else name[2].lower() if name[1] == "SMALL" else name[2]


_BARE = _Table(_bare)


def _first_equivalents(groups: Iterable[Iterable[str]]) -> dict[str, str]:
    """Each spelling's representative. Groups that share a spelling are one."""
    firsts: dict[str, str] = {}
    for group in map(list, groups):
        joined = {firsts.get(spelling, spelling) for spelling in group}
        first = firsts.get(group[0], group[0])
        firsts = {old: first if new in joined else new for old, new in firsts.items()} | dict.fromkeys(group, first)
    return firsts


def _longest_first(texts: Iterable[str]) -> list[str]:
    return [re.escape(text) for text in sorted(texts, key=len, reverse=True)]


def _replacer(replacements: Mapping[str, str]) -> Callable[[str], str]:
    if not replacements:
        return str
    pattern = re.compile("|".join(_longest_first(replacements)))
    return lambda text: nfd(pattern.sub(lambda found: replacements[found[0]], text))


def _word_pattern(orthography: Orthography, *classes: str) -> regex.Pattern[str]:
    """Signs are letters where the orthography lists them, or makes them equal to a letter."""
    letters = {*orthography.apostrophes, *orthography.alphabet}
    for group in orthography.equivalents:
        if any(each in letters or words(each) for each in group):
            letters.update(group)
    signs = {form(each) for each in letters if not regex.fullmatch(f"{_LETTER}+", each) for form in (nfc, nfd)}
    letter = f"(?:{'|'.join([*_longest_first(signs), *classes])})"
    return regex.compile(rf"{letter}+(?:{_JOINER}{letter}+)*", regex.IGNORECASE)
