"""What an entry is found under."""

from collections.abc import Iterator

from unshelve_core.messages.entries import Entry
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import Writing, plain_key, writing_of

FORM, PLAIN_FORM, GLOSS, GLOSS_WORD = range(4)
"""A form is also indexed plain only where that differs, and a gloss by its words only where it has several."""
Term = tuple[int, str]
_GLOSSES = writing_of(Orthography())
"""Glosses are in other languages than the project's."""


def forms(entry: Entry) -> list[str]:
    return [entry.headword, *entry.variants]


def meanings(entry: Entry, language: str | None = None) -> Iterator[str]:
    """Its glosses and definitions."""
    for sense in entry.senses:
        for tag, glosses in sense.glosses.items():
            yield from glosses if language in (None, tag) else ()
        yield from (text for tag, text in sense.definitions.items() if language in (None, tag))


def gloss_words(text: str) -> list[str]:
    plain = _GLOSSES.plain(text)
    return [plain] if plain.isalpha() else [plain[start:end] for start, end in _GLOSSES.token_spans(plain)]


def gloss_terms(text: str) -> Iterator[Term]:
    """`with, and` is two whole glosses."""
    for part in text.replace(";", ",").split(","):
        words = gloss_words(part)
        if words:
            yield GLOSS, " ".join(words)
        if len(words) > 1:
            yield from ((GLOSS_WORD, word) for word in words)


def terms(entry: Entry, writing: Writing) -> set[Term]:
    found: set[Term] = set()
    for key in map(writing.key, forms(entry)):
        found.add((FORM, key))
        if (plain := plain_key(key)) != key:
            found.add((PLAIN_FORM, plain))
    for text in meanings(entry):
        found.update([(GLOSS, _GLOSSES.plain(text))] if text.isascii() and text.isalpha() else gloss_terms(text))
    return found
