"""The encoder-decoder as two ONNX graphs: one reads the sources, and one takes a step for every hypothesis."""

import torch
from torch import Tensor, nn

from unshelve_core.training import export_onnx
from unshelve_postcorrect.attention.decoder import ENCODER_FILE, MEMORY, STATE, STEP_FILE
from unshelve_postcorrect.attention.layers import attend
from unshelve_postcorrect.attention.network import DECODER, AttentionNetwork, Memory


class _Remember(nn.Module):
    def __init__(self, network: AttentionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *sources: Tensor) -> list[Tensor]:
        return [tensor for memory in self.network.remember(sources) for tensor in (memory.keys, memory.values)]


class Step(nn.Module):
    def __init__(self, network: AttentionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, written: Tensor, hidden: Tensor, cell: Tensor, attention: Tensor, coverage: Tensor, *sources: Tensor
    ) -> list[Tensor]:
        """`written` is [texts, hypotheses], and each part of the state [texts, hypotheses, ...]."""
        network, lstm = self.network, self.network.decoder
        memories = [Memory(*sources[start : start + 3]) for start in range(0, len(sources), 3)]
        # The LSTM's own equations, with the input's share looked up: much faster than its operator for one step.
        inputs = nn.functional.linear(network.embedding.weight, lstm.weight_ih_l0, lstm.bias_ih_l0)  # type: ignore[arg-type]
        gates = inputs[written] + nn.functional.linear(hidden, lstm.weight_hh_l0, lstm.bias_hh_l0)  # type: ignore[arg-type]
        enter, forget, candidate, show = gates.split(DECODER, -1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
        hidden = show.sigmoid() * cell.tanh()
        moves, coverage_weight = network.pace(hidden)
        attention = attend(network.scores(hidden, memories), moves, coverage_weight, attention, coverage)
        return [network.predict(hidden, attention, memories), hidden, cell, attention, coverage + attention]


def export_attention(network: AttentionNetwork) -> dict[str, bytes]:
    names = MEMORY[: len(network.encoders)]
    sources = {name: network.ids(["", " " * 5 * index]) for index, (name, _, _) in enumerate(names)}
    axes = {name: {0: "texts", 1: f"{memory[0]}_positions"} for memory in names for name in memory}
    outputs = [name for memory in names for name in memory[1:]]
    encoder = export_onnx(_Remember(network).eval(), sources, outputs, axes)

    with torch.no_grad():
        memories = network.remember(list(sources.values()))
    positions = memories[0].ids.shape[1]
    inputs = {"written": torch.zeros(2, 3, dtype=torch.int64, device=network.device)}
    axes |= {name: {0: "texts", 1: "hypotheses"} for name in ("written", *STATE)}
    for name, size in zip(STATE, (DECODER, DECODER, positions, positions), strict=True):
        inputs[name] = torch.zeros(2, 3, size, device=network.device)
    axes["attention"][2] = axes["coverage"][2] = "source_positions"
    for memory_names, memory in zip(names, memories, strict=True):
        inputs.update(zip(memory_names, memory, strict=True))
    step = export_onnx(Step(network).eval(), inputs, ["probabilities", *(f"next_{name}" for name in STATE)], axes)
    return {ENCODER_FILE: encoder, STEP_FILE: step}
