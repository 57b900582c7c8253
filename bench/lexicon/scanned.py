"""The Daakaka dictionary, printed in two columns, degraded, digitized and split into entries again."""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from bench.lexicon.printing import PrintedEntry, print_dictionary
from bench.lexicon.setting import Setting
from unshelve.schemas.jobs import DigitizeRequest, TrainRequest
from unshelve.schemas.lexicon import ExtractRequest
from unshelve.sources import Source
from unshelve_core.messages.dictionary import EntryExample
from unshelve_core.text import tidy

_TRANSCRIBED_PAGES = 2
_NEARLY = 0.9


def daakaka(setting: Setting) -> Iterator[str]:
    """Development uses Sena's entries, and another seed."""
    entries = list(_sena(setting) if setting.develop else _daakaka(setting))
    pages, client = print_dictionary(entries, seed=int(setting.develop)), setting.client
    first, *rest = (page.image for page in pages)
    first.save(book := setting.file("dictionary.tif"), save_all=True, append_images=rest, compression="tiff_lzw")
    (document,) = client.upload(setting.project, [book])
    yield f"{len(entries):,} entries on {len(pages)} pages"
    yield f"untrained, all pages: {_read(setting, document.id, entries, 1)}"
    sources = []
    for number, page in enumerate(pages[:_TRANSCRIBED_PAGES]):
        page.image.save(scan := setting.file(f"{number}.png"))
        sources.append(Source(scan, scan.name, setting.file(f"{number}.gt.txt", "\n".join(page.lines))))
    ids = [each.id for each in client.upload(setting.project, sources)]
    job = client.wait(client.train(setting.project, TrainRequest(documents=ids, minutes=setting.minutes)).id)
    assert job.report, job.problem
    later = entries[sum(page.entries for page in pages[:_TRANSCRIBED_PAGES]) :]
    yield (
        f"trained on {_TRANSCRIBED_PAGES} pages ({job.report.kept}), the others: "
        f"{_read(setting, document.id, later, _TRANSCRIBED_PAGES + 1)}"
    )


def _read(setting: Setting, document_id: str, entries: list[PrintedEntry], first_page: int) -> str:
    client, (headword, part, gloss) = setting.client, next(entry for entry in entries if entry.part_of_speech)
    client.wait(client.digitize(setting.project, DigitizeRequest(documents=[document_id], new_lines=True)).id)
    example = EntryExample(text=f"{headword} {part} {gloss}.", headword=headword, part_of_speech=part, gloss=gloss)
    started = time.perf_counter()
    request = ExtractRequest(document_id=document_id, examples=[example], first_page=first_page, preview=True)
    found = client.lexicon.extract(setting.project, request).preview
    seconds, glosses = time.perf_counter() - started, defaultdict(list)
    for entry in found:
        glosses[entry.headword].append(_plain(";".join(g for sense in entry.senses for g in sense.glosses["und"])))
    counts = Counter[str]()
    for entry in entries:
        likeness = [Levenshtein.normalized_similarity(_plain(entry.gloss), each) for each in glosses[entry.headword]]
        counts.update({"headword": bool(likeness), "near": max([0, *likeness]) >= _NEARLY, "exact": 1 in likeness})
    shares = {name: f"{count / len(entries):.1%}" for name, count in counts.items()}
    return (
        f"{len(found):,} of {len(entries):,} entries found in {seconds:.1f} s; {shares['headword']} headwords exact, "
        f"{shares['near']} with a gloss that is {_NEARLY:.0%} right, {shares['exact']} with the exact gloss"
    )


def _plain(gloss: str) -> str:
    """An entry keeps its glosses apart, so the semicolons between them are gone, and a repeated one."""
    return " ".join(dict.fromkeys(part.strip() for part in gloss.split(";"))).rstrip(".")


def _daakaka(setting: Setting) -> Iterator[PrintedEntry]:
    tables = (setting.data / "formats/lexicons/daakaka/cldf" / name for name in ("entries.csv", "senses.csv"))
    entries, senses = (list(csv.DictReader(table.read_text().splitlines())) for table in tables)
    senses.sort(key=lambda sense: sense["Entry_ID"])
    texts = {
        key: [each["Description"] for each in own] for key, own in groupby(senses, lambda sense: sense["Entry_ID"])
    }
    for entry in entries:
        yield _printed(entry["Headword"], entry["Part_Of_Speech"], texts.get(entry["ID"], []))


def _sena(setting: Setting) -> Iterator[PrintedEntry]:
    project = setting.another_project("sena")
    setting.client.lexicon.import_file(project, setting.data / "formats/lexicons/lift/Sena.lift")
    for entry in setting.client.lexicon.entries(project):
        texts = [text for sense in entry.senses for text in (*sense.glosses.get("en", ()), sense.definitions.get("en"))]
        if any(texts):
            yield _printed(entry.headword, entry.part_of_speech[:4].lower().strip(), list(filter(None, texts)))


def _printed(headword: str, part_of_speech: str, texts: list[str]) -> PrintedEntry:
    glosses = dict.fromkeys(tidy(part) for text in texts for part in text.split(";"))
    return PrintedEntry(tidy(headword), tidy(part_of_speech), "; ".join(filter(None, glosses)).rstrip("."))
