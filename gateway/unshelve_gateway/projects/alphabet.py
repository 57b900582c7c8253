"""A project's alphabet: learning it, and holding it against what a stock model can output."""

from collections.abc import Iterable

from unshelve.connection import path
from unshelve_core.messages.ocr import Language
from unshelve_core.text import graphemes, nfc, nfd, words
from unshelve_gateway.services import OCR

_MOST_NAMED = 60


def grown(alphabet: Iterable[str], texts: Iterable[str] = ()) -> list[str]:
    """The alphabet in NFC and in its own order, followed by the letters of `texts` that it lacks."""
    letters = {letter for text in texts for word in set(words(text)) for letter in graphemes(word)}
    return list(dict.fromkeys([*map(nfc, alphabet), *sorted(letter for letter in letters if not _is_sign(letter))]))


def _is_sign(grapheme: str) -> bool:
    """Punctuation that stood inside a word."""
    return not words(grapheme)


def stock_model(name: str) -> Language:
    """It raises `UnknownLanguage`, with the remedy, for a model that is not installed."""
    return OCR.call("GET", path("languages", name), Language)


def missing_letters_note(alphabet: Iterable[str], model: Language) -> str | None:
    known = set(model.alphabet)
    missing = [letter for letter in alphabet if not known.issuperset(nfd(letter))]
    if not missing:
        return None
    more = f" and {len(missing) - _MOST_NAMED} more" if len(missing) > _MOST_NAMED else ""
    return (
        f"Tesseract's model {model.name} cannot output these letters of the project's alphabet: "
        f"{' '.join(missing[:_MOST_NAMED])}{more}. To have them read, transcribe about ten pages and run "
        "`unshelve train`, or start a `train` job."
    )
