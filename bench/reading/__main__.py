"""python -m bench.reading BOOKS [FIGURE...]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bench.reading import accuracy, speed
from bench.reading.books import MODELS, Bench

_HELP = f"A book ({', '.join(MODELS)}), BOOK:LINES, booklets, or after a book speed:, memory: or latency:BOOK."


def main(
    books: Annotated[Path, typer.Argument(help="The folder of books, each with train/, raw/, test/ and truth/.")],
    figures: Annotated[list[str] | None, typer.Argument(help=_HELP, show_default="saami greek booklets")] = None,
    minutes: float = 10,
    raw: Annotated[bool, typer.Option(help="Give raw/ to the training as untranscribed pages.")] = False,
    work: Annotated[Path | None, typer.Option(help="Keep the models and the output here.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(books, work or Path(scratch))
        for figure in figures or ("saami", "greek", "booklets"):
            match figure.split(":"):
                case ["booklets"]:
                    result = speed.booklets(bench)
                case ["speed", book]:
                    result = speed.trained(bench, book)
                case ["memory", book]:
                    result = speed.memory(bench, book)
                case ["latency", book]:
                    result = speed.latency(bench, book)
                case [book, *lines]:
                    result = accuracy.measure(bench, book, minutes, raw, int(lines[0]) if lines else None)
            print(f"{figure}: {result}", flush=True)


typer.run(main)
