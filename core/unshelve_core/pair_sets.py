"""Large sets of noisy/clean pairs in the store."""

import json

from unshelve_core.messages.postcorrect import Pair
from unshelve_core.store import Store


def save_pairs(store: Store, pair_set_id: str, pairs: list[Pair]) -> None:
    store.put(f"pair-sets/{pair_set_id}", json.dumps(pairs, ensure_ascii=False).encode())


def load_pairs(store: Store, pair_set_id: str) -> list[Pair]:
    return [Pair(*fields) for fields in json.loads(store.get(f"pair-sets/{pair_set_id}"))]
