"""Lemmas for consensus by a leader: a leader has a majority, and each node votes once."""

from leader_consensus import LeaderConsensus, Vote

from xval import Node, invariant


class LeaderConsensusGiven(LeaderConsensus):
    @invariant
    def voters_have_voted(self, n: Node, voter: Node) -> bool:
        return Vote(n, voter) not in self.network or voter in self.voted

    @invariant
    def one_vote(self, a: Node, b: Node, voter: Node) -> bool:
        return a == b or not (Vote(a, voter) in self.network and Vote(b, voter) in self.network)

    @invariant
    def counted_was_sent(self, n: Node) -> bool:
        return all(Vote(n, voter) in self.network for voter in self.votes[n])

    @invariant
    def leader_has_a_majority(self, n: Node) -> bool:
        return n not in self.leaders or self.is_majority(frozenset(self.votes[n]))

    @invariant
    def only_leaders_decide(self, n: Node) -> bool:
        return self.decision[n] is None or n in self.leaders
