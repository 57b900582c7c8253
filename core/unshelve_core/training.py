"""The one training loop. It runs by the clock, so a time limit holds on any machine, and it resumes from checkpoints.

This module imports torch: only the subprocess of a run may import it.
"""

import io
import math
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import safetensors.torch
import torch
from torch import Tensor, nn

from unshelve_core.runs.state import Run

_CHECKPOINT_SECONDS = 20


@dataclass(frozen=True)
class Phase:
    """A stretch of training. Its learning rate warms up, then falls along a cosine to `final_share` of the peak."""

    name: str
    until_seconds: float
    """When it ends, on the run's clock."""
    learning_rate: float
    final_share: float = 0.02
    weight_decay: float = 0.01
    most_steps: float = math.inf
    """It ends sooner, with the same schedule, on a machine that does this many steps in the time."""
    muon: bool = False
    """Whether convolutions take Muon's orthogonal steps, which learn more from a batch and cost more than AdamW's."""


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and many times slower than float32."""
    device = training_device()
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def fit(network: nn.Module, next_loss: Callable[[float], Tensor], phase: Phase, run: Run, run_seconds: float) -> int:
    """Train through one phase and return its number of steps. The network is left in evaluation mode.

    `next_loss(progress)` gives the loss of a fresh batch, where `progress` goes from 0 to 1 over the phase.
    In a resumed run, a finished phase only loads its weights, and an unfinished one goes on from its checkpoint.
    `run_seconds` is the length of the whole run, for its progress reports.
    """
    key = run.key(f"{phase.name}.safetensors")
    progress, steps = _restore(network, run, key)
    optimizer = _Optimizer(network, phase)
    first_progress, first_step, started, saved = progress, steps, run.seconds, time.monotonic()
    network.train()
    while progress < 1 and run.seconds < phase.until_seconds:
        warmth = min(1, (steps - first_step + 1) / 30)
        share = phase.final_share + (1 - phase.final_share) * (1 + math.cos(math.pi * progress)) / 2
        network.zero_grad()
        next_loss(progress).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step(phase.learning_rate * warmth * share)
        steps += 1
        time_share = (run.seconds - started) / (phase.until_seconds - started)
        progress = max(first_progress + (1 - first_progress) * time_share, steps / phase.most_steps)
        run.report(run.seconds / run_seconds, phase.name)
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            _save(network, run, key, progress, steps)
            saved = time.monotonic()
    _save(network, run, key, 1, steps)
    network.eval()
    return steps


class _Optimizer:
    def __init__(self, network: nn.Module, phase: Phase) -> None:
        convolutions = (layer.weight for layer in network.modules() if isinstance(layer, nn.Conv2d))
        kernels = [kernel for kernel in convolutions if phase.muon and kernel.shape[1] > 1]
        self._matrices = {kernel: _as_matrix(kernel.detach()) for kernel in kernels}
        others = [weights for weights in network.parameters() if weights not in self._matrices]
        decay = phase.weight_decay
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=decay, fused=True)
        ]
        if kernels:
            matrices = list(self._matrices.values())
            self._parts.append(
                torch.optim.Muon(matrices, weight_decay=decay, momentum=0.9, adjust_lr_fn="match_rms_adamw")
            )

    def step(self, learning_rate: float) -> None:
        for kernel, matrix in self._matrices.items():
            matrix.grad = None if kernel.grad is None else _as_matrix(kernel.grad)
        for part in self._parts:
            part.param_groups[0]["lr"] = learning_rate
            part.step()


def _as_matrix(kernel: Tensor) -> Tensor:
    """Muon takes only matrices. This one shares its memory with the kernel, which must be in channels-last order."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def weights_of(network: nn.Module) -> dict[str, Tensor]:
    return {name: tensor.detach().cpu().contiguous() for name, tensor in network.state_dict().items()}


def export_onnx(
    network: nn.Module, inputs: Mapping[str, Tensor], outputs: list[str], dynamic_axes: Mapping[str, Mapping[int, str]]
) -> bytes:
    """The network as ONNX, traced on example `inputs`."""
    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes a fraction of a second, where the default one takes many seconds of the budget.
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            exported,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=dynamic_axes,
            opset_version=20,
            dynamo=False,
        )
    return exported.getvalue()


def _save(network: nn.Module, run: Run, key: str, progress: float, steps: int) -> None:
    position = torch.tensor([progress, steps], dtype=torch.float64)
    run.store.put(key, safetensors.torch.save({**weights_of(network), "_position": position}))


def _restore(network: nn.Module, run: Run, key: str) -> tuple[float, int]:
    if not run.store.exists(key):
        return 0, 0
    weights = safetensors.torch.load(run.store.get(key))
    progress, steps = weights.pop("_position").tolist()
    network.load_state_dict(weights)
    return progress, int(steps)
