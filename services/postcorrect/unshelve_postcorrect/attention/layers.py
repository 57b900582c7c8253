"""Attention over the line and over its second source.

A query axis is the steps of a target in training, and the hypotheses of a beam in search.
"""

import math

import torch
from torch import Tensor, nn

KEY = 48
_MOVES = 4
"""From one step to the next, attention stays or moves up to three characters on."""
_FAR = -1e4


class Match(nn.Module):
    """The attention weights proper: how well each of an encoder's states answers the decoder's."""

    def __init__(self, query_size: int, state_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, KEY)
        self.key = nn.Linear(state_size, KEY)

    def forward(self, queries: Tensor, keys: Tensor, is_padding: Tensor) -> Tensor:
        """[texts, queries, positions]"""
        scores: Tensor = self.query(queries) @ keys.transpose(1, 2) / math.sqrt(KEY)
        return scores.float().masked_fill(is_padding[:, None], _FAR)


class Pace(nn.Module):
    """How the decoder wants to move along the line: a probability for each move, and how it weighs coverage."""

    def __init__(self, query_size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(query_size, _MOVES + 1)
        self.linear.bias.data[1] = 2

    def forward(self, queries: Tensor) -> tuple[Tensor, Tensor]:
        moves, coverage_weight = self.linear(queries).float().split([_MOVES, 1], -1)
        return moves.softmax(-1), coverage_weight


def attend(scores: Tensor, moves: Tensor, coverage_weight: Tensor, previous: Tensor, coverage: Tensor) -> Tensor:
    """One step's attention, from the match, the previous step's attention and the sum of all earlier ones."""
    padded = nn.functional.pad(previous, (_MOVES - 1, 0))
    shifted = torch.stack([padded[..., _MOVES - 1 - move : -move or None] for move in range(_MOVES)], -2)
    reachable = (moves.unsqueeze(-1) * shifted).sum(-2)
    return torch.softmax(scores + torch.log(reachable + 1e-6) + coverage_weight * coverage, -1)


class Nearness(nn.Module):
    """Scores that favour the same share of the way through the second source as the decoder has come in the line.

    The decoder sets how strongly: much for another engine's reading, little for a translation.
    """

    def __init__(self, query_size: int) -> None:
        super().__init__()
        self.sharpness = nn.Linear(query_size, 1)

    def forward(self, queries: Tensor, attention: Tensor, is_padding: Tensor, second_is_padding: Tensor) -> Tensor:
        places, second_places = (torch.cumsum((~mask).float(), 1)[:, None] for mask in (is_padding, second_is_padding))
        share = (attention * places).sum(-1, keepdim=True) / places[..., -1:]
        distances = (second_places - share * second_places[..., -1:]).abs()
        return -nn.functional.softplus(self.sharpness(queries).float()) * distances
