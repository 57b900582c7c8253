"""The run that trains a corrector, tunes λ and judges the result."""

import torch
import torch._dynamo  # The optimizer would import it, and spend a short phase's whole time on that.

from unshelve_core.error_rates import error_rates
from unshelve_core.messages.postcorrect import Corrector, CorrectorRun, TrainedCorrector
from unshelve_core.models import ModelCard, save_model
from unshelve_core.pair_sets import load_pairs, pair_set_key
from unshelve_core.runs.state import Run
from unshelve_core.search.automaton import LEXICON_WEIGHTS, load_automaton
from unshelve_core.training import training_device
from unshelve_postcorrect.correction.model import MODEL_KIND, Model
from unshelve_postcorrect.decoding import Search
from unshelve_postcorrect.training.examples import examples_of
from unshelve_postcorrect.training.network import Network
from unshelve_postcorrect.training.networks import fixed_files, load_network, new_network, trained_files
from unshelve_postcorrect.training.schedule import train
from unshelve_postcorrect.training.tuning import best_weight, evaluate, tune

_REHEARSAL_LINES = 32


def train_corrector(spec: CorrectorRun, run: Run) -> TrainedCorrector:
    torch.set_num_threads(1)  # Its batches are too small to gain from a second thread.
    torch.set_flush_denormal(True)
    torch.manual_seed(spec.seed)
    synthetic = load_pairs(run.store, pair_set_key(spec.synthetic)) if spec.synthetic else []
    real = list(examples_of(spec.training))
    network = load_network(run.store, spec.start_from) if spec.start_from else new_network(spec, real, synthetic)
    network.to(training_device())
    fixed = fixed_files(network, real)
    steps = train(network, spec, synthetic, run, spec.seconds - _seconds_to_finish(network, fixed, spec, run))

    files = fixed | trained_files(network)
    automaton = load_automaton(run.store, spec.automaton) if spec.automaton else None
    model = Model(network.shape.architecture, files.__getitem__)
    rates = tune(model, spec.held_out, automaton, has_time=lambda: run.seconds < spec.seconds)
    weight = best_weight(rates)
    before, after = error_rates((pair.source, pair.target) for pair in spec.held_out), rates[weight]
    card = ModelCard(
        kind=MODEL_KIND,
        data={"pairs": len(spec.training), "synthetic": len(synthetic), "predicted": len(spec.predicted)},
        settings={**network.shape.model_dump(), "steps": steps, "seed": spec.seed, "start_from": spec.start_from},
        held_out={"input": before, **{f"λ = {each:g}": rates[each] for each in rates}} if spec.held_out else {},
    )
    save_model(run.store, run.id, card, files)
    corrector = Corrector(model=run.id, automaton=spec.automaton, lexicon_weight=weight)
    return TrainedCorrector(corrector=corrector, before=before, after=after, helps=after.cer < before.cer)


def _seconds_to_finish(network: Network, fixed: dict[str, bytes], spec: CorrectorRun, run: Run) -> float:
    """How long export and tuning will take on this machine, from a rehearsal. That also compiles the search."""
    started = run.seconds
    model = Model(network.shape.architecture, (fixed | trained_files(network)).__getitem__)
    exporting = run.seconds - started
    evaluate(model, spec.held_out[:1], Search())
    started, sample = run.seconds, spec.held_out[:_REHEARSAL_LINES]
    evaluate(model, sample, Search())
    tuning = (
        (run.seconds - started)
        * len(spec.held_out)
        / max(len(sample), 1)
        * (len(LEXICON_WEIGHTS) if spec.automaton else 1)
    )
    return 0.2 + min(exporting + tuning, spec.seconds / 4)
