"""The run that makes noisy/clean pairs."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from unshelve_core.error_rates import error_rates
from unshelve_core.messages.noise import NoiseRun, NoisyPairs
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.pair_sets import pair_set_key, save_pairs
from unshelve_core.runs.state import Run
from unshelve_synth.noise.confusions import Confusions
from unshelve_synth.noise.foreign import ForeignSpans
from unshelve_synth.noise.sentences import Sentences

_FOREIGN_SHARE = 0.1
_ODDS = (0.5, 1, 1, 1.5, 2)
"""Some pages are printed worse than others."""
_MOST_CER_OF_A_READING = 35
"""A second source that is further than this from the truth is a translation."""
_ENOUGH_PAIRS = 20_000
_PAIRS_A_STEP = 1000


def make_pairs(spec: NoiseRun, run: Run) -> NoisyPairs:
    stream = noisy_pairs(spec.pairs, spec.texts, Random(spec.seed))
    pairs: list[Pair] = []
    while step := list(islice(stream, min(_PAIRS_A_STEP, spec.count - len(pairs)))):
        pairs += step
        run.report(max(len(pairs) / spec.count, run.seconds / spec.seconds), "")
        if run.seconds > 0.9 * spec.seconds:
            break
    save_pairs(run.store, pair_set_key(run.id), pairs)
    return NoisyPairs(id=run.id, count=len(pairs))


def noisy_pairs(real: list[Pair], texts: list[str], rng: Random) -> Iterator[Pair]:
    """Pairs without end, unless there is no clean text at all. Where real pairs have second sources, so do these."""
    targets = [pair.target for pair in real]
    sample = real[:: 1 + len(real) // _ENOUGH_PAIRS]
    confusions, sentences, foreign = Confusions(sample), Sentences(targets + texts), ForeignSpans(targets)
    seconds = [Pair(pair.second_source, pair.target) for pair in real if pair.second_source]
    are_readings = error_rates((pair.source, pair.target) for pair in seconds).cer < _MOST_CER_OF_A_READING
    second_engine = Confusions(seconds) if seconds and are_readings else None
    while sentences:
        draw, odds = rng.random(), rng.choice(_ODDS)
        if draw < _FOREIGN_SHARE:
            yield _with_foreign_span(sentences.sample(rng), foreign.sample(rng), confusions, rng)
        elif draw > 0.5 and seconds and not are_readings:  # Only a real line has a translation.
            translation, line, _ = rng.choice(seconds)
            yield Pair(confusions.corrupt(line, rng, odds), line, translation)
        else:
            line = " ".join(sentences.sample(rng))
            second = second_engine.corrupt(line, rng, rng.choice(_ODDS)) if second_engine and draw > 0.2 else ""
            yield Pair(confusions.corrupt(line, rng, odds), line, second)


def _with_foreign_span(tokens: list[str], span: list[str], confusions: Confusions, rng: Random) -> Pair:
    """The span within the line, after a part of it, or alone. The engine reads it without fault."""
    cut = rng.randint(0, len(tokens))
    before, middle, after = (" ".join(part) for part in (tokens[:cut], span, tokens[cut:]))
    before, after = rng.choice(((before, after), (before, ""), ("", "")))
    noisy = (part and confusions.corrupt(part, rng) for part in (before, after))
    return Pair(f" {middle} ".join(noisy).strip(), f"{before} {middle} {after}".strip())
