"""The launcher's process. Its arguments are the descriptors of the five programs' listening sockets."""

import fcntl
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

from unshelve.suite.home import PROGRAMS, Home

_SECONDS_TO_EXIT = 2
_SECONDS_BETWEEN_FAILED_STARTS = 5
_CANNOT_START = 1, 3
"""The exit codes of an uncaught exception, and of uvicorn when an app's start-up fails."""


class Program:
    def __init__(self, name: str, descriptor: int, home: Home) -> None:
        self._name = name
        self._home = home
        self._listener = socket.socket(fileno=descriptor)
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()

    def supervise(self) -> None:
        """Start the program whenever a call waits at its socket and nothing is there to take it."""
        while select.select([self._listener], [], []):
            with self._starting:
                process = self._process = self._spawn()
            with process:
                code = process.wait()
            self._kill_group()
            if code in _CANNOT_START:
                self._refuse_calls()

    def ask_to_exit(self) -> None:
        self._starting.acquire()  # Never released: nothing starts after this.
        if self._process:
            self._process.terminate()

    def see_off(self, deadline: float) -> None:
        while self._process and self._process.returncode is None and time.monotonic() < deadline:
            time.sleep(0.005)
        self._kill_group()

    def _spawn(self) -> subprocess.Popen[bytes]:
        descriptor = self._listener.fileno()
        command = [sys.executable, "-P", "-m", "unshelve.suite.program", self._name, str(descriptor)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[descriptor], process_group=0)

    def _kill_group(self) -> None:
        """Workers and Tesseract processes end with their program."""
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def _refuse_calls(self) -> None:
        """Answer for a program that cannot start, whose callers would otherwise wait for ever."""
        detail = f"The {self._name} program cannot start. The cause is at the end of {self._home.log}."
        body = json.dumps({"title": "Cannot start", "status": 503, "detail": detail, "code": "unavailable"})
        head = "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/problem+json\r\nConnection: close"
        until = time.monotonic() + _SECONDS_BETWEEN_FAILED_STARTS
        while select.select([self._listener], [], [], max(until - time.monotonic(), 0))[0]:
            with suppress(OSError), self._listener.accept()[0] as caller:
                caller.settimeout(1)
                caller.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
                while caller.recv(65536):  # Closing with a request unread would reset the connection.
                    pass


def _exit_when_unused(home: Home) -> None:
    with home.lock_file("users") as users:
        fcntl.flock(users, fcntl.LOCK_EX)
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait()  # The lock keeps new commands waiting until this process has gone.


def main() -> None:
    home = Home.from_environment()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    programs = [Program(name, int(descriptor), home) for name, descriptor in zip(PROGRAMS, sys.argv[1:], strict=True)]
    for program in programs:
        threading.Thread(target=program.supervise, daemon=True).start()
    threading.Thread(target=_exit_when_unused, args=(home,), daemon=True).start()
    while not stopping.wait(1):
        pass
    for program in programs:
        program.ask_to_exit()
    deadline = time.monotonic() + _SECONDS_TO_EXIT
    for program in programs:
        program.see_off(deadline)
    os._exit(0)


if __name__ == "__main__":
    main()
