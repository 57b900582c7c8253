"""The arguments and help of the commands that look after documents and pages, and export them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from unshelve.choices import Catalogue, DocumentFormat, Layer, PageFormat, TextRole
from unshelve.cli_catalogue import Document, Project

app = Typer()
documents = Typer(help="Add, find and describe documents, and get their originals back.", no_args_is_help=True)
pages = Typer(help="List, label, move, insert, replace and correct a document's pages.", no_args_is_help=True)
app.add_typer(documents, name="documents")
app.add_typer(pages, name="pages")

FORMATS = f"Any of {','.join([*DocumentFormat, *PageFormat])}."
Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Images, PDFs, ZIP or METS files, or folders of them.")]
Bind = Annotated[bool, Option("--bind", help="The images of each folder are the pages of one document.")]
Records = Annotated[Path | None, Option(metavar="CSV", help="A row for each file: identifier and Dublin Core.")]
TopLayer = Annotated[Layer, Option(help="The highest text layer to show.")]
Language = Annotated[str | None, Option(metavar="MODEL", help="Tesseract's model; the project's by default.")]
Number = Annotated[int, Argument(metavar="N", min=1, help="The page's place in the document.")]
Selection = Annotated[str, Argument(metavar="PAGES", help="As in 3,5-8,12-. 8-5 runs backwards.")]
Before = Annotated[int | None, Option(metavar="N", min=1, help="Before this page; by default at the end.")]


@app.command()
def export(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write.")],
    named: Annotated[list[str] | None, Argument(metavar="[DOCUMENT]...", help="By default, all.")] = None,
    project: Project = "default",
    formats: Annotated[str | None, Option("--format", metavar="LIST", help=FORMATS)] = None,
    catalogue: Annotated[Catalogue | None, Option("--for", help="Write what this catalogue loads.")] = None,
    layer: TopLayer = Layer.HUMAN,
) -> None:
    """Write documents' text, with a spreadsheet of their records."""
    from unshelve.commands.export import export

    export(named or [], out, project=project, formats=formats, catalogue=catalogue, layer=layer)


@app.command()
def ground_truth(
    out: Annotated[Path, Option(metavar="FILE", help="The ZIP file to write.")],
    project: Project = "default",
    format: Annotated[str, Option(metavar="alto|page", help="The format of the lines.")] = "alto",
) -> None:
    """Write what people typed, for kraken or eScriptorium to train on."""
    from unshelve.commands.export import ground_truth

    ground_truth(out, project, format)


@app.command()
def verify(
    project: Annotated[str | None, Option(metavar="P", help="By default, every project.")] = None,
    mend: Annotated[list[Path] | None, Option(metavar="FILE", help="A good copy of a damaged original.")] = None,
) -> None:
    """Check every original against its SHA-256."""
    from unshelve.commands.documents import verify

    verify(project, mend or [])


@documents.command("add")
def add_documents(
    paths: Paths,
    project: Project = "default",
    text_as: Annotated[TextRole | None, Option(help="Take the ALTO, PAGE or text beside each scan as this.")] = None,
    bind: Bind = False,
    records: Records = None,
) -> None:
    """Keep scans, and any text that they have, without reading them."""
    from unshelve.commands.documents import add

    add(paths, project=project, text_as=text_as, bind=bind, records=records)


@documents.command("list")
def list_documents(
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="Part of a name, identifier or field.")] = None,
    project: Project = "default",
    element: Annotated[str | None, Option("--in", metavar="ELEMENT", help="Only in this Dublin Core field.")] = None,
) -> None:
    """One line each: id, identifier, pages, name and title."""
    from unshelve.commands.documents import find

    find(text, project, element)


@documents.command()
def describe(
    document: Document,
    fields: Annotated[list[str] | None, Argument(metavar="[ELEMENT=VALUE]...", help="No value clears it.")] = None,
    project: Project = "default",
    identifier: Annotated[str | None, Option(metavar="ID", help="The archive's own.")] = None,
) -> None:
    """Set Dublin Core fields, and print the record."""
    from unshelve.commands.documents import describe

    describe(document, fields or [], project, identifier)


@documents.command()
def originals(
    document: Document,
    project: Project = "default",
    out: Annotated[Path | None, Option(metavar="DIR", help="Also write the files here.")] = None,
) -> None:
    """List the files that came in, each with its SHA-256."""
    from unshelve.commands.documents import originals

    originals(document, project, out)


@pages.command("list")
def list_pages(document: Document, project: Project = "default") -> None:
    """One line each: number, label, scan, and the page's place in that scan."""
    from unshelve.commands.pages import list_pages

    list_pages(document, project)


@pages.command()
def show(document: Document, number: Number, project: Project = "default", layer: TopLayer = Layer.HUMAN) -> None:
    """Each line of a page: its id, its layer and its text."""
    from unshelve.commands.pages import show

    show(document, number, project, layer)


@pages.command()
def correct(
    document: Document,
    number: Number,
    line: Annotated[str, Argument(metavar="LINE", help="The line's id, as `pages show` gives it.")],
    text: Annotated[str, Argument(metavar="TEXT")],
    project: Project = "default",
) -> None:
    """Save a person's text for one line."""
    from unshelve.commands.pages import correct

    correct(document, number, line, text, project)


@pages.command()
def label(
    document: Document,
    selection: Selection,
    first: Annotated[str, Argument(metavar="LABEL", help="The first page's. The others count on: 7, vii or 7r.")],
    project: Project = "default",
) -> None:
    """Give pages the numbers that they have in print."""
    from unshelve.commands.pages import label

    label(document, selection, first, project)


@pages.command()
def move(document: Document, selection: Selection, project: Project = "default", before: Before = None) -> None:
    """Move pages, with their text and corrections."""
    from unshelve.commands.pages import move

    move(document, selection, project, before)


@pages.command()
def insert(
    document: Document, paths: Paths, project: Project = "default", before: Before = None, language: Language = None
) -> None:
    """Insert scans as pages, and read them."""
    from unshelve.commands.pages import insert

    insert(document, paths, project, before, language)


@pages.command()
def replace(
    document: Document,
    number: Number,
    scan: Annotated[Path, Argument(metavar="FILE", help="An image, or a PDF of one page.")],
    project: Project = "default",
    language: Language = None,
) -> None:
    """Give a page a better scan, and keep its corrections."""
    from unshelve.commands.pages import replace

    replace(document, number, scan, project, language)


@pages.command()
def remove(
    document: Document,
    number: Number,
    project: Project = "default",
    with_corrections: Annotated[bool, Option("--with-corrections", help="Also where people have typed text.")] = False,
) -> None:
    """Take a page out. Its original is kept."""
    from unshelve.commands.pages import remove

    remove(document, number, project, with_corrections)
