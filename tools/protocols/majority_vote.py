"""The simplest consensus: each node votes once, in public, and a majority decides."""

from typing import NewType

from xval import (
    Node,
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

Value = NewType("Value", int)


class MajorityVote(Spec):
    nodes: Nodes[Node] = parameter()
    values: Nodes[Value] = parameter(2)

    voted: set[Node]
    votes: dict[Value, set[Node]]
    decided: set[Value]

    instances = (instance(nodes=3), instance(nodes=4, values=3))

    @initial
    def start(self) -> None:
        self.voted = set()
        self.votes = {value: set() for value in self.values}
        self.decided = set()

    @action
    def vote(self, n: Node, value: Value) -> None:
        require(n not in self.voted)
        self.voted.add(n)
        self.votes[value].add(n)

    @action
    def decide(self, value: Value) -> None:
        require(len(self.votes[value]) > len(self.nodes) // 2)
        self.decided.add(value)

    @proper_end
    def all_voted(self) -> bool:
        return self.voted == set(self.nodes)

    @invariant
    def agreement(self) -> bool:
        """At most one value is decided."""
        return len(self.decided) <= 1
