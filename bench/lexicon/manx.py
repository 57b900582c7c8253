"""A Manx language model: bits a word, keystrokes saved, and its checker beside Hunspell (the program `hunspell`)."""

import os
import subprocess
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from bench.lexicon.setting import Setting
from bench.lexicon.typing_errors import mistyped
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import words, writing_of

_SENTENCES_TYPED = 100
_TWO_SLIPS = 0.15


class Error(NamedTuple):
    sentence: str
    start: int
    typed: str
    meant: str


def model_and_checker(setting: Setting) -> Iterator[str]:
    training, test = (_sentences(setting, part) for part in ("train", "test"))
    if setting.develop:
        training, test = [each for number, each in enumerate(training) if number % 5], training[::5]
    models, text = setting.client.language_model, setting.file("manx.txt", "\n".join(training))
    setting.client.lexicon.import_file(setting.project, setting.data / "formats/lexicons/hunspell/gv_GB.dic")
    errors = list(_errors(test))
    for mutations in (None, "manx"):
        model = models.train(setting.project, [text], mutations=mutations)
        score = models.score(setting.project, "\n".join(test))
        yield (
            f"mutation weight {model.mutation_weight}: {score.bits_a_word:.2f} bits a word, {score.unknown_words} of "
            f"{score.words} words unknown, {_keystrokes_saved(setting, test[:_SENTENCES_TYPED]):.1%} keystrokes saved"
        )
        yield from _checker(setting, test, errors)
    yield from _hunspell(setting, training, test, errors)


def _sentences(setting: Setting, part: str) -> list[str]:
    lines = (setting.data / f"treebanks/gv_cadhan-ud-{part}.conllu").read_text().splitlines()
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def _errors(sentences: list[str]) -> Iterator[Error]:
    """Three copies of each sentence, each with one mistyped word of three letters or more."""
    rng, writing = Random(0), writing_of(Orthography())
    for sentence in sentences * 3:
        spans = [
            (start, end) for start, end in writing.spans(sentence) if end - start > 2 and sentence[start:end].isalpha()
        ]
        for start, end in rng.sample(spans, min(len(spans), 1)):
            typed = mistyped(sentence[start:end], rng, edits=1 + (rng.random() < _TWO_SLIPS))
            yield Error(sentence[:start] + typed + sentence[end:], start, typed, sentence[start:end])


def _keystrokes_saved(setting: Setting, sentences: list[str]) -> float:
    """Three suggestions are shown. Taking one is one keystroke, and types the space too."""
    needed = spent = 0
    for own in map(words, sentences):
        for place, word in enumerate(own):
            before = "".join(f"{each} " for each in own[:place])
            for typed in range(len(word) + 1):
                offered = setting.client.language_model.predict(setting.project, before + word[:typed])
                if word in [each.word for each in offered]:
                    break
            needed, spent = needed + len(word) + 1, spent + typed + 1
    return 1 - spent / needed


def _checker(setting: Setting, clean: list[str], errors: list[Error]) -> Iterator[str]:
    check, text = setting.client.language_model.check, "\n".join(each.sentence for each in errors)
    check(setting.project, "x")  # It compiles.
    started = time.perf_counter()
    found = {each.start: each for each in check(setting.project, text)}
    speed, offset, right, real = len(words(text)) / (time.perf_counter() - started), 0, 0, 0
    for error in errors:
        flagged = found.get(offset + error.start)
        is_right = flagged is not None and _is_first(error, flagged.suggestions)
        right, real = right + is_right, real + (is_right and flagged.is_known)
        offset += len(error.sentence) + 1
    alarms, count = check(setting.project, "\n".join(clean)), len(words(" ".join(clean)))
    known = sum(each.is_known for each in alarms)
    yield (
        f"  first suggestion right for {right / len(errors):.1%} of {len(errors)} errors ({real} of them real words); "
        f"flags {len(alarms) / count:.1%} of right words ({known / count:.2%} known ones); {speed:,.0f} words a second"
    )


def _hunspell(setting: Setting, training: list[str], clean: list[str], errors: list[Error]) -> Iterator[str]:
    """It has the same words as the model: those of the word list and of the training text."""
    listed = [entry.headword for entry in setting.client.lexicon.entries(setting.project)]
    known = sorted({*words(" ".join(listed)), *words(" ".join(training))})
    affixes = (setting.data / "formats/lexicons/hunspell/gv_GB.aff").read_text("latin-1")
    setting.file("gv.aff", affixes.replace("ISO8859-1", "UTF-8") + "WORDCHARS '’\n")
    dictionary = setting.file("gv.dic", "\n".join([str(len(known)), *known]))

    def answers(asked: list[str], option: str) -> str:
        command = ["hunspell", option, "-i", "utf-8", "-d", str(dictionary.with_suffix(""))]
        text, environment = "".join(f"^{word}\n" for word in asked), {**os.environ, "LC_ALL": "C.UTF-8"}
        return subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", env=environment, check=True
        ).stdout

    replies = answers([error.typed for error in errors], "-a").split("\n", 1)[1].split("\n\n")[:-1]
    right = sum(
        _is_first(error, reply.partition(": ")[2].split(", ")) for error, reply in zip(errors, replies, strict=True)
    )
    accepted, correct = sum(reply[0] not in "&#" for reply in replies), words(" ".join(clean))
    yield (
        f"Hunspell: first suggestion right for {right / len(errors):.1%}; {accepted} errors are real words; "
        f"flags {len(answers(correct, '-l').split()) / len(correct):.1%} of right words"
    )


def _is_first(error: Error, suggestions: list[str]) -> bool:
    return [each.lower() for each in suggestions[:1]] == [error.meant.lower()]
