"""python -m bench.access [--libraries FOLDER]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bench.access import timings
from bench.access.libraries import import_all
from tests.mock_server import mock_server
from tests.suite import serving


def main(
    libraries: Annotated[Path | None, typer.Option(help="Import the manifests in its v2/ and v3/ instead.")] = None,
    pages: Annotated[int, typer.Option(help="Of the large document.")] = 2000,
) -> None:
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as server, mock_server() as mock:
        if libraries:
            import_all(libraries, server, mock)
            return
        for size in ((2000, 3000), (8000, 12000)):
            timings.of_a_scan(server, size, Path(home))
        for count in (1, 2, pages // 10):
            timings.of_an_import(server, mock, count)
        for count in (2, pages):
            timings.of_a_document(server, count)


typer.run(main)
