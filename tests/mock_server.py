"""A web server on loopback that plays a library or a webhook's receiver."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: object = b""
    """Bytes, a value to send as JSON, or an iterator of bytes to send without a length."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    headers: dict
    body: bytes
    time: float


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        seen = Seen(self.path, {name.lower(): value for name, value in self.headers.items()}, body, time.monotonic())
        self.server.seen.append(seen)
        with suppress(ConnectionError):
            self._send(self.server.answer(self.path))

    do_POST = do_GET

    def _send(self, answer):
        body = json.dumps(answer.body).encode() if isinstance(answer.body, dict) else answer.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in (length | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """`routes` has for each path an answer, or a list of them to give in turn. The last one stays."""

    def __init__(self, address):
        super().__init__((address, 0), _Handler)
        self.routes, self.seen, self.port = {}, [], self.server_address[1]
        self.url = f"http://{address}:{self.port}"
        self.otherwise = lambda path: Answer(status=404)

    def answer(self, path):
        given = self.routes[path] if path in self.routes else self.otherwise(path)
        if isinstance(given, list):
            given = given.pop(0) if len(given) > 1 else given[0]
        return given if isinstance(given, Answer) else Answer(given)

    def handle_error(self, *_):
        """A client that hangs up is what some tests are about."""

    def serve(self, path, answer):
        self.routes[path] = answer
        return self.url + path

    @property
    def paths(self):
        return [seen.path for seen in self.seen]


@contextmanager
def mock_server(address="127.0.0.1", tls=None):
    with MockServer(address) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def redirect(url):
    return Answer(status=302, headers={"Location": url})
