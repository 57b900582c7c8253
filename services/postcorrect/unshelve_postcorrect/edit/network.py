"""The network that labels each character."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from unshelve_core.training import export_onnx
from unshelve_postcorrect.edit.decoder import MODEL_FILE
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.training.network import IGNORED, Encoder, Network, Shape
from unshelve_postcorrect.vocabulary import Vocabulary

_KEEP_BIAS = 6.0
"""An untrained network leaves every line alone."""


class EditNetwork(Network):
    learning_rate = 8e-3

    def __init__(self, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__(vocabulary, shape)
        self.encoder = Encoder(vocabulary.size, shape)
        self.output = nn.Linear(self.encoder.size, len(vocabulary.labels))
        self.output.bias.data[0] = _KEEP_BIAS
        self._label_ids = {label: index for index, label in enumerate(vocabulary.labels)}

    def forward(self, sources: Tensor) -> Tensor:
        """[texts, positions] -> probabilities [texts, positions, labels]"""
        return torch.softmax(self.output(self.encoder(sources)), -1)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sources = self.ids([example.window.text for example in batch])
        labels = np.full(sources.shape, IGNORED)
        for row, example in zip(labels, batch, strict=True):
            row[: len(example.pieces)] = [self._label_ids.get(label, IGNORED) for label in example.labels()]
        logits = self.output(self.encoder(sources)).flatten(0, 1).float()
        return nn.functional.cross_entropy(logits, torch.from_numpy(labels).to(self.device).flatten())


def export_edit(network: Network) -> dict[str, bytes]:
    axes = {name: {0: "texts", 1: "positions"} for name in ("sources", "probabilities")}
    return {MODEL_FILE: export_onnx(network, {"sources": network.ids(["", " "])}, ["probabilities"], axes)}
