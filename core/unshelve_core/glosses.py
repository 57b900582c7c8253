"""What dictionaries and grammars print beside the language that they describe."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Glosses(NamedTuple):
    labels: list[str]
    """Of interlinear glosses, such as `PST`."""
    abbreviations: list[str]
    words: dict[str, list[str]]
    """Common words by language. The commonest are listed several times."""


@cache
def glosses() -> Glosses:
    lists = tomllib.loads(files(__package__).joinpath("glosses.toml").read_text(encoding="utf-8"))
    words = {language: text.split() for language, text in lists["words"].items()}
    return Glosses(lists["labels"].split(), lists["abbreviations"].split(), words)
