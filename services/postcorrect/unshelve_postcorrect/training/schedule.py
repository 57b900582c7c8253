"""What a network trains on, in what order, and for how long."""

from collections.abc import Sequence
from random import Random

from torch import Tensor

from unshelve_core.messages.postcorrect import CorrectorRun, Pair
from unshelve_core.runs.state import Run
from unshelve_core.training import Phase, fit, mixed_precision
from unshelve_postcorrect.attention.network import AttentionNetwork
from unshelve_postcorrect.attention.pretraining import LanguageModels, first_guesses
from unshelve_postcorrect.training.batches import Mixture, batches
from unshelve_postcorrect.training.examples import examples_of
from unshelve_postcorrect.training.network import Network

_LEAST_SECONDS = 1.0
_WEIGHT_DECAY = 0.05
_GOING_ON = 0.5
"""The share of the usual steps and learning rate for a network that has been trained before."""


def train(network: Network, spec: CorrectorRun, synthetic: Sequence[Pair], run: Run, until_seconds: float) -> int:
    """The steps of the paper's section 4: language models, pseudo-training, fine-tuning. Returns the batches seen."""
    characters = sum(len(pair.target) for pair in spec.training)
    most_steps = _most_steps(network, characters + sum(len(pair.target) for pair in spec.predicted) // 4)
    most_steps *= _GOING_ON if spec.start_from else 1
    until_seconds = max(until_seconds, run.seconds + _LEAST_SECONDS)
    rng = Random(spec.seed)

    def phase(name: str, trained: Network | LanguageModels, mixture: Mixture, share: float) -> int:
        """Train for a share of the time that is left."""
        stream = batches(mixture, rng)

        def next_loss(progress: float) -> Tensor:
            with mixed_precision():
                return trained.loss(next(stream))

        end = run.seconds + share * (until_seconds - run.seconds)
        rate = network.learning_rate * (_GOING_ON if spec.start_from else 1)
        plan = Phase(name, end, rate, weight_decay=_WEIGHT_DECAY, most_steps=share * most_steps)
        return fit(trained, next_loss, plan, run, spec.seconds)

    # The more real pairs there are, the less the synthetic ones have to add.
    real_share = min(0.08 + characters / 500_000, 0.75)
    supervised: Mixture = [(spec.training, real_share), (synthetic, 1 - real_share)]
    guesses, steps = spec.predicted, 0
    if isinstance(network, AttentionNetwork):
        guesses = guesses or first_guesses(spec.unlabeled, examples_of(spec.training))
        if guesses:
            steps += phase("pretraining", LanguageModels(network).to(network.device), [(guesses, 1)], 0.03)
    if guesses:
        steps += phase("pseudo-training", network, [(guesses, 0.5), *supervised], 0.3 if spec.predicted else 0.1)
    return steps + phase("training", network, supervised, 1)


def _most_steps(network: Network, characters: int) -> float:
    """Past this a network only learns its few lines by heart, so a run on little text ends early."""
    return network.patience * (400 + 0.3 * characters)
