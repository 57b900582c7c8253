"""Real dictionaries in, out in each format, and in again."""

from collections import Counter
from collections.abc import Iterator

from bench.lexicon.setting import Setting
from unshelve_core.errors import UnreadableFile

_FILES = ("lift/*", "daakaka/db.sfm", "daakaka/cldf", "tei/*", "hunspell/*.dic", "panlex/*")
_WHOLE = {"csv": ".csv", "tsv": ".tsv", "xlsx": ".xlsx", "lift": ".lift", "toolbox": ".sfm", "tei": ".tei"}
_WHOLE |= {"cldf": ".zip", "jsonl": ".jsonl"}
_WORDS_ONLY = {"hunspell": ".zip", "words": ".txt"}


def round_trips(setting: Setting) -> Iterator[str]:
    for file in (file for pattern in _FILES for file in sorted((setting.data / "formats/lexicons").glob(pattern))):
        project = setting.another_project(file.name)
        try:
            first, again = (setting.client.lexicon.import_file(project, file) for _ in range(2))
        except UnreadableFile as error:
            yield f"refused: {error}"
            continue
        changed = {name: count for name in _WHOLE | _WORDS_ONLY if (count := _changed(setting, project, name))}
        yield (
            f"{file.name}: {first.records} records, {first.entries} entries, {first.rejected_count} rejected; "
            f"{again.added} added by a second import; changed by export and import: {changed or 'none'}"
        )


def _changed(setting: Setting, project: str, format: str) -> int:
    lexicon, copy = setting.client.lexicon, setting.client.open_project(f"{project}-{format}").name
    lexicon.import_file(
        copy, setting.file(f"export{(_WHOLE | _WORDS_ONLY)[format]}", b"".join(lexicon.export(project, format)))
    )
    if format in _WORDS_ONLY:
        before, after = ({entry.headword for entry in lexicon.entries(each)} for each in (project, copy))
        return len(before - after)
    old, new = (
        Counter(entry.model_dump_json(exclude={"id", "source"}) for entry in lexicon.entries(each))
        for each in (project, copy)
    )
    return max((old - new).total(), (new - old).total())
