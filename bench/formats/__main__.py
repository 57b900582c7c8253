"""python -m bench.formats DATA [FIGURE...]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bench.formats import exports, scans, speed
from tests.suite import serving

_FIGURES = {"scans": scans.measure, "exports": exports.measure, "speed": speed.measure}


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds books/ and formats/.")],
    figures: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(_FIGURES)}; by default all.")] = None,
    work: Annotated[Path | None, typer.Option(help="Keep the files here.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving(Path(scratch, "home")) as server:
        for figure in figures or _FIGURES:
            folder = (work or Path(scratch)) / figure
            folder.mkdir(parents=True, exist_ok=True)
            for line in _FIGURES[figure](server, data, folder):
                print(line, flush=True)


typer.run(main)
