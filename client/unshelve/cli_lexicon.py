"""The arguments and help of the commands about dictionaries, spelling and language models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from unshelve.choices import Layer

app = Typer()
lexicon = Typer(help="A project's dictionary and orthography.", no_args_is_help=True)
spelling = Typer(help="Old spelling to standard, as a text layer.", no_args_is_help=True)
language_model = Typer(help="Scoring, word prediction and spell checking.", no_args_is_help=True)
app.add_typer(lexicon, name="lexicon")
app.add_typer(spelling, name="spelling")
app.add_typer(language_model, name="language-model")

Project = Annotated[str, Option(metavar="P", help="The project.")]
NewProject = Annotated[str, Option(metavar="P", help="The project. It is made on first use.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Where to write, in place of standard output.")]
TextFile = Annotated[Path, Argument(metavar="FILE", help="UTF-8 text, or - for standard input.")]
GlossLanguage = Annotated[str | None, Option(metavar="TAG", help="The language of the glosses, such as en.")]
TwoColumns = Annotated[str | None, Option(metavar="OLD,NEW", help="Two columns, by name or number; else 1,2.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, an object a line.")]
_WITH_AFFIXES = {"ignore_unknown_options": True}
"""`-ka` is a word."""
_FORMATS = "csv, tsv, xlsx, lift, toolbox, tei, cldf, hunspell, words or jsonl"


@lexicon.command("import")
def import_file(
    file: Annotated[Path, Argument(metavar="FILE", help="A dictionary, or the folder or ZIP of one.")],
    project: NewProject,
    columns: Annotated[str | None, Option(metavar="LIST", help="Of a table, such as gloss,headword.")] = None,
    header: Annotated[bool | None, Option("--header/--no-header", help="Where a table's names do not tell.")] = None,
    format: Annotated[
        str | None, Option(metavar="F", help=f"Where the file does not tell: panlex, {_FORMATS}.")
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The language to take from PanLex.")] = None,
    gloss_language: GlossLanguage = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Of text that is not UTF-8, such as cp1252.")] = None,
) -> None:
    """Add a file's entries. Doing so again adds nothing twice."""
    from unshelve.commands.lexicon import import_file

    import_file(
        file,
        project,
        columns=columns,
        header=header,
        format=format,
        language=language,
        gloss_language=gloss_language,
        encoding=encoding,
    )


@lexicon.command(context_settings=_WITH_AFFIXES)
def lookup(
    words: Annotated[list[str], Argument(metavar="WORD...", help="Or - for a word on each line of standard input.")],
    project: NewProject,
    mode: Annotated[str, Option(metavar="M", help="exact, prefix, blind (to diacritics), fuzzy or gloss.")] = "exact",
    limit: Annotated[int, Option(metavar="N", min=1, max=1000, help="Entries for each word, at most.")] = 20,
    examples: Annotated[int, Option(metavar="N", min=0, max=100, help="Lines from the project's books.")] = 0,
    gloss_language: GlossLanguage = None,
    as_json: AsJson = False,
) -> None:
    """Print a word's entries, one a line. It fails where there is none."""
    from unshelve.commands.entries import look_up

    look_up(words, project, as_json, mode=mode, limit=limit, examples=examples, language=gloss_language)


@lexicon.command("list")
def list_entries(project: Project, as_json: AsJson = False) -> None:
    """Print all entries, in the orthography's order."""
    from unshelve.commands.entries import list_entries

    list_entries(project, as_json)


@lexicon.command(context_settings=_WITH_AFFIXES)
def add(
    headword: str,
    project: NewProject,
    gloss: Annotated[list[str] | None, Option(metavar="TEXT", help="Each one is a sense.")] = None,
    pos: Annotated[str, Option(metavar="TEXT", help="The part of speech.")] = "",
    variant: Annotated[list[str] | None, Option(metavar="FORM", help="Another form of it.")] = None,
    gloss_language: GlossLanguage = None,
    replace: Annotated[int | None, Option(metavar="ID", help="Put it in this entry's place.")] = None,
) -> None:
    """Add an entry, or replace one."""
    from unshelve.commands.entries import add

    add(project, headword, gloss or [], pos, variant or [], gloss_language, replace)


