"""Flexible Paxos (H. Howard, D. Malkhi and A. Spiegelman, 2016): a quorum size for each phase."""

from basic_paxos import Acceptor, BasicPaxos

from xval import assumption, instance, parameter


class FlexiblePaxos(BasicPaxos):
    """Two quorums of one phase need not meet."""

    promises_needed: int = parameter()
    votes_needed: int = parameter()

    instances = (
        instance(acceptors=2, promises_needed=2, votes_needed=1),
        instance(acceptors=2, promises_needed=1, votes_needed=2, ballots=3),
        instance(acceptors=3, promises_needed=3, votes_needed=1),
    )

    @assumption
    def the_phases_meet(self) -> bool:
        return self.promises_needed + self.votes_needed > len(self.acceptors)

    def can_lead(self, group: frozenset[Acceptor]) -> bool:
        return len(group) >= self.promises_needed

    def can_decide(self, group: frozenset[Acceptor]) -> bool:
        return len(group) >= self.votes_needed
