"""Pretraining on uncorrected OCR: encoder and decoder as language models, and first guesses for the whole model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import nfc, nfd, tidy
from unshelve_postcorrect.attention.network import DECODER, AttentionNetwork
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.vocabulary import PADDING


class LanguageModels(nn.Module):
    """The network, with output layers that make language models of its parts. They are dropped afterwards."""

    def __init__(self, network: AttentionNetwork) -> None:
        super().__init__()
        self.network = network
        sizes = (network.shape.width, network.shape.width, DECODER)
        self.outputs = nn.ModuleList(nn.Linear(size, network.vocabulary.size) for size in sizes)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """The encoder predicts the source, forwards and backwards, and the decoder the target."""
        network, width = self.network, self.network.shape.width
        sources = network.ids([example.window.text for example in batch])
        targets = network.ids([example.target for example in batch])
        encoded, decoded = network.encoders[0](sources), network.decoder(network.embedding(targets[:, :-1]))[0]
        states = (encoded[:, :-1, :width], encoded[:, 1:, width : 2 * width], decoded)
        wanted = (sources[:, 1:], sources[:, :-1], targets[:, 1:])
        losses = [
            nn.functional.cross_entropy(output(state).flatten(0, 1).float(), ids.flatten(), ignore_index=PADDING)
            for output, state, ids in zip(self.outputs, states, wanted, strict=True)
        ]
        return torch.stack(losses).mean()


def first_guesses(lines: Iterable[str], real: Iterable[Example]) -> list[Pair]:
    """Uncorrected lines, each with a target in which every character has become what it most often becomes."""
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for example in real:
        for character, piece in zip(example.window.text, example.pieces[1:], strict=True):
            outcomes[character][piece] += 1
    rules = {ord(character): pieces.most_common(1)[0][0] for character, pieces in outcomes.items()}
    return [Pair(line, nfc(nfd(line).translate(rules))) for line in map(tidy, lines) if line]
