"""The run that turns transcribed pages into ground truth: strips with their text, some of them held out."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

from unshelve_core.errors import TooFewLines, TooLarge, UnreadableFile
from unshelve_core.messages.ocr import MINIMUM_TRAINING_LINES, AlignRun, GroundTruth, LeftOut, TranscribedPage
from unshelve_core.runs.state import Run
from unshelve_core.strips import Sample, save_samples
from unshelve_ocr.align.page import AlignedPage
from unshelve_ocr.ground_truth import held_out_key, training_key
from unshelve_ocr.pages import PageReader

_HELD_OUT_SHARE = 0.08
_MOST_HELD_OUT = 300
_ENOUGH_MATCHED = 0.85
_ROUNDS = 3


def align_pages(spec: AlignRun, run: Run) -> GroundTruth:
    reader = PageReader(run.store, run.cores)

    def start(transcribed: TranscribedPage) -> AlignedPage | LeftOut:
        file = transcribed.page.scan.name
        if run.seconds > max(spec.seconds, 20):
            return LeftOut(file=file, text="", reason="There was no time for this page. Allow more minutes.")
        try:
            page = AlignedPage.cut(transcribed, reader)
        except (UnreadableFile, TooLarge) as error:
            return LeftOut(file=file, text="", reason=str(error))
        page.read(reader.engines.base)
        return page

    outcomes: list[AlignedPage | LeftOut] = []
    with ThreadPoolExecutor(run.cores) as threads:
        for outcome in threads.map(start, spec.pages):
            outcomes.append(outcome)
            run.report(len(outcomes) / len(spec.pages), "finding lines")
    pages = [outcome for outcome in outcomes if isinstance(outcome, AlignedPage)]
    _learn_to_match(pages, spec, run)
    left_out = [item for page in outcomes for item in ([page] if isinstance(page, LeftOut) else page.left_out())]
    training, held_out = _split([page.samples() for page in pages], left_out)
    save_samples(run.store, training_key(run.id), training)
    save_samples(run.store, held_out_key(run.id), held_out)
    training_texts, held_out_texts = ([sample.text for sample in part] for part in (training, held_out))
    return GroundTruth(id=run.id, training=training_texts, held_out=held_out_texts, left_out=left_out)


def _learn_to_match(pages: list[AlignedPage], spec: AlignRun, run: Run) -> None:
    """Where the base model reads too poorly to place the text, a recognizer learns from guesses and tries again."""
    for round_number in range(_ROUNDS):
        matched = sum(len(sample.text) for page in pages for sample in page.samples())
        transcribed = sum(len(line.text) for page in pages for line in page.transcription.lines)
        guesses = [sample for page in pages for sample in page.samples(guessing=True)]
        if (
            matched >= _ENOUGH_MATCHED * transcribed
            or len(guesses) < MINIMUM_TRAINING_LINES
            or spec.seconds - run.seconds < 6
        ):
            return
        from unshelve_ocr.train.learner import Learner, Mix  # Most books need no torch here.

        if round_number == 0:
            learner = Learner(
                guesses, [line.text for page in pages for line in page.transcription.lines], run, spec.seconds
            )
        until = run.seconds + (spec.seconds - run.seconds - 3) / (_ROUNDS - round_number)
        learner.train(f"learning to align {round_number + 1}", Mix(real=guesses), until, final_share=0.3)
        recognizer = learner.recognizer()
        for page in pages:
            page.read(recognizer)


def _split(pages: list[list[Sample]], left_out: list[LeftOut]) -> tuple[list[Sample], list[Sample]]:
    """Whole pages are held out where there are enough. A hash of the text picks them, so a later training agrees."""
    count = sum(map(len, pages))
    if count < MINIMUM_TRAINING_LINES:
        example = f" For example, {left_out[0].file}: {left_out[0].reason}" if left_out else ""
        raise TooFewLines(
            f"Only {count} transcribed lines could be paired with their images, and training needs "
            f"{MINIMUM_TRAINING_LINES}. Check that each text belongs to its image, or add more.{example}"
        )
    wanted = min(max(_HELD_OUT_SHARE * count, 3), _MOST_HELD_OUT)
    groups = pages if max(map(len, pages)) <= 1.6 * wanted else [[sample] for page in pages for sample in page]
    groups = sorted(filter(None, groups), key=lambda group: hashlib.sha256(group[0].text.encode()).digest())
    held_out: list[Sample] = []
    while len(held_out) < 0.8 * wanted:
        held_out += groups.pop(0)
    return [sample for group in groups for sample in group], held_out
