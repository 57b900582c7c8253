"""The vocabulary that a set of pairs calls for."""

from collections import Counter
from collections.abc import Sequence

from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.training.languages import languages_of
from unshelve_postcorrect.vocabulary import KEEP, Vocabulary

_MOST_LABELS = 400
_LONGEST_LABEL = 4


def vocabulary_of(real: Sequence[Example], synthetic: Sequence[Example]) -> Vocabulary:
    sources = Counter("".join(example.window.text for example in real))
    targets = set("".join(example.target for example in real))
    counts = Counter(label for example in (*real, *synthetic) for label in example.labels())
    labels = [label for label, count in counts.most_common(_MOST_LABELS) if count > 1 and label != KEEP]
    seen = targets.union(sources)
    digits = (digit for digit, count in sources.items() if digit.isdecimal() and count >= 5 and digit not in targets)
    return Vocabulary(
        characters="".join(
            sorted(seen.union(*("".join(example.window) + example.target for example in (*real, *synthetic))))
        ),
        seen="".join(sorted(seen)),
        false_digits="".join(sorted(digits)),
        languages=languages_of(real),
        labels=[KEEP, *(label for label in labels if len(label.text) <= _LONGEST_LABEL)],
    )
