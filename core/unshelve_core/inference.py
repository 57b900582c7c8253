"""ONNX Runtime sessions, on CUDA where it really works."""

import logging
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from onnxruntime import InferenceSession as Session

from unshelve_core.batching import Array

__all__ = ["Session", "device_of", "in_eight_bits", "open_session"]
_CUDA = "CUDAExecutionProvider"


def open_session(model: bytes) -> Session:
    """A session that computes on its caller's thread: concurrent requests, not operators, spread over the cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # Every input has another shape.
    providers = ["CPUExecutionProvider"]
    if _CUDA in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
        providers.insert(0, _CUDA)
    return Session(model, options, providers=providers)


def device_of(session: Session) -> str:
    """The GPU build lists CUDA even where it cannot use it, so only a session knows."""
    return "cuda" if _CUDA in session.get_providers() else "cpu"


def in_eight_bits(model: bytes, examples: Iterator[dict[str, Array]]) -> bytes:
    """The model with integer convolutions, which a CPU runs about twice as fast.

    The examples fix each layer's range, so an output still does not depend on the rest of its batch.
    """
    from onnxruntime import quantization  # Slow to load, and only a training needs it.

    logging.getLogger().addFilter(_is_no_advice)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        path.write_bytes(model)
        quantization.quantize_static(
            path,
            path,
            SimpleNamespace(get_next=lambda: next(examples, None)),
            op_types_to_quantize=["Conv", "Relu", "Add"],
            per_channel=True,
            reduce_range=True,  # Full-range weights overflow on processors without VNNI.
            activation_type=quantization.QuantType.QUInt8,
        )
        return path.read_bytes()


def _is_no_advice(record: logging.LogRecord) -> bool:
    """It always advises a pre-processing, whose work torch's exporter has done."""
    return "pre-processing before quantization" not in record.getMessage()
