"""Reliable broadcast by echoes, among nodes that fail in different ways."""

from dataclasses import dataclass

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    assumption,
    initial,
    instance,
    invariant,
    parameter,
    proper_end,
    require,
)


@dataclass(frozen=True)
class Echo:
    sender: Node
    receiver: Node


class HybridBroadcast(Spec):
    """An `omitting` node obeys, but may reach only some. A `symmetric` one may echo to all without
    cause, and an `arbitrary` one to any. The nodes know only how many may lie.
    """

    nodes: Nodes[Node] = parameter()
    omitting: frozenset[Node] = parameter()
    symmetric: frozenset[Node] = parameter()
    arbitrary: frozenset[Node] = parameter()
    most_liars: int = parameter()

    invited: set[Node]
    sent: set[Echo]
    heard: dict[Node, set[Node]]
    accepted: set[Node]

    instances = (
        instance(nodes=3, omitting={0}, symmetric={2}, arbitrary={2}, most_liars=1),
        instance(nodes=3, omitting=set(), symmetric=set(), arbitrary={0}, most_liars=1),
    )

    @assumption
    def few_liars(self) -> bool:
        return len(self.symmetric | self.arbitrary) <= self.most_liars

    def obeys(self, n: Node) -> bool:
        return n not in self.symmetric and n not in self.arbitrary

    @initial
    def start(self, invited: frozenset[Node]) -> None:
        self.invited = set(invited)
        self.sent = set()
        self.heard = {n: set() for n in self.nodes}
        self.accepted = set()

    @action
    def echo(self, n: Node, reached: frozenset[Node]) -> None:
        require(n in self.invited or len(self.heard[n]) > self.most_liars)
        require(n in self.omitting or reached == set(self.nodes))
        self.sent |= {Echo(n, other) for other in reached}

    @action(m=lambda self: self.sent)
    def on_echo(self, m: Echo) -> None:
        self.heard[m.receiver].add(m.sender)
        if len(self.heard[m.receiver]) > 2 * self.most_liars:
            self.accepted.add(m.receiver)

    @action(n=lambda self: self.symmetric)
    def lie_to_all(self, n: Node) -> None:
        self.sent |= {Echo(n, other) for other in self.nodes}

    @action(n=lambda self: self.arbitrary)
    def lie_to_one(self, n: Node, other: Node) -> None:
        self.sent.add(Echo(n, other))

    @proper_end
    def all_heard(self) -> bool:
        return all(m.sender in self.heard[m.receiver] for m in self.sent)

    @invariant
    def unforgeable(self) -> bool:
        """No node that obeys accepts, unless one that obeys was invited to echo."""
        return any(self.obeys(n) for n in self.invited) or not any(
            self.obeys(n) for n in self.accepted
        )
