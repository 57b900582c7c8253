"""Random changes to a batch of strips, so that a few hundred lines teach as much as they can."""

import torch
from torch import Tensor
from torch.nn import functional


def augment(strips: Tensor) -> Tensor:
    """Strips [lines, 1, height, width] with ink from 0 to 1. Each line gets its own strength, some next to none."""
    strength = torch.rand(len(strips), 1, 1, 1, device=strips.device).sqrt()
    return _reink(_bend(strips, strength), strength)


def _jitter(strength: Tensor, channels: int = 1, rows: int = 1, columns: int = 1) -> Tensor:
    return strength * (2 * torch.rand(len(strength), channels, rows, columns, device=strength.device) - 1)


def _field(strength: Tensor, strips: Tensor, channels: int, rows: int, pixels: int) -> Tensor:
    """Smooth noise with `rows` knots from top to bottom, and a knot every `pixels` along the line."""
    knots = _jitter(strength, channels, rows, strips.shape[3] // pixels + 2)
    return functional.interpolate(knots, strips.shape[2:], mode="bilinear", align_corners=True)


def _bend(strips: Tensor, strength: Tensor) -> Tensor:
    """Scale, shift, slant, a wavering baseline and local distortion."""
    height, width = strips.shape[2:]
    rows = torch.linspace(-1, 1, height, device=strips.device).view(1, 1, -1, 1)
    columns = torch.linspace(-1, 1, width, device=strips.device).view(1, 1, 1, -1)
    local = 1.3 * _field(strength, strips, 2, 4, 12)  # In pixels.
    across = columns + (3.5 * _jitter(strength) * rows + 2 * _jitter(strength) + local[:, :1]) * 2 / width
    shift = 2.5 * _jitter(strength) + 2 * _field(strength, strips, 1, 1, 160) + local[:, 1:]
    down = rows * (0.17 * _jitter(strength)).exp() + shift * 2 / height
    return functional.grid_sample(strips, torch.stack([across[:, 0], down[:, 0]], 3), align_corners=True)


def _reink(strips: Tensor, strength: Tensor) -> Tensor:
    """Thicker or thinner strokes, blur, faded patches, grey paper and noise."""
    padded = functional.pad(strips, (1, 1, 1, 1))
    blurred = (padded[..., :-2, :] + 2 * padded[..., 1:-1, :] + padded[..., 2:, :]) / 4
    blurred = (blurred[..., :-2] + 2 * blurred[..., 1:-1] + blurred[..., 2:]) / 4
    strips = torch.lerp(strips, blurred, _jitter(strength).abs())
    gain = (1.1 * _jitter(strength) + 0.5 * _field(strength, strips, 1, 5, 10)).exp()
    strips = gain * strips / (1 + (gain - 1) * strips)  # Moves the mid-tones, and so the edges of strokes.
    faded = 1 - 0.45 * _field(strength, strips, 1, 3, 20).clamp(min=0)
    noise = 0.12 * _jitter(strength).clamp(min=0) * (torch.rand_like(strips) - 0.3)
    return (strips * faded + noise).clamp(0, 1)
