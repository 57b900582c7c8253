"""The run that trains a book's recognizer.

The first phase sets a fifth of the lines aside and then reads them, which shows a corrector real errors. The two later
phases train on all lines, and on untranscribed ones as the phase before read them.
"""

import json

from unshelve_core.messages.ocr import RecognizerRun, TrainedRecognizer
from unshelve_core.models import ModelCard, save_model
from unshelve_core.runs.state import Run
from unshelve_core.search.automaton import load_automaton
from unshelve_core.strips import Sample, line_set_key, load_samples
from unshelve_ocr.ground_truth import held_out_key, training_key
from unshelve_ocr.recognize.decode import Lexicon
from unshelve_ocr.train.learner import Learner, Mix
from unshelve_ocr.train.tune import Trial
from unshelve_ocr.train.unlabeled import cut_unlabeled, label

_MOST_SET_ASIDE = 400


def train_recognizer(spec: RecognizerRun, run: Run) -> TrainedRecognizer:
    real = load_samples(run.store, training_key(spec.ground_truth))
    held_out = load_samples(run.store, held_out_key(spec.ground_truth))
    rendered = load_samples(run.store, line_set_key(spec.rendered)) if spec.rendered else []
    automaton = load_automaton(run.store, spec.automaton) if spec.automaton else None
    learner = Learner(real, (sample.text for sample in rendered), run, spec.seconds)
    unlabeled, left_out = cut_unlabeled(spec.unlabeled, run, run.seconds + 0.015 * spec.seconds + 1)

    def trial(samples: list[Sample]) -> Trial:
        return Trial.of(learner.recognizer(), learner.alphabet, samples)

    def guesses(lexicon: Lexicon | None) -> list[Sample]:
        return label(unlabeled, learner.recognizer(lexicon)) if unlabeled else []

    aside = range(0, min(len(real), 5 * _MOST_SET_ASIDE), 5)
    first = [sample for index, sample in enumerate(real) if index not in aside]
    learner.train(
        "learning the letters", Mix(first, rendered, rendered_share=0.4), 0.25 * spec.seconds, final_share=0.3
    )
    if not run.store.exists(run.key("unseen.json")):  # A resumed run has trained on them by now.
        run.store.put(run.key("unseen.json"), json.dumps(trial([real[index] for index in aside]).pairs()).encode())
    started = run.seconds
    lexicon = trial(held_out).best_lexicon(automaton)
    closing_seconds = 1.3 * (run.seconds - started) + 0.5
    learner.train("learning the book", Mix(real, rendered, guesses(lexicon)), 0.6 * spec.seconds, final_share=0.3)
    guessed = guesses(lexicon)
    mix = Mix(real, rendered, guessed, rendered_share=0.2)
    learner.train("polishing", mix, spec.seconds - closing_seconds, final_share=0.01, rate_share=0.5)

    final = trial(held_out)
    lexicon = final.best_lexicon(automaton)
    weight = lexicon.weight if lexicon else 0
    lines = {
        "transcribed": len(real),
        "rendered": len(rendered),
        "self_labelled": len(guessed),
        "held_out": len(held_out),
    }
    card = ModelCard(
        kind="recognizer",
        data={"ground_truth": spec.ground_truth, "automaton": spec.automaton, "lines": lines},
        settings={
            "seconds": spec.seconds,
            "steps": learner.steps,
            "lexicon_weight": weight,
            "doubt": final.doubt(lexicon),
        },
        held_out={"recognizer": final.errors(), "with_lexicon": final.errors(lexicon)},
    )
    save_model(run.store, run.id, card, learner.files())
    unseen_pairs = json.loads(run.store.get(run.key("unseen.json")))
    texts = [sample.text for sample in guessed]
    return TrainedRecognizer(
        model=run.id, lexicon_weight=weight, unseen_pairs=unseen_pairs, unlabeled_texts=texts, left_out=left_out
    )
