"""Import and look-up in a dictionary of a million entries, and the compiling of an automaton."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from symspellpy import SymSpell, Verbosity

from bench.lexicon.setting import Setting
from bench.lexicon.typing_errors import mistyped
from unshelve_core.messages.lexicon import CompileAutomaton
from unshelve_core.store import Store
from unshelve_lexicon.automata import create_automaton

_ENTRIES, _AUTOMATON_WORDS, _QUERIES = 1_000_000, 200_000, 1000


def look_up(setting: Setting) -> Iterator[str]:
    rng, lexicon, words = Random(0), setting.client.lexicon, _words(setting, _ENTRIES)
    glosses = [row.split("\t")[0] for row in (setting.data / "lexicons/en_gv.tsv").read_text().splitlines()]
    rows = "".join(f"{word}\tn\t{rng.choice(glosses)}\n" for word in words)
    file, started = setting.file("large.tsv", f"headword\tpos\tgloss\n{rows}"), time.perf_counter()
    report = lexicon.import_file(setting.project, file)
    yield f"import of {report.added:,} entries: {time.perf_counter() - started:.1f} s"
    asked = rng.sample(words, _QUERIES)
    wrong = [mistyped(word, rng, edits=rng.choice((1, 2))) for word in asked]
    queries = {"exact": asked, "prefix": [word[: rng.randint(1, 5)] for word in asked], "blind": asked, "fuzzy": wrong}
    for mode, own in {**queries, "gloss": rng.sample(glosses, _QUERIES)}.items():
        yield f"{mode}: {_latency(lambda word, mode=mode: lexicon.look_up(setting.project, word, mode=mode), own)}"
    for mode in ("exact", "fuzzy"):
        started = time.perf_counter()
        results = lexicon.look_up_many(setting.project, queries[mode], mode=mode)
        seconds = time.perf_counter() - started
        found = np.mean(
            [word in [match.form for match in each.matches] for word, each in zip(asked, results, strict=True)]
        )
        yield f"{mode} in one batch: {1000 * seconds / _QUERIES:.2f} ms a word; finds the word for {found:.1%}"
    yield from _symspell(words, wrong)


def _symspell(words: Sequence[str], wrong: Sequence[str]) -> Iterator[str]:
    """With its defaults: distance 2, and prefixes of 7."""
    started, index = time.perf_counter(), SymSpell()
    for word in words:
        index.create_dictionary_entry(word, 1)
    yield f"symspellpy builds its index in {time.perf_counter() - started:.0f} s"
    for verbosity in (Verbosity.ALL, Verbosity.CLOSEST):
        yield f"symspellpy, {verbosity.name}: {_latency(lambda word, v=verbosity: index.lookup(word, v), wrong)}"


def automaton(setting: Setting) -> Iterator[str]:
    request = CompileAutomaton(texts=[], word_list=_words(setting, _AUTOMATON_WORDS))
    with tempfile.TemporaryDirectory() as home:
        started, used = time.perf_counter(), time.process_time()
        info = create_automaton(Store(Path(home)), "large", request)
    seconds = f"{time.perf_counter() - started:.1f} s ({time.process_time() - used:.1f} s of processor time)"
    yield f"{info.words:,} words to {info.states:,} states in {seconds}"


def _latency(ask: Callable[[str], object], words: Sequence[str]) -> str:
    """The first call loads and compiles, and is given apart."""
    times = []
    for word in (words[0], *words):
        started = time.perf_counter()
        ask(word)
        times.append(1000 * (time.perf_counter() - started))
    median, high = np.percentile(times[1:], [50, 95])
    return f"median {median:.1f} ms, 95th percentile {high:.1f} ms (first call {times[0]:.0f} ms)"


def _words(setting: Setting, count: int) -> list[str]:
    """Irish words, and more that a character 4-gram model of them invents. They lie as densely as real ones."""
    real = {word for word in (setting.data / "spelling/irish-pairs.txt").read_text().lower().split() if word.isalpha()}
    following, rng = defaultdict(list), Random(0)
    for word in (f"^^^{word}$" for word in sorted(real)):
        for end in range(3, len(word)):
            following[word[end - 3 : end]].append(word[end])
    words = dict.fromkeys(rng.sample(sorted(real), min(count, len(real))))
    while len(words) < count:
        word = "^^^"
        while word[-1] != "$":
            word += rng.choice(following[word[-3:]])
        words[word[3:-1]] = None
    return rng.sample(list(words), count)
