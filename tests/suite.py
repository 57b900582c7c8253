"""The real suite as the tests start it, and small pages for it to read."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from PIL import Image, ImageDraw, ImageFont

from unshelve import Client
from unshelve.schemas.jobs import DigitizeRequest

UNSHELVE = [sys.executable, "-m", "unshelve"]


def environment(home, **more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("UNSHELVE_")}
    only_mocks = {"UNSHELVE_OUTGOING_HOSTS": "127.0.0.1", "UNSHELVE_OUTGOING_PUBLIC": "false"}
    return {**inherited, **only_mocks, "UNSHELVE_HOME": str(home), **more}


def run_command(*arguments, env, program=UNSHELVE, cwd=None):
    command = [*program, *map(str, arguments)]
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)


@dataclass
class Server:
    home: Path
    process: subprocess.Popen
    url: str
    key: str
    client: Client
    http: httpx.Client

    def command(self, *arguments):
        return run_command(*arguments, env=environment(self.home, UNSHELVE_URL=self.url, UNSHELVE_KEY=self.key))

    def start_digitizing(self, project, scans, **options):
        documents = self.client.upload(project, scans)
        request = DigitizeRequest(documents=[document.id for document in documents], **options)
        return documents, self.client.digitize(project, request)

    def digitize(self, project, scans, **options):
        documents, job = self.start_digitizing(project, scans, **options)
        return documents, self.client.wait(job.id)


@contextmanager
def serving(home, **settings):
    variables = environment(home, **settings)
    process = subprocess.Popen([*UNSHELVE, "serve", "--port", "0"], env=variables, stdout=subprocess.PIPE)
    with process:
        try:
            url = process.stdout.readline().decode().split()[-1]
            key = (home / "key").read_text().strip()
            http = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120, trust_env=False)
            with Client(url, key) as client, http:
                yield Server(home, process, url, key, client, http)
        finally:
            process.terminate()


def processes_of(home):
    """The launcher of a home and all that it started, as {process id: command line}."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            variables = (folder / "environ").read_bytes().split(b"\0")
            launched = any(variable.startswith(b"UNSHELVE_SERVICE_TOKEN=") for variable in variables)
            if launched and f"UNSHELVE_HOME={home}".encode() in variables:
                found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
    return found


def program_of(home, name):
    """The process id of one of the five programs, or None where it is not running."""
    launcher = json.loads((home / "suite/state.json").read_text())["launcher"]
    for pid, command in processes_of(home).items():
        with suppress(OSError):
            if (
                f"unshelve.suite.program {name} " in command
                and f"PPid:\t{launcher}\n" in Path(f"/proc/{pid}/status").read_text()
            ):
                return pid
    return None


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "What the test waited for did not happen."
        time.sleep(0.05)
    return result


def page_image(*lines):
    image = Image.new("L", (900, 120 + 60 * max(len(lines), 3)), 255)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((60, 60 + 60 * number), line, font=ImageFont.load_default(36), fill=0)
    return image


def write_scan(path, *pages):
    """A file with one page for each text, whose lines are parted by line feeds."""
    first, *rest = (page_image(*text.splitlines()) for text in pages)
    path.parent.mkdir(parents=True, exist_ok=True)
    first.save(path, **({"save_all": True, "append_images": rest} if rest else {}))
    return path


def numbered_pages(count):
    return [f"This is page {100 + number}\nof the long book" for number in range(count)]
