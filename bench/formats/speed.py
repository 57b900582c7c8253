"""How long a book of 1,000 full pages takes to come in and to go out, and the gateway's memory meanwhile."""

import os
import re
import shutil
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tests.suite import Server, program_of, until
from unshelve.choices import DocumentFormat, PageFormat
from unshelve.sources import find_scans

_SIZES = 100, 1000


def measure(server: Server, data: Path, work: Path) -> Iterator[str]:
    client, project = server.client, server.client.open_project("speed").name
    scans = find_scans([data / "books/greek/test"]).scans
    documents, _ = server.digitize(project, scans, language="grc")
    pages = [
        (scan.path, client.export_page(each.id, 1, PageFormat.ALTO))
        for scan, each in zip(scans, documents, strict=True)
    ]
    yield f"{sum(len(client.page(each.id, 1).text.split()) for each in documents) // len(pages)} words a page"
    for size in _SIZES:
        book, added = _book(pages, size, work), []
        yield _timed(
            server, f"{size} pages: ZIP with ALTO in", partial(added.extend, client.archive.add(project, book))
        )
        until(lambda: not client.pages_to_index(project), 600)
        for format in (*DocumentFormat, PageFormat.ALTO, PageFormat.PAGE, PageFormat.HOCR):
            save = partial(client.archive.save_export, added[0].id, format, work / "export")
            yield f"{_timed(server, f'{size} pages: {format}', save)}, {(work / 'export').stat().st_size / 1e6:.0f} MB"
        order = [page.id for page in client.archive.pages(added[0].id)][::-1]
        yield _timed(server, f"{size} pages: reorder", partial(client.archive.reorder, added[0].id, order))
        until(lambda: not client.pages_to_index(project), 600)
    yield _timed(server, "1 GB file in", partial(client.upload, project, [_large(scans[0].path, work)]))
    stretches: list = []
    line = _timed(server, "verify", partial(stretches.extend, client.archive.verify()))
    yield f"{line}, {sum(each.files for each in stretches)} files, {sum(each.bytes for each in stretches) / 1e6:.0f} MB"


def _book(pages: list[tuple[Path, bytes]], size: int, work: Path) -> list:
    """Bytes after the image make each page a file of its own."""
    with zipfile.ZipFile(work / f"{size}.zip", "w") as book:
        for number in range(size):
            scan, alto = pages[number % len(pages)]
            book.writestr(f"{number}{scan.suffix}", scan.read_bytes() + f"{size} {number}".encode())
            book.writestr(f"{number}.xml", alto + b" " * number)
    return find_scans([work / f"{size}.zip"]).scans


def _large(scan: Path, work: Path) -> Path:
    large = Path(shutil.copyfile(scan, work / f"large{scan.suffix}"))
    os.truncate(large, 10**9)
    return large


def _timed(server: Server, name: str, act: Callable[[], object]) -> str:
    process = Path(f"/proc/{program_of(server.home, 'gateway')}")
    (process / "clear_refs").write_text("5")  # It sets the peak back to the present size.
    before, cpu, start = _megabytes(process, "VmRSS"), _cpu_seconds(process), time.perf_counter()
    act()
    seconds, cpu = time.perf_counter() - start, _cpu_seconds(process) - cpu
    return (
        f"{name}: {seconds:.2f} s ({cpu:.2f} s of the gateway's CPU), peak +{_megabytes(process, 'VmHWM') - before} MB"
    )


def _megabytes(process: Path, name: str) -> int:
    return int(re.search(rf"{name}:\s+(\d+)", (process / "status").read_text())[1]) // 1024


def _cpu_seconds(process: Path) -> float:
    return sum(map(int, (process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")
