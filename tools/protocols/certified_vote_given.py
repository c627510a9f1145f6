"""Lemmas for the certified vote: the certificate is a majority that voted for the decision."""

from certified_vote import CertifiedVote, Vote

from xval import invariant


class CertifiedVoteGiven(CertifiedVote):
    @invariant
    def voters_have_voted(self) -> bool:
        return all(vote.voter in self.voted for vote in self.votes)

    @invariant
    def one_vote(self) -> bool:
        return all(a.value == b.value for a in self.votes for b in self.votes if a.voter == b.voter)

    @invariant
    def certificate_is_a_majority(self) -> bool:
        return not self.decided or self.is_majority(self.certificate)

    @invariant
    def certificate_backs_the_decision(self) -> bool:
        return all(Vote(n, value) in self.votes for value in self.decided for n in self.certificate)
