"""`unshelve train`."""

import time
from collections.abc import Sequence
from pathlib import Path

from unshelve.client import Client
from unshelve.commands.progress import say, say_passed_over, upload, watch
from unshelve.commands.server import connect
from unshelve.schemas.jobs import Job, TrainRequest
from unshelve.sources import Source, find_scans, find_transcribed
from unshelve_core.errors import TooFewLines

_SECONDS_TO_START_AND_STOP = 1.5
_MOST_LEFT_OUT_SHOWN = 200


class TimeLimit:
    """`--minutes` bounds the command, so starting the suite and uploading count against it."""

    def __init__(self, minutes: float) -> None:
        self._end = time.monotonic() + 60 * minutes - _SECONDS_TO_START_AND_STOP

    @property
    def minutes_left(self) -> float:
        return max(self._end - time.monotonic(), 1) / 60


def train(paths: list[Path], unlabeled: list[Path], *, project: str, language: str | None, minutes: float) -> None:
    limit = TimeLimit(minutes)
    found = find_transcribed(paths)
    say_passed_over(found.passed_over, "as no image takes them for its text")
    if not any(scan.may_have_text for scan in found.scans):
        raise TooFewLines("No image has a transcription beside it, named NAME.gt.txt, NAME.txt or NAME.xml.")
    untranscribed = find_scans(unlabeled).scans if unlabeled else []
    with connect("ocr", "lexicon", "synth") as client:
        client.open_project(project)
        if language:
            client.language(language)
        finish(client, start(client, project, found.scans, untranscribed, limit, language))


def start(
    client: Client,
    project: str,
    transcribed: Sequence[Source],
    unlabeled: Sequence[Source],
    limit: TimeLimit,
    language: str | None = None,
) -> Job:
    ids = [document.id for document in upload(client, project, [*transcribed, *unlabeled])]
    labeled, rest = ids[: len(transcribed)], ids[len(transcribed) :]
    request = TrainRequest(documents=labeled, unlabeled=rest, language=language, minutes=limit.minutes_left)
    return client.train(project, request)


def finish(client: Client, job: Job) -> None:
    """Wait for a training job, and print its report."""
    with watch(client, job) as states:
        *_, job = states
    report = job.report
    assert report is not None
    for item in report.left_out[:_MOST_LEFT_OUT_SHOWN]:
        say(f"Left out of {item.file}: {item.reason}" + (f" ({item.text})" if item.text else ""))
    if len(report.left_out) > _MOST_LEFT_OUT_SHOWN:
        say(f"All {len(report.left_out)} things that were left out are listed at /v1/jobs/{job.id}")
    print(f"Trained on {report.training_lines} lines. Errors on {report.held_out_lines} held-out lines, in percent:")
    width = max(len(stage.name) for stage in report.stages)
    print(f"  {'':{width}}     CER     WER")
    for stage in report.stages:
        print(f"  {stage.name:{width}}  {stage.cer:6.2f}  {stage.wer:6.2f}")
    print(f"Kept: {report.kept}", flush=True)
