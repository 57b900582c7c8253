"""The encoder-decoder, with the copy mechanism, coverage and the diagonal attention loss (TACL 2021, section 3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from unshelve_postcorrect.attention.layers import Match, Nearness, Pace, attend
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.training.network import EMBEDDING, Dropout, Encoder, Network, Shape, hide_characters
from unshelve_postcorrect.vocabulary import PADDING, Vocabulary

DECODER = 128
_VALUE = 96
_DIAGONAL_WEIGHT = 0.5
_COVERAGE_WEIGHT = 0.05


class Memory(NamedTuple):
    """A source as the decoder looks it up."""

    ids: Tensor  # [texts, positions]
    keys: Tensor  # [texts, positions, KEY]
    values: Tensor  # [texts, positions, _VALUE]


class AttentionNetwork(Network):
    """The decoder's LSTM reads only the text so far, so training runs it over a whole target at once."""

    learning_rate = 6e-3
    patience = 3

    def __init__(self, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__(vocabulary, shape)
        sources = 1 + shape.second_source
        self.encoders = nn.ModuleList(Encoder(vocabulary.size, shape) for _ in range(sources))
        size = 2 * shape.width + EMBEDDING
        self.values = nn.ModuleList(nn.Linear(size, _VALUE) for _ in range(sources))
        self.matches = nn.ModuleList(Match(DECODER, size) for _ in range(1 if shape.share_attention else sources))
        self.embedding = nn.Embedding(vocabulary.size, EMBEDDING)
        self.decoder = nn.LSTM(EMBEDDING, DECODER, batch_first=True)
        self.pace, self.nearness = Pace(DECODER), Nearness(DECODER)
        self.dropout = Dropout(shape.dropout)
        self.mix = nn.Linear(DECODER + sources * _VALUE, DECODER)
        self.generate = nn.Linear(DECODER, vocabulary.size)
        self.copy_gate = nn.Linear(DECODER, 1)

    def remember(self, sources: Sequence[Tensor]) -> list[Memory]:
        """The line and, if the network reads one, the second source. A missing one is an empty text."""
        memories = []
        for index, encoder in enumerate(self.encoders):
            states = encoder(sources[index])
            match = self.matches[min(index, len(self.matches) - 1)]
            assert isinstance(match, Match)
            memories.append(Memory(sources[index], match.key(states), self.values[index](states)))
        return memories

    def scores(self, queries: Tensor, memories: Sequence[Memory], index: int = 0) -> Tensor:
        match = self.matches[min(index, len(self.matches) - 1)]
        scores: Tensor = match(queries, memories[index].keys, memories[index].ids == PADDING)
        return scores

    def predict(self, queries: Tensor, attention: Tensor, memories: Sequence[Memory]) -> Tensor:
        """Probabilities [texts, queries, characters]: generated from the state, or copied by the attention."""
        contexts = [attention @ memories[0].values]
        if self.shape.second_source:
            nearness = self.nearness(queries, attention, memories[0].ids == PADDING, memories[1].ids == PADDING)
            contexts.append(torch.softmax(self.scores(queries, memories, 1) + nearness, -1) @ memories[1].values)
        state = torch.relu(self.mix(torch.cat([queries, *contexts], -1)))
        copying = torch.sigmoid(self.copy_gate(state).float())
        characters = memories[0].ids[..., None] == torch.arange(self.vocabulary.size, device=queries.device)
        generated: Tensor = self.generate(state).float().softmax(-1)
        return (1 - copying) * generated + copying * (attention @ characters.float())

    def loss(self, batch: Sequence[Example]) -> Tensor:
        memories = self.remember([self.ids(texts) for texts in zip(*(each.window for each in batch), strict=True)])
        targets = torch.from_numpy(self.vocabulary.encode([example.target for example in batch])).to(self.device)
        written = hide_characters(targets[:, :-1], self.shape.dropout)
        queries = self.dropout(self.decoder(self.embedding(written))[0])
        attention = self._attend_in_turn(queries, memories)
        wanted = targets[:, 1:, None]
        cross_entropy = -torch.log(self.predict(queries, attention, memories).gather(2, wanted) + 1e-7)
        diagonal = torch.from_numpy(_diagonal(batch, wanted.shape[1])).to(self.device)
        off_diagonal = -torch.log(attention.gather(2, diagonal[..., None]) + 1e-7)
        repeated = torch.minimum(attention, attention.cumsum(1) - attention).sum(2, keepdim=True)
        losses = cross_entropy + _DIAGONAL_WEIGHT * off_diagonal + _COVERAGE_WEIGHT * repeated
        return losses[wanted != PADDING].mean()

    def _attend_in_turn(self, queries: Tensor, memories: Sequence[Memory]) -> Tensor:
        scores = self.scores(queries, memories)
        attention, coverage = torch.zeros_like(scores[:, 0]), torch.zeros_like(scores[:, 0])
        attention[:, 0] = 1
        steps = []
        for step in zip(*(each.unbind(1) for each in (scores, *self.pace(queries))), strict=True):
            attention = attend(step[0], step[1], step[2], attention, coverage)
            coverage = coverage + attention
            steps.append(attention)
        return torch.stack(steps, 1)


def _diagonal(batch: Sequence[Example], steps: int) -> np.ndarray[tuple[int, int], np.dtype[np.int64]]:
    """The source position that each target character and the end are aligned with."""
    diagonal = np.zeros((len(batch), steps), np.int64)
    for row, example in zip(diagonal, batch, strict=True):
        positions = [position for position, piece in enumerate(example.pieces) for _ in piece]
        row[: len(positions) + 1] = [*positions, len(example.pieces)]
    return diagonal
