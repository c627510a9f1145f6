"""A majority vote that keeps the quorum of its latest decision as a certificate."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Vote:
    voter: Node
    value: Value


class CertifiedVote(Spec):
    nodes: Nodes[Node] = parameter()
    values: Nodes[Value] = parameter(2)

    voted: set[Node]
    votes: set[Vote]
    decided: set[Value]
    certificate: frozenset[Node]

    instances = (instance(nodes=3), instance(nodes=4, values=3))

    def is_majority(self, group: frozenset[Node]) -> bool:
        return 2 * len(group) > len(self.nodes)

    @initial
    def start(self) -> None:
        self.voted = set()
        self.votes = set()
        self.decided = set()
        self.certificate = frozenset()

    @action
    def vote(self, n: Node, value: Value) -> None:
        require(n not in self.voted)
        self.voted.add(n)
        self.votes.add(Vote(n, value))

    @action
    def decide(self, value: Value, quorum: frozenset[Node]) -> None:
        require(self.is_majority(quorum) and all(Vote(n, value) in self.votes for n in quorum))
        self.decided.add(value)
        self.certificate = quorum

    @proper_end
    def all_voted(self) -> bool:
        return self.voted == set(self.nodes)

    @invariant
    def agreement(self) -> bool:
        """At most one value is decided."""
        return all(v == w for v in self.decided for w in self.decided)
