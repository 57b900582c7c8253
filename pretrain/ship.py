"""Trained weights to the files that the ocr package ships."""

import json
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch

import unshelve_ocr
from unshelve_core.training import export_onnx
from unshelve_ocr.layout.maps import Map
from unshelve_ocr.train.networks import FinderNetwork, RecognizerNetwork, export_recognizer


def ship(work: Path) -> None:
    folder = Path(unshelve_ocr.__file__).with_name("base")
    folder.mkdir(exist_ok=True)
    alphabet = json.loads((work / "alphabet.json").read_text())
    (folder / "alphabet.json").write_text(json.dumps(alphabet))
    weights = safetensors.torch.load_file(work / "recognizer.safetensors")
    recognizer = RecognizerNetwork(len(alphabet) + 1).eval()
    recognizer.load_state_dict(weights)
    halved = {name: tensor.half() if tensor.dim() > 1 else tensor for name, tensor in weights.items()}
    safetensors.torch.save_file(halved, folder / "recognizer.safetensors")
    (folder / "recognizer.onnx").write_bytes(_halved(export_recognizer(recognizer)))
    finder = FinderNetwork(len(Map)).eval()
    finder.load_state_dict(safetensors.torch.load_file(work / "finder.safetensors"))
    axes = {"pages": {2: "height", 3: "width"}}
    exported = export_onnx(finder, {"pages": torch.zeros(1, 1, 64, 64)}, ["maps"], axes)
    (folder / "finder.onnx").write_bytes(_halved(exported))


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
