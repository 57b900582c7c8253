"""What the trainer asks of an architecture, and the encoder that both have."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import torch
from torch import Tensor, nn

from unshelve_core.messages.postcorrect import Architecture
from unshelve_core.page import Frozen
from unshelve_postcorrect.decoding import padded_length
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.vocabulary import FIRST_CHARACTER, UNKNOWN, Vocabulary

EMBEDDING = 64
IGNORED = -100
"""A target that `cross_entropy` passes over."""


class Shape(Frozen):
    """All that it takes to build a network again and train it on, given its vocabulary."""

    architecture: Architecture
    width: int = 96
    dropout: float = 0.2
    weight_decay: float = 0.05
    batch_characters: int = 600
    second_source: bool = False
    share_attention: bool = False


class Network(nn.Module, ABC):
    learning_rate: ClassVar[float]
    patience: ClassVar[float] = 1
    """How many times the usual number of steps it goes on gaining for."""

    def __init__(self, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.shape = shape

    @abstractmethod
    def loss(self, batch: Sequence[Example]) -> Tensor: ...

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def ids(self, texts: Sequence[str]) -> Tensor:
        """[texts, positions], padded as the longest of them is when it is served."""
        return torch.from_numpy(self.vocabulary.encode(texts, max(map(padded_length, texts)))).to(self.device)


class Dropout(nn.Dropout):
    """Eight draws from each random number. On a CPU, torch's own takes a fifth of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        numbers = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device).random_(-(2**63), None)
        dropped = round(256 * self.p)
        kept = numbers.view(torch.uint8)[: input.numel()].view(input.shape) >= dropped
        return input * (kept.to(input.dtype) * (256 / (256 - dropped)))


class Encoder(nn.Module):
    """A BiLSTM over characters. Each position's state is forward, backward, and its own embedding."""

    def __init__(self, characters: int, shape: Shape) -> None:
        super().__init__()
        self.embedding = nn.Embedding(characters, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, shape.width, batch_first=True, bidirectional=True)
        self.dropout = Dropout(shape.dropout)
        self.size = 2 * shape.width + EMBEDDING

    def forward(self, ids: Tensor) -> Tensor:
        embedded = self.embedding(hide_characters(ids, self.dropout.p) if self.training else ids)
        states: Tensor = self.dropout(torch.cat([self.lstm(embedded)[0], embedded], -1))
        return states


def hide_characters(ids: Tensor, dropout: float) -> Tensor:
    """Some characters at random become unknown, so that a network leans on no single one and can meet new ones."""
    hidden = torch.rand(ids.shape, device=ids.device) < dropout / 9
    return ids.masked_fill(hidden & (ids >= FIRST_CHARACTER), UNKNOWN)
