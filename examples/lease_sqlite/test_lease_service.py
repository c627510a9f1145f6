"""Holds the service to ../lease.py. Run `pytest -s` in examples/."""

import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

from lease import Lease
from lease_service import Held, LeaseService, Stale

import xval


class LeaseDriver:
    def __init__(self, clients: range, duration: int) -> None:
        self.duration = duration
        self.tokens = dict.fromkeys(clients, 0)
        self.now = 1000
        self.folder = TemporaryDirectory()
        self._connect()

    def _connect(self) -> None:
        self.db = sqlite3.connect(Path(self.folder.name, "leases.db"))
        self.db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        self.service = LeaseService(self.db, clock=lambda: self.now)

    def tear_down(self) -> None:
        self.db.close()
        self.folder.cleanup()

    @xval.refuses(Held)
    def acquire(self, client: int) -> dict[str, int]:
        self.tokens[client] = self.service.acquire("report", str(client), self.duration)
        return {"token": self.tokens[client]}

    @xval.refuses(Stale)
    def renew(self, client: int) -> None:
        self.service.renew("report", self.tokens[client], self.duration)

    @xval.refuses(Stale)
    def release(self, client: int) -> None:
        self.service.release("report", self.tokens[client])

    @xval.refuses(Stale)
    def write(self, client: int) -> None:
        self.service.write("report", self.tokens[client], str(client))

    def tick(self) -> None:
        self.now += 1

    def restart(self) -> None:
        self.db.close()
        self._connect()

    def read_state(self) -> dict[str, int | None]:
        owner, value = self.service.owner("report"), self.service.read("report")
        return {
            "holder": None if owner is None else int(owner),
            "writer": None if value is None else int(value),
        }


def test_the_service_follows_the_spec() -> None:
    print(xval.drive(Lease, LeaseDriver))
