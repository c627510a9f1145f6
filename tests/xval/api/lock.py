"""A lock with a race, imported as a user's own module would be."""

from dataclasses import dataclass

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    instance,
    invariant,
    parameter,
    require,
    witness,
)


@dataclass(frozen=True)
class Look:
    by: Node


class Lock(Spec):
    nodes: Nodes[Node] = parameter()
    saw_free: set[Look]
    inside: set[Node]

    instances = (instance(nodes=1), instance(nodes=2))

    @initial
    def start(self) -> None:
        self.saw_free, self.inside = set(), set()

    @action
    def look(self, i: Node) -> None:
        require(not self.inside)
        self.saw_free.add(Look(i))

    @action(look=lambda self: self.saw_free)
    def enter(self, look: Look) -> None:
        self.saw_free.remove(look)
        self.inside.add(look.by)

    @action(i=lambda self: self.inside)
    def leave(self, i: Node) -> None:
        self.inside.remove(i)

    @invariant
    def one_inside(self) -> bool:
        return len(self.inside) <= 1

    @witness
    def somebody_enters(self) -> bool:
        return len(self.inside) > 0
