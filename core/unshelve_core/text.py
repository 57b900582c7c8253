"""The one place that says what a character, a word and an equal spelling are.

Text is stored in NFC, and models read and write NFD code points. Compatibility forms (`kʷ`, `ſ`, `½`) are never folded.
"""

import unicodedata

import regex

from unshelve_core.errors import UnreadableFile

_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"))
_LETTERS = r"[\p{L}\p{M}\p{No}\p{Co}\u200c\u200d]+"
# Apostrophes, the click `!` and the middle dot are letters in many orthographies, when they stand inside a word.
_WORD = regex.compile(rf"{_LETTERS}(?:['’‘!·]{_LETTERS})*")
_GRAPHEME = regex.compile(r"\X")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def tidy(text: str) -> str:
    """Text as it is compared and trained on: NFC, single spaces, no direction marks."""
    return nfc(" ".join(text.translate(_DIRECTION_MARKS).split()))


def words(text: str) -> list[str]:
    """The words of a text, in NFC, without punctuation and numbers."""
    return [str(word) for word in _WORD.findall(nfc(text))]


def graphemes(text: str) -> list[str]:
    return [str(grapheme) for grapheme in _GRAPHEME.findall(text)]


def is_right_to_left(text: str) -> bool:
    """Whether most of the letters are of a script written from the right."""
    return len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def split_lines(text: str) -> list[str]:
    """Lines as an editor shows them: unlike `str.splitlines`, a form feed or U+2028 does not end one."""
    lines: list[str] = regex.split(r"\r\n?|\n", text)
    return lines[:-1] if lines[-1] == "" else lines


def decode(content: bytes, name: str) -> str:
    """The text of a user's file, which must be UTF-8."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"{name} is not UTF-8 text (see line {line}). Save it as UTF-8.") from error
    if "\0" in text:
        raise UnreadableFile(f"{name} is not UTF-8 text: it holds zero bytes, as UTF-16 does. Save it as UTF-8.")
    return text
