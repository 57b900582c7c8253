"""Large sets of noisy/clean pairs in the store."""

import json

from unshelve_core.messages.postcorrect import Pair
from unshelve_core.store import Store


def pair_set_key(pair_set_id: str) -> str:
    return f"pair-sets/{pair_set_id}"


def save_pairs(store: Store, key: str, pairs: list[Pair]) -> None:
    store.put(key, json.dumps(pairs, ensure_ascii=False).encode())


def load_pairs(store: Store, key: str) -> list[Pair]:
    return [Pair(*fields) for fields in json.loads(store.get(key))]
