"""A published document in Mirador, on another origin, in Chromium."""

import io
import shutil
import subprocess
import tarfile

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright

from tests.library import canvas, jpeg, manifest
from tests.mock_server import Answer
from unshelve.schemas.jobs import ImportRequest

MIRADOR = "4.0.0"
CHROMIUM = shutil.which("chromium")
OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-gpu",
]
PAGE = """<!doctype html><meta charset="utf-8"><div id="viewer"></div><script src="mirador.js"></script><script>
Mirador.viewer({id: "viewer", windows: [{manifestId: new URLSearchParams(location.search).get("manifest")}],
  window: {sideBarOpen: true, defaultSidebarPanelWidth: 260, panels: {search: true}}})</script>"""
pytestmark = pytest.mark.skipif(not (CHROMIUM and shutil.which("npm")), reason="This needs Chromium and npm.")


@pytest.fixture
def mirador(cache):
    folder = cache.mkdir("mirador")
    if not (package := folder / f"mirador-{MIRADOR}.tgz").exists():
        subprocess.run(["npm", "pack", "--silent", f"mirador@{MIRADOR}"], cwd=folder, check=True)
    with tarfile.open(package) as files:
        return files.extractfile("package/dist/mirador.min.js").read()


def scan(*lines, red=None):
    """The word `red` is printed in dark red, by which the test knows it on the screen."""
    image, font = Image.new("RGB", (900, 600), "white"), ImageFont.load_default(44)
    for row, line in enumerate(lines):
        for place, word in enumerate(words := line.split()):
            left = 60 + font.getlength("".join(f"{earlier} " for earlier in words[:place]))
            ImageDraw.Draw(image).text((left, 80 + 110 * row), word, (170, 0, 0) if word == red else "black", font)
    return image


def bounds(mask):
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) if len(rows) > 50 else None


def test_the_manifest_opens_in_mirador_and_a_search_highlights_the_right_word(server, project, mock, mirador, tmp_path):
    """The canvases are twice as large as the images, and the word is on the second."""
    scans = (
        scan("The river runs north"),
        scan("In the spring the boats", "bring salmon and timber", "home again", red="salmon"),
    )
    bodies = [{"id": mock.serve(f"/{number}.jpg", jpeg(image)), "type": "Image"} for number, image in enumerate(scans)]
    request = ImportRequest(url=manifest(mock, *(canvas(body, size=(1800, 1200)) for body in bodies)), language="Latin")
    job = server.client.wait(server.client.import_iiif(project, request).id)
    published = server.client.publishing.publish(next(server.client.outcomes(job.id)).document_id)
    mock.serve("/mirador.js", Answer(mirador, headers={"Content-Type": "text/javascript"}))
    viewer = mock.serve(
        f"/?manifest={published.manifest}", Answer(PAGE.encode(), headers={"Content-Type": "text/html"})
    )

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(viewer)
        expect(page.get_by_role("heading", name="Tales").first).to_be_visible(timeout=30_000)
        page.get_by_role("tab", name="Search").click()
        page.get_by_role("combobox").fill("salmon")
        page.keyboard.press("Enter")
        expect(page.get_by_text("and timber home again").last).to_be_visible(timeout=30_000)
        for _ in range(20):
            shot = page.locator(".mirador-osd-container").screenshot()
            red, green, blue = np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int).transpose(2, 0, 1)
            word, highlight = bounds(red - green > 70), bounds((green > 200) & (red > 200) & (green - blue > 40))
            if word is not None and highlight is not None and abs(word - highlight).max() < 25:
                break
            page.wait_for_timeout(250)
        page.screenshot(path=tmp_path / "viewer.png")
    assert word is not None and highlight is not None
    assert abs(word - highlight).max() < 25 < (word[2] - word[0]) / 3
