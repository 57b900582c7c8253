"""Trained models in the store: an immutable folder of ONNX, safetensors and JSON, with a card."""

from collections.abc import Mapping
from typing import Any

from unshelve_core.error_rates import ErrorRates
from unshelve_core.page import Frozen
from unshelve_core.store import Store


class ModelCard(Frozen):
    format: int = 1
    kind: str
    data: dict[str, Any]
    settings: dict[str, Any]
    held_out: dict[str, ErrorRates]


def model_key(model_id: str, name: str) -> str:
    return f"models/{model_id}/{name}"


def save_model(store: Store, model_id: str, card: ModelCard, files: Mapping[str, bytes]) -> None:
    """The card is written last, so a folder that has one is whole."""
    for name, content in {**files, "card.json": card.model_dump_json(indent=2).encode()}.items():
        store.put(model_key(model_id, name), content)


def load_card(store: Store, model_id: str) -> ModelCard:
    return ModelCard.model_validate_json(store.get(model_key(model_id, "card.json")))
