"""The errors that a command reports in one line, since a user can mend them."""

from httpx import InvalidURL
from pydantic import ValidationError

from unshelve_core.errors import UnshelveError


def explain(error: Exception) -> str | None:
    """None where the error is a fault in the program, and deserves its traceback."""
    match error:
        case UnshelveError():
            return str(error)
        case OSError():
            return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
        case InvalidURL():
            return f"UNSHELVE_URL is no address: {error}"
        case ValidationError():
            fault = error.errors()[0]
            name = ".".join(map(str, fault["loc"]))
            if fault["type"] == "string_pattern_mismatch":
                return f"{fault['input']!r} cannot be a {name}. Leave out slashes, and any dot or space at its start."
            return f"{name}: {fault['msg']}"
    return None
