"""A lock that nodes hand to each other, with a higher epoch each time."""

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
    proper_end,
    require,
)


@dataclass(frozen=True)
class Transfer:
    to: Node
    epoch: int


@dataclass(frozen=True)
class Locked:
    sender: Node
    epoch: int


Message = Transfer | Locked


class DistributedLock(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    nodes: Nodes[Node] = parameter()
    last_epoch: int = parameter(4)

    epoch: dict[Node, int]
    holding: dict[Node, bool]
    sent: set[Message]

    instances = (instance(nodes=2), instance(nodes=3, last_epoch=6))

    @initial
    def start(self, first: Node) -> None:
        self.epoch = {n: 1 if n == first else 0 for n in self.nodes}
        self.holding = {n: n == first for n in self.nodes}
        self.sent = set()

    @action(epoch=lambda self: range(self.last_epoch + 1))
    def hand_over(self, n: Node, to: Node, epoch: int) -> None:
        require(self.holding[n] and epoch > self.epoch[n])
        self.holding[n] = False
        self.sent.add(Transfer(to, epoch))

    @action(m=lambda self: self.sent)
    def on_transfer(self, m: Transfer) -> None:
        if m.epoch > self.epoch[m.to]:
            self.holding[m.to] = True
            self.epoch[m.to] = m.epoch
            self.sent.add(Locked(m.to, m.epoch))

    @proper_end
    def out_of_epochs(self) -> bool:
        return self.last_epoch in self.epoch.values()

    @invariant
    def one_holder_per_epoch(self) -> bool:
        """No two nodes announce that they hold the lock in the same epoch."""
        announced = {m for m in self.sent if isinstance(m, Locked)}
        return all(a.sender == b.sender for a in announced for b in announced if a.epoch == b.epoch)
