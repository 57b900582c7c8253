"""The time from upload to exported text, beside plain Tesseract's on the same pages and cores."""

import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from PIL import Image

from bench.reading.books import MODELS, Bench
from tests.suite import Server, processes_of, serving
from unshelve_core.images import decode_page, page_sizes

_PAGES = 200


def booklets(bench: Bench) -> str:
    """No trained model. Tesseract gets the pages ready cut into files, outside its time."""
    files = sorted((bench.books / "african/raw").iterdir())
    pages = []
    for file in files:
        for index in range(len(page_sizes(file, file.name))):
            pages.append(bench.work / f"{file.stem}-{index}.pgm")
            Image.fromarray(decode_page(file, index, file.name)).save(pages[-1])
    stock = _tesseract_seconds(pages, "Latin")
    with serving(bench.home) as server:
        seconds = {engine: _seconds(server, "booklets", files, engine=engine) for engine in (None, "tesseract")}
    ratios = (f"{time:.1f} s, {time / stock:.2f} of it, by {engine or 'default'}" for engine, time in seconds.items())
    return f"{len(pages)} pages; plain Tesseract {stock:.1f} s; {'; '.join(ratios)}"


def trained(bench: Bench, book: str) -> str:
    pages = _cropped_copies(bench, book)
    stock = _tesseract_seconds(pages, MODELS[book])
    with serving(bench.home) as server:
        ours = _seconds(server, book, pages)
    return (
        f"{len(pages) / ours:.1f} pages a second, {stock / ours:.1f} times plain Tesseract's {len(pages) / stock:.2f}"
    )


def memory(bench: Bench, book: str) -> str:
    """The largest program's peak, after one job and again after a job ten times as long."""
    pages, peaks = _cropped_copies(bench, book), []
    with serving(bench.home) as server:
        for job in (pages, 10 * pages):
            _seconds(server, book, job)
            peaks.append(f"{max(map(_peak_megabytes, processes_of(bench.home)))} MB after {len(job)} pages")
    return ", ".join(peaks)


def latency(bench: Bench, book: str) -> str:
    """One page from upload to text, on an idle server and while another project trains."""
    pages = iter(_cropped_copies(bench, book))
    with serving(bench.home) as server, ThreadPoolExecutor(1) as background:

        def median() -> float:
            return statistics.median(_seconds(server, book, [next(pages)]) for _ in range(9))

        idle = median()
        training = background.submit(
            bench.unshelve, "train", bench.books / book / "train", "--project", "busy", "--minutes", "0.7"
        )
        time.sleep(20)
        busy = median()
        training.result()
    return f"{idle:.2f} s a page when idle, {busy:.2f} s during a training"


def _cropped_copies(bench: Bench, book: str) -> list[Path]:
    """The test pages in their own format, each copy cropped differently."""
    copies = []
    for number, path in zip(range(_PAGES), cycle(sorted((bench.books / book / "test").iterdir()))):
        copies.append(bench.work / f"{book}-{number}{path.suffix}")
        if not copies[-1].exists():
            with Image.open(path) as image:
                image.crop((number % 17, number // 17, image.width, image.height)).save(copies[-1])
    return copies


def _seconds(server: Server, project: str, files: list[Path], engine: str | None = None) -> float:
    started = time.monotonic()
    server.client.open_project(project)
    documents, job = server.digitize(project, files, engine=engine)
    if job.status != "finished" or any(outcome.status == "failed" for outcome in server.client.outcomes(job.id)):
        raise RuntimeError(f"The job did not read every page: {job}")
    for document in documents:
        server.client.export(document.id)
    return time.monotonic() - started


def _tesseract_seconds(pages: list[Path], model: str) -> float:
    """Its fastest way: one single-threaded process a core, each loading the model once for its share of the pages."""
    cores = len(os.sched_getaffinity(0))

    def read(core: int) -> None:
        listing = "\n".join(map(str, pages[core::cores])).encode()
        environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
        subprocess.run(
            ["tesseract", "-", "-", "-l", model], input=listing, env=environment, capture_output=True, check=True
        )

    started = time.monotonic()
    with ThreadPoolExecutor(cores) as threads:
        list(threads.map(read, range(cores)))
    return time.monotonic() - started


def _peak_megabytes(process: int) -> int:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024
