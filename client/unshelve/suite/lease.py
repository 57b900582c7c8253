"""A command's side of the launcher: start the suite or attach to it, and let go of it."""

import fcntl
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from unshelve.suite.home import PROGRAMS, Home

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Suite:
    home: Home
    launcher: int
    """The launcher's process id."""
    addresses: dict[str, tuple[str, int]]

    @property
    def url(self) -> str:
        return "http://{}:{}".format(*self.addresses["gateway"])

    def wake(self, *programs: str) -> None:
        """Have these programs start now, side by side, and not one after the other as each is first called."""
        for program in programs:
            with suppress(ConnectionError):
                socket.create_connection(self.addresses[program]).close()


@contextmanager
def lease(home: Home, host: str = LOOPBACK, port: int = 0) -> Iterator[Suite]:
    """The home's suite, kept running meanwhile. `host` and `port` are the gateway's, if this call starts it."""
    with home.lock_file("users") as users:
        fcntl.flock(users, fcntl.LOCK_SH)  # This waits while an earlier suite shuts down.
        suite = _attach_or_start(home, host, port)
        try:
            yield suite
        finally:
            if _try_lock(users):
                _stop(home)


def _attach_or_start(home: Home, host: str, port: int) -> Suite:
    with home.lock_file("start") as turn, home.lock_file("launcher") as launcher:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if _try_lock(launcher):
            _start(home, launcher, host, port)
        return _running_suite(home)


def _running_suite(home: Home) -> Suite:
    state = json.loads(home.state.read_text())
    return Suite(home, state["launcher"], {name: (host, port) for name, (host, port) in state["addresses"].items()})


def _start(home: Home, lock: IO[bytes], host: str, port: int) -> None:
    """The launcher inherits the lock and the sockets, so calls can be made at once and wait there for an answer."""
    with ExitStack() as opened:
        wanted = {name: (host, port) if name == "gateway" else (LOOPBACK, 0) for name in PROGRAMS}
        sockets = {name: opened.enter_context(socket.create_server(at, backlog=2048)) for name, at in wanted.items()}
        addresses = {name: listener.getsockname() for name, listener in sockets.items()}
        descriptors = [listener.fileno() for listener in sockets.values()]
        log = opened.enter_context(home.log.open("ab"))
        launcher = subprocess.Popen(
            [sys.executable, "-P", "-m", "unshelve.suite.launcher", *map(str, descriptors)],
            env=_environment(home, addresses),
            pass_fds=[lock.fileno(), *descriptors],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=home.folder,
            start_new_session=True,  # Ctrl-C in this command's terminal must not cut off another command.
        )
        home.state.write_text(json.dumps({"launcher": launcher.pid, "addresses": addresses}))


def _environment(home: Home, addresses: dict[str, tuple[str, int]]) -> dict[str, str]:
    urls = {f"UNSHELVE_{name.upper()}_URL": f"http://{host}:{port}" for name, (host, port) in addresses.items()}
    return {**os.environ, **urls, "UNSHELVE_HOME": str(home.folder), "UNSHELVE_SERVICE_TOKEN": secrets.token_hex(24)}


def _stop(home: Home) -> None:
    """Return once the launcher has gone, which it does last."""
    with home.lock_file("launcher") as launcher:
        if not _try_lock(launcher):
            with suppress(ProcessLookupError):
                os.kill(_running_suite(home).launcher, signal.SIGTERM)
            fcntl.flock(launcher, fcntl.LOCK_EX)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
