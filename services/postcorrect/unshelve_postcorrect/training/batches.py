"""Endless batches, mixed from real and synthetic pairs."""

from collections.abc import Iterator, Sequence
from random import Random

from unshelve_core.messages.postcorrect import Pair
from unshelve_postcorrect.training.examples import Example, examples_of

Mixture = Sequence[tuple[Sequence[Pair], float]]

_POOL = 1024


def batches(mixture: Mixture, characters: int, rng: Random) -> Iterator[list[Example]]:
    """Each set of pairs is drawn from by its weight. A batch holds lines of similar length, to save padding."""
    streams = [_shuffled(pairs, rng) for pairs, _ in mixture if pairs]
    weights = [weight for pairs, weight in mixture if pairs]
    while True:
        pool = examples_of(next(stream) for stream in rng.choices(streams, weights, k=_POOL))
        cut = list(_cut(sorted(pool, key=lambda example: len(example.window.text)), characters))
        rng.shuffle(cut)
        yield from cut


def _shuffled(pairs: Sequence[Pair], rng: Random) -> Iterator[Pair]:
    while True:
        yield from rng.sample(pairs, len(pairs))


def _cut(examples: list[Example], characters: int) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in examples:
        if batch and len(batch) * len(example.window.text) >= characters:
            yield batch
            batch = []
        batch.append(example)
    yield batch
