"""A PostgreSQL server of the test's own, on a socket in a folder of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path


def find_postgres():
    """The folder of its programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


@contextmanager
def running_postgres():
    """Its URL."""
    programs, user = find_postgres(), "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8", "--username=unshelve", "--auth=trust")
        run("pg_ctl", "-o", f"-F -h '' -k {folder}", "-l", f"{folder}/log", "start")
        try:
            yield f"postgresql+psycopg://unshelve@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
