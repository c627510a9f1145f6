"""How Chord keeps its ring connected while nodes join and fail (I. Stoica and others, 2001)."""

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    instance,
    invariant,
    parameter,
    present,
    require,
)


def between(a: Node, b: Node, c: Node) -> bool:
    """Going round from a, b comes before c. From a node to itself is a whole turn."""
    return a < b < c if a < c else (a < b or b < c)


class Chord(Spec):
    """Each member knows a successor and perhaps a backup. One node, the anchor, never fails."""

    nodes: Nodes[Node] = parameter()
    anchor: Node = parameter()

    members: set[Node]
    successor: dict[Node, Node | None]
    backup: dict[Node, Node | None]
    predecessor: dict[Node, Node | None]

    instances = (instance(nodes=3, anchor=0), instance(nodes=4, anchor=2))

    def is_alive(self, n: Node | None) -> bool:
        return n is not None and n in self.members

    def next_hop(self, n: Node) -> Node | None:
        return self.successor[n] if self.is_alive(self.successor[n]) else self.backup[n]

    def can_do_without(self, n: Node, lost: Node) -> bool:
        if lost not in (self.successor[n], self.backup[n]):
            return True
        other = self.backup[n] if self.successor[n] == lost else self.successor[n]
        return other != lost and self.is_alive(other)

    @initial
    def start(self, second: Node) -> None:
        require(second != self.anchor)
        self.members = {self.anchor, second}
        self.successor = dict.fromkeys(self.nodes, None)
        self.successor[self.anchor] = second
        self.successor[second] = self.anchor
        self.predecessor = self.successor.copy()
        self.backup = dict.fromkeys(self.nodes, None)

    @action
    def join(self, n: Node, successor: Node) -> None:
        require(n not in self.members and successor in self.members)
        require(not between(n, self.anchor, successor))
        self.members.add(n)
        self.successor[n] = successor
        self.backup[n] = None
        self.predecessor[n] = None

    @action(n=lambda self: self.members)
    def stabilize(self, n: Node) -> None:
        """Adopt the successor's predecessor if it is closer."""
        successor = present(self.successor[n])
        require(successor in self.members)
        closer = present(self.predecessor[successor])
        require(between(n, closer, successor))
        self.successor[n] = closer
        self.backup[n] = successor

    @action(n=lambda self: self.members)
    def notify(self, n: Node) -> None:
        """Become the successor's predecessor, unless it has a closer one."""
        successor = present(self.successor[n])
        require(successor in self.members)
        known = self.predecessor[successor]
        if known is None or between(known, n, successor):
            self.predecessor[successor] = n

    @action(n=lambda self: self.members)
    def refresh_backup(self, n: Node) -> None:
        successor = present(self.successor[n])
        require(successor in self.members)
        self.backup[n] = self.successor[successor]

    @action(n=lambda self: self.members)
    def skip_failed(self, n: Node) -> None:
        require(not self.is_alive(self.successor[n]) and self.backup[n] is not None)
        self.successor[n] = self.backup[n]
        self.backup[n] = None

    @action(n=lambda self: self.members)
    def fail(self, n: Node) -> None:
        """Chord assumes that no failure takes the last live node that a member points to."""
        require(n != self.anchor and all(self.can_do_without(other, n) for other in self.members))
        self.members.remove(n)
        self.successor[n] = None
        self.backup[n] = None
        self.predecessor[n] = None

    @invariant(n=lambda self: self.members)
    def connected(self, n: Node) -> bool:
        """Every hop is to a member, and none skips the anchor: so all paths lead to it."""
        hop = self.next_hop(n)
        return hop is not None and hop in self.members and not between(n, self.anchor, hop)
