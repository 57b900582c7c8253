"""The formats by name, and which of them some files are in."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from unshelve_core.errors import InvalidInput, UnreadableFile
from unshelve_core.messages.dictionary import ImportOptions
from unshelve_lexicon.dictionary.drafts import Draft
from unshelve_lexicon.formats import cldf, hunspell, json_lines, lift, panlex, table, table_writing, tei, toolbox
from unshelve_lexicon.formats.files import Entries, File, Reading, members
from unshelve_lexicon.formats.rows import WORKBOOKS


class Format(NamedTuple):
    read: Callable[[Reading], Iterator[Draft]]
    write: Callable[[Entries, Path, str], None] | None = None
    suffix: str = ""


FORMATS = {
    "panlex": Format(panlex.read),
    "cldf": Format(cldf.read, cldf.write, ".cldf.zip"),
    "lift": Format(lift.read, lift.write, ".lift"),
    "tei": Format(tei.read, tei.write, ".tei"),
    "hunspell": Format(hunspell.read, hunspell.write, ".hunspell.zip"),
    "toolbox": Format(toolbox.read, toolbox.write, ".sfm"),
    "jsonl": Format(json_lines.read, json_lines.write, ".jsonl"),
    "xlsx": Format(table.read_workbook, table_writing.write_workbook, ".xlsx"),
    "csv": Format(table.read_csv, table_writing.write_csv, ".csv"),
    "tsv": Format(table.read_tsv, table_writing.write_tsv, ".tsv"),
    "words": Format(table.read_words, table_writing.write_words, ".txt"),
}
"""Among several files, the one of the earliest format leads."""
_SETS = ("panlex", "cldf", "hunspell", "lift")
_TABLES = ("xlsx", "csv", "tsv")
_BY_SUFFIX = {".lift": "lift", ".tei": "tei", ".dic": "hunspell", ".jsonl": "jsonl", ".json": "cldf", ".csv": "csv"}
_BY_SUFFIX |= {".tsv": "tsv", ".tab": "tsv", ".sfm": "toolbox", ".mdf": "toolbox", **dict.fromkeys(WORKBOOKS, "xlsx")}
_BY_CONTENT = {"lift": rb"<lift[\s>]", "tei": rb"<(?:\w+:)?TEI[\s>.]", "toolbox": rb"(?m)^\W{0,3}\\(?:lx|_sh)\s"}
_UNREAD = (".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".xml", ".html", ".fwdata", ".fwbackup")


@contextmanager
def opened(files: list[File], options: ImportOptions) -> Iterator[tuple[str, Reading]]:
    """The format of the files, and their reading. A ZIP stands for the files in it."""
    with ExitStack() as stack:
        try:
            if len(files) == 1 and files[0].suffix == ".zip":
                files = members(stack.enter_context(ZipFile(stack.enter_context(files[0].stream()))))
            yield _choose(files, options)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise UnreadableFile(f"The ZIP is damaged, or packed in an unusual way: {error}") from error


def _choose(files: list[File], options: ImportOptions) -> tuple[str, Reading]:
    if not files:
        raise UnreadableFile("The ZIP holds no file.")
    formats = {file: _format_of(file, options) for file in files}
    lead = min(files, key=lambda file: [options.format or "", *FORMATS, None].index(formats[file]))
    name = options.format or formats[lead]
    if name is None:
        raise UnreadableFile(f"{lead.name} is in none of the formats {', '.join(FORMATS)}. Save it in one of them.")
    rivals = [file for file in files if file != lead and (name not in _SETS or formats[file] == name)]
    if rivals:
        raise InvalidInput(f"{lead.name} and {rivals[0].name} are no parts of one dictionary. Import one at a time.")
    if (options.columns or options.header is not None) and name not in _TABLES:
        raise InvalidInput(f"{lead.name} is read as {name}, which has no columns to name.")
    return name, Reading(lead, files, options)


def _format_of(file: File, options: ImportOptions) -> str | None:
    if file.base_name == "denotation.csv":
        return "panlex"
    if file.suffix in _BY_SUFFIX and file.suffix != ".dic":  # Toolbox's users choose that name too.
        return _BY_SUFFIX[file.suffix]
    head = file.head().replace(b"\0", b"")
    if name := next((name for name, sign in _BY_CONTENT.items() if re.search(sign, head)), None):
        return name
    if file.suffix in (*_UNREAD, ".aff", ".dic"):
        return _BY_SUFFIX.get(file.suffix)
    return "tsv" if options.columns or options.header or re.search(rb"\S\t+ *\S", head) else "words"
