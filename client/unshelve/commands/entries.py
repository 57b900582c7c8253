"""`unshelve lexicon lookup`, `list`, `add` and `remove`."""

from pathlib import Path
from typing import Any

from unshelve.client import Client
from unshelve.commands.progress import say
from unshelve.commands.server import connect
from unshelve.commands.streams import read_text
from unshelve.schemas.lexicon import MOST_MATCHES_WITH_EXAMPLES, LookUpBatch
from unshelve.uploads import printable
from unshelve_core.decoding import split_lines
from unshelve_core.errors import InvalidInput, NotFound
from unshelve_core.messages.dictionary import Found, Match
from unshelve_core.messages.entries import UNDETERMINED, Entry, Sense


def look_up(words: list[str], project: str, as_json: bool, **settings: Any) -> None:
    """`settings` are the fields of `LookUpSettings`."""
    if unknown := [word for word in words if word.startswith("--")]:
        raise InvalidInput(f"There is no option {unknown[0]}. See `unshelve lexicon lookup --help`.")
    words = [line for line in split_lines(read_text(Path("-"))) if line.strip()] if words == ["-"] else words
    size = MOST_MATCHES_WITH_EXAMPLES // settings["limit"]
    LookUpBatch(words=[], **settings)  # A mistake is told before the suite starts.
    with connect("lexicon") as client:
        client.open_project(project)
        parts = ([printable(word) for word in words[at : at + size]] for at in range(0, len(words), size))
        results = [found for part in parts for found in client.lexicon.look_up_many(project, part, **settings)]
        for found in results:
            print(found.model_dump_json() + "\n" if as_json else _lines(found, len(words) > 1), end="")
        if len(results) == 1 and len(results[0].matches) == settings["limit"] and settings["mode"] != "fuzzy":
            say(f"These are the first {settings['limit']}. --limit gives more.")
        if not any(found.matches for found in results):
            raise NotFound(_nothing_found(client, project, words, settings["mode"]))


def list_entries(project: str, as_json: bool) -> None:
    with connect("lexicon") as client:
        for entry in client.lexicon.entries(project):
            print(entry.model_dump_json() if as_json else entry_line(entry))


def add(
    project: str,
    headword: str,
    glosses: list[str],
    part_of_speech: str,
    variants: list[str],
    language: str | None,
    replace: int | None,
) -> None:
    senses = [Sense(glosses={language or UNDETERMINED: [gloss]}) for gloss in glosses]
    entry = Entry(headword=headword, part_of_speech=part_of_speech, variants=variants, senses=senses)
    with connect("lexicon") as client:
        client.open_project(project)
        kept = client.lexicon.add(project, entry) if replace is None else client.lexicon.edit(project, replace, entry)
    print(entry_line(kept))


def remove(project: str, ids: list[int], source: str | None) -> None:
    if bool(ids) == bool(source):
        raise InvalidInput("Give either the ids of entries, or --source.")
    with connect("lexicon") as client:
        for entry_id in ids:
            client.lexicon.remove(project, entry_id)
        print(f"Removed {client.lexicon.remove_source(project, source) if source else len(ids)} entries.")


def entry_line(entry: Entry) -> str:
    """Headword, part of speech, senses and id, parted by tabs."""
    senses = list(map(_sense, entry.senses))
    numbered = senses if len(senses) < 2 else [f"{number}. {sense}" for number, sense in enumerate(senses, 1)]
    return "\t".join([entry.headword, entry.part_of_speech, " ".join(numbered), f"#{entry.id}" if entry.id else ""])


def _sense(sense: Sense) -> str:
    texts = [*("; ".join(glosses) for glosses in sense.glosses.values()), *sense.definitions.values()]
    return f"({sense.part_of_speech}) " * bool(sense.part_of_speech) + " / ".join(dict.fromkeys(texts))


def _lines(found: Found, is_among_others: bool) -> str:
    """Among several words, each line begins with the one that was asked."""
    lines = [line for match in found.matches for line in _match_lines(match)]
    return (
        "".join(f"{found.word}\t{line}\n" for line in lines or [""])
        if is_among_others
        else "".join(f"{line}\n" for line in lines)
    )


def _match_lines(match: Match) -> list[str]:
    usage, remarks = match.usage, [f"as {match.form}"] * (match.form != match.entry.headword)
    if usage and usage.frequency:
        remarks.append(f"{usage.frequency}{'+' * usage.is_at_least} in the books")
    examples = [f"\tpage {line.page}: {line.text}" for line in (usage.lines if usage else ())]
    return ["\t".join([entry_line(match.entry), *remarks]), *examples]


def _nothing_found(client: Client, project: str, words: list[str], mode: str) -> str:
    if not client.lexicon.summary(project).entries:
        return f"The project {project} has no dictionary yet. Import one with `unshelve lexicon import`."
    others = " Try --mode blind, fuzzy, prefix or gloss." * (mode == "exact")
    return f"There is no entry for {printable(words[0]) if len(words) == 1 else 'these words'}.{others}"
