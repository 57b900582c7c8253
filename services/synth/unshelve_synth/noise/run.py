"""The run that makes noisy/clean pairs."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from unshelve_core.messages.noise import NoiseRun, NoisyPairs
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.pair_sets import save_pairs
from unshelve_core.runs.state import Run
from unshelve_synth.noise.confusions import Confusions
from unshelve_synth.noise.foreign import ForeignSpans
from unshelve_synth.noise.sentences import Sentences

_FOREIGN_SHARE = 0.08
_ODDS = (0.5, 1, 1, 1.5, 2)
"""Some pages are printed worse than others."""
_PAIRS_A_STEP = 1000


def make_pairs(spec: NoiseRun, run: Run) -> NoisyPairs:
    stream = noisy_pairs(spec.pairs, spec.texts, Random(spec.seed))
    pairs: list[Pair] = []
    while step := list(islice(stream, min(_PAIRS_A_STEP, spec.count - len(pairs)))):
        pairs += step
        run.report(max(len(pairs) / spec.count, run.seconds / spec.seconds), "making noisy text")
        if run.seconds > 0.9 * spec.seconds:
            break
    save_pairs(run.store, run.id, pairs)
    return NoisyPairs(id=run.id, count=len(pairs))


def noisy_pairs(real: list[Pair], texts: list[str], rng: Random) -> Iterator[Pair]:
    """Pairs without end, unless there is no clean text at all."""
    confusions = Confusions(real)
    targets = [pair.target for pair in real]
    sentences, foreign = Sentences(targets + texts), ForeignSpans(targets)
    while sentences:
        tokens, odds = sentences.sample(rng), rng.choice(_ODDS)
        if rng.random() > _FOREIGN_SHARE:
            line = " ".join(tokens)
            yield Pair(confusions.corrupt(line, rng, odds), line)
        else:
            cut = rng.randint(0, len(tokens))
            before, span, after = (" ".join(part) for part in (tokens[:cut], foreign.sample(rng), tokens[cut:]))
            before, after = rng.choice(((before, after), (before, ""), ("", "")))
            noisy = (part and confusions.corrupt(part, rng, odds) for part in (before, after))
            yield Pair(f" {span} ".join(noisy).strip(), f"{before} {span} {after}".strip())
