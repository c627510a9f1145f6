"""A token that is passed around, can be copied by mistake, and need never reach node 2."""

from dataclasses import dataclass

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    contract,
    initial,
    instance,
    invariant,
    parameter,
    progress,
    require,
    weakly_fair,
    witness,
)


@dataclass(frozen=True)
class Token:
    to: Node


class Relay(Spec):
    nodes: Nodes[Node] = parameter()

    holds: dict[Node, bool]
    wire: set[Token]
    alarm: Node | None

    instances = (instance(nodes=3),)

    @initial
    def start(self) -> None:
        self.holds = {i: i == self.nodes[0] for i in self.nodes}
        self.wire = set()
        self.alarm = None

    @action
    def send(self, i: Node, j: Node) -> None:
        require(self.holds[i] and i != j)
        self.holds[i] = False
        self.wire.add(Token(j))

    @action(token=lambda self: self.wire)
    def receive(self, token: Token) -> None:
        self.wire.remove(token)
        self.holds[token.to] = True

    @action
    def panic(self) -> None:
        require(self.alarm is None and len(self.wire) > 0)
        self.alarm = self.nodes[0]
        self.wire.add(Token(self.nodes[0]))

    Moving = contract("What is sent arrives.", weakly_fair(receive))

    @invariant
    def one_holder(self) -> bool:
        """At most one node holds the token."""
        return len({i for i in self.nodes if self.holds[i]}) <= 1

    @invariant
    def never_lost(self) -> bool:
        """The token is held or on its way."""
        return len(self.wire) > 0 or any(self.holds[i] for i in self.nodes)

    @progress
    def last_is_served(self) -> LeadsTo:
        """If a token is on its way, the last node later holds one."""
        return LeadsTo(len(self.wire) > 0, self.holds[self.nodes[2]])

    @witness
    def handed_over(self) -> bool:
        """Node 1 can get the token."""
        return self.holds[self.nodes[1]]
