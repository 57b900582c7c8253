"""`unshelve serve`."""

import fcntl
from contextlib import suppress

from unshelve.commands.progress import say
from unshelve.commands.server import local_suite
from unshelve_core.errors import Conflict, Unavailable


def serve(host: str, port: int) -> None:
    with suppress(KeyboardInterrupt), local_suite("ocr", host=host, port=port) as suite:
        if port not in (0, suite.addresses["gateway"][1]):
            raise Conflict(
                f"The suite of {suite.home.folder} is already running, at {suite.url}. "
                "Use that address, wait for the other command to end, or set another UNSHELVE_HOME."
            )
        print(f"Serving at {suite.url}", flush=True)
        say(f"The API's page is {suite.url}/docs\nThe key is in {suite.home.key}\nThe log is {suite.home.log}")
        with suite.home.lock_file("launcher") as launcher:
            fcntl.flock(launcher, fcntl.LOCK_SH)  # The launcher holds this lock for as long as it lives.
        raise Unavailable(f"The suite has stopped. The cause may be at the end of {suite.home.log}.")
