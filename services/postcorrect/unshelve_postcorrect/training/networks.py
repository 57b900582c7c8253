"""Making a network for a run, and keeping it in the store."""

from collections.abc import Sequence

import safetensors.torch

from unshelve_core.messages.postcorrect import CorrectorRun, Pair
from unshelve_core.models import load_card, model_key
from unshelve_core.search.automaton import to_bytes
from unshelve_core.store import Store
from unshelve_core.training import weights_of
from unshelve_postcorrect.attention.export import export_attention
from unshelve_postcorrect.attention.network import AttentionNetwork
from unshelve_postcorrect.correction.model import VOCABULARY_FILE
from unshelve_postcorrect.edit.decoder import HISTORY_FILE
from unshelve_postcorrect.edit.network import EditNetwork, export_edit
from unshelve_postcorrect.training.examples import Example, examples_of
from unshelve_postcorrect.training.history import history_of
from unshelve_postcorrect.training.network import Network, Shape
from unshelve_postcorrect.training.vocabularies import vocabulary_of
from unshelve_postcorrect.vocabulary import Vocabulary

_WEIGHTS_FILE = "weights.safetensors"
_SYNTHETIC_SAMPLE = 3000
_AMPLE_CHARACTERS = 400_000
"""With this much text, time limits what a network learns, and it has no chance to learn the lines by heart."""
_NETWORKS: dict[str, type[Network]] = {"edit": EditNetwork, "attention": AttentionNetwork}


def new_network(spec: CorrectorRun, real: Sequence[Example], synthetic: Sequence[Pair]) -> Network:
    vocabulary = vocabulary_of(real, list(examples_of(synthetic[:_SYNTHETIC_SAMPLE])))
    second_source = spec.architecture == "attention" and any(pair.second_source for pair in spec.training)
    shape = Shape(architecture=spec.architecture, second_source=second_source, share_attention=spec.share_attention)
    if sum(len(example.target) for example in real) > _AMPLE_CHARACTERS:
        shape = shape.model_copy(update={"width": 160, "dropout": 0.05, "batch_characters": 1200})
    elif shape.architecture == "edit":
        shape = shape.model_copy(update={"dropout": 0.3, "weight_decay": 0.15})
    return _NETWORKS[shape.architecture](vocabulary, shape)


def load_network(store: Store, model_id: str) -> Network:
    shape = Shape.model_validate(load_card(store, model_id).settings)
    vocabulary = Vocabulary.model_validate_json(store.get(model_key(model_id, VOCABULARY_FILE)))
    network = _NETWORKS[shape.architecture](vocabulary, shape)
    network.load_state_dict(safetensors.torch.load(store.get(model_key(model_id, _WEIGHTS_FILE))))
    return network


def fixed_files(network: Network, real: Sequence[Example]) -> dict[str, bytes]:
    """The files of a model that training does not change."""
    files = {VOCABULARY_FILE: network.vocabulary.model_dump_json().encode()}
    if isinstance(network, EditNetwork):
        files[HISTORY_FILE] = to_bytes(history_of(real, network.vocabulary))
    return files


def trained_files(network: Network) -> dict[str, bytes]:
    network.eval()
    return {
        **(export_attention(network) if isinstance(network, AttentionNetwork) else export_edit(network)),
        _WEIGHTS_FILE: safetensors.torch.save(weights_of(network)),
    }
