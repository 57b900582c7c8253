"""A standardizer that is learned from example pairs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np
from rapidfuzz.distance import Levenshtein

from unshelve_core.error_rates import error_rates
from unshelve_core.errors import TooFewLines
from unshelve_core.messages.postcorrect import MINIMUM_PAIRS, Pair
from unshelve_core.messages.standardizing import Examples, Lesson, SpellingPair, Tuned
from unshelve_core.page import Frozen
from unshelve_core.store import Store
from unshelve_core.text import writing_of
from unshelve_lexicon.standardizing.choice import USUAL_WEIGHTS, Choices, Guesses
from unshelve_lexicon.standardizing.memory import Memory

_HELD_OUT_EVERY, _MOST_HELD_OUT, _LONGEST_STRETCH = 10, 6000, 20
_MOST_NEW_HELD_OUT = 1500
_LEAST_LIKENESS, _SHORT_WORD = 0.3, 3


class _Weights(Frozen):
    weights: list[float]


def _key(standardizer_id: str, name: str) -> str:
    return f"standardizers/{standardizer_id}/{name}.json"


def keep_examples(store: Store, standardizer_id: str, given: Examples) -> Lesson:
    examples = given.model_copy(update={"pairs": list(_word_pairs(given.pairs))})
    if len(set(examples.pairs)) < MINIMUM_PAIRS:
        raise TooFewLines(
            f"Learning needs {MINIMUM_PAIRS} different pairs of words, and there are {len(set(examples.pairs))}. "
            "Some thousands give good results."
        )
    store.put(_key(standardizer_id, "examples"), examples.model_dump_json().encode())
    training, held_out = _split(examples.pairs)
    memory = _memory(examples, training)
    new = [pair for pair in held_out if memory.is_new(pair[0])]
    teaching = [pair for pair in _small_pairs(memory, training) if _can_teach(memory, pair)]
    return Lesson(training=teaching, held_out=_small_pairs(memory, new), standard_words=list(memory.usual))


def tune(store: Store, standardizer_id: str, guesses: Guesses) -> Tuned:
    examples = Examples.model_validate_json(store.get(_key(standardizer_id, "examples")))
    training, held_out = _split(examples.pairs)
    memory, (olds, truth) = _memory(examples, training), zip(*held_out, strict=True)
    choices = Choices(memory, olds, guesses)
    weights = choices.fit(truth)
    store.put(_key(standardizer_id, "weights"), _Weights(weights=weights.tolist()).model_dump_json().encode())
    remembered = Choices(memory, olds, {}).best(USUAL_WEIGHTS)
    stages = {"unchanged": olds, "remembered words": remembered, "with corrector and context": choices.best(weights)}
    return Tuned(
        remembered=len({memory.small(old) for old, _ in examples.pairs}),
        training_words=len(training),
        held_out_words=len(held_out),
        errors={name: _errors(words, truth) for name, words in stages.items()},
    )


class Learned:
    """It remembers the held-out pairs too."""

    def __init__(self, store: Store, standardizer_id: str) -> None:
        examples = Examples.model_validate_json(store.get(_key(standardizer_id, "examples")))
        self._memory = _memory(examples, examples.pairs)
        self._weights = np.array(_Weights.model_validate_json(store.get(_key(standardizer_id, "weights"))).weights)

    def new_words(self, tokens: Iterable[str]) -> list[str]:
        words = (self._memory.parts(token)[1] for token in dict.fromkeys(tokens))
        return list(dict.fromkeys(self._memory.small(word) for word in words if self._memory.is_new(word)))

    def convert(self, tokens: Sequence[str], guesses: Guesses) -> list[str]:
        """Punctuation stays as it is, and counts as context."""
        parts = list(map(self._memory.parts, tokens))
        pieces = [piece for own in parts for piece in own if piece]
        chosen = iter(Choices(self._memory, pieces, guesses).best(self._weights) if pieces else ())
        converted = [[next(chosen) if piece else "" for piece in own] for own in parts]
        return [before + new[1] + after for (before, _, after), new in zip(parts, converted, strict=True)]


def _memory(examples: Examples, pairs: Sequence[SpellingPair]) -> Memory:
    return Memory(pairs, examples.word_list, writing_of(examples.orthography))


def _word_pairs(pairs: Iterable[SpellingPair]) -> Iterator[SpellingPair]:
    """Sentences with equally many words are paired word by word. One old word may also become several."""
    for old, new in pairs:
        olds, news = old.split(), new.split()
        if len(olds) == 1 and news:
            yield old, new
        elif len(olds) == len(news):
            yield from zip(olds, news, strict=True)


def _split(pairs: list[SpellingPair]) -> tuple[list[SpellingPair], list[SpellingPair]]:
    """Stretches are held out, so that words keep their neighbours; fewer where most of them are new, as in a list."""
    new_share = len({old for old, _ in pairs}) / len(pairs)
    most = min(_MOST_HELD_OUT, _MOST_NEW_HELD_OUT / new_share)
    every = max(_HELD_OUT_EVERY, round(len(pairs) / most))
    stretch = 1 if new_share > 0.8 else min(len(pairs) // 100 + 1, _LONGEST_STRETCH)
    held = [place // stretch % every == every - 1 for place in range(len(pairs))]
    return list(compress(pairs, (not out for out in held))), list(compress(pairs, held))


def _small_pairs(memory: Memory, pairs: Iterable[SpellingPair]) -> list[Pair]:
    return list(dict.fromkeys(Pair(memory.small(old), memory.small(new)) for old, new in dict.fromkeys(pairs)))


def _can_teach(memory: Memory, pair: Pair) -> bool:
    """Another word altogether says nothing about spelling."""
    old, new = (memory.writing.plain(word) for word in pair[:2])
    is_short = max(len(old), len(new)) <= _SHORT_WORD
    return bool(memory.writing.words(old)) and (
        is_short or Levenshtein.normalized_similarity(old, new) >= _LEAST_LIKENESS
    )


def _errors(words: Sequence[str], truth: Sequence[str]) -> tuple[float, float]:
    pairs = list(zip(words, truth, strict=True))
    return error_rates(pairs).cer, 100 * sum(word != right for word, right in pairs) / len(pairs)