@lexicon.command()
def remove(
    project: Project,
    ids: Annotated[list[int] | None, Argument(metavar="[ID...]", help="As `lookup` prints them.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="All entries of this file or document id.")] = None,
) -> None:
    """Remove entries, or undo an import."""
    from unshelve.commands.entries import remove

    remove(project, ids or [], source)


@lexicon.command("export")
def export_entries(
    project: Project,
    format: Annotated[str | None, Option(metavar="F", help=f"{_FORMATS}; else as --out ends, or csv.")] = None,
    out: Out = None,
    language: Annotated[str, Option(metavar="TAG", help="The language of the headwords.")] = "und",
) -> None:
    """Write the dictionary as a file."""
    from unshelve.commands.lexicon import export

    export(project, format, out, language)


@lexicon.command()
def extract(
    document: Annotated[str, Argument(metavar="DOCUMENT", help="A digitized dictionary: its name or id.")],
    project: Project,
    pattern: Annotated[str | None, Option(metavar="TEXT", help="Such as '{headword} {pos} {gloss}.'")] = None,
    example: Annotated[
        list[str] | None, Option(metavar="TEXT", help="'PRINTED ENTRY | HEADWORD | PART OF SPEECH | GLOSS'")
    ] = None,
    pos: Annotated[str, Option(metavar="LIST", help="Labels of parts of speech, such as 'n,v.tr,adj'.")] = "",
    pages: Annotated[str | None, Option(metavar="FIRST-LAST", help="The pages that hold entries.")] = None,
    gloss_language: GlossLanguage = None,
    preview: Annotated[bool, Option("--preview", help="Print the entries, and add none.")] = False,
) -> None:
    """Take the entries of a scanned dictionary."""
    from unshelve.commands.lexicon import extract

    extract(project, document, pattern, example or [], pos, pages, gloss_language, preview)


@lexicon.command()
def orthography(
    project: NewProject,
    propose: Annotated[bool, Option("--propose", help="Print one that fits the transcriptions.")] = False,
    file: Annotated[Path | None, Option("--set", metavar="FILE", help="Use this one, in JSON.")] = None,
) -> None:
    """Print, propose or set the alphabet and the spellings that count as equal."""
    from unshelve.commands.lexicon import orthography

    orthography(project, propose, file)


@spelling.command()
def rules(
    file: Annotated[Path, Argument(metavar="FILE", help="A table: an old spelling, and what it becomes.")],
    project: NewProject,
    columns: TwoColumns = None,
) -> None:
    """Standardize by a table of rules."""
    from unshelve.commands.spelling import set_rules

    set_rules(file, project, columns)


@spelling.command()
def learn(
    file: Annotated[Path, Argument(metavar="FILE", help="A table of old words and their standard forms.")],
    project: NewProject,
    columns: TwoColumns = None,
    minutes: Annotated[float, Option(metavar="N", min=0.05, max=24 * 60, help="The time limit.")] = 5,
) -> None:
    """Standardize as learned from examples."""
    from unshelve.commands.spelling import learn

    learn(file, project, columns, minutes)


@spelling.command()
def convert(file: TextFile, project: Project) -> None:
    """Print a text in the standard spelling, one line for each line."""
    from unshelve.commands.spelling import convert

    convert(file, project)


@language_model.command()
def train(
    project: NewProject,
    files: Annotated[list[Path] | None, Argument(metavar="[FILE...]", help="More text, a paragraph a line.")] = None,
    mutations: Annotated[
        str | None, Option(metavar="NAME", help="irish, manx, scottish-gaelic, welsh, breton, or a table in JSON.")
    ] = None,
    order: Annotated[int, Option(metavar="N", min=1, max=5, help="Of the word n-grams.")] = 3,
    layer: Annotated[Layer, Option(help="Of the project's pages.")] = Layer.HUMAN,
    checked_only: Annotated[bool, Option("--checked-only", help="Only the lines that people gave.")] = False,
) -> None:
    """Learn from the project's pages, its dictionary and these files."""
    from unshelve.commands.spelling import train_model

    train_model(project, files or [], mutations=mutations, order=order, books=layer, checked_only=checked_only)


@language_model.command()
def score(file: TextFile, project: Project) -> None:
    """Print a text's bits a word."""
    from unshelve.commands.spelling import score

    score(file, project)


@language_model.command()
def predict(
    text: Annotated[str, Argument(help="End it with a space for the next word.")],
    project: Project,
    limit: Annotated[int, Option(metavar="N", min=1, max=100)] = 3,
) -> None:
    """Print the likeliest completions, or next words."""
    from unshelve.commands.spelling import predict

    predict(text, project, limit)


@language_model.command()
def check(file: TextFile, project: Project) -> None:
    """Print each doubtful word's line and column, the word, and suggestions."""
    from unshelve.commands.spelling import check

    check(file, project)


@language_model.command("export")
def export_model(
    project: Project,
    format: Annotated[str, Option(metavar="F", help="arpa, fst or keyman.")] = "arpa",
    characters: Annotated[bool, Option("--characters", help="The character model, not that of words.")] = False,
    out: Out = None,
) -> None:
    """Write the model for other programs."""
    from unshelve.commands.spelling import export_model

    export_model(project, format, characters, out)
