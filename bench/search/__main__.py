"""python -m bench.search TEXT HOME [--pages N]

With UNSHELVE_DATABASE_URL set, it uses that database, which must be empty where HOME is new.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import httpx
import typer

from bench.search.corpus import PROJECT, build
from unshelve_core.text import words

Parameters = dict[str, str]


def kinds(running: list[str], chance: random.Random) -> dict[str, Callable[[], Parameters]]:
    """A word of the text is drawn by its frequency, and one of the vocabulary evenly, so it is mostly a rare one."""
    counts = Counter(running)
    vocabulary, commonest = list(counts), [word for word, _ in counts.most_common(50)]

    def phrase() -> str:
        start = chance.randrange(len(running))
        return " ".join(running[start : start + chance.randint(2, 4)])

    def either() -> str:
        return chance.choice(chance.choice([running, vocabulary]))

    return {
        "word of the text": lambda: {"q": chance.choice(running)},
        "word of the vocabulary": lambda: {"q": chance.choice(vocabulary)},
        "absent word": lambda: {"q": chance.choice(vocabulary) + "qx"},
        "phrase of the text": lambda: {"q": phrase()},
        "any 2 or 3 of the 50 commonest words": lambda: {"q": " ".join(chance.sample(commonest, chance.randint(2, 3)))},
        "prefix of 1 to 6 letters": lambda: {"q": either()[: chance.randint(1, 6)] + "*"},
        "phrase that ends in a prefix": lambda: {"q": phrase()[:-1].strip() + "*"},
        "word, blind to diacritics": lambda: {"q": either(), "match": "plain"},
        "word, fuzzy": lambda: {"q": either(), "match": "fuzzy"},
        "phrase, fuzzy": lambda: {"q": phrase(), "match": "fuzzy"},
        "word in one document": lambda: {"q": either(), "in": "document"},
    }


def measure(http: httpx.Client, running: list[str], queries: int) -> None:
    chance, everything = random.Random(1), []
    documents = [each["id"] for each in http.get(f"/projects/{PROJECT}/documents?limit=1000").json()["items"]]

    def ask(parameters: Parameters) -> tuple[float, int]:
        scope = f"/documents/{chance.choice(documents)}" if parameters.pop("in", None) else f"/projects/{PROJECT}"
        started = time.perf_counter()
        reply = http.get(f"{scope}/search", params=parameters).raise_for_status()
        return 1000 * (time.perf_counter() - started), len(reply.json()["items"])

    print(f"The first fuzzy search, which loads the vocabulary: {ask({'q': 'first', 'match': 'fuzzy'})[0]:.0f} ms")
    for name, draw in kinds(running, chance).items():
        times, hits = zip(*(ask(draw()) for _ in range(queries)), strict=True)
        everything += times
        print(f"{name:38} {_summary(times)}, {statistics.mean(hits):4.1f} hits")
    print(f"{'all':38} {_summary(everything)}")


def _summary(times: list[float] | tuple[float, ...]) -> str:
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {median:5.1f} ms, 95th percentile {high:5.1f} ms, slowest {max(times):6.1f} ms"


def main(
    text: Annotated[Path, typer.Argument(help="Running text, from which the pages are made.")],
    home: Annotated[Path, typer.Argument(help="It is built if it is new, and kept.")],
    pages: int = 100_000,
    queries: Annotated[int, typer.Option(help="Of each kind.")] = 200,
) -> None:
    content, environment = text.read_text(), {**os.environ, "UNSHELVE_HOME": str(home)}
    if not home.exists():
        print(f", indexed in {1000 * build(home, content.split(), pages) / pages:.1f} ms each")
    command = [sys.executable, "-m", "unshelve", "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = server.stdout.readline().decode().split()[-1]
            headers = {"Authorization": f"Bearer {(home / 'key').read_text().strip()}"}
            with httpx.Client(base_url=f"{url}/v1", headers=headers, timeout=120, trust_env=False) as http:
                measure(http, words(content), queries)
        finally:
            server.terminate()


typer.run(main)
