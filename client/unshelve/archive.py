"""The client's calls for what an archive holds: documents, their pages and originals, and exports."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from unshelve.choices import DocumentFormat, Layer, PageFormat, TextRole
from unshelve.connection import Connection, path
from unshelve.schemas.custody import Original, Page, PageLabels, PageOrder, Verification
from unshelve.schemas.documents import Description, Document, PageText
from unshelve.sources import Source
from unshelve.uploads import form_files, parts_of, recall, upload


class Archive:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, project: str, sources: Sequence[Source]) -> Iterator[Document]:
        """One document for each source. One that was sent before is not sent again, and gives its earlier document."""
        return (document for batch in upload(self._connection, project, sources, reuse=True) for document in batch)

    def recall(self, project: str, source: Source) -> Document | None:
        """The document that came of the same files under the same name."""
        return recall(self._connection, project, [source])[0]

    def describe(self, document_id: str, description: Description) -> Document:
        """Replace the identifier and all the Dublin Core fields."""
        return self._connection.call("PUT", path("documents", document_id, "description"), Document, description)

    def pages(self, document_id: str) -> Iterator[Page]:
        return self._connection.each(path("documents", document_id, "pages"), Page)

    def label(self, document_id: str, labels: Mapping[str, str | None]) -> None:
        """`labels` go by the pages' ids."""
        body = PageLabels(labels=dict(labels)).model_dump()
        self._connection.send("PATCH", path("documents", document_id, "labels"), json=body)

    def reorder(self, document_id: str, page_ids: Sequence[str]) -> None:
        body = PageOrder(pages=list(page_ids)).model_dump()
        self._connection.send("PUT", path("documents", document_id, "order"), json=body)

    def insert(
        self, document_id: str, sources: Sequence[Source], before: int | None = None, text_as: TextRole | None = None
    ) -> list[Page]:
        """The new pages. Without `before`, they go at the end."""
        form = {name: str(value) for name, value in (("before", before), ("text_as", text_as)) if value}
        with form_files(parts_of(sources)) as files:
            return self._connection.start(path("documents", document_id, "pages"), list[Page], files=files, data=form)

    def replace(self, document_id: str, number: int, scan: Path, language: str | None = None) -> PageText:
        """The page as its new scan reads, with the corrections that it had."""
        address, form = path("documents", document_id, "pages", number, "scan"), {"language": language or ""}
        with form_files([("file", scan.name, scan)]) as files:
            return self._connection.call("PUT", address, PageText, files=files, data=form)

    def remove(self, document_id: str, number: int, with_corrections: bool = False) -> None:
        address = path("documents", document_id, "pages", number)
        self._connection.send("DELETE", address, params={"with_corrections": with_corrections})

    def originals(self, document_id: str) -> Iterator[Original]:
        return self._connection.each(path("documents", document_id, "originals"), Original)

    def verify(self, project: str | None = None) -> Iterator[Verification]:
        """The check of a project's originals or of all, a stretch at a time."""
        params = {"project": project} if project else {}
        while True:
            stretch = self._connection.call("POST", path("originals", "verify"), Verification, params=params)
            yield stretch
            if stretch.next is None:
                return
            params["after"] = stretch.next

    def mend(self, project: str, file: Path) -> str:
        """Send a good copy of a damaged original. It gives the copy's SHA-256."""
        with form_files([("files", file.name, file)]) as files:
            return self._connection.call("POST", path("projects", project, "originals"), list[str], files=files)[0]

    def save_export(
        self, document_id: str, format: DocumentFormat | PageFormat, to: Path, layer: Layer = Layer.HUMAN
    ) -> str:
        """A format that holds one page gives a ZIP file of them all. The result names what made the text."""
        return self._save(path("documents", document_id, "export", format), to, layer=layer)

    def save_page(
        self, document_id: str, number: int, format: PageFormat, to: Path, layer: Layer = Layer.HUMAN
    ) -> None:
        self._save(path("documents", document_id, "pages", number, "export", format), to, layer=layer)

    def save_original(self, document_id: str, sha256: str, to: Path) -> None:
        self._save(path("documents", document_id, "originals", sha256), to)

    def save_ground_truth(self, project: str, to: Path, format: PageFormat = PageFormat.ALTO) -> None:
        """A ZIP file of images with ALTO or PAGE."""
        self._save(path("projects", project, "ground-truth"), to, format=format)

    def _save(self, address: str, to: Path, **params: Any) -> str:
        """The file gets its name once it is whole."""
        to.parent.mkdir(parents=True, exist_ok=True)
        partial = to.with_name(f".{to.name[-60:]}.part")
        try:
            with self._connection.stream(address, params=params) as response, partial.open("wb") as file:
                file.writelines(response.iter_bytes())
            partial.replace(to)
            return unquote(response.headers.get("Unshelve-Engine", ""))
        finally:
            partial.unlink(missing_ok=True)
