"""`unshelve demo`."""

import secrets
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from unshelve.choices import Engine
from unshelve.client import Client
from unshelve.commands import train
from unshelve.commands.digitize import Output, read_into
from unshelve.commands.progress import say
from unshelve.commands.server import connect
from unshelve.schemas.evaluation import Evaluation
from unshelve.sources import find_scans, find_transcribed
from unshelve_core.errors import NotInstalled


def demo(out: Path | None, minutes: float) -> None:
    with TemporaryDirectory() as scratch, connect("ocr", "lexicon", "synth") as client:
        book = out or Path(scratch)
        _render(book)
        project = client.open_project(f"demo-{secrets.token_hex(3)}").name
        say("\nReading its test pages with stock Tesseract")
        before = _read(client, project, book, "before", Engine.TESSERACT)
        say(f"\nLearning from its transcribed pages, as the project {project}")
        transcribed = find_transcribed([book / "train"]).scans
        train.finish(client, train.start(client, project, transcribed, [], train.TimeLimit(minutes)))
        say("\nReading the test pages again")
        after = _read(client, project, book, "after", None)
        _compare(book, before, after)


def _render(book: Path) -> None:
    say("Rendering a small book in an invented language")
    if subprocess.run([sys.executable, "-P", "-m", "unshelve_synth.sample_book", book], stdout=sys.stderr).returncode:
        raise NotInstalled("The book could not be rendered. The demo needs unshelve[all] and its fonts.")


def _read(client: Client, project: str, book: Path, folder: str, engine: Engine | None) -> Evaluation:
    read_into(Output(client, book / folder), project, find_scans([book / "test"]).scans, engine=engine)
    return client.evaluate(_text(book, folder), _text(book, "truth"))


def _text(book: Path, folder: str) -> str:
    names = sorted(page.name for page in (book / "truth").glob("*.txt"))
    return "\n".join((book / folder / name).read_text(encoding="utf-8") for name in names)


def _compare(book: Path, before: Evaluation, after: Evaluation) -> None:
    print("\nThe first line of the test pages:")
    for folder in ("truth", "before", "after"):
        print(f"  {folder:6}  {next(iter(_text(book, folder).splitlines()), '')}")
    print("\nErrors on the test pages, which training never saw, in percent:")
    for name, score in (("before", before), ("after", after)):
        commonest = ", ".join(f"{each.truth or '∅'} → {each.output or '∅'}" for each in score.confusions[:4])
        print(f"  {name:6}  CER {score.cer:5.2f}  WER {score.wer:5.2f}  {commonest}")
