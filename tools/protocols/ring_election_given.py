"""Lemmas for the ring election: an identifier never passes a node with a higher one."""

from ring_election import RingElection

from xval import Node, invariant


def between(a: Node, b: Node, c: Node) -> bool:
    return a < b < c or b < c < a or c < a < b


class RingElectionGiven(RingElection):
    @invariant
    def leader_is_highest(self, n: Node, other: Node) -> bool:
        return n not in self.leaders or self.uid[other] <= self.uid[n]

    @invariant
    def only_the_highest_returns(self, n: Node, other: Node) -> bool:
        return self.uid[n] not in self.inbox[n] or self.uid[other] <= self.uid[n]

    @invariant
    def passes_only_lower(self, n: Node, passed: Node, at: Node) -> bool:
        return (
            self.uid[n] not in self.inbox[at]
            or not between(n, passed, at)
            or self.uid[passed] <= self.uid[n]
        )
