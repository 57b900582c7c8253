"""Files that pair up line by line."""

from unshelve_core.errors import InvalidInput
from unshelve_core.text import tidy


def without_empty_end(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and not tidy(lines[end - 1]):
        end -= 1
    return lines[:end]


def line_by_line(sources: list[str], others: list[str], name: str, remedy: str = "") -> list[str]:
    """One of `others` for each source line. Empty lines at the end of either file need no partner."""
    source_count, other_count = len(without_empty_end(sources)), len(without_empty_end(others))
    if source_count > len(others) or other_count > len(sources):
        raise InvalidInput(
            f"The source has {source_count} lines and the {name} has {other_count}, but they must pair up: "
            f"the {name if other_count < source_count else 'source'} lacks {abs(source_count - other_count)}.{remedy}"
        )
    return (others + [""] * len(sources))[: len(sources)]
