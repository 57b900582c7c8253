"""Trained weights to the files that the ocr package ships."""

import json
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch

from pretrain.lines import Compositor
from unshelve_core.training import export_onnx
from unshelve_ocr.layout.maps import Map
from unshelve_ocr.shipped import BASE_FOLDER, BASE_WIDTH_SCALE
from unshelve_ocr.train.export import recognizer_files
from unshelve_ocr.train.networks import FinderNetwork, RecognizerNetwork
from unshelve_synth.lines.wear import worn_strip


def ship(work: Path) -> None:
    _ship_recognizer(work)
    _ship_finder(work)


def _ship_recognizer(work: Path) -> None:
    alphabet = json.loads((work / "alphabet.json").read_text())
    weights = safetensors.torch.load_file(work / "recognizer.safetensors")
    recognizer = RecognizerNetwork(len(alphabet) + 1).eval()
    recognizer.load_state_dict(weights)
    compositor, rng = Compositor(work, 0), np.random.default_rng(0)
    examples = [worn_strip(compositor.line(40)[0], rng) for _ in range(100)]
    files = recognizer_files(recognizer, alphabet, BASE_WIDTH_SCALE, examples)
    files["recognizer.onnx"] = _halved(files["recognizer.onnx"])
    halved = {name: tensor.half() if tensor.dim() > 1 else tensor for name, tensor in weights.items()}
    files["recognizer.safetensors"] = safetensors.torch.save(halved)
    for name, content in files.items():
        (BASE_FOLDER / name).write_bytes(content)


def _ship_finder(work: Path) -> None:
    finder = FinderNetwork(len(Map)).eval()
    finder.load_state_dict(safetensors.torch.load_file(work / "finder.safetensors"))
    axes = {"pages": {2: "height", 3: "width"}}
    exported = export_onnx(finder, {"pages": torch.zeros(1, 1, 64, 64)}, ["maps"], axes)
    (BASE_FOLDER / "finder.onnx").write_bytes(_halved(exported))


def _halved(exported: bytes) -> bytes:
    """The same model at half the size on disk: weights in float16, which a session widens again as it loads."""
    model = onnx.load_from_string(exported)
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            name = weights.name
            halved = onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    return model.SerializeToString()
