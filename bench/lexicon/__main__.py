"""python -m bench.lexicon DATA [FIGURE...]"""

import pkgutil
from pathlib import Path
from typing import Annotated

import typer

from bench.lexicon.setting import Setting
from unshelve.commands.server import connect
from unshelve_core.store import new_id

_FIGURES = {
    "formats": "formats:round_trips",
    "speed": "speed:look_up",
    "automaton": "speed:automaton",
    "commands": "commands:small_and_large",
    "rules": "spelling:rules",
    "slovene": "spelling:slovene",
    "icelandic": "spelling:icelandic",
    "irish": "spelling:irish",
    "manx": "manx:model_and_checker",
    "scanned": "scanned:daakaka",
}


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds formats/, spelling/ and treebanks/.")],
    figures: Annotated[list[str] | None, typer.Argument(help=", ".join(_FIGURES), show_default="all")] = None,
    develop: Annotated[bool, typer.Option(help="Use development data where there is test data.")] = False,
    minutes: Annotated[float, typer.Option(help="Of each training.")] = 5,
) -> None:
    """It uses the suite that the commands would use, so set UNSHELVE_HOME to a scratch folder."""
    with connect("lexicon") as client:
        for figure in figures or _FIGURES:
            project = client.open_project(f"bench-{figure}-{new_id()[:8]}").name
            measure = pkgutil.resolve_name(f"bench.lexicon.{_FIGURES[figure]}")
            for line in measure(Setting(client, project, data, develop, minutes)):
                print(f"{figure}: {line}", flush=True)


app = typer.Typer(pretty_exceptions_enable=False, add_completion=False)
app.command()(main)
app()
