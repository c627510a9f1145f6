"""Lamport's mutual exclusion by logical clocks, over queues that keep their order."""

from dataclasses import dataclass
from enum import Enum, auto

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    constraint,
    initial,
    instance,
    invariant,
    parameter,
    require,
)


class Kind(Enum):
    request = auto()
    ack = auto()
    release = auto()


@dataclass(frozen=True)
class Message:
    kind: Kind
    time: int


class LamportMutex(Spec):
    nodes: Nodes[Node] = parameter()
    latest: int = parameter()

    clock: dict[Node, int]
    asked_at: dict[Node, dict[Node, int]]
    """What each node knows of each one's request; 0 if there is none."""
    acks: dict[Node, set[Node]]
    queue: dict[Node, dict[Node, list[Message]]]
    inside: set[Node]

    instances = (instance(nodes=3, latest=6),)

    @constraint
    def is_early(self) -> bool:
        return all(self.clock[i] <= self.latest for i in self.nodes)

    @initial
    def start(self) -> None:
        self.clock = dict.fromkeys(self.nodes, 1)
        self.asked_at = {i: dict.fromkeys(self.nodes, 0) for i in self.nodes}
        self.acks = {i: set() for i in self.nodes}
        self.queue = {i: {j: [] for j in self.nodes} for i in self.nodes}
        self.inside = set()

    def broadcast(self, i: Node, message: Message) -> None:
        for j in self.nodes:
            if j != i:
                self.queue[i][j].append(message)

    def is_ahead(self, i: Node, j: Node) -> bool:
        own, other = self.asked_at[i][i], self.asked_at[i][j]
        return other == 0 or own < other or (own == other and i <= j)

    @action
    def ask(self, i: Node) -> None:
        require(self.asked_at[i][i] == 0)
        self.asked_at[i][i] = self.clock[i]
        self.acks[i] = {i}
        self.broadcast(i, Message(Kind.request, self.clock[i]))

    @action
    def receive(self, i: Node, sender: Node) -> None:
        require(len(self.queue[sender][i]) > 0)
        message = self.queue[sender][i].pop(0)
        if message.kind == Kind.request:
            self.asked_at[i][sender] = message.time
            self.clock[i] = max(self.clock[i], message.time) + 1
            self.queue[i][sender].append(Message(Kind.ack, 0))
        elif message.kind == Kind.ack:
            self.acks[i].add(sender)
        else:
            self.asked_at[i][sender] = 0

    @action
    def enter(self, i: Node) -> None:
        require(len(self.acks[i]) == len(self.nodes))
        require(all(self.is_ahead(i, j) for j in self.nodes))
        self.inside.add(i)

    @action(i=lambda self: self.inside)
    def leave(self, i: Node) -> None:
        self.inside.remove(i)
        self.asked_at[i][i] = 0
        self.acks[i] = set()
        self.broadcast(i, Message(Kind.release, 0))

    @invariant
    def one_inside(self) -> bool:
        return len(self.inside) <= 1

    @invariant
    def queues_are_short(self, i: Node, j: Node) -> bool:
        return len(self.queue[i][j]) <= 3
