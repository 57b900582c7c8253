"""A command's text in, and its file out."""

import sys
from collections.abc import Iterable
from pathlib import Path

from unshelve_core.decoding import decode


def read_text(file: Path) -> str:
    """`-` is standard input."""
    is_piped = str(file) == "-"
    return decode(sys.stdin.buffer.read() if is_piped else file.read_bytes(), "The input" if is_piped else str(file))


def write(chunks: Iterable[bytes], out: Path | None) -> None:
    """A file is replaced only by a whole one."""
    if out is None:
        sys.stdout.buffer.writelines(chunks)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f".{out.name}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
