import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from xval.system.toolchains.downloads import Pinned


class Mirror(ThreadingHTTPServer):
    """Serves downloads on loopback, and records what was asked for."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.midway = lambda: None

    def offer(self, name, data):
        self.files[f"/{name}"] = data
        return Pinned(f"{self.url}/{name}", hashlib.sha256(data).hexdigest())

    def handle_error(self, request, client_address):
        """A client that is killed midway is no news."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if (data := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2])
        self.server.midway()
        self.wfile.write(data[len(data) // 2 :])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror():
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    """The folder in which toolchains will be installed."""
    monkeypatch.setenv("XVAL_CACHE_DIR", str(tmp_path / "a cache"))
    monkeypatch.delenv("XVAL_TLC_JAR", raising=False)
    return tmp_path / "a cache" / "toolchains"
