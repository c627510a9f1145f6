"""The proving benchmark proves this first, untimed, so that xval's Lean library is built."""

from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


class WarmUp(Spec):
    nodes: Nodes[Node] = parameter()

    inside: set[Node]

    instances = (instance(nodes=2),)

    @initial
    def start(self) -> None:
        self.inside = set()

    @action
    def enter(self, n: Node) -> None:
        require(not self.inside)
        self.inside.add(n)

    @action
    def leave(self, n: Node) -> None:
        self.inside.discard(n)

    @invariant
    def one_at_a_time(self) -> bool:
        return len(self.inside) <= 1
