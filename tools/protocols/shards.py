"""A key-value store whose keys move between nodes. It claims nothing: two specs extend it."""

from dataclasses import dataclass
from typing import NewType

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    instance,
    parameter,
    require,
)

Key = NewType("Key", int)
Value = NewType("Value", int)


@dataclass(frozen=True)
class Transfer:
    to: Node
    key: Key
    value: Value


class Shards(Spec):
    """Only the owner of a key writes it. Messages arrive in any order, once each."""

    nodes: Nodes[Node] = parameter()
    keys: Nodes[Key] = parameter()
    values: Nodes[Value] = parameter(2)
    first_owner: dict[Key, Node] = parameter()

    owned: dict[Node, set[Key]]
    store: dict[Node, dict[Key, Value]]
    network: set[Transfer]

    instances = (instance(nodes=2, first_owner=[0, 1]), instance(nodes=3, first_owner=[0, 0, 2]))

    @initial
    def start(self) -> None:
        self.owned = {
            n: {key for key in self.keys if self.first_owner[key] == n} for n in self.nodes
        }
        self.store = {n: {} for n in self.nodes}
        self.network = set()

    @action
    def put(self, n: Node, key: Key, value: Value) -> None:
        require(key in self.owned[n])
        self.store[n][key] = value

    @action
    def move(self, n: Node, key: Key, to: Node) -> None:
        require(key in self.store[n])
        value = self.store[n].pop(key)
        self.owned[n].remove(key)
        self.network.add(Transfer(to, key, value))

    @action(m=lambda self: self.network)
    def on_transfer(self, m: Transfer) -> None:
        self.network.remove(m)
        self.owned[m.to].add(m.key)
        self.store[m.to][m.key] = m.value
