"""A trained recognizer as the files of a model's folder."""

import json
from collections.abc import Sequence

import safetensors.torch
import torch
from torch import nn

from unshelve_core.inference import in_eight_bits
from unshelve_core.strips import STRIP_HEIGHT, Pixels, narrowed
from unshelve_core.training import export_onnx, weights_of
from unshelve_ocr.recognize.recognizer import network_input
from unshelve_ocr.train.networks import RecognizerNetwork


def recognizer_files(
    network: RecognizerNetwork, alphabet: str, width_scale: float, examples: Sequence[Pixels]
) -> dict[str, bytes]:
    """The ONNX models go from `strips` to `probabilities`. The `examples` show what range 8 bits have to cover."""
    served = nn.Sequential(network, nn.Softmax(2)).eval()
    example = {"strips": torch.zeros(2, 1, STRIP_HEIGHT, 64, device=network.classes.weight.device)}
    exported = export_onnx(served, example, ["probabilities"], {"strips": {0: "lines", 3: "width"}})
    feeds = ({"strips": network_input(narrowed(strip, width_scale))[None]} for strip in examples)
    return {
        "recognizer.json": json.dumps({"alphabet": alphabet, "width_scale": width_scale}).encode(),
        "recognizer.onnx": exported,
        "recognizer.int8.onnx": in_eight_bits(exported, feeds),
        "recognizer.safetensors": safetensors.torch.save(weights_of(network)),
    }
