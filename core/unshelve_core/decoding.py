"""From a user's file to lines of text. The client uses it too, so it needs only the standard library."""

import re

from unshelve_core.errors import UnreadableFile


def split_lines(text: str) -> list[str]:
    """Lines as an editor shows them: unlike `str.splitlines`, a form feed or U+2028 does not end one."""
    lines = re.split(r"\r\n?|\n", text)
    return lines[:-1] if lines[-1] == "" else lines


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a user's file, which must be UTF-8 unless the user names its encoding."""
    try:
        text = content.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(
            f"{name} is not {encoding or 'UTF-8'} text (see line {line}). Save it as UTF-8."
        ) from error
    except (LookupError, ValueError) as error:
        raise UnreadableFile(f"{encoding} is no known encoding. Examples are cp1252, latin-1 and utf-16.") from error
    if "\0" in text:
        raise UnreadableFile(f"{name} is not UTF-8 text: it holds zero bytes, as UTF-16 does. Save it as UTF-8.")
    return text
