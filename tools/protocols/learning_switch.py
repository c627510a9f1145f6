"""Switches that learn the way to a host from where its packets come."""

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
class Packet:
    source: Node
    destination: Node


@dataclass(frozen=True)
class Hop:
    packet: Packet
    sender: Node
    receiver: Node


class LearningSwitch(Spec):
    """A switch floods a packet if it knows no route. A hop may arrive any number of times."""

    nodes: Nodes[Node] = parameter()
    links: dict[Node, frozenset[Node]] = parameter()
    hosts: frozenset[Node] = parameter()

    routes: dict[Node, dict[Node, Node]]
    pending: set[Hop]

    instances = (
        instance(links=[{1}, {0, 2, 3}, {1, 3}, {1, 2}], hosts={0, 2}),
        instance(links=[{1, 2}, {0, 2}, {0, 1}], hosts={0, 1}),
    )

    @assumption
    def links_are_cables(self) -> bool:
        return all(a != b and a in self.links[b] for a in self.nodes for b in self.links[a])

    @initial
    def start(self) -> None:
        self.routes = {n: {} for n in self.nodes}
        self.pending = set()

    @action
    def send(self, source: Node, destination: Node) -> None:
        require(source in self.hosts and destination in self.hosts)
        self.pending.add(Hop(Packet(source, destination), source, source))

    @action(hop=lambda self: self.pending)
    def receive(self, hop: Hop) -> None:
        packet, here = hop.packet, hop.receiver
        if packet.source != here and packet.source not in self.routes[here]:
            self.routes[here][packet.source] = hop.sender
        if packet.destination == here:
            return
        if packet.destination in self.routes[here]:
            self.pending.add(Hop(packet, here, self.routes[here][packet.destination]))
        else:
            self.pending |= {Hop(packet, here, n) for n in self.links[here] if n != hop.sender}

    @proper_end
    def all_sent(self) -> bool:
        return all(Hop(Packet(a, b), a, a) in self.pending for a in self.hosts for b in self.hosts)

    @invariant
    def no_forwarding_loop(self, host: Node, loop: frozenset[Node]) -> bool:
        """No group of switches routes packets for a host only among themselves."""
        return not loop or not all(
            host in self.routes[n] and self.routes[n][host] in loop for n in loop
        )
