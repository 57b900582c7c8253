"""Each page of each sample scan, against a plain copy that other programs made and Tesseract set upright."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tests.suite import Server
from unshelve.sources import find_scans
from unshelve_core.error_rates import error_rates

_TRUTHS = {
    r"linn|ccitt|jbig2|cardinal|skew": "ocrmypdf/linn.txt",
    r"phototest(\.|-)": "tesseract-test/phototest.gold.txt",
    r"eurotext": "tesseract-test/eurotext.txt",
}
_LEAST_SURE_TURN = 2


def measure(server: Server, data: Path, work: Path) -> Iterator[str]:
    folder, project = data / "formats/scans", server.client.open_project("scans").name
    sources = find_scans([folder]).scans
    documents, job = server.digitize(project, sources)
    outcomes = list(server.client.outcomes(job.id))
    counts = dict(Counter(each.status for each in outcomes))
    yield f"{len(sources)} files, {sum(each.pages for each in documents)} pages: {counts}"
    read = [each for each in outcomes if each.page]
    copies, _ = server.digitize(project, [_copy(folder / each.name, each.page, work) for each in read])
    for outcome, copy in zip(read, copies, strict=True):
        text, plain = server.client.page(outcome.document_id, outcome.page).text, server.client.page(copy.id, 1).text
        line = f"{outcome.name} {outcome.page}: {outcome.status}, {len(text)} characters against {len(plain)}"
        line += f", {error_rates([(text, plain)]).cer:.1f}% differ" if plain else ""
        for truth in (folder / file for pattern, file in _TRUTHS.items() if re.search(pattern, outcome.name)):
            own, other = (error_rates([(each, truth.read_text())]).cer for each in (text, plain))
            line += f"; CER {own:.2f} against {other:.2f}"
        yield line


def _copy(scan: Path, page: int, work: Path) -> Path:
    copy = work / f"{scan.name}.{page}.png"
    if not copy.exists():
        if scan.suffix == ".pdf":
            pages = "-f", page, "-l", page
            images = [row.split() for row in _run("pdfimages", "-list", *pages, scan).splitlines()[2:]]
            dpi = max((int(row[12]) for row in images), default=300)
            _run("pdftoppm", "-gray", "-png", "-singlefile", "-r", dpi, *pages, scan, copy.with_suffix(""))
        else:
            cv2.imwrite(str(copy), _grey(scan, page))
        Image.open(copy).convert("L").rotate(-_turn(copy), expand=True).save(copy)
    return copy


def _grey(scan: Path, page: int) -> np.ndarray:
    """By OpenCV, where the product uses Pillow. It applies EXIF rotation."""
    if not cv2.imreadmulti(str(scan))[1]:  # It lacks TIFF's old-style JPEG.
        return np.asarray(Image.open(scan).convert("L"))
    grey, whole = (cv2.imreadmulti(str(scan), flags=each)[1][page - 1] for each in (0, cv2.IMREAD_UNCHANGED))
    opacity = whole[..., 3] / np.iinfo(whole.dtype).max if whole.shape[2:] == (4,) and scan.suffix == ".png" else 1
    return (grey.astype(float) * opacity + 255 * (1 - opacity)).astype(np.uint8)


def _turn(image: Path) -> int:
    found = re.search(r"Rotate: (\d+)\nOrientation confidence: ([\d.]+)", _run("tesseract", image, "-", "--psm", 0))
    return int(found[1]) if found and float(found[2]) > _LEAST_SURE_TURN else 0


def _run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout
