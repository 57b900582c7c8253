"""`unshelve spelling` and `unshelve language-model`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from unshelve.commands.progress import progress_bar, watch
from unshelve.commands.server import connect
from unshelve.commands.streams import read_text, write
from unshelve.commands.train import TimeLimit, finish
from unshelve_core.decoding import split_lines
from unshelve_core.messages.language_models import MOST_CHARACTERS, ExportModel


def set_rules(file: Path, project: str, columns: str | None) -> None:
    with connect("lexicon") as client:
        client.open_project(project)
        with watch(client, client.spelling.set_rules(project, file, columns)) as states:
            list(states)
        print(f"{client.spelling.standardizer(project).size} rules are in use.")


def learn(file: Path, project: str, columns: str | None, minutes: float) -> None:
    limit = TimeLimit(minutes)
    with connect("lexicon", "postcorrect") as client:
        client.open_project(project)
        finish(client, client.spelling.learn(project, file, columns, limit.minutes_left))


def convert(file: Path, project: str) -> None:
    lines = split_lines(read_text(file))
    with connect("lexicon") as client, progress_bar("Converting"):
        converted = client.spelling.convert(project, lines)
    print("".join(f"{line}\n" for line in converted), end="")


def train_model(project: str, files: list[Path], **options: Any) -> None:
    """`options` are those of `LanguageModels.train`."""
    with connect("lexicon") as client, progress_bar("Counting"):
        client.open_project(project)
        model = client.language_model.train(project, files, **options)
    print(f"Learned from {model.tokens} words of text. The model knows {model.words} different words.")


def score(file: Path, project: str) -> None:
    parts = [text for _, text in _parts(read_text(file))]
    with connect("lexicon") as client:
        scores = [client.language_model.score(project, text) for text in parts]
    words, unknown = sum(each.words for each in scores), sum(each.unknown_words for each in scores)
    print(f"{sum(each.bits for each in scores) / words:.2f} bits a word, over {words} words, {unknown} of them unknown")


def predict(text: str, project: str, limit: int) -> None:
    with connect("lexicon") as client:
        for each in client.language_model.predict(project, text, limit):
            print(f"{each.word}\t{each.probability:.3g}")


def check(file: Path, project: str) -> None:
    parts = list(_parts(read_text(file)))
    with connect("lexicon") as client, progress_bar("Checking"):
        for line, text in parts:
            done = 0
            for each in client.language_model.check(project, text):
                line, done = line + text.count("\n", done, each.start), each.start
                column, kind = each.start - text.rfind("\n", 0, each.start), "unlikely" if each.is_known else "unknown"
                print(f"{line}:{column}\t{each.word}\t{kind}\t{', '.join(each.suggestions)}")


def export_model(project: str, format: str, characters: bool, out: Path | None) -> None:
    request = ExportModel.model_validate({"format": format, "unit": "characters" if characters else "words"})
    with connect("lexicon") as client:
        write([client.language_model.export(project, request.format, request.unit)], out)


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """As many whole lines as one request takes, with the number of the first."""
    first, lines, size = 1, list[str](), 0
    for number, line in enumerate(split_lines(text), 1):
        if lines and size + len(line) >= MOST_CHARACTERS:
            yield first, "\n".join(lines)
            first, lines, size = number, [], 0
        lines.append(line)
        size += len(line) + 1
    yield first, "\n".join(lines)
