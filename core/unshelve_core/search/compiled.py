"""How the search's inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Machine code that is kept on disk between starts, and lets other threads run."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
