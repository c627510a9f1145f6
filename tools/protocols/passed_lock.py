"""A lock with no server: whoever has it may send it to any node."""

from dataclasses import dataclass

from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


@dataclass(frozen=True)
class Handover:
    sender: Node
    receiver: Node


class PassedLock(Spec):
    nodes: Nodes[Node] = parameter()

    has_lock: dict[Node, bool]
    network: set[Handover]

    instances = (instance(nodes=3),)

    @initial
    def start(self, first: Node) -> None:
        self.has_lock = {n: n == first for n in self.nodes}
        self.network = set()

    @action
    def send(self, sender: Node, receiver: Node) -> None:
        require(self.has_lock[sender])
        self.has_lock[sender] = False
        self.network.add(Handover(sender, receiver))

    @action(m=lambda self: self.network)
    def receive(self, m: Handover) -> None:
        self.network.remove(m)
        self.has_lock[m.receiver] = True

    @invariant
    def one_holder(self) -> bool:
        return sum(1 for n in self.nodes if self.has_lock[n]) <= 1
