"""What a corrector is trained on, read from the files that a user sends."""

import re

from unshelve_core.messages.postcorrect import Architecture, PreparedPairs
from unshelve_core.page import Frozen
from unshelve_core.text import decode, split_lines, tidy
from unshelve_gateway.documents.intake import Upload


class Material(Frozen):
    source_name: str
    pairs: PreparedPairs
    unlabeled: list[str]
    word_list: list[str]
    architecture: Architecture
    share_attention: bool


def lines_of(upload: Upload | None) -> list[str]:
    return split_lines(decode(upload.small_content(), upload.name)) if upload else []


def unlabeled_lines(upload: Upload | None) -> list[str]:
    return [line for line in map(tidy, lines_of(upload)) if line]


def listed_words(upload: Upload | None) -> list[str]:
    """Each line of a word list, or the first column of a dictionary: its glosses are another language."""
    return [re.split(r"[\t,;]", line, maxsplit=1)[0] for line in lines_of(upload)]
