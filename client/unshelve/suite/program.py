"""One program's process. Its arguments are its name and the descriptor of its listening socket."""

import gc
import os
import signal
import socket
import sys
import threading


def _die_with_launcher() -> None:
    """Standard input is a pipe from the launcher, which ends when the launcher does."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    import uvicorn

    threading.Thread(target=_die_with_launcher, daemon=True).start()
    listener = socket.socket(fileno=int(sys.argv[2]))
    listener.set_inheritable(False)
    server = uvicorn.Server(
        uvicorn.Config(
            f"unshelve_{sys.argv[1]}.app:create_app",
            factory=True,
            ws="none",
            log_level="warning",
            timeout_keep_alive=75,  # Longer than any client's, so that no call meets a connection as it closes.
            timeout_graceful_shutdown=1,
        )
    )
    server.run(sockets=[listener])
    sys.exit(0 if server.started else 1)


if __name__ == "__main__":
    main()
