"""The loss of each network on one batch from its pool."""

import random

import torch
from torch import Tensor
from torch.nn import functional

from pretrain.streams import Pool
from unshelve_core.training import mixed_precision
from unshelve_ocr.layout.maps import TYPICAL_HEIGHT, Map
from unshelve_ocr.train.batches import ctc_loss
from unshelve_ocr.train.networks import FinderNetwork, RecognizerNetwork


def recognizer_loss(network: RecognizerNetwork, pool: Pool, batch: int) -> Tensor:
    strips, labels = pool.draw(batch)
    return ctc_loss(network, strips, labels, labels.count_nonzero(1).cpu())


def finder_loss(network: FinderNetwork, pool: Pool, batch: int) -> Tensor:
    """One page in eight is upside down and one in eight is sideways."""
    pages = pool.draw(batch)[0].float()
    eighth = batch // 8
    pages[:eighth] = pages[:eighth].flip(2, 3)
    pages[-eighth:] = pages[-eighth:].rot90(random.choice((1, 3)), (2, 3))
    sideways = (torch.arange(batch, device=pages.device) >= batch - eighth).float().view(-1, 1, 1)
    with mixed_precision():
        maps = network(_exposed(pages[:, :1] / 255).contiguous(memory_format=torch.channels_last)).float()
    _, lines, _, gutters = functional.avg_pool2d(pages, 2).unbind(1)
    bands, gutters = lines / 255 * (1 - sideways), gutters / 255 * (1 - sideways)
    heights = (functional.max_pool2d(pages[:, 2], 2).clamp(min=1) / 2 / TYPICAL_HEIGHT).log()
    cross_entropy = functional.binary_cross_entropy_with_logits
    height_errors = functional.smooth_l1_loss(maps[:, Map.HEIGHT], heights, reduction="none", beta=0.05)
    # A page number has few pixels, and matters as much as a line.
    short = functional.avg_pool2d(bands, (1, 41), 1, (0, 20)) < 0.3
    return (
        4 * cross_entropy(maps[:, Map.BAND], bands, 1 + bands * (1 + 4 * short) + 6 * gutters)
        + cross_entropy(maps[:, Map.SIDEWAYS], lines / 255 * sideways)
        + 4 * cross_entropy(maps[:, Map.GUTTER], gutters)
        + (height_errors * bands).sum() / (bands.sum() + 1)
    )


def _exposed(grey: Tensor) -> Tensor:
    """Grey pages as the finder takes them, with ink high, after a random gamma and noise."""
    gamma, noise = torch.rand(2, len(grey), 1, 1, 1, device=grey.device)
    return (1 - grey ** (0.6 + gamma) + 0.03 * noise**3 * torch.randn_like(grey)).clamp(0, 1)
