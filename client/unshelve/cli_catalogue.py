"""The arguments and help of the commands that search, import from IIIF, publish, and look after jobs."""

from typing import Annotated

from typer import Argument, Option, Typer

from unshelve.choices import Engine, Layer, Match, Priority

app = Typer()
webhooks = Typer(help="Have a project's events sent to your own server.", no_args_is_help=True)
app.add_typer(webhooks, name="webhooks")

_NAMING = "by its id, identifier or name"
Project = Annotated[str, Option(metavar="P", help="The project.")]
Document = Annotated[str, Argument(metavar="DOCUMENT", help=f"The document, {_NAMING}.")]
Job = Annotated[str, Argument(metavar="JOB", help="The job's id.")]
Urgency = Annotated[Priority, Option("--priority", help="Waiting pages of a higher priority go first.")]
Plain = Annotated[bool, Option("--ignore-diacritics", help="A search finds `ọkọ́` by `oko`.")]
Fuzzy = Annotated[bool, Option("--fuzzy", help="A search overlooks diacritics, and an OCR error or two.")]


def _match(plain: bool, fuzzy: bool) -> Match:
    return Match.FUZZY if fuzzy else Match.PLAIN if plain else Match.EXACT


@app.command()
def search(
    query: Annotated[list[str], Argument(metavar="QUERY", help="A word, a phrase, or a prefix that ends in *.")],
    project: Project = "default",
    document: Annotated[str | None, Option(metavar="D", help=f"Only this document, {_NAMING}.")] = None,
    plain: Plain = False,
    fuzzy: Fuzzy = False,
    layer: Annotated[Layer, Option(help="The highest text layer to search.")] = Layer.STANDARDIZED,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="At most this many hits.")] = None,
    as_json: Annotated[bool, Option("--json", help="Each hit as JSON, with its boxes.")] = False,
) -> None:
    """Find words. Each hit is one line: document, page and snippet."""
    from unshelve.commands.search import search

    match = _match(plain, fuzzy)
    search(" ".join(query), project, document=document, match=match, layer=layer, limit=limit, as_json=as_json)


@app.command()
def import_iiif(
    url: Annotated[str, Argument(metavar="URL", help="A IIIF Presentation 2 or 3 manifest or collection.")],
    project: Annotated[str, Option(metavar="P", help="The project. It is made on first use.")] = "default",
    language: Annotated[
        str | None, Option(metavar="MODEL", help="Tesseract's model; the project's by default.")
    ] = None,
    engine: Annotated[Engine | None, Option(help="Read with this, whatever the project's pipeline is.")] = None,
    priority: Urgency = Priority.NORMAL,
) -> None:
    """Fetch and read a library's images. Run again, it does what is missing."""
    from unshelve.commands.jobs import import_iiif

    import_iiif(url, project, language=language, engine=engine, priority=priority)


@app.command()
def publish(
    document: Document,
    project: Project = "default",
    layer: Annotated[Layer, Option(help="The highest text layer to show.")] = Layer.HUMAN,
    plain: Plain = False,
    fuzzy: Fuzzy = False,
) -> None:
    """Let anyone see one document, and print its IIIF manifest's address."""
    from unshelve.commands.catalogue import publish

    publish(document, project, layer, _match(plain, fuzzy))


@app.command()
def withdraw(document: Document, project: Project = "default") -> None:
    """Make a published document private again."""
    from unshelve.commands.catalogue import withdraw

    withdraw(document, project)


@app.command()
def published(project: Project = "default") -> None:
    """List all of a project that is public."""
    from unshelve.commands.catalogue import published

    published(project)


@app.command()
def reread(
    documents: Annotated[list[str] | None, Argument(metavar="[DOCUMENT]...", help="Without any, all.")] = None,
    project: Project = "default",
    everything: Annotated[bool, Option("--all", help="Also the pages that these models have read.")] = False,
    new_lines: Annotated[bool, Option("--new-lines", help="Find lines afresh on all uncorrected pages.")] = False,
    priority: Urgency = Priority.NORMAL,
) -> None:
    """Read stored pages with the project's present models. Corrections stay."""
    from unshelve.commands.jobs import reread

    reread(documents or [], project, everything=everything, new_lines=new_lines, priority=priority)


@app.command()
def jobs(project: Project = "default", limit: Annotated[int, Option(metavar="N", min=1)] = 20) -> None:
    """List a project's latest jobs."""
    from unshelve.commands.jobs import jobs

    jobs(project, limit)


@app.command()
def retry(job: Job) -> None:
    """Try the pages again that failed or were cancelled in a job."""
    from unshelve.commands.jobs import retry

    retry(job)


@app.command()
def cancel(job: Job) -> None:
    """Stop a job."""
    from unshelve.commands.jobs import cancel

    cancel(job)


@webhooks.command("add")
def add_webhook(
    url: Annotated[str, Argument(metavar="URL")],
    project: Project = "default",
    events: Annotated[
        list[str] | None, Option("--event", metavar="TYPE", help="Such as job.finished; else all.")
    ] = None,
) -> None:
    """Add a receiver, and print its id and its secret."""
    from unshelve.commands.catalogue import add_webhook

    add_webhook(url, project, events)


@webhooks.command("list")
def list_webhooks(project: Project = "default") -> None:
    """List the receivers, with what became of the last message to each."""
    from unshelve.commands.catalogue import list_webhooks

    list_webhooks(project)


@webhooks.command("remove")
def remove_webhook(webhook: Annotated[str, Argument(metavar="ID")], project: Project = "default") -> None:
    """Remove a receiver."""
    from unshelve.commands.catalogue import remove_webhook

    remove_webhook(webhook, project)
