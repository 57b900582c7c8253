"""Work that waits in a table, and is taken up in the background."""

import logging
import threading
import time
from collections.abc import Callable

_SECONDS_IDLE = 1
_SECONDS_AFTER_A_FAULT = 5


def keep_doing(chore: Callable[[], object]) -> None:
    """Call it for as long as the program lives. It returns whether it found anything to do."""
    threading.Thread(target=_repeat, args=[chore], name=chore.__name__, daemon=True).start()


def _repeat(chore: Callable[[], object]) -> None:
    while True:
        try:
            if not chore():
                time.sleep(_SECONDS_IDLE)
        except Exception:
            logging.exception("%s failed, and will be tried again", chore.__name__)
            time.sleep(_SECONDS_AFTER_A_FAULT)
