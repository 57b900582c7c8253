"""ONNX Runtime sessions, on CUDA where it really works."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from onnxruntime import InferenceSession as Session

__all__ = ["Session", "device_of", "open_session"]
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
