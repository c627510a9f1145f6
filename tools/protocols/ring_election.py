"""Leader election in a one-way ring: the highest identifier travels all the way round."""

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
)


class RingElection(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    nodes: Nodes[Node] = parameter()
    uid: dict[Node, int] = parameter()

    inbox: dict[Node, set[int]]
    leaders: set[Node]

    instances = (instance(uid=[2, 3, 1]), instance(uid=[3, 1, 4, 2]))

    @assumption
    def uids_differ(self) -> bool:
        return all(self.uid[a] != self.uid[b] for a in self.nodes for b in self.nodes if a != b)

    def neighbour(self, n: Node) -> Node:
        return self.nodes[(n + 1) % len(self.nodes)]

    @initial
    def start(self) -> None:
        self.inbox = {n: set() for n in self.nodes}
        self.leaders = set()

    @action
    def stand(self, n: Node) -> None:
        self.inbox[self.neighbour(n)].add(self.uid[n])

    @action(uid=lambda self, n: self.inbox[n])
    def receive(self, n: Node, uid: int) -> None:
        if uid == self.uid[n]:
            self.leaders.add(n)
        elif uid > self.uid[n]:
            self.inbox[self.neighbour(n)].add(uid)

    @proper_end
    def elected(self) -> bool:
        return len(self.leaders) > 0

    @invariant
    def one_leader(self) -> bool:
        """At most one node takes itself for the leader."""
        return len(self.leaders) <= 1
