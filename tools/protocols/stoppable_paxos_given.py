"""Lemmas for Stoppable Paxos: those of Multi-Paxos, and no leader proposes beyond its own stop."""

from multi_paxos import Accept
from multi_paxos_given import MultiPaxosGiven
from stoppable_paxos import StoppablePaxos

from xval import invariant


class StoppablePaxosGiven(StoppablePaxos, MultiPaxosGiven):
    @invariant
    def no_proposal_after_a_stop(self) -> bool:
        return all(
            b.slot <= a.slot
            for a in self.sent
            if isinstance(a, Accept) and a.value == self.stop
            for b in self.sent
            if isinstance(b, Accept) and b.ballot == a.ballot
        )
