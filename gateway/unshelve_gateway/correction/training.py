"""The stages that train a corrector, whether it follows a recognizer or stands alone."""

from collections.abc import Sequence

from unshelve_core.errors import InvalidInput, NotInstalled
from unshelve_core.messages.lexicon import AutomatonInfo, CompileAutomaton
from unshelve_core.messages.noise import NoiseRun, NoisyPairs
from unshelve_core.messages.postcorrect import CorrectorRun, Pair, TrainedCorrector
from unshelve_gateway.jobs.work import Work
from unshelve_gateway.services import LEXICON, POSTCORRECT, SYNTH

_NOISE_SHARE = 0.08
_SECONDS_TO_START_A_RUN = 1


def compile_automaton(work: Work, texts: list[str]) -> str | None:
    """The id of the automaton of the words in `texts`. Where there can be none, the job says why."""
    address, request = f"/v1/automata/{work.job.id}", CompileAutomaton(texts=texts)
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
) -> TrainedCorrector:
    """Make noisy pairs and train on them, all within `seconds`. `texts` is more clean text to make pairs from."""
    to_spare = work.seconds_left() - seconds
    noise = NoiseRun(pairs=training, texts=list(texts), seconds=max(_NOISE_SHARE * seconds, 0.5))
    noisy = work.run("Making noisy text", SYNTH, noise, NoisyPairs)
    left = max(work.seconds_left() - to_spare - _SECONDS_TO_START_A_RUN, 1)
    spec = CorrectorRun(training=training, held_out=held_out, synthetic=noisy.id, automaton=automaton, seconds=left)
    return work.run("Training the corrector", POSTCORRECT, spec, TrainedCorrector)
