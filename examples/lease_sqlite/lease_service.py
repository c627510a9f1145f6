"""Leases with fencing tokens, and values that they guard, in one sqlite database.

Each change is a single statement whose WHERE clause is its check, so processes can share the file.
"""

import sqlite3
import time
from collections.abc import Callable

SCHEMA = """
CREATE TABLE IF NOT EXISTS leases (name TEXT PRIMARY KEY, owner TEXT, token INTEGER, expires REAL);
CREATE TABLE IF NOT EXISTS data (name TEXT PRIMARY KEY, value TEXT, fence INTEGER);
"""


class Held(Exception):
    """Someone has the lease."""


class Stale(Exception):
    """The token is no longer good."""


class LeaseService:
    def __init__(self, db: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self._db, self._clock = db, clock
        db.executescript(SCHEMA)

    def acquire(self, name: str, owner: str, seconds: float) -> int:
        """Gives a token that is larger than any before it."""
        now = self._clock()
        with self._db:
            granted = self._db.execute(
                "INSERT INTO leases VALUES (:name, :owner, 1, :until) ON CONFLICT (name) DO UPDATE"
                " SET owner = :owner, token = token + 1, expires = :until WHERE expires <= :now"
                " RETURNING token",
                {"name": name, "owner": owner, "until": now + seconds, "now": now},
            ).fetchone()
        if granted is None:
            raise Held(name)
        return int(granted[0])

    def renew(self, name: str, token: int, seconds: float) -> None:
        now = self._clock()
        self._change(
            "UPDATE leases SET expires = :until"
            " WHERE name = :name AND token = :token AND expires > :now",
            {"name": name, "token": token, "until": now + seconds, "now": now},
        )

    def release(self, name: str, token: int) -> None:
        self._change(
            "UPDATE leases SET expires = 0 WHERE name = :name"
            " AND expires > :now AND token = :token",
            {"name": name, "token": token, "now": self._clock()},
        )

    def owner(self, name: str) -> str | None:
        query = "SELECT owner FROM leases WHERE name = ? AND expires > ?"
        row = self._db.execute(query, (name, self._clock())).fetchone()
        return None if row is None else str(row[0])

    def write(self, name: str, token: int, value: str) -> None:
        if token < 1:
            raise Stale(token)
        self._change(
            "INSERT INTO data VALUES (:name, :value, :token) ON CONFLICT (name) DO UPDATE"
            " SET value = :value, fence = :token WHERE fence <= :token",
            {"name": name, "token": token, "value": value},
        )

    def read(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM data WHERE name = ?", (name,)).fetchone()
        return None if row is None else str(row[0])

    def _change(self, statement: str, values: dict[str, object]) -> None:
        with self._db:
            changed = self._db.execute(statement, values).rowcount
        if not changed:
            raise Stale(values["token"])
