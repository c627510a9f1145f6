"""History inside objects that change, written with named tuples and loops."""

from dataclasses import dataclass
from typing import NamedTuple

from xval import Node, Nodes, Spec, action, initial, parameter, require


class Entry(NamedTuple):
    writer: Node
    number: int


@dataclass
class Replica:
    log: list[Entry]


@dataclass(frozen=True)
class Count:
    value: int


@dataclass(frozen=True)
class Flag:
    value: bool


class Replicas(Spec):
    nodes: Nodes[Node] = parameter(2)

    replica: dict[Node, Replica]
    batches: list[list[int]]
    copies: int
    status: Count | Flag

    @initial
    def start(self) -> None:
        self.replica = {i: Replica([]) for i in self.nodes}
        self.batches = [[]]
        self.copies = 0
        self.status = Flag(False)

    @action(entry=lambda self: {Entry(i, len(self.replica[i].log)) for i in self.nodes})
    def write(self, entry: Entry) -> None:
        for j in self.nodes:
            self.replica[j].log.append(entry)
            self.copies += 1
        self.batches[-1].append(entry.number)
        self.status = Count(entry.number)

    @action
    def close(self) -> None:
        require([0] in self.batches or self.batches[-1] != [])
        self.batches.append([])
