"""Samples to tensors, and the CTC loss on them."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from unshelve_core.strips import STRIP_HEIGHT, Pixels
from unshelve_core.training import mixed_precision
from unshelve_ocr.train.augment import augment
from unshelve_ocr.train.networks import RecognizerNetwork

_SCORED_CLASSES = 256


def stack(strips: Sequence[Pixels], width: int) -> Tensor:
    """[lines, 1, STRIP_HEIGHT, width] bytes, with paper after each line's end."""
    batch = np.zeros((len(strips), 1, STRIP_HEIGHT, width), np.uint8)
    for row, strip in zip(batch, strips, strict=True):
        row[0, :, : strip.shape[1]] = strip
    return torch.from_numpy(batch)


def ctc_loss(network: RecognizerNetwork, strips: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
    """The loss for each code point, on augmented strips. `labels` is [lines, longest], and `lengths` is on the CPU."""
    images = augment(strips.float() / 255).contiguous(memory_format=torch.channels_last)
    classes, labels, bias = _rivals(network.classes.out_features, labels)
    with mixed_precision():
        features = network.features(images).transpose(0, 1).contiguous()
        logits = functional.linear(features, network.classes.weight[classes], network.classes.bias[classes] + bias)
    scores = logits.log_softmax(2, dtype=torch.float32)  # [frames, lines, classes]
    frames = torch.full_like(lengths, len(scores))
    loss = functional.ctc_loss(scores, labels, frames, lengths, reduction="sum", zero_infinity=True)
    return loss / int(lengths.sum())


def _rivals(count: int, labels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The classes to score, the labels as indices into those, and what to add to their logits.

    On a CPU, a softmax over a large alphabet costs more than the rest of the network. So it takes the batch's own
    classes and a sample of the others, each of which stands for several.
    """
    if labels.is_cuda or count <= _SCORED_CLASSES:
        return torch.arange(count, device=labels.device), labels, torch.zeros(count, device=labels.device)
    own = torch.cat([labels.new_zeros(1), labels.flatten()]).unique()
    chances = torch.rand(count).index_fill(0, own, 2)
    size = max(_SCORED_CLASSES, min(len(own) + 32, count))
    classes = chances.topk(size).indices.sort().values
    stands_for = max(count - len(own), 1) / max(size - len(own), 1)
    return classes, torch.searchsorted(classes, labels), (chances[classes] < 2) * math.log(stands_for)
