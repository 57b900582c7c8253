"""The labels of parts of speech that a dictionary uses. They tell where a headword of several words ends."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from unshelve_core.text import lower, nfd, plain_key

_WORDS_NEAR_THE_START = 8
_MOST_SHARED = 0.1
_LONGEST_TAG = 16


def learn_tags(entries: Sequence[list[str]], given: Iterable[str]) -> set[str]:
    """Each entry is the words from where its label would stand after a headword of one word.

    Labels exclude each other: a word is one if it is common in entries that have no label yet, and rare in the others.
    """
    tags = set(given)
    for reach in (1, _WORDS_NEAR_THE_START):
        candidates = Counter(word for entry in _unlabelled(entries, tags) for word in set(entry[:reach]))
        labelled, unlabelled = _counts(entries, tags, reach)
        for word, _ in candidates.most_common():
            is_frequent = unlabelled[word] >= (2 if reach == 1 else 3)
            if is_frequent and labelled[word] <= _MOST_SHARED * unlabelled[word] and len(word) <= _LONGEST_TAG:
                tags.add(word)
                labelled, unlabelled = _counts(entries, tags, reach)
    return tags


def odd_tags(entries: Sequence[list[str]], tags: set[str]) -> set[str]:
    """What stands for a label in entries that have none: one that is misread, or an abbreviation that is rare."""
    firsts = {word for entry in _unlabelled(entries, tags) for word in entry[:1]}
    later = {word for entry in _unlabelled(entries, tags) for word in entry[1:4]}
    later -= set(_counts(entries, tags, 1)[0])
    return {word for word in firsts if "." in word or _is_near(word, tags, 1)} | {
        word for word in later if _is_near(word, tags, 4)
    }


def usual_spellings(tags: Iterable[str]) -> dict[str, str]:
    """For each label as it was read, the commonest that differs from it only in marks and stops."""
    usual: dict[str, str] = {}
    return {
        tag: usual.setdefault(re.sub(r"[.,'’]", "", plain_key(nfd(tag))), tag) for tag, _ in Counter(tags).most_common()
    }


def _is_near(word: str, tags: set[str], shortest: int) -> bool:
    return any(Levenshtein.distance(lower(word), lower(tag)) <= 1 for tag in tags if len(tag) >= shortest)


def _unlabelled(entries: Sequence[list[str]], tags: set[str]) -> list[list[str]]:
    return [entry for entry in entries if tags.isdisjoint(entry[:_WORDS_NEAR_THE_START])]


def _counts(entries: Sequence[list[str]], tags: set[str], reach: int) -> tuple[Counter[str], Counter[str]]:
    labelled, unlabelled = Counter[str](), Counter[str]()
    for entry in entries:
        if tags.isdisjoint(entry[:_WORDS_NEAR_THE_START]):
            unlabelled.update(set(entry[:reach]))
        else:
            labelled.update(set(entry) - tags)
    return labelled, unlabelled
