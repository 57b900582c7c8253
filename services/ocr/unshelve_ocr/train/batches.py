"""Samples to tensors, and the CTC loss on them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from unshelve_core.strips import STRIP_HEIGHT, Pixels
from unshelve_core.training import mixed_precision
from unshelve_ocr.train.augment import augment
from unshelve_ocr.train.networks import RecognizerNetwork


def stack(strips: Sequence[Pixels], width: int) -> Tensor:
    """[lines, 1, STRIP_HEIGHT, width] bytes, with paper after each line's end."""
    batch = np.zeros((len(strips), 1, STRIP_HEIGHT, width), np.uint8)
    for row, strip in zip(batch, strips, strict=True):
        row[0, :, : strip.shape[1]] = strip
    return torch.from_numpy(batch)


def ctc_loss(network: RecognizerNetwork, strips: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
    """The loss for each code point, on augmented strips. `labels` is [lines, longest], and `lengths` is on the CPU."""
    images = augment(strips.float() / 255).contiguous(memory_format=torch.channels_last)
    with mixed_precision():
        logits = network(images)
    scores = logits.float().log_softmax(2).transpose(0, 1)  # [frames, lines, classes]
    frames = torch.full_like(lengths, len(scores))
    return functional.ctc_loss(scores, labels, frames, lengths, reduction="sum", zero_infinity=True) / int(
        lengths.sum()
    )
