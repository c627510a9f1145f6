import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from xval.system.toolchains import network
from xval.system.toolchains.downloads import Pinned


class Mirror(ThreadingHTTPServer):
    """Serves downloads on loopback, and records what was asked for."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.headers = []
        self.faults = []
        """What goes wrong with each of the next requests: a status, or a word of the handler's."""
        self.fault_headers = {}
        self.midway = lambda: None

    def offer(self, name, data):
        self.files[f"/{name}"] = data
        return Pinned(f"{self.url}/{name}", hashlib.sha256(data).hexdigest())

    def handle_error(self, request, client_address):
        """A client that is killed midway is no news."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        server.headers.append(self.headers)
        fault = server.faults.pop(0) if server.faults else None
        if (data := server.files.get(self.path)) is None:
            fault = fault or 404
        if fault == "stall":
            self.rfile.read()  # Until the client gives up.
        elif isinstance(fault, int):
            self.answer(fault, 0, server.fault_headers)
        else:
            self.deliver(data, fault)

    def deliver(self, data, fault):
        asked = self.headers.get("Range") if fault != "no ranges" else None
        rest = data[int(asked.removeprefix("bytes=").removesuffix("-")) :] if asked else data
        self.answer((206 if rest else 416) if asked else 200, len(rest), {})
        self.wfile.write(rest[: len(rest) // 2])
        self.server.midway()
        if fault == "stall midway":
            self.rfile.read()
        elif fault != "cut":
            self.wfile.write(rest[len(rest) // 2 :])

    def answer(self, status, length, headers):
        self.send_response(status)
        for name, value in {"Content-Length": length, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(network, "PAUSES", (0, 0))
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    """The address of a server that cannot be reached."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    """The folder in which toolchains will be installed."""
    monkeypatch.setenv("XVAL_CACHE_DIR", str(tmp_path / "a cache"))
    monkeypatch.delenv("XVAL_TLC_JAR", raising=False)
    return tmp_path / "a cache" / "toolchains"
