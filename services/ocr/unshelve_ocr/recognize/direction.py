"""Between the order in which text is stored and the order in which it stands on the page.

A recognizer sees code points from left to right. Read in the line's own direction they are in logical order, except
for the runs that go the other way: numbers and Latin words in Arabic, a Hebrew word in English.
"""

import regex

from unshelve_core.text import is_right_to_left, nfd

_LEFT = r"\p{Bidi_Class=L}\u0300-\u036f"
_RIGHT = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}\u0591-\u05c7\u064b-\u065f\u0670\u0730-\u074a"
# Each pattern matches the same span in the reversed text, so that turning the runs twice restores it.
_WORDS, _NUMBER = rf"[{_LEFT}](?:[^{_RIGHT}]*[{_LEFT}])?", r"\d+(?:[.,:/]\d+)*"
# As in "p. 142". Any other number beside Latin text is a run of its own, since print does not show which came first.
_CITATION = rf"(?<!\d[.,:/]?|\d \.)(?:{_NUMBER} \.)?(?>{_WORDS})(?:\. {_NUMBER})?(?![.,:/]?\d|\. \d)"
_LEFT_RUN = regex.compile(f"{_CITATION}|{_WORDS}|{_NUMBER}")
_RIGHT_RUN = regex.compile(rf"[{_RIGHT}](?:[^{_LEFT}]*[{_RIGHT}])?")
_MIRRORED = str.maketrans("()[]{}<>«»‹›", ")(][}{><»«›‹")


def turn_runs(text: str, right_to_left: bool) -> tuple[str, list[int]]:
    """The text with its opposite runs reversed and brackets mirrored, and where each code point came from."""
    turned = list(text.translate(_MIRRORED) if right_to_left else text)
    origins = list(range(len(text)))
    for run in (_LEFT_RUN if right_to_left else _RIGHT_RUN).finditer(text):
        span = slice(*run.span())
        turned[span] = "".join(turned[span])[::-1].translate(_MIRRORED)
        origins[span] = origins[span][::-1]
    return "".join(turned), origins


def as_printed(text: str) -> str:
    """A line's NFD code points from left to right: what a recognizer learns to output."""
    code_points = nfd(text)
    right_to_left = is_right_to_left(code_points)
    turned, _ = turn_runs(code_points, right_to_left)
    return turned[::-1] if right_to_left else turned
