"""Learning switches, with the whole path from each switch to each host kept beside the tables."""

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
class Frame:
    source: Node
    destination: Node
    sender: Node
    receiver: Node


class SwitchPaths(Spec):
    """`path[host][n]` has the switches that a frame for the host passes from n, with n itself."""

    nodes: Nodes[Node] = parameter()
    links: dict[Node, frozenset[Node]] = parameter()

    learned: dict[Node, set[Node]]
    path: dict[Node, dict[Node, set[Node]]]
    pending: set[Frame]

    instances = (instance(links=[{1}, {0, 2}, {1}]),)

    @assumption
    def links_are_cables(self) -> bool:
        return all(a != b and a in self.links[b] for a in self.nodes for b in self.links[a])

    @initial
    def start(self) -> None:
        self.learned = {n: set() for n in self.nodes}
        self.path = {host: {n: {n} for n in self.nodes} for host in self.nodes}
        self.pending = set()

    @action
    def send(self, source: Node, destination: Node) -> None:
        require(source != destination)
        self.pending.add(Frame(source, destination, source, source))

    @action(frame=lambda self: self.pending)
    def receive(self, frame: Frame) -> None:
        source, destination, here = frame.source, frame.destination, frame.receiver
        if source != here and source not in self.learned[here]:
            self.learned[here].add(source)
            self.path[source][here] |= self.path[source][frame.sender]
        if destination != here:
            ports = self.links[here] - {frame.sender}
            if destination in self.learned[here]:
                ports = frozenset(n for n in ports if n in self.path[destination][here])
            self.pending |= {Frame(source, destination, here, n) for n in ports}

    @proper_end
    def all_sent(self) -> bool:
        return all(
            Frame(a, b, a, a) in self.pending for a in self.nodes for b in self.nodes if a != b
        )

    @invariant
    def paths_form_a_forest(self, host: Node, a: Node) -> bool:
        """A path includes the path from each switch on it, does not fork, and does not return."""
        path = self.path[host]
        return all(
            path[b] <= path[a]
            and all(b in path[c] or c in path[b] for c in path[a])
            and (a == b or a not in path[b])
            for b in path[a]
        )
