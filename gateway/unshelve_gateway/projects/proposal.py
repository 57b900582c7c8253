"""An orthography, proposed from text. It is a start for a person to edit: nothing applies it unasked."""

from collections import Counter
from collections.abc import Iterable

import regex

from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import graphemes, lower, nfc, nfd, plain_key, words

_LOOK_ALIKES = ("ʼ'’‘ʻꞌ", "\u0332\u0320\u0331", "\u0313\u0315", "·ꞏ∙", "ǃ!", "əǝ", "ɛε", "łɬ", "\u0326\u0327")
_MODIFIERS = "ʷʰʲᵘ"
_SIGNS = "'’‘!·"
_TONES = regex.compile("[\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u0342]|(?<=\\p{Greek}\\p{M}*)\\p{M}")
_VOWEL = regex.compile("[aeiouyæœɐɑɒəɛɨɩɪɔʉʊʌαεηιουωаеиоуыэюя]")
_CONSONANT = r"(?:(?![aeiouæœɐɑɒəɛɨɩɪɔʉʊʌ])\p{Latin}\p{M}*)"
# Several letters that the world's orthographies use for one sound, and letters with a modifier.
_GROUP = regex.compile(
    rf"(?:n[gyj]|gb|kp|t[slłɬ]|d[zlł]|ll|(?![hwy]){_CONSONANT}[hwy]|\X(?=[{_MODIFIERS}]))\p{{M}}*[{_MODIFIERS}]?"
)
_NEIGHBOURS = dict(zip("æɑəǝɛɨɩŋɲɔœʉʊʃʒɣßðþƛɬĸ", "aaeeeiinnoouuszgsdzllk", strict=True))
"""Where a letter that is no other with a stroke or hook usually sorts."""
_LEAST_WORDS = 3
_LEAST_GROUP_SHARE = 0.2
_MOST_LETTERS = 20_000


def propose(texts: Iterable[str]) -> Orthography:
    vocabulary = {lower(word) for text in texts for word in words(text)}
    letters = Counter(_toneless(letter) for word in vocabulary for letter in set(graphemes(word)))
    characters = Counter(character for word in vocabulary for character in set(nfd(word)))
    equivalents = [group for alike in _LOOK_ALIKES if len(group := _present(alike, characters)) > 1]
    apostrophes = [sign for sign in _SIGNS if characters[sign] >= max(_LEAST_WORDS, len(vocabulary) / 100)]
    merge = str.maketrans({other: first for first, *others in equivalents for other in others})
    alphabet = [letter for letter, _ in letters.most_common(_MOST_LETTERS) if words(letter) or letter in apostrophes]
    alphabet = [nfc(nfd(letter).translate(merge)) for letter in (*_groups(vocabulary, letters), *alphabet)]
    alphabet = [letter for letter in alphabet if letter not in _MODIFIERS]
    return Orthography(
        alphabet=tuple(sorted({letter for letter in alphabet[:_MOST_LETTERS] if len(letter) <= 16}, key=_usual_place)),
        apostrophes=tuple(apostrophes),
        equivalents=tuple(equivalents),
    )


def _toneless(grapheme: str) -> str:
    """On a vowel, an acute, grave, circumflex, macron or caron mostly marks tone or length. A syllable is no letter."""
    marked = nfd(grapheme)
    if not regex.match(r"[\p{Latin}\p{Greek}\p{Cyrillic}]", marked):
        return grapheme[0]
    return nfc(_TONES.sub("", marked) if _VOWEL.match(marked) else marked)


def _present(alike: str, characters: Counter[str]) -> tuple[str, ...]:
    return tuple(sorted((each for each in alike if characters[each]), key=lambda each: -characters[each]))


def _groups(vocabulary: set[str], letters: Counter[str]) -> list[str]:
    """Those that account for a good share of the words with their first letter, and that can begin a word."""
    counts = Counter(group for word in vocabulary for group in set(map(nfc, _GROUP.findall(nfd(word)))))
    initial = {nfc(found[0]) for word in vocabulary if (found := _GROUP.match(nfd(word)))}
    return [
        group
        for group, count in counts.items()
        if group[-1] in _MODIFIERS
        or (group in initial and count >= max(_LEAST_WORDS, _LEAST_GROUP_SHARE * letters[graphemes(group)[0]]))
    ]


def _usual_place(letter: str) -> tuple[bool, str, str]:
    base = plain_key(nfd(letter))
    return not regex.match(r"[\p{Ll}\p{Lo}]", base), _NEIGHBOURS.get(base[:1], base[:1]), base + " " + nfd(letter)
