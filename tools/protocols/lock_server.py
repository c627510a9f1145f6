"""A lock service that clients reach by messages."""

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
    require,
)

Client = NewType("Client", int)
Lock = NewType("Lock", int)


@dataclass(frozen=True)
class Request:
    client: Client
    lock: Lock


@dataclass(frozen=True)
class Grant:
    client: Client
    lock: Lock


@dataclass(frozen=True)
class Release:
    client: Client
    lock: Lock


Message = Request | Grant | Release


class LockServer(Spec):
    """Messages arrive in any order, once each. A request waits until its lock is free."""

    clients: Nodes[Client] = parameter()
    locks: Nodes[Lock] = parameter()

    free: set[Lock]
    held: dict[Client, set[Lock]]
    network: set[Message]

    instances = (instance(clients=2, locks=1), instance(clients=3, locks=2))

    @initial
    def start(self) -> None:
        self.free = set(self.locks)
        self.held = {client: set() for client in self.clients}
        self.network = set()

    @action
    def request(self, client: Client, lock: Lock) -> None:
        self.network.add(Request(client, lock))

    @action(m=lambda self: self.network)
    def on_request(self, m: Request) -> None:
        require(m.lock in self.free)
        self.network.remove(m)
        self.free.remove(m.lock)
        self.network.add(Grant(m.client, m.lock))

    @action(m=lambda self: self.network)
    def on_grant(self, m: Grant) -> None:
        self.network.remove(m)
        self.held[m.client].add(m.lock)

    @action
    def release(self, client: Client, lock: Lock) -> None:
        require(lock in self.held[client])
        self.held[client].remove(lock)
        self.network.add(Release(client, lock))

    @action(m=lambda self: self.network)
    def on_release(self, m: Release) -> None:
        self.network.remove(m)
        self.free.add(m.lock)

    @invariant
    def one_holder(self, lock: Lock) -> bool:
        """No two clients hold the same lock."""
        return len({client for client in self.clients if lock in self.held[client]}) <= 1
