"""The paper's Table 1: what self-training and lexical decoding add, alone and together.

The services' stages are called in this process, so that the variants can share one supervised model.
"""

from pathlib import Path
from statistics import mean

from bench.correction.data import DataSet
from unshelve_core.error_rates import ErrorRates
from unshelve_core.messages.lexicon import CompileAutomaton
from unshelve_core.messages.noise import NoiseRun
from unshelve_core.messages.postcorrect import Corrector, CorrectorRun, Pair, PreparePairs, TrainedCorrector, best_round
from unshelve_core.runs.state import Run
from unshelve_core.search.automaton import load_automaton
from unshelve_core.settings import Settings
from unshelve_core.store import Store, new_id
from unshelve_lexicon.automata import create_automaton
from unshelve_postcorrect.correction.model import load_model, search_of
from unshelve_postcorrect.pairs.prepare import prepare_pairs
from unshelve_postcorrect.training.run import train_corrector
from unshelve_postcorrect.training.tuning import best_weight, tune
from unshelve_synth.noise.run import make_pairs

_SEEDS = (0, 1, 2)
_MOST_ROUNDS = 3
_NOISY_PAIRS = 30_000


class _Experiment:
    def __init__(self, data: DataSet, home: Path, seed: int, seconds: float) -> None:
        self._data, self._seed, self._seconds = data, seed, seconds
        self._settings = Settings(home=home, service_token="not-served-over-http")
        self._store = Store.of(self._settings)
        sources, targets, _ = map(list, zip(*data.labeled, strict=True))
        self._pairs = prepare_pairs(PreparePairs(sources=sources, targets=targets))

    def scores(self) -> dict[str, ErrorRates]:
        supervised = self._train(None, [], None, self._seconds)
        lexical = self._with_lexicon(supervised)
        models = {
            "supervised": supervised,
            "self-training": self._self_train(supervised, with_lexicon=False),
            "lexical decoding": lexical,
            "both": self._self_train(lexical, with_lexicon=True),
        }
        sources = [pair.source for pair in self._data.test]
        outputs = {name: self._correct(model.corrector, sources) for name, model in models.items()}
        return {name: self._data.score(lines) for name, lines in {"first pass": sources, **outputs}.items()}

    def _self_train(self, first: TrainedCorrector, with_lexicon: bool) -> TrainedCorrector:
        rounds = [first]
        for _ in range(_MOST_ROUNDS):
            texts = self._correct(rounds[-1].corrector, self._data.unlabeled)
            automaton = self._automaton(texts) if with_lexicon else None
            rounds.append(self._train(rounds[-1].corrector.model, texts, automaton, self._seconds))
            if rounds[-1].after.cer >= rounds[-2].after.cer:
                break
        return rounds[best_round(rounds)]

    def _with_lexicon(self, trained: TrainedCorrector) -> TrainedCorrector:
        automaton = self._automaton(self._correct(trained.corrector, self._data.unlabeled))
        model = load_model(self._store, trained.corrector.model)
        rates = tune(model, self._pairs.held_out, load_automaton(self._store, automaton), lambda: True)
        corrector = Corrector(model=trained.corrector.model, automaton=automaton, lexicon_weight=best_weight(rates))
        return trained.model_copy(update={"corrector": corrector, "after": rates[corrector.lexicon_weight]})

    def _train(self, start: str | None, texts: list[str], automaton: str | None, seconds: float) -> TrainedCorrector:
        self._seed += len(_SEEDS)
        noise = NoiseRun(
            pairs=self._pairs.training, texts=texts, count=_NOISY_PAIRS, seconds=seconds / 6, seed=self._seed
        )
        spec = CorrectorRun(
            training=self._pairs.training,
            held_out=self._pairs.held_out,
            synthetic=make_pairs(noise, Run(new_id(), self._settings)).id,
            predicted=[Pair(*pair) for pair in zip(self._data.unlabeled, texts, strict=False)],
            start_from=start,
            automaton=automaton,
            seconds=seconds,
            seed=self._seed,
        )
        return train_corrector(spec, Run(new_id(), self._settings))

    def _automaton(self, predictions: list[str]) -> str:
        texts = [pair.target for pair in self._pairs.training] + predictions
        return create_automaton(self._store, new_id(), CompileAutomaton(texts=texts)).id

    def _correct(self, corrector: Corrector, lines: list[str]) -> list[str]:
        model = load_model(self._store, corrector.model)
        return [correction.text for correction in model.correct(lines, search_of(self._store, corrector))]


def table_row(data: DataSet, home: Path, seconds: float) -> str:
    runs = [_Experiment(data, home, seed, seconds).scores() for seed in _SEEDS]
    return "; ".join(
        f"{name} {mean(run[name].cer for run in runs):.2f} / {mean(run[name].wer for run in runs):.1f} "
        f"({' '.join(f'{run[name].cer:.2f}' for run in runs)})"
        for name in runs[0]
    )
