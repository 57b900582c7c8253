"""Speed through the gateway, with the client and all programs on one core, and that of the authors' way."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import torch

from bench.correction.commands import project_of
from bench.correction.data import DataSet
from unshelve.commands.server import connect
from unshelve_core.store import Store
from unshelve_core.text import nfd
from unshelve_postcorrect.attention.export import Step
from unshelve_postcorrect.attention.network import DECODER, AttentionNetwork
from unshelve_postcorrect.training.networks import load_network
from unshelve_postcorrect.vocabulary import END, START

_BEAM = 4


def speed(data: DataSet, home: Path, name: str) -> str:
    """The projects of both architectures must have been trained in `home`."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(UNSHELVE_HOME=str(home), UNSHELVE_URL="")
    torch.set_num_threads(1)
    lines = [*(pair.source for pair in data.test), *data.unlabeled]
    models = {kind: _with_automaton_on(home, project_of(name, kind)) for kind in ("edit", "attention")}
    network = load_network(Store(home), models["attention"]).eval()
    assert isinstance(network, AttentionNetwork)
    eager = len(lines[::10]) / _seconds(lambda: [_decode_eagerly(network, line) for line in lines[::10]])
    results = [f"eager torch, one line at a time: {eager:.1f} lines/s"]
    with connect("postcorrect") as client:
        for kind in models:
            correct = partial(client.correction.correct, project_of(name, kind))
            correct(lines)
            batched = len(lines) / median(_seconds(partial(correct, lines)) for _ in range(5))
            single = median(_seconds(partial(correct, [line])) for line in lines[:100])
            results.append(
                f"{kind}: {batched:.0f} lines/s ({batched / eager:.0f} times), one line {1000 * single:.1f} ms"
            )
    return "; ".join(results)


def _with_automaton_on(home: Path, project: str) -> str:
    """The id of the project's model. Where tuning chose λ = 0, the automaton is put to work all the same."""
    with closing(sqlite3.connect(home / "unshelve.db")) as db, db:
        (text,) = db.execute("SELECT text_corrector FROM projects WHERE name = ?", [project]).fetchone()
        corrector = json.loads(text)
        assert corrector["automaton"] and corrector["beam"] == _BEAM
        corrector["lexicon_weight"] = corrector["lexicon_weight"] or 0.1
        db.execute("UPDATE projects SET text_corrector = ? WHERE name = ?", [json.dumps(corrector), project])
    return str(corrector["model"])


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@torch.no_grad()
def _decode_eagerly(network: AttentionNetwork, line: str) -> list[int]:
    """Beam search in Python with one call of the network for each hypothesis and step, and no automaton."""
    (memory,) = network.remember([network.ids([nfd(line)])])
    positions, step = memory.ids.shape[1], Step(network)
    state = [torch.zeros(1, 1, size) for size in (DECODER, DECODER, positions, positions)]
    state[2][..., 0] = 1
    beam = [(0.0, [START], state)]
    while beam[0][1][-1] != END and len(beam[0][1]) < 2 * positions:
        candidates = [hypothesis for hypothesis in beam if hypothesis[1][-1] == END]
        for score, written, state in (hypothesis for hypothesis in beam if hypothesis[1][-1] != END):
            probabilities, *state = step(torch.tensor([written[-1:]]), *state, *memory)
            best = zip(*(each.tolist() for each in probabilities[0, 0].topk(_BEAM)), strict=True)
            candidates += [(score + math.log(p + 1e-30), [*written, label], state) for p, label in best]
        beam = sorted(candidates, key=lambda hypothesis: -hypothesis[0])[:_BEAM]
    return beam[0][1]
