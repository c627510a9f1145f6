"""Transactions that pass along a chain of servers, each of which holds some of the keys."""

from dataclasses import dataclass
from typing import NewType

from xval import (
    Nodes,
    Spec,
    action,
    initial,
    instance,
    invariant,
    parameter,
    proper_end,
    require,
)

Transaction = NewType("Transaction", int)
Server = NewType("Server", int)
Key = NewType("Key", int)


@dataclass(frozen=True)
class Read:
    reader: Transaction
    key: Key
    writer: Transaction | None


class ChainTransactions(Spec):
    """A transaction's number is its timestamp. It aborts where a later one has come first."""

    transactions: Nodes[Transaction] = parameter()
    servers: Nodes[Server] = parameter()
    keys: Nodes[Key] = parameter()
    home: dict[Key, Server] = parameter()
    reads: dict[Transaction, frozenset[Key]] = parameter()
    writes: dict[Transaction, frozenset[Key]] = parameter()

    passed: dict[Transaction, set[Server]]
    last_reader: dict[Key, Transaction | None]
    last_writer: dict[Key, Transaction | None]
    history: set[Read]
    committed: set[Transaction]
    aborted: set[Transaction]

    instances = (
        instance(servers=2, home=[0, 1], reads=[{1}, {0}, {0, 1}], writes=[{0}, {0, 1}, {1}]),
    )

    def is_next(self, t: Transaction, server: Server) -> bool:
        return (
            t not in self.aborted
            and server not in self.passed[t]
            and all(other in self.passed[t] for other in self.servers if other < server)
        )

    def is_too_late(self, t: Transaction, key: Key) -> bool:
        reader, writer = self.last_reader[key], self.last_writer[key]
        if key in self.writes[t] and reader is not None and reader > t:
            return True
        return key in self.reads[t] | self.writes[t] and writer is not None and writer > t

    def has_conflict(self, t: Transaction, server: Server) -> bool:
        return any(self.is_too_late(t, key) for key in self.keys if self.home[key] == server)

    @initial
    def start(self) -> None:
        self.passed = {t: set() for t in self.transactions}
        self.last_reader = dict.fromkeys(self.keys, None)
        self.last_writer = dict.fromkeys(self.keys, None)
        self.history = set()
        self.committed = set()
        self.aborted = set()

    @action
    def prepare(self, t: Transaction, server: Server) -> None:
        require(self.is_next(t, server) and not self.has_conflict(t, server))
        self.passed[t].add(server)
        for key in self.keys:
            if self.home[key] == server and key in self.reads[t]:
                self.history.add(Read(t, key, self.last_writer[key]))
                reader = self.last_reader[key]
                if reader is None or reader < t:
                    self.last_reader[key] = t
            if self.home[key] == server and key in self.writes[t]:
                self.last_writer[key] = t

    @action
    def abort(self, t: Transaction, server: Server) -> None:
        require(self.is_next(t, server) and self.has_conflict(t, server))
        self.aborted.add(t)

    @action
    def commit(self, t: Transaction) -> None:
        require(self.passed[t] == set(self.servers))
        self.committed.add(t)

    @proper_end
    def all_ended(self) -> bool:
        return all(t in self.committed or t in self.aborted for t in self.transactions)

    @invariant
    def atomic(self) -> bool:
        return not self.committed & self.aborted

    @invariant
    def no_write_is_missed(self) -> bool:
        """A read sees each committed write with an earlier timestamp, or one after that."""
        return all(
            read.writer is not None and t <= read.writer
            for read in self.history
            for t in self.committed
            if t < read.reader and read.key in self.writes[t]
        )
