"""The stages that train a corrector, whether it follows a recognizer or stands alone."""

from collections.abc import Sequence
from typing import Any

from unshelve_core.errors import InvalidInput, NotInstalled
from unshelve_core.messages.lexicon import AutomatonInfo, CompileAutomaton
from unshelve_core.messages.noise import NoiseRun, NoisyPairs
from unshelve_core.messages.postcorrect import CorrectorRun, Pair, TrainedCorrector
from unshelve_core.pair_sets import pair_set_key
from unshelve_gateway.jobs.work import Work
from unshelve_gateway.services import LEXICON, POSTCORRECT, SYNTH
from unshelve_gateway.settings import store

_NOISE_SHARE = 0.15
"""Where time is short, about what it takes to make as many lines as training reads in the rest."""
_NOISY_PAIRS_A_PAIR, _NOISY_PAIRS_A_TEXT, _MOST_NOISY_PAIRS = 130, 10, 100_000
_SECONDS_TO_START_A_RUN = 1


def compile_automaton(work: Work, texts: list[str], word_list: Sequence[str] = (), round_: int = 0) -> str | None:
    """The id of the automaton of these words. Where there can be none, the job says why."""
    address = f"/v1/automata/{work.job.id}" + (f"-{round_}" if round_ else "")
    request = CompileAutomaton(texts=texts, word_list=list(word_list))
    try:
        return work.step("Counting words", lambda: LEXICON.call("PUT", address, AutomatonInfo, request)).id
    except (NotInstalled, InvalidInput) as error:
        work.note(f"Training goes on without a lexicon. {error}")
        return None


def train_corrector(
    work: Work,
    training: list[Pair],
    held_out: list[Pair],
    automaton: str | None,
    seconds: float,
    texts: Sequence[str] = (),
    round_: int = 0,
    **options: Any,
) -> TrainedCorrector:
    """Make noisy pairs and train on them, all within `seconds`.

    `texts` is more clean text to make pairs from, and `options` are further fields of `CorrectorRun`.
    """
    to_spare = work.seconds_left() - seconds
    count = min(_NOISY_PAIRS_A_PAIR * len(training) + _NOISY_PAIRS_A_TEXT * len(texts), _MOST_NOISY_PAIRS)
    noise = NoiseRun(
        pairs=training, texts=list(texts), count=count, seconds=max(_NOISE_SHARE * seconds, 0.5), seed=round_
    )
    noisy = work.run("Making noisy text", SYNTH, noise, NoisyPairs, f"noise-{round_}")
    left = max(work.seconds_left() - to_spare - _SECONDS_TO_START_A_RUN, 1)
    spec = CorrectorRun(
        training=training,
        held_out=held_out,
        synthetic=noisy.id,
        automaton=automaton,
        seconds=left,
        seed=round_,
        **options,
    )
    stage = "Training the corrector" + (f", round {round_}" if round_ else "")
    try:
        return work.run(stage, POSTCORRECT, spec, TrainedCorrector, f"corrector-{round_}")
    finally:
        store().delete(pair_set_key(noisy.id))
