"""What the columns of a table hold: as the user says, as its header says, or as is usual."""

import re
from typing import NamedTuple

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.entries import LANGUAGE_TAG
from unshelve_core.text import lower, tidy

_NAMES = {
    "headword": "headword|head word|lexeme|lexeme form|lemma|word|lx|vernacular|form|term",
    "variants": "variant|alternate|alternative|alternate form|citation form|va",
    "part of speech": "part of speech|parts of speech|pos|ps|word class|category|grammatical info",
    "pronunciation": "pronunciation|ipa|phonetic|ph",
    "sense part of speech": "sense part of speech|sense pos",
    "example translation": "example translation|xe",
    "example": "example|example sentence|xv",
    "gloss": "gloss|glosses|meaning|translation|ge",
    "definition": "definition|de",
    "entry": "entry number",
    "sense": "sense number",
}
_GLOSS_LANGUAGES = {
    "en": "english",
    "es": "spanish|español",
    "fr": "french|français",
    "pt": "portuguese|português",
    "de": "german|deutsch",
    "ru": "russian|русский",
    "id": "indonesian",
    "zh": "chinese",
    "ar": "arabic",
    "hi": "hindi",
}
_IN_A_LANGUAGE = ("gloss", "definition", "example translation")
_SKIP = ("", "-", "skip")


class Column(NamedTuple):
    field: str
    """One of the keys of `_NAMES`, or empty for a column that is not kept."""
    language: str | None = None
    name: str = ""

    @property
    def title(self) -> str:
        title = self.field + " number" * (self.field in ("entry", "sense"))
        return f"{title}:{self.language}" if self.language else title


def column_named(name: str) -> Column:
    """`gloss:en`, `Gloss (en)`, `gloss_en`, `English gloss` and `English` are all the same."""
    name = tidy(name).strip("#\\*: ")
    spoken = " ".join(lower(re.sub(r"[-_:.()\[\]]", " ", name)).split())
    for field, names in _NAMES.items():
        if re.fullmatch(f"(?:{names})s?", spoken):
            return Column(field, None, name)
    for field in _IN_A_LANGUAGE:
        own = f"(?:{_NAMES[field]})"
        for tag, name_of_language in _GLOSS_LANGUAGES.items():
            language = f"(?:{name_of_language})"
            if re.fullmatch(f"{language} {own}|{own} {language}" + f"|{language}" * (field == "gloss"), spoken):
                return Column(field, tag, name)
        spelled = _NAMES[field].replace(" ", "[ _]")
        if tagged := re.fullmatch(
            rf"(?i:{spelled})(?:\s*[:(\[]\s*|[ _](?=[a-z]{{2,3}}\b|x-))({LANGUAGE_TAG})[)\]]?", name
        ):
            return Column(field, tagged[1], name)
    return Column("", None, name)


def columns_given(option: str) -> list[Column]:
    columns = [column_named(name) for name in option.split(",")]
    if unknown := [column.name for column in columns if not column.field and column.name not in _SKIP]:
        fields = ", ".join(Column(field).title for field in _NAMES)
        raise InvalidInput(f"`{unknown[0]}` is no kind of column. Use {fields}, or - to leave one out.")
    if sum(column.field == "headword" for column in columns) != 1:
        raise InvalidInput("Exactly one of the columns must be `headword`.")
    return columns


def is_header(cells: list[str], is_first_full_row: bool) -> bool:
    """One familiar name is enough only at the top, and only a name that is no likely entry: `word` may be a gloss."""
    known = [column for column in map(column_named, cells) if column.field and len(column.name) > 2]
    telling = [column for column in known if column.field in ("headword", "gloss", "definition", "part of speech")]
    if len({(column.field, column.language) for column in known}) >= 2:
        return bool(telling)
    return is_first_full_row and any(
        lower(column.name) not in ("word", "form", "term", "category") or len(cells) == 1 for column in telling
    )


def columns_of_header(cells: list[str], where: str) -> list[Column]:
    """Where no column is named as the headword, it is the first of an unfamiliar name, such as the language's."""
    columns = [column_named(cell) for cell in cells]
    others = [place for place, column in enumerate(columns) if not column.field and column.name]
    others = [place for place in others if lower(columns[place].name) not in ("id", "no", "no.", "nr", "number")]
    headwords = [place for place, column in enumerate(columns) if column.field == "headword"] or others[:1]
    if not headwords:
        raise InvalidInput(
            f"{where}: the header does not tell which column holds the headwords. "
            "Name the columns, as in `--columns gloss,headword`."
        )
    columns = [column._replace(field="variants") if column.field == "headword" else column for column in columns]
    columns[headwords[0]] = Column("headword", None, columns[headwords[0]].name)
    others = [place for place in others if place != headwords[0]]
    if len(others) == 1 and len(columns) == 2:
        columns[others[0]] = Column("gloss", None, columns[others[0]].name)
    return columns
