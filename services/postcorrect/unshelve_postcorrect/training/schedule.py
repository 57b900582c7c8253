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
_GOING_ON = 0.5
"""The share of the usual steps and learning rate for a network that has been trained before."""


def train(network: Network, spec: CorrectorRun, synthetic: Sequence[Pair], run: Run, until_seconds: float) -> int:
    """The steps of the paper's section 4: language models, pseudo-training, fine-tuning. Returns the batches seen."""
    trainer = _Trainer(network, spec, run, until_seconds)
    # The more real pairs there are, the less the synthetic ones have to add.
    real_share = min(0.08 + _characters(spec.training) / 500_000, 0.75)
    supervised: Mixture = [(spec.training, real_share), (synthetic, 1 - real_share)]
    guesses = spec.predicted
    if isinstance(network, AttentionNetwork):
        guesses = guesses or first_guesses(spec.unlabeled, examples_of(spec.training))
        if guesses:
            trainer.phase("pretraining", LanguageModels(network).to(network.device), [(guesses, 1)], 0.03)
    if guesses:
        trainer.phase("pseudo-training", network, [(guesses, 0.5), *supervised], 0.3 if spec.predicted else 0.1)
    trainer.phase("training", network, supervised, 1)
    return trainer.steps


class _Trainer:
    def __init__(self, network: Network, spec: CorrectorRun, run: Run, until_seconds: float) -> None:
        self.steps = 0
        self._run, self._run_seconds, self._rng = run, spec.seconds, Random(spec.seed)
        self._until_seconds = max(until_seconds, run.seconds + _LEAST_SECONDS)
        scale = _GOING_ON if spec.start_from else 1
        self._most_steps = scale * _most_steps(network, spec)
        self._shape = network.shape
        self._learning_rate = scale * network.learning_rate

    def phase(self, name: str, trained: Network | LanguageModels, mixture: Mixture, share: float) -> None:
        """Train for a share of the time that is left."""
        stream = batches(mixture, self._shape.batch_characters, self._rng)

        def next_loss(progress: float) -> Tensor:
            with mixed_precision():
                return trained.loss(next(stream))

        end = self._run.seconds + share * (self._until_seconds - self._run.seconds)
        steps = share * self._most_steps
        phase = Phase(name, end, self._learning_rate, weight_decay=self._shape.weight_decay, most_steps=steps)
        self.steps += fit(trained, next_loss, phase, self._run, self._run_seconds)


def _most_steps(network: Network, spec: CorrectorRun) -> float:
    """Past this a network only learns its few lines by heart, so a run on little text ends early."""
    return network.patience * (800 + 0.15 * (_characters(spec.training) + _characters(spec.predicted) // 4))


def _characters(pairs: Sequence[Pair]) -> int:
    return sum(len(pair.target) for pair in pairs)
