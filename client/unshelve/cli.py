"""The `unshelve` command: its arguments and its help. Each command's work is imported only when it runs."""

import io
import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from unshelve import cli_archive, cli_catalogue, cli_lexicon
from unshelve.choices import Architecture, Engine, Layer, Priority

app = Typer(
    help="OCR that learns a book from about ten transcribed pages, and reads the rest.",
    epilog="With UNSHELVE_URL and UNSHELVE_KEY set, commands use that server. "
    "Otherwise they start what they need, on the data in UNSHELVE_HOME.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(cli_catalogue.app)

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Images, PDFs, ZIP or METS files, or folders.")]
Project = Annotated[str, Option(metavar="P", help="The project. It is made on first use.")]
Language = Annotated[str | None, Option(metavar="MODEL", help="Tesseract's model; the project's by default.")]
SecondSource = Annotated[
    Path | None, Option(metavar="FILE", help="For each line its translation, or another engine's reading.")
]
Minutes = Annotated[float, Option(metavar="N", min=0.05, max=24 * 60, help="The time limit of the whole job.")]


@app.command()
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="With 0, any free port.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="With 0.0.0.0, other machines can connect.")] = "127.0.0.1",
) -> None:
    """Serve the HTTP API until interrupted."""
    from unshelve.commands.serve import serve

    serve(host, port)


@app.command()
def digitize(
    paths: Paths,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write. Subfolders are mirrored.")],
    project: Project = "default",
    language: Language = None,
    formats: Annotated[str, Option("--format", metavar="LIST", help=cli_archive.FORMATS)] = "txt",
    engine: Annotated[Engine | None, Option(help="Read with this, whatever the project's pipeline is.")] = None,
    layer: cli_archive.TopLayer = Layer.HUMAN,
    bind: cli_archive.Bind = False,
    records: cli_archive.Records = None,
    priority: cli_catalogue.Urgency = Priority.NORMAL,
) -> None:
    """Read scans and write their text. Run it again after an interruption, and it resumes."""
    from unshelve.commands.digitize import digitize

    digitize(
        paths,
        out,
        project=project,
        language=language,
        formats=formats,
        engine=engine,
        layer=layer,
        bind=bind,
        records=records,
        priority=priority,
    )


@app.command()
def train(
    paths: Paths,
    project: Project,
    unlabeled: Annotated[list[Path] | None, Option(metavar="PATH", help="Untranscribed pages of the book.")] = None,
    language: Language = None,
    minutes: Minutes = 10,
) -> None:
    """Learn a book from transcribed pages or lines.

    Beside each image lies its text in NAME.gt.txt or NAME.txt, or its ALTO or PAGE in NAME.xml.
    """
    from unshelve.commands.train import train

    train(paths, unlabeled or [], project=project, language=language, minutes=minutes)


@app.command()
def train_corrector(
    source: Annotated[Path, Option(metavar="FILE", help="Lines as an OCR engine read them.")],
    target: Annotated[Path, Option(metavar="FILE", help="The same lines, corrected.")],
    project: Project,
    unlabeled: Annotated[Path | None, Option(metavar="FILE", help="More OCR lines, to self-train on.")] = None,
    word_list: Annotated[Path | None, Option(metavar="FILE", help="Words or headwords, one a line.")] = None,
    second_source: SecondSource = None,
    architecture: Annotated[Architecture | None, Option(help="`edit`; with a second source `attention`.")] = None,
    share_attention: Annotated[bool, Option("--share-attention", help="Both sources share its weights.")] = False,
    align: Annotated[bool, Option("--align", help="The target is the same pages with other line breaks.")] = False,
    minutes: Minutes = 5,
) -> None:
    """Learn to correct OCR text, with no images."""
    from unshelve.commands.correction import train_corrector

    train_corrector(
        source,
        target,
        project=project,
        unlabeled=unlabeled,
        word_list=word_list,
        second_source=second_source,
        architecture=architecture,
        share_attention=share_attention,
        align=align,
        minutes=minutes,
    )


@app.command()
def correct(
    file: Annotated[Path, Argument(metavar="FILE", help="OCR as text, ALTO, PAGE or hOCR.")],
    project: Project,
    second_source: SecondSource = None,
) -> None:
    """Correct OCR: the same format out, and one line for each line in."""
    from unshelve.commands.correction import correct

    correct(file, project=project, second_source=second_source)


@app.command()
def pipelines(
    project: Annotated[str, Option(metavar="P", help="The project.")],
    use: Annotated[str | None, Option(metavar="ID", help="Go back to this pipeline, or to `none`.")] = None,
) -> None:
    """List a project's pipelines, or go back to one."""
    from unshelve.commands.pipelines import pipelines

    pipelines(project, use)


@app.command()
def demo(
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the book and its readings here.")] = None,
    minutes: Minutes = 2.5,
) -> None:
    """Render a small book, learn it, and compare."""
    from unshelve.commands.demo import demo

    demo(out, minutes)


app.add_typer(cli_archive.app)
app.add_typer(cli_lexicon.app)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As Ctrl-C does, it cancels the command's job.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="unshelve")
    except Exception as error:
        from unshelve.commands.failures import explain

        if (message := explain(error)) is None:
            raise
        sys.exit(f"Error: {message}")
