"""Lemmas for certified consensus: the certificate is a majority that voted for the leader."""

from certified_consensus import CertifiedConsensus
from leader_consensus import Vote

from xval import Node, invariant


class CertifiedConsensusGiven(CertifiedConsensus):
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
    def certificate_is_a_majority(self) -> bool:
        return len(self.nodes) == 0 or self.is_majority(self.certificate)

    @invariant
    def certificate_backs_the_leader(self, n: Node) -> bool:
        return n not in self.leaders or self.certificate <= self.votes[n]

    @invariant
    def only_leaders_decide(self, n: Node) -> bool:
        return self.decision[n] is None or n in self.leaders
