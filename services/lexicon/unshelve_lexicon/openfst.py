"""The one import of pynini, which not every platform has."""

from typing import Any

from unshelve_core.errors import NotInstalled


def load_pynini() -> Any:
    try:
        import pynini
    except ImportError as error:
        raise NotInstalled(
            "Compiling an automaton needs pynini, which has wheels for Linux on x86-64 only. "
            "Run the suite with Docker Compose, or install conda-forge's pynini."
        ) from error
    return pynini
