"""The JPEG copies of a page that viewers show. Each is made when it is first asked for, and holds no metadata."""

import threading
from enum import StrEnum
from io import BytesIO
from pathlib import Path

from unshelve_core.images import picture
from unshelve_gateway.documents.tables import PageRow
from unshelve_gateway.settings import store

_making = threading.Semaphore(2)
"""A large scan takes hundreds of megabytes while it is decoded, and a viewer asks for many thumbnails at once."""


class Derivative(StrEnum):
    IMAGE = "image"
    THUMBNAIL = "thumbnail"

    def size_for(self, page: PageRow) -> tuple[int, int]:
        scale = min((4096 if self is Derivative.IMAGE else 256) / max(page.width, page.height, 1), 1)
        return max(round(page.width * scale), 1), max(round(page.height * scale), 1)

    def key_for(self, page: PageRow) -> str:
        return f"derivatives/{page.scan_id}/{page.index}-{self}.jpg"

    def file_for(self, page: PageRow) -> Path:
        if not store().exists(key := self.key_for(page)):
            with _making:
                if not store().exists(key):
                    store().put(key, self._make(page))
        return store().path(key)

    def _make(self, page: PageRow) -> bytes:
        size, file = self.size_for(page), BytesIO()
        image = picture(store().path(page.scan.key), page.index, "the scan", max(size)).resize(size)
        image.info.clear()
        image.save(file, "JPEG", quality=85)
        return file.getvalue()
