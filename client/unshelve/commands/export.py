"""`unshelve export` and `ground-truth`."""

import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from unshelve.choices import Catalogue, DocumentFormat, Layer, PageFormat
from unshelve.client import Client
from unshelve.commands.lookup import document_id
from unshelve.commands.progress import progress_bar, say
from unshelve.commands.server import connect
from unshelve.file_names import FAILED_SUFFIX, safe_name, safe_path, stem_of
from unshelve.load_sheets import DELIVERIES, RECORDS, WORDS, Exported, write_words
from unshelve.schemas.documents import Document
from unshelve.uploads import checksum
from unshelve_core.errors import Conflict, InvalidInput, UnreadableFile

Format = DocumentFormat | PageFormat
_FORMATS: dict[str, Format] = {**{each: each for each in DocumentFormat}, **{each: each for each in PageFormat}}


def parse_formats(listed: str) -> list[Format]:
    names = dict.fromkeys(name.strip().lower() for name in listed.split(","))
    if unknown := [name for name in names if name not in _FORMATS]:
        raise InvalidInput(f"There is no format {unknown[0]!r}. The formats are {', '.join(_FORMATS)}.")
    return [_FORMATS[name] for name in names]


def export(
    named: Sequence[str], out: Path, *, project: str, formats: str | None, catalogue: Catalogue | None, layer: Layer
) -> None:
    delivery = DELIVERIES[catalogue]
    wanted = parse_formats(",".join(filter(None, [catalogue and delivery.formats, formats])) or delivery.formats)
    if catalogue is None:
        _check_sheet(out / RECORDS)
    with connect() as client:
        documents = _documents(client, project, named)
        stems = _stems(documents, delivery.name)
        for document, stem in zip(documents, stems, strict=True):
            _check_originals(client, document, [out / name for name in _file_names(document, stem, wanted)])
        exported = list(_export_each(client, documents, stems, wanted, out, layer))
        has_words = catalogue is Catalogue.MUKURTU and write_words(out, client.lexicon.entries(project))
    if exported:
        delivery.write_sheets(out, exported)
        say(f"Wrote {len(exported)} of {len(documents)} documents and {' and '.join(delivery.sheets)} into {out}")
    if has_words:
        say(f"Wrote the dictionary into {out / WORDS}")
    if not (exported or has_words) or (named and len(exported) < len(documents)):
        raise Conflict(f"{len(documents) - len(exported)} of {len(documents)} documents have no text to export.")
    if left_over := [file for each in exported for file in each.left_over]:
        raise Conflict(
            f"{left_over[0]} is left from an earlier export, and is no page of its document now. "
            "A catalogue could load it, so export into an empty folder."
        )
    if failures := [failure for each in exported for failure in each.failures]:
        raise UnreadableFile("\n".join([f"{len(failures)} pages could not be written:", *failures]))


def _check_sheet(file: Path) -> None:
    """An archive's own list may well have this name."""
    if file.is_file() and not file.read_bytes().partition(b"\n")[0].rstrip().endswith(b",exports"):
        raise InvalidInput(f"{file} would be overwritten, and no export wrote it. Name another --out.")


def _file_names(document: Document, stem: str, formats: Sequence[Format]) -> Iterator[str]:
    for format in formats:
        if isinstance(format, DocumentFormat):
            yield format.file_name(stem)
        else:
            yield from (format.file_name(stem, number) for number in range(1, document.pages + 1))


def _check_originals(client: Client, document: Document, files: Sequence[Path]) -> None:
    """A page's JPEG may be its original byte for byte, so an earlier export is told from it by its name."""
    if not (present := [file for file in files if file.is_file()]):
        return
    originals = {(safe_name(each.name), each.sha256) for each in client.archive.originals(document.id)}
    names = {name for name, _ in originals}
    for file in present:
        if file.name in names and (file.name, checksum(file)) in originals:
            raise InvalidInput(f"{file} is an original, and would be overwritten by its export. Name another --out.")


def _export_each(
    client: Client, documents: Sequence[Document], stems: Sequence[str], formats: list[Format], out: Path, layer: Layer
) -> Iterator[Exported]:
    with progress_bar("Exporting") as bar:
        for done, (document, stem) in enumerate(zip(documents, stems, strict=True), 1):
            exported = Exported(document, out, stem)
            try:
                for format in formats:
                    _save(client, exported, format, layer)
            except (Conflict, UnreadableFile) as error:
                say(f"Passed over: {error}")
            else:
                yield exported
            bar.show("Exporting", done / len(documents))


def _documents(client: Client, project: str, named: Sequence[str]) -> list[Document]:
    ids = dict.fromkeys(document_id(client, project, each) for each in named)
    return list(map(client.document, ids) if named else client.documents(project))


def _stems(documents: Sequence[Document], pattern: str) -> list[str]:
    """Documents of one name are told apart by their ids."""
    names = [stem_of(safe_path(each.name) if "{path}" in pattern else safe_name(each.name)) for each in documents]
    counts = Counter(map(str.casefold, names))
    stems = [
        name if counts[name.casefold()] == 1 else f"{name}-{document.id[:8]}"
        for name, document in zip(names, documents, strict=True)
    ]
    return [pattern.format(path=stem, name=stem) for stem in stems]


def _save(client: Client, exported: Exported, format: Format, layer: Layer) -> None:
    document, out = exported.document.id, exported.folder
    if isinstance(format, DocumentFormat):
        exported.files.append(name := format.file_name(exported.stem))
        exported.engine = client.archive.save_export(document, format, out / name, layer)
        return
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".") as folder:
        exported.engine = client.archive.save_export(document, format, Path(folder, "pages.zip"), layer)
        _unpack(Path(folder, "pages.zip"), exported, format)
    if (extra := out / format.file_name(exported.stem, exported.document.pages + 1)).exists():
        exported.left_over.append(extra)


def _unpack(file: Path, exported: Exported, format: PageFormat) -> None:
    (exported.folder / exported.stem).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file) as pages:
        for number, member in enumerate(pages.infolist(), 1):
            if member.filename.endswith(FAILED_SUFFIX):
                exported.failures.append(pages.read(member).decode())
            else:
                exported.files.append(name := format.file_name(exported.stem, number))
                (exported.folder / name).write_bytes(pages.read(member))


def ground_truth(out: Path, project: str, format: str) -> None:
    if format not in (PageFormat.ALTO, PageFormat.PAGE):
        raise InvalidInput(f"Ground truth comes as alto or page, not as {format!r}.")
    with connect() as client, progress_bar("Exporting"):
        client.archive.save_ground_truth(project, out, PageFormat(format))
    with zipfile.ZipFile(out) as files:
        names = files.namelist()
    say(f"Wrote {sum(name.endswith('.xml') for name in names)} pages into {out}")
    if "left-out.txt" in names:
        say("Some lines are left out. The file left-out.txt in it has them, with the reason.")
