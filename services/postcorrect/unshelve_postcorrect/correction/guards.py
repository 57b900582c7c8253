"""The parts of a line that no model may change."""

import regex

from unshelve_core.text import nfd
from unshelve_postcorrect.vocabulary import Vocabulary

# Context cannot tell which number was printed. A single digit inside a word is more often a misread letter.
_NUMBER = regex.compile(
    r"""(?: (?<!\S) \p{L}{1,3} \. \s* (?=\d) )?          # the `p.` of `p. 142`
        (?: \p{N}+ (?: [^\p{L}\p{M}\p{N}]{1,3} \p{N}+ )+
          | \p{N}{2,} | \p{No}
          | (?<![\p{L}\p{M}]) \p{N} (?![\p{L}\p{M}]) )""",
    regex.VERBOSE,
)
_DIGIT = regex.compile(r"\p{N}")
_TOKEN = regex.compile(r"\S+")
_GRAPHEME = regex.compile(r"\X")


class Guards:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._seen = frozenset(vocabulary.seen + " ")
        self._false_digits = frozenset(vocabulary.false_digits)

    def protected(self, text: str) -> set[int]:
        """The offsets of numbers, of graphemes that training never saw, and of words made mostly of those.

        The spaces around such a word are protected too, so that it stays a word of its own.
        """
        offsets: set[int] = set()
        for number in _NUMBER.finditer(text) if _DIGIT.search(text) else ():
            if number[0] not in self._false_digits:
                offsets.update(range(*number.span()))
        for token in () if self._seen.issuperset(nfd(text)) else _TOKEN.finditer(text):
            cells = list(_GRAPHEME.finditer(text, *token.span()))
            unseen = [cell.start() for cell in cells if not self._seen.issuperset(nfd(cell[0]))]
            offsets.update(range(token.start() - 1, token.end() + 1) if 2 * len(unseen) > len(cells) else unseen)
        return offsets
