"""python -m pretrain WORK_FOLDER [--minutes N]: train both base models, and write them into the ocr package."""

import json
import os
import sys
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import safetensors.torch
import torch
import typer
from pydantic import SecretStr
from torch import Tensor, nn

from pretrain import losses, streams
from pretrain.lines import Compositor
from pretrain.materials import gather
from pretrain.ship import ship
from unshelve_core.runs.state import Run
from unshelve_core.settings import Settings
from unshelve_core.store import new_id
from unshelve_core.training import Phase, fit, training_device, weights_of
from unshelve_ocr.layout.maps import Map
from unshelve_ocr.train.networks import FinderNetwork, RecognizerNetwork


def main(
    work: Annotated[
        Path, typer.Argument(help="For fonts, words and weights. Weights found there are trained further.")
    ],
    minutes: float = 20,
    lines_a_batch: int = 160,
    pages_a_batch: int = 24,
    only: Annotated[str | None, typer.Option(help="recognizer or finder")] = None,
) -> None:
    if not (work / "fonts").exists():
        gather(work)
    if not (work / "alphabet.json").exists():
        (work / "alphabet.json").write_text(json.dumps(Compositor(work, 0).alphabet()))
    trainings = [
        get_context("fork").Process(target=_train, args=(name, work, minutes, batch))
        for name, batch in (("recognizer", lines_a_batch), ("finder", pages_a_batch))
        if only in (name, None)
    ]
    for training in trainings:
        training.start()
    for training in trainings:
        training.join()
    if any(training.exitcode for training in trainings):
        sys.exit("A training failed.")
    ship(work)


def _train(name: str, work: Path, minutes: float, batch: int) -> None:
    torch.set_num_threads(1)
    torch.seed()
    torch.backends.cudnn.benchmark = True
    run = Run(new_id(), Settings(home=work, service_token=SecretStr(new_id())))
    network: nn.Module
    if name == "recognizer":
        alphabet = json.loads((work / "alphabet.json").read_text())
        pool = streams.Pool(partial(streams.lines, work, alphabet), 10 * batch**2, max(run.cores * 10 // 16, 1))
        network = recognizer = RecognizerNetwork(len(alphabet) + 1)
        loss = partial(losses.recognizer_loss, recognizer, pool, batch)
    else:
        pool = streams.Pool(partial(streams.pages, work), 20 * batch**2, max(run.cores * 4 // 16, 1))
        network = finder = FinderNetwork(len(Map))
        loss = partial(losses.finder_loss, finder, pool, batch)
    weights = work / f"{name}.safetensors"
    if weights.exists():
        network.load_state_dict(safetensors.torch.load_file(weights))
    network.to(training_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    recent: list[Tensor] = []

    def next_loss(progress: float) -> Tensor:
        value = loss()
        recent.append(value.detach())
        if len(recent) == (1000 if value.is_cuda else 100):
            print(f"{name}: {progress:.0%}, {pool.made} made, loss {torch.stack(recent).mean():.4f}", flush=True)
            recent.clear()
        return value

    phase = Phase(name, minutes * 60, learning_rate=2.5e-3, final_share=0.005, weight_decay=0.05, muon=True)
    steps = fit(network, next_loss, phase, run, phase.until_seconds)
    print(f"{name}: {steps} steps of {batch}, from {pool.made} made", flush=True)
    safetensors.torch.save_file(weights_of(network), weights)
    os._exit(0)  # The pool's thread never ends.


if __name__ == "__main__":
    typer.run(main)
