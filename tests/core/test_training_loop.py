import pytest
import torch

from unshelve_core.runs.state import Run
from unshelve_core.settings import Settings
from unshelve_core.training import Phase, fit

PHASE = Phase("learning", until_seconds=600, learning_rate=0.1, most_steps=200)


class Killed(Exception):
    pass


def train(home, dies_at=None):
    network, seen = torch.nn.Linear(1, 1, bias=False), []

    def next_loss(progress):
        if len(seen) == dies_at:
            raise Killed
        seen.append(progress)
        return (network.weight.sum() - 3) ** 2

    fit(network, next_loss, PHASE, Run("run", Settings(home=home, service_token="t" * 16)), 600)
    return network.weight.item(), seen


def test_a_killed_training_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr("unshelve_core.training._CHECKPOINT_SECONDS", 0)
    with pytest.raises(Killed):
        train(tmp_path, dies_at=150)
    weight, seen = train(tmp_path)
    assert seen[0] == 0.75
    assert weight == pytest.approx(3, abs=0.05)
    assert train(tmp_path) == (weight, [])
