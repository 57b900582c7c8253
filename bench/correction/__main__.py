"""python -m bench.correction DATA [FIGURE...]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bench.correction import commands
from bench.correction.data import english, load

_HELP = "edit:SET, attention:SET, one-source:bribri, table:SET; after training, english:SET, speed:SET."
_DEFAULT = [f"edit:{name}" for name in ("saami", "nenets", "arabic", "icelandic")]


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds pairs/ and bribri/.")],
    figures: Annotated[list[str] | None, typer.Argument(help=_HELP, show_default=" ".join(_DEFAULT))] = None,
    minutes: Annotated[float, typer.Option(help="Of each job; in a table, of each model and round.")] = 5,
    work: Annotated[Path | None, typer.Option(help="Keep the models here.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = (work or Path(scratch)).resolve()
        home.mkdir(parents=True, exist_ok=True)
        for figure in figures or _DEFAULT:
            kind, name = figure.split(":")
            print(f"{figure}: {_measure(kind, name, data, home, minutes)}", flush=True)


def _measure(kind: str, name: str, data: Path, home: Path, minutes: float) -> str:
    lines, project = load(data, name), commands.project_of(name, kind)
    match kind:
        case "table":
            from bench.correction.ablation import table_row

            return table_row(lines, home, 60 * minutes)
        case "speed":
            from bench.correction.speed import speed

            return speed(lines, home, name)
        case "english":
            return commands.english_changed(english(data), home, commands.project_of(name, "edit"))
        case "one-source":
            return commands.accuracy(lines.without_second_sources(), home, project, "attention", minutes)
        case "edit":
            lines = lines.without_second_sources()
    return commands.accuracy(lines, home, project, kind, minutes)


typer.run(main)
