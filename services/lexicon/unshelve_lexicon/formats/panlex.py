"""A PanLex snapshot. Its tables are far too large for memory, so each is read once, for two languages' rows."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator

from unshelve_core.errors import InvalidInput, UnreadableFile
from unshelve_lexicon.dictionary.drafts import Draft, SenseDraft
from unshelve_lexicon.formats.files import Reading


def read(reading: Reading) -> Iterator[Draft]:
    """An entry for each expression. Its glosses share a meaning with it, and those that share most come first."""
    language, gloss_language = reading.options.language, reading.options.gloss_language or "eng"
    if not language:
        raise InvalidInput("Name the language to take from PanLex, as in `--language wol --gloss-language eng`.")
    own, other = _varieties(reading, language), _varieties(reading, gloss_language)
    headwords, glosses = dict[str, str](), dict[str, str]()
    for expression, variety, text in _rows(reading, "expr.csv", "id", "langvar", "txt"):
        if variety in own or variety in other:
            (headwords if variety in own else glosses)[expression] = text
    meanings, translations = defaultdict(list), defaultdict(list)
    for meaning, expression in _rows(reading, "denotation.csv", "meaning", "expr"):
        if expression in headwords:
            meanings[expression].append(meaning)
        elif expression in glosses:
            translations[meaning].append(glosses[expression])
    for expression, headword in headwords.items():
        counts = Counter(gloss for meaning in meanings[expression] for gloss in translations.get(meaning, ()))
        sense = SenseDraft([(gloss_language, gloss) for gloss, _ in counts.most_common()])
        yield Draft(reading.file.source(), headword, senses=[sense], is_distinct=False)


def _varieties(reading: Reading, code: str) -> set[str]:
    """`wol` is all varieties of Wolof, and `wol-000` is one."""
    rows = _rows(reading, "langvar.csv", "id", "lang_code", "var_code")
    found = {variety for variety, language, number in rows if code in (language, f"{language}-{number:0>3}")}
    if not found:
        raise InvalidInput(f"The snapshot has no language {code}. PanLex uses ISO 639-3, such as wol or eng-000.")
    return found


def _rows(reading: Reading, name: str, *columns: str) -> Iterator[list[str]]:
    file = reading.beside(name)
    if file is None:
        raise UnreadableFile(f"A PanLex snapshot holds {name}, and this one does not.")
    with io.TextIOWrapper(file.stream(), encoding="utf-8-sig", newline="") as text:
        rows = csv.reader(text)
        try:
            places = list(map(next(rows, []).index, columns))
            yield from ([row[place] for place in places] for row in rows if row)
        except (ValueError, IndexError, csv.Error) as error:
            expected = f"UTF-8 text with the columns {', '.join(columns)}"
            raise UnreadableFile(f"{file.name}, line {rows.line_num}: expected {expected}.") from error
