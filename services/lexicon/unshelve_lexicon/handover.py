"""Files that come from the gateway and go to it, through the store."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from unshelve_core.messages.dictionary import StoredFile, file_key
from unshelve_core.store import Store, new_id
from unshelve_lexicon.formats.files import File


def received(store: Store, file: StoredFile) -> File:
    return File.at(store.path(file_key(file.id)), file.name)


def hand_over(store: Store, suffix: str, write: Callable[[Path], object]) -> StoredFile:
    """The file's name is only its suffix, since the gateway knows what to call it."""
    file = StoredFile(id=new_id(), name=suffix)
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "file"))
        store.put(file_key(file.id), Path(folder, "file"))
    return file
