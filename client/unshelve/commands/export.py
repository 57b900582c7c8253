"""`unshelve export` and `ground-truth`."""

import shutil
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
from unshelve.load_sheets import DELIVERIES, Exported
from unshelve.schemas.documents import Document
from unshelve_core.errors import Conflict, InvalidInput, NotFound, UnreadableFile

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
    delivery, exported = DELIVERIES[catalogue], []
    wanted = parse_formats(",".join(filter(None, [catalogue and delivery.formats, formats])) or delivery.formats)
    with connect() as client, progress_bar("Exporting") as bar:
        documents = _documents(client, project, named)
        for done, (document, stem) in enumerate(zip(documents, _stems(documents, delivery.name), strict=True), 1):
            try:
                names = [name for each in wanted for name in _save(client, document, each, out, stem, layer)]
                exported.append(Exported(document, out, stem, names))
            except (Conflict, UnreadableFile) as error:
                say(f"Passed over: {error}")
            bar.show("Exporting", done / len(documents))
    if exported:
        delivery.write_sheets(out, exported)
        say(f"Wrote {len(exported)} of {len(documents)} documents and {' and '.join(delivery.sheets)} into {out}")
    if not exported or (named and len(exported) < len(documents)):
        raise Conflict(f"{len(documents) - len(exported)} of {len(documents)} documents have no text to export.")


def _documents(client: Client, project: str, named: Sequence[str]) -> list[Document]:
    ids = dict.fromkeys(document_id(client, project, each) for each in named)
    documents = list(map(client.document, ids) if named else client.documents(project))
    if not documents:
        raise NotFound(f"The project {project} has no documents.")
    return documents


def _stems(documents: Sequence[Document], pattern: str) -> list[str]:
    """Documents of one name are told apart by their ids."""
    names = [stem_of(safe_path(each.name) if "{path}" in pattern else safe_name(each.name)) for each in documents]
    counts = Counter(map(str.casefold, names))
    stems = [
        name if counts[name.casefold()] == 1 else f"{name}-{document.id[:8]}"
        for name, document in zip(names, documents, strict=True)
    ]
    return [pattern.format(path=stem, name=stem) for stem in stems]


def _save(client: Client, document: Document, format: Format, out: Path, stem: str, layer: Layer) -> Iterator[str]:
    """The names of the files, as they are written."""
    if isinstance(format, DocumentFormat):
        client.archive.save_export(document.id, format, out / format.file_name(stem), layer)
        yield format.file_name(stem)
        return
    (out / stem).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".") as folder:
        client.archive.save_export(document.id, format, Path(folder, "pages.zip"), layer)
        with zipfile.ZipFile(Path(folder, "pages.zip")) as pages:
            for number, member in enumerate(pages.infolist(), 1):
                if member.filename.endswith(FAILED_SUFFIX):
                    say(f"Failed: {pages.read(member).decode()}")
                    continue
                with pages.open(member) as page, (out / format.file_name(stem, number)).open("wb") as file:
                    shutil.copyfileobj(page, file)
                yield format.file_name(stem, number)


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
