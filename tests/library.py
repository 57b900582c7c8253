"""Manifests and images for a mock library."""

import io
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from tests.mock_server import Answer
from tests.suite import page_image

SHARED = Path(__file__).parents[2] / "shared/data/formats"
_VOCABULARIES = re.compile(r"iiif\.io|w3\.org|creativecommons\.org|rightsstatements\.org")


def jpeg(image):
    image.save(file := io.BytesIO(), "JPEG", quality=90)
    return Answer(file.getvalue(), headers={"Content-Type": "image/jpeg"})


def image_of(mock, text):
    """An image of 900 by 300 pixels, as the body of a painting."""
    url = mock.serve(f"/{len(mock.routes)}.jpg", jpeg(page_image(text)))
    return {"id": url, "type": "Image", "width": 900, "height": 300}


def canvas(body, size=(900, 300), label=None, target=""):
    painting = {"type": "Annotation", "motivation": "painting", "body": body, "target": target}
    return {"type": "Canvas", "label": {"none": [label or "-"]}, "width": size[0], "height": size[1]} | {
        "items": [{"type": "AnnotationPage", "items": [painting]}]
    }


def manifest(mock, *canvases, path="/manifest.json", **more):
    """Its URL."""
    items = [{"id": f"{mock.url}{path}/{number}", **each} for number, each in enumerate(canvases, 1)]
    return mock.serve(
        path, {"id": mock.url + path, "type": "Manifest", "label": {"en": ["Tales"]}, "items": items, **more}
    )


def rehosted(file, mock):
    """A real library's file, in which every address but those of vocabularies leads to the mock."""

    def moved(value):
        if isinstance(value, dict):
            return {name: moved(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(moved, value))
        if isinstance(value, str) and value.startswith("http") and not _VOCABULARIES.search(urlsplit(value).netloc):
            return re.sub("^https?://", f"{mock.url}/", value)
        return value

    return moved(json.loads(file.read_text()))
