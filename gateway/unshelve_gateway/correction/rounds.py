"""Supervised training, then rounds of self-training (Rijhwani et al., TACL 2021, sections 4 and 5)."""

import time
from collections.abc import Iterator

from unshelve_core.messages.postcorrect import Corrector, Pair, PreparedPairs, TrainedCorrector
from unshelve_core.pair_sets import load_pairs, save_pairs
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.correction.material import Material
from unshelve_gateway.correction.training import compile_automaton, train_corrector
from unshelve_gateway.jobs.work import Work
from unshelve_gateway.settings import store

_SUPERVISED_SHARE = 0.5
_LAST_SHARE = 0.2
_LEAST_ROUND_SECONDS = 20
_PREDICTION_SHARE = 0.2
_LINES_A_CALL = 500
_WORTH_LEARNING = 0.05
_SECONDS_TO_END = 0.5


def train_in_rounds(work: Work, material: Material) -> Iterator[TrainedCorrector]:
    """The supervised model, and then that of each round, until held-out error stops falling or the time is up."""
    pairs = material.pairs
    automaton = compile_automaton(work, [pair.target for pair in pairs.training], material.word_list)
    seconds = work.seconds_left() - _seconds_to_spare(work, pairs)
    has_rounds = material.unlabeled and (1 - _SUPERVISED_SHARE) * seconds > _LEAST_ROUND_SECONDS
    best = train_corrector(
        work,
        pairs.training,
        pairs.held_out,
        automaton,
        _SUPERVISED_SHARE * seconds if has_rounds else seconds,
        architecture=material.architecture,
        share_attention=material.share_attention,
        unlabeled=material.unlabeled,
    )
    yield best
    if material.unlabeled:
        yield from _self_train(work, material, best)


def learn_held_out(work: Work, material: Material, best: Corrector, rounds: int, is_self_trained: bool) -> Corrector:
    """Once a corrector is judged and λ is chosen, the held-out lines are free to learn from, if the time allows."""
    pairs, seconds = material.pairs, work.seconds_left() - _SECONDS_TO_END
    if seconds < _LEAST_ROUND_SECONDS or not _is_worth_learning(pairs):
        return best
    everything = PreparedPairs(training=pairs.training + pairs.held_out, held_out=[], left_out=[])
    unlabeled = material.unlabeled if is_self_trained else []
    last = _round(
        work, material.model_copy(update={"pairs": everything, "unlabeled": unlabeled}), best, rounds, seconds
    )
    work.note("After it was judged, the corrector also learned from the held-out lines.")
    return last.corrector.model_copy(update={"lexicon_weight": best.lexicon_weight, "judged_as": best})


def _is_worth_learning(pairs: PreparedPairs) -> bool:
    return len(pairs.held_out) >= _WORTH_LEARNING * len(pairs.training)


def _seconds_to_spare(work: Work, pairs: PreparedPairs) -> float:
    """What the rounds leave over, so that `learn_held_out` gets its turn."""
    last = _LAST_SHARE * work.seconds_allowed
    return last if last > _LEAST_ROUND_SECONDS and _is_worth_learning(pairs) else _SECONDS_TO_END


def _self_train(work: Work, material: Material, best: TrainedCorrector) -> Iterator[TrainedCorrector]:
    number, to_spare = 0, _seconds_to_spare(work, material.pairs)
    while best.after.character_errors and (left := work.seconds_left() - to_spare) > _LEAST_ROUND_SECONDS:
        number += 1
        trained = _round(work, material, best.corrector, number, left if left < 3 * _LEAST_ROUND_SECONDS else left / 2)
        yield trained
        if trained.after.cer >= best.after.cer:
            return
        best = trained
    if not number:
        reason = "the time limit leaves no room" if best.after.character_errors else "no held-out error is left"
        work.note(f"There was no self-training on the uncorrected lines: {reason}.")


def _round(work: Work, material: Material, teacher: Corrector, number: int, seconds: float) -> TrainedCorrector:
    """Predict, count the words, rebuild the automaton, decode with it, and train on."""
    to_spare, pairs = work.seconds_left() - seconds, material.pairs
    predicted = _predict(work, teacher, material.unlabeled, _PREDICTION_SHARE * seconds, f"{number}-first")
    texts = [pair.target for pair in (*pairs.training, *predicted)]
    automaton = compile_automaton(work, texts, material.word_list, number)
    if automaton and teacher.lexicon_weight:
        teacher = teacher.model_copy(update={"automaton": automaton})
        predicted = _predict(work, teacher, material.unlabeled, _PREDICTION_SHARE * seconds, f"{number}-second")
    seconds, texts = work.seconds_left() - to_spare, [pair.target for pair in predicted]
    options = {"start_from": teacher.model, "predicted": predicted}
    return train_corrector(work, pairs.training, pairs.held_out, automaton, seconds, texts, number, **options)


def _predict(work: Work, corrector: Corrector, lines: list[str], seconds: float, name: str) -> list[Pair]:
    """As many of the lines as the time allows, each with its correction."""
    key = f"jobs/{work.job.id}/predicted-{name}"

    def predict() -> None:
        deadline, predicted = time.monotonic() + seconds, list[Pair]()
        while len(predicted) < len(lines) and time.monotonic() < deadline:
            part = lines[len(predicted) : len(predicted) + _LINES_A_CALL]
            predicted += map(Pair, part, (line.text for line in correct_lines(corrector, part)))
        save_pairs(store(), key, predicted)

    work.step("Correcting the uncorrected lines", predict)
    predicted = load_pairs(store(), key)
    if len(predicted) < len(lines):
        work.note("The time limit did not allow self-training on all of the uncorrected lines.")
    return predicted
