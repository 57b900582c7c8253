"""The parts of a line that no model may change."""

from collections.abc import Iterator

import regex

from unshelve_core.glosses import LABELS
from unshelve_core.text import nfd
from unshelve_postcorrect.correction.foreign import TOKEN, ForeignWords, Span
from unshelve_postcorrect.vocabulary import Vocabulary

# Context cannot tell which number was printed. A single digit inside a word is more often a misread letter.
_NUMBER = regex.compile(
    r"""(?: (?<!\S) \p{L}{1,3} \. \s* (?=\d) )?                 # the `p.` of `p. 142`
        (?: \p{N}+ (?: [^\p{L}\p{M}\p{N}]{1,3} \p{N}+ )+        # 142, 1906
          | \p{N}{2,} | \p{No}
          | (?<![\p{L}\p{M}]) \p{N} (?![\p{L}\p{M}]) )""",
    regex.VERBOSE,
)
_DIGIT = regex.compile(r"\p{N}")
_MORPHEME_BREAK = regex.compile(r"(?<=[\p{L}\p{M}])[-=](?=\p{L})")
_GLOSS_PARTS = regex.compile(r"[-.=]")
_GRAPHEME = regex.compile(r"\X")
_PUNCTUATION = "\"'()[],.:;?!‘’“”«»"
_LABELS = frozenset(label for label in LABELS if len(label) > 1)


class Guards:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._seen = frozenset(vocabulary.seen + " ")
        self._false_digits = frozenset(vocabulary.false_digits)
        self._foreign = ForeignWords(vocabulary.languages)

    def protected(self, text: str) -> set[int]:
        """The offsets of numbers, morpheme breaks, what training never saw, and spans in another language."""
        spans = [*self._numbers(text), *self._unseen(text), *self._strange_tokens(text), *self._foreign.spans(text)]
        spans += [found.span() for found in _MORPHEME_BREAK.finditer(text)]
        return {offset for span in spans for offset in range(*span)}

    def _numbers(self, text: str) -> Iterator[Span]:
        numbers = _NUMBER.finditer(text) if _DIGIT.search(text) else ()
        return (number.span() for number in numbers if number[0] not in self._false_digits)

    def _unseen(self, text: str) -> list[Span]:
        cells = () if self._seen.issuperset(nfd(text)) else _GRAPHEME.finditer(text)
        return [cell.span() for cell in cells if not self._seen.issuperset(nfd(cell[0]))]

    def _strange_tokens(self, text: str) -> Iterator[Span]:
        """Grammatical glosses and words in another script, with the spaces that keep them apart."""
        for token in TOKEN.finditer(text):
            word = token[0].strip(_PUNCTUATION)
            if self._is_gloss(word) or self._is_unseen(word):
                yield token.start() - 1, token.end() + 1

    def _is_gloss(self, word: str) -> bool:
        return not word.isalpha() and not _LABELS.isdisjoint(_GLOSS_PARTS.split(word))

    def _is_unseen(self, word: str) -> bool:
        return not self._seen.issuperset(nfd(word)) and 2 * len(self._unseen(word)) > len(_GRAPHEME.findall(word))
